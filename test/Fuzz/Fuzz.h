//===- Fuzz.h - What the fuzz targets share ---------------------*- C++ -*-===//

#ifndef SQTT_TEST_FUZZ_FUZZ_H
#define SQTT_TEST_FUZZ_FUZZ_H

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size);

namespace sqtt::test {

[[noreturn]] inline void fail(const std::string &Fault) {
  std::fprintf(stderr, "error: %s\n", Fault.c_str());
  std::abort();
}

inline void require(bool Holds, const char *Fault) {
  if (!Holds)
    fail(Fault);
}

/// A parser that views its input must not hand out anything beyond it.
inline void requireWithin(const void *Part, size_t PartSize,
                          const uint8_t *Data, size_t Size) {
  uintptr_t Offset =
      reinterpret_cast<uintptr_t>(Part) - reinterpret_cast<uintptr_t>(Data);
  require(PartSize == 0 || (Offset <= Size && PartSize <= Size - Offset),
          "a view reaches outside the input");
}

} // namespace sqtt::test

#endif // SQTT_TEST_FUZZ_FUZZ_H

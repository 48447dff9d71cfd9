//===- OldGlibc.cpp - What glibc 2.28 lacks -------------------------------===//
//
// The manylinux wheel is linked against glibc 2.28, from the same objects as
// any other build. Those, LLVM's archives and the C++ library were compiled
// against the build machine's glibc, and use these few later additions. If they
// come to use another, the link fails by its name.
//
//===----------------------------------------------------------------------===//

#include <cstdint>
#include <cstdlib>
#include <malloc.h>
#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" {

/// Zero is always right. It makes reference counts atomic.
char __libc_single_threaded = 0;

/// LLVM names temporary files with it.
uint32_t arc4random() noexcept {
  uint32_t Value = 0;
  if (getentropy(&Value, sizeof Value))
    abort();
  return Value;
}

/// LLVM's timers show the heap's size with it, and leave out a size of zero.
struct mallinfo2 mallinfo2() noexcept { return {}; }
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

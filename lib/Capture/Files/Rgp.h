//===- Rgp.h - The container of the graphics drivers ------------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_FILES_RGP_H
#define SQTT_LIB_CAPTURE_FILES_RGP_H

#include "llvm/Support/Error.h"
#include <optional>
#include <vector>

namespace sqtt {

/// The traces and code objects in an .rgp file. They point into its bytes.
struct RgpContents {
  struct Trace {
    unsigned Engine = 0;
    uint8_t TracedUnit = 0;
    llvm::StringRef Data;
  };
  struct Object {
    llvm::StringRef Elf;
    /// The addresses at which the file says that the object was loaded.
    std::vector<uint64_t> Bases;
  };
  std::vector<Trace> Traces;
  std::vector<Object> Objects;
  /// Describes the first damage that was met. All that could be read is kept.
  std::string Damage;
};

bool isRgp(llvm::StringRef File);

/// It is an error if no trace can be read from \p File.
llvm::Expected<RgpContents> parseRgp(llvm::StringRef File);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_FILES_RGP_H

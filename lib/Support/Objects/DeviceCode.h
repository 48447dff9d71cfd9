//===- DeviceCode.h - The code objects inside a file ------------*- C++ -*-===//
//
// A compiler leaves GPU code in a plain code object, in an offload bundle, or
// in a section of a host object, which may end up in an archive, an executable
// or a shared library. Such a file has one code object for each translation
// unit and processor.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_SUPPORT_OBJECTS_DEVICECODE_H
#define SQTT_LIB_SUPPORT_OBJECTS_DEVICECODE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace sqtt {

/// Distinguishes one code object of a file from the others.
struct DeviceCodePlace {
  /// The processor, with any features that the file names: `gfx942:xnack-`. It
  /// is empty for a plain code object whose processor is unknown.
  std::string Target;
  /// Its number among the file's code objects for this target, from 1.
  unsigned Unit = 1;

  llvm::StringRef processor() const {
    return llvm::StringRef(Target).split(':').first;
  }
  std::string str() const { return Target + ", unit " + std::to_string(Unit); }
};

struct DeviceCode {
  DeviceCodePlace Place;
  llvm::StringRef Bytes;
};

/// Selects code objects. A field that is empty or 0 selects all of them.
struct DeviceCodeFilter {
  /// A processor, with or without features, in any letter case.
  std::string Processor;
  unsigned Unit = 0;
};

/// Calls \p Visit for each code object in \p File that passes \p Filter, in the
/// file's order. The bytes are valid only during that call, so that a large
/// compressed library is never held whole. It is an error if no object passes.
/// Errors do not name the file.
llvm::Error
forEachCodeObject(llvm::StringRef File, const DeviceCodeFilter &Filter,
                  llvm::function_ref<llvm::Error(const DeviceCode &)> Visit);

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_OBJECTS_DEVICECODE_H

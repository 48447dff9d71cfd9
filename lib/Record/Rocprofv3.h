//===- Rocprofv3.h - AMD's profiler, and its command line -------*- C++ -*-===//

#ifndef SQTT_LIB_RECORD_ROCPROFV3_H
#define SQTT_LIB_RECORD_ROCPROFV3_H

#include "Record/TraceSettings.h"

namespace sqtt {

struct Rocprofv3 {
  std::string Program;
  /// The folder of this project's decoder.
  std::string DecoderFolder;
  /// The user's own arguments, which come after those of the settings.
  std::vector<std::string> ExtraFlags;

  std::vector<std::string>
  command(const TraceSettings &Settings, llvm::StringRef Folder,
          llvm::ArrayRef<std::string> Application) const;
};

/// Returns the program \p UserChoice, or if that is empty, the rocprofv3 on the
/// PATH, under ROCM_PATH or in /opt/rocm.
llvm::Expected<std::string> findRocprofv3(llvm::StringRef UserChoice);

/// Fails unless \p Program can take a thread trace with this project's decoder.
llvm::Error checkRocprofv3(llvm::StringRef Program);

/// Returns the folder of the drop-in decoder, in the build tree, the install or
/// the wheel that holds \p Executable.
llvm::Expected<std::string> findDecoderFolder(llvm::StringRef Executable);

} // namespace sqtt

#endif // SQTT_LIB_RECORD_ROCPROFV3_H

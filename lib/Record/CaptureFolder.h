//===- CaptureFolder.h - A folder that holds one run alone ------*- C++ -*-===//

#ifndef SQTT_LIB_RECORD_CAPTUREFOLDER_H
#define SQTT_LIB_RECORD_CAPTUREFOLDER_H

#include "llvm/Support/Error.h"

namespace sqtt {

/// rocprofv3 adds its files to whatever a folder holds, and overwrites those of
/// the same name. So each run gets a folder that was empty.
class CaptureFolder {
public:
  enum class IfTaken : uint8_t { Fail, AddNumber };

  /// Claims the folder \p Name. If that is taken, it fails or tries `NAME-2`
  /// and so on. With \p IsDryRun it creates nothing.
  static llvm::Expected<CaptureFolder>
  claim(llvm::StringRef Name, IfTaken Taken, bool IsDryRun = false);

  /// Returns the path as the user would write it.
  const std::string &name() const { return Name; }
  /// rocprofv3 needs this path, since an application may change its working
  /// folder.
  const std::string &absolutePath() const { return Absolute; }
  bool holdsTraces() const;
  /// Removes the folder, if claim() made it and it is still empty.
  void release() const;

private:
  std::string Name, Absolute;
  bool IsNew = false;
};

} // namespace sqtt

#endif // SQTT_LIB_RECORD_CAPTUREFOLDER_H

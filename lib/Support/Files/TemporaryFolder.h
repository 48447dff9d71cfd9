//===- TemporaryFolder.h - A folder that does not outlive us ----*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_FILES_TEMPORARYFOLDER_H
#define SQTT_LIB_SUPPORT_FILES_TEMPORARYFOLDER_H

#include "Support/SignalCleanup.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace sqtt {

/// A private folder that is removed, with its contents, when this object ends
/// or a signal ends the process.
class TemporaryFolder {
public:
  ~TemporaryFolder();

  /// Makes it in the system's folder for temporary files.
  llvm::Error create();
  /// Makes it at \p Prefix, to which some random letters are added.
  std::error_code createAt(const llvm::Twine &Prefix);
  const std::string &path() const { return Path; }

private:
  std::string Path;
  std::optional<SignalCleanup> Cleanup;
};

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_FILES_TEMPORARYFOLDER_H

//===- Folder.h - The captures in one folder --------------------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_FOLDER_H
#define SQTT_LIB_CAPTURE_FOLDER_H

#include "Capture/Discovery.h"

namespace sqtt {

class Folder {
public:
  /// An empty \p Path is the working folder.
  static llvm::Expected<Folder> read(llvm::StringRef Path);

  /// Those of its `.att` files, with the code that lies beside them.
  std::vector<DispatchFiles> dispatches() const;
  /// A capture without traces, as if it had one called \p Name.
  DispatchFiles surroundingsOf(llvm::StringRef Name) const;

  /// Paths, in order.
  std::vector<std::string> Subfolders, RgpFiles;

private:
  std::string pathOf(const llvm::Twine &Name) const;
  void addObjects(DispatchFiles &Files, llvm::StringRef Prefix) const;
  void addViewerFolder(DispatchFiles &Files, llvm::StringRef Prefix) const;
  /// The names of the traces in the folders beside this one.
  const std::vector<std::string> &tracesOfOtherHosts() const;
  void readAgentInfo(DispatchFiles &Files) const;
  void readKernelList(DispatchFiles &Files) const;

  std::string Path;
  /// Names, in order.
  std::vector<std::string> Traces, Objects;
  mutable std::optional<std::vector<std::string>> OtherTraces;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_FOLDER_H

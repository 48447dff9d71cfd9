//===- Folder.h - The captures in one folder --------------------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_FILES_FOLDER_H
#define SQTT_LIB_CAPTURE_FILES_FOLDER_H

#include "Capture/Files/AgentDatabase.h"
#include "sqtt/Capture/Discovery.h"
#include <map>
#include <set>

namespace sqtt {

/// The traces, code objects and other files of a profiler in one folder.
class Folder {
public:
  /// An empty \p Path is the working folder.
  static llvm::Expected<Folder> read(llvm::StringRef Path);

  /// Returns the dispatches of the folder's `.att` files.
  std::vector<DispatchFiles> dispatches() const;
  /// Returns the dispatch to which a trace called \p Name belongs, with its
  /// code and all else that lies beside it, but without any trace.
  DispatchFiles dispatchFor(llvm::StringRef Name) const;

  /// These hold sorted paths.
  std::vector<std::string> Subfolders, RgpFiles, Archives;

private:
  /// The prefixes of the processes that have a trace, by agent and dispatch.
  using ProcessesByDispatch =
      std::map<std::pair<uint64_t, uint64_t>, std::set<std::string>>;
  /// The ids that rocprofv2 lists, by the names of the objects' files.
  using ListedIds = std::map<std::string, uint64_t>;

  std::string pathOf(const llvm::Twine &Name) const;
  /// \p Process is the prefix of a process of rocprofv3.
  ObjectList objectsOf(const std::optional<std::string> &Process,
                       const ListedIds &Listed) const;
  void addViewerFolder(DispatchFiles &Files) const;
  /// Returns the processes that have traces in the folders beside this one.
  const ProcessesByDispatch &processesOfOtherHosts() const;
  void readAgentInfo(DispatchFiles &Files) const;
  ListedIds readKernelList(DispatchFiles &Files) const;

  std::string Path;
  /// These hold sorted file names.
  std::vector<std::string> Traces, Objects;
  ProcessesByDispatch Processes;
  mutable std::optional<ProcessesByDispatch> OtherProcesses;
  mutable std::map<std::pair<std::optional<std::string>, ListedIds>, ObjectList>
      ObjectLists;
  /// The GPUs in the database of each process.
  mutable std::map<std::string, AgentInfo> Agents;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_FILES_FOLDER_H

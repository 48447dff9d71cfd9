//===- Folder.h - The captures in one folder --------------------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_FOLDER_H
#define SQTT_LIB_CAPTURE_FOLDER_H

#include "Capture/AgentDatabase.h"
#include "Capture/Discovery.h"
#include <map>
#include <set>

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
  /// Those of the traces in the folders beside this one.
  const ProcessesByDispatch &processesOfOtherHosts() const;
  void readAgentInfo(DispatchFiles &Files) const;
  ListedIds readKernelList(DispatchFiles &Files) const;

  std::string Path;
  /// Names, in order.
  std::vector<std::string> Traces, Objects;
  ProcessesByDispatch Processes;
  mutable std::optional<ProcessesByDispatch> OtherProcesses;
  mutable std::map<std::pair<std::optional<std::string>, ListedIds>, ObjectList>
      ObjectLists;
  /// What the database of each process says.
  mutable std::map<std::string, AgentInfo> Agents;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_FOLDER_H

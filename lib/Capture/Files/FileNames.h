//===- FileNames.h - What the profilers' file names say ---------*- C++ -*-===//
//
// A prefix may hold anything, so names are read from the right.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_CAPTURE_FILES_FILENAMES_H
#define SQTT_LIB_CAPTURE_FILES_FILENAMES_H

#include "sqtt/Capture/Discovery.h"

namespace sqtt {

struct TraceName {
  Producer Tool = Producer::Unknown;
  /// The part of the name that the traces of all engines share. For rocprofv3
  /// it names the process.
  std::string Prefix;
  std::optional<uint64_t> Agent, Dispatch;
  std::optional<unsigned> Engine;
};

/// \p Name has no folder, and need not end in `.att`.
TraceName parseTraceName(llvm::StringRef Name);

struct ObjectName {
  std::string Prefix;
  uint64_t Id = 0;
};

/// Parses `<prefix>_<processor>_code_object_id_<id>.out`.
std::optional<ObjectName> parseObjectName(llvm::StringRef Name);

bool hasTraceExtension(llvm::StringRef Name);
bool hasObjectExtension(llvm::StringRef Name);

std::string viewerFolderName(uint64_t Agent, uint64_t Dispatch);
/// Returns the agent and the dispatch that the name of a viewer folder gives.
std::optional<std::pair<uint64_t, uint64_t>>
parseViewerFolderName(llvm::StringRef Name);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_FILES_FILENAMES_H

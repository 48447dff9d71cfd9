//===- FileNames.h - What the profilers' file names say ---------*- C++ -*-===//
//
// A prefix may hold anything, so names are read from the right.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_CAPTURE_FILENAMES_H
#define SQTT_LIB_CAPTURE_FILENAMES_H

#include "Capture/Discovery.h"

namespace sqtt {

struct TraceName {
  Producer Tool = Producer::Unknown;
  /// The process for rocprofv3; otherwise what the engines' names share.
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

/// For `<prefix>_<processor>_code_object_id_<id>.out`.
std::optional<ObjectName> parseObjectName(llvm::StringRef Name);

bool hasTraceExtension(llvm::StringRef Name);
bool hasObjectExtension(llvm::StringRef Name);

std::string viewerFolderName(uint64_t Agent, uint64_t Dispatch);
/// The agent and the dispatch.
std::optional<std::pair<uint64_t, uint64_t>>
parseViewerFolderName(llvm::StringRef Name);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_FILENAMES_H

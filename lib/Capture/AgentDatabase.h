//===- AgentDatabase.h - The GPUs in rocprofv3's results.db -----*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_AGENTDATABASE_H
#define SQTT_LIB_CAPTURE_AGENTDATABASE_H

#include "llvm/ADT/StringRef.h"

namespace sqtt {

/// What all the GPUs of a run have in common. The rest is empty, or 0.
struct AgentInfo {
  std::string Processor;
  unsigned ComputeUnits = 0;
};

/// A file that is missing or damaged says nothing, and so does any file on a
/// machine without SQLite's library. The file is never changed.
AgentInfo readAgentDatabase(llvm::StringRef Path);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_AGENTDATABASE_H

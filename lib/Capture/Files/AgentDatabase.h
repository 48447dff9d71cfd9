//===- AgentDatabase.h - The GPUs in rocprofv3's results.db -----*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_FILES_AGENTDATABASE_H
#define SQTT_LIB_CAPTURE_FILES_AGENTDATABASE_H

#include "llvm/ADT/StringRef.h"

namespace sqtt {

/// The facts on which all the GPUs of a run agree. Any other is empty or 0.
struct AgentInfo {
  std::string Processor, ProductName;
  unsigned ComputeUnits = 0, DeviceId = 0;
};

/// Reads the GPUs from rocprofv3's database, without changing it. The result is
/// empty if the file is missing or damaged, or if SQLite is not installed.
AgentInfo readAgentDatabase(llvm::StringRef Path);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_FILES_AGENTDATABASE_H

//===- RecordRuns.h - Address records in machine code -----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MEMORY_RECORDRUNS_H
#define SQTT_LIB_TRACEANALYSIS_MEMORY_RECORDRUNS_H

#include "TraceAnalysis/Memory/RegisterValues.h"
#include "sqtt/Format/AddressSite.h"

namespace sqtt {

/// The code that sends an address record in AMD's format.
struct SentRecord {
  uint32_t Id = 0;
  AddressRecord Record;
  /// The register that its lanes are read from, and what is added to each.
  std::optional<RegisterValue> Base;
  int64_t Addend = 0;
};

/// What one memory instruction moves. One with two addresses has two of these.
struct MachineAccess {
  AddressRecord Record;
  /// The registers of its address.
  std::optional<RegisterValue> VectorBase, ScalarBase;
  SiteAccess Extent;
  bool IsScalar = false;
};

/// Records that stand together, and the accesses between them and the next
/// record. The back end may have merged, split and reordered those.
struct RecordRun {
  std::vector<SentRecord> Records;
  std::vector<MachineAccess> Accesses;
};

/// Finds the address records that \p Function sends, in the order of its code.
std::vector<RecordRun> findRecordRuns(const ControlFlow &Function,
                                      const RegisterValues &Values,
                                      const Funcmap &Map);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MEMORY_RECORDRUNS_H

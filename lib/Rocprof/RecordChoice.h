//===- RecordChoice.h - The records that a caller wants ---------*- C++ -*-===//

#ifndef SQTT_LIB_ROCPROF_RECORDCHOICE_H
#define SQTT_LIB_ROCPROF_RECORDCHOICE_H

#include "Rocprof/Abi.h"

namespace sqtt::rocprof {

class RecordChoice {
public:
  /// Returns nothing if \p Filter is not valid. Null stands for the default.
  static std::optional<RecordChoice> from(const amd::RecordFilter *Filter);

  bool wants(amd::RecordType Type) const { return Wanted >> Type & 1; }
  /// Whether each record of that type gets a call of its own.
  bool wantsSingly(amd::RecordType Type) const { return Singly >> Type & 1; }

private:
  /// One bit for each type. Markers go only to a caller that asks for them,
  /// since one of AMD's other branches gives their number to another record.
  uint32_t Wanted = (1U << amd::MarkerRecord) - 1, Singly = 0;
};

} // namespace sqtt::rocprof

#endif // SQTT_LIB_ROCPROF_RECORDCHOICE_H

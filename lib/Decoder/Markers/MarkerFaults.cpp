//===- MarkerFaults.cpp - What was amiss with markers ---------------------===//

#include "sqtt/Decoder/Markers.h"

using namespace sqtt;

namespace {
struct FaultRow {
  std::string_view Name, Unit, Meaning;
};
} // namespace

static const FaultRow &rowOf(MarkerFault Kind) {
  static constexpr FaultRow Rows[] = {
#define SQTT_MARKER_FAULT(Enumerator, Name, Unit, Meaning)                     \
  {Name, Unit, Meaning},
#include "sqtt/Decoder/MarkerFaults.def"
  };
  return Rows[static_cast<size_t>(Kind)];
}

std::string_view sqtt::nameOf(MarkerFault Kind) { return rowOf(Kind).Name; }
std::string_view sqtt::unitOf(MarkerFault Kind) { return rowOf(Kind).Unit; }
std::string_view sqtt::meaningOf(MarkerFault Kind) {
  return rowOf(Kind).Meaning;
}

uint64_t MarkerSummary::count(MarkerFault Kind) const {
  auto It = Faults.find(Kind);
  return It == Faults.end() ? 0 : It->second.Count;
}

uint64_t MarkerSummary::lostWords() const {
  uint64_t Sum = 0;
  for (const auto &[Kind, Fault] : Faults)
    Sum += unitOf(Kind) == "word" ? Fault.Count : 0;
  return Sum;
}

void MarkerSummary::note(MarkerFault Kind, const FaultCount &Added) {
  FaultCount &Total = Faults[Kind];
  uint64_t Count = Total.Count + Added.Count;
  if (!Total.Count || Added.Time < Total.Time)
    Total = Added;
  Total.Count = Count;
}

//===- Anomaly.cpp - What was lost, and where -----------------------------===//

#include "sqtt/Decoder/Anomaly.h"
#include <algorithm>
#include <tuple>

using namespace sqtt;

namespace {
struct Row {
  std::string_view Name;
  Harm Effect;
  std::string_view Meaning;
};
} // namespace

static const Row &rowOf(Anomaly Kind) {
  static constexpr Row Rows[] = {
#define SQTT_ANOMALY(Enumerator, Name, Effect, Meaning)                        \
  {Name, Harm::Effect, Meaning},
#include "sqtt/Decoder/Anomalies.def"
  };
  return Rows[static_cast<size_t>(Kind)];
}

std::string_view sqtt::nameOf(Anomaly Kind) { return rowOf(Kind).Name; }
std::string_view sqtt::meaningOf(Anomaly Kind) { return rowOf(Kind).Meaning; }
Harm sqtt::harmOf(Anomaly Kind) { return rowOf(Kind).Effect; }

void Anomalies::add(Anomaly Kind, const Occurrences &Added) {
  Occurrences &Total = ByKind[Kind];
  uint64_t Count = Total.Count + Added.Count;
  // Waves are handled in batches, so an anomaly that is noted later may have
  // occurred earlier.
  if (!Total.Count ||
      std::tie(Added.Time, Added.Offset) < std::tie(Total.Time, Total.Offset))
    Total = Added;
  Total.Count = Count;
}

uint64_t Anomalies::count(Anomaly Kind) const {
  auto It = ByKind.find(Kind);
  return It == ByKind.end() ? 0 : It->second.Count;
}

bool Anomalies::has(Harm Kind) const {
  return std::any_of(ByKind.begin(), ByKind.end(), [&](const auto &Entry) {
    return harmOf(Entry.first) == Kind;
  });
}

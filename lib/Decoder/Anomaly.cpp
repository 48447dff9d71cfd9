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

void Anomalies::add(Anomaly Kind, const Occurrences &More) {
  Occurrences &All = Found[Kind];
  uint64_t Count = All.Count + More.Count;
  // Waves are worked on in batches, so the first noted need not be the first.
  if (!All.Count ||
      std::tie(More.Time, More.Offset) < std::tie(All.Time, All.Offset))
    All = More;
  All.Count = Count;
}

uint64_t Anomalies::count(Anomaly Kind) const {
  auto It = Found.find(Kind);
  return It == Found.end() ? 0 : It->second.Count;
}

bool Anomalies::has(Harm Kind) const {
  return std::any_of(Found.begin(), Found.end(), [&](const auto &Entry) {
    return harmOf(Entry.first) == Kind;
  });
}

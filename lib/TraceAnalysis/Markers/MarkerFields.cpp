//===- MarkerFields.cpp - What views of markers share ---------------------===//

#include "TraceAnalysis/Markers/MarkerFields.h"
#include "TraceAnalysis/Core/Diagnostics.h"

using namespace llvm;
using namespace sqtt;

namespace {
struct FaultRow {
  MarkerFault Kind;
  decltype(MarkerTotals::Faults)::mapped_type First;
  unsigned Engine;
};
} // namespace

static std::vector<FaultRow> faultsOf(const MarkerTotals &Totals) {
  std::vector<FaultRow> Rows;
  Rows.reserve(Totals.Faults.size());
  for (const auto &[Kind, First] : Totals.Faults)
    Rows.push_back({Kind, First, Totals.FirstEngine.at(Kind)});
  return Rows;
}

const Fields<MarkerTotals> &sqtt::markerTotalFields() {
  static const auto FaultFields =
      Fields<FaultRow>()
          .add("kind", "A fixed name, for scripts.",
               [](auto &Fault) { return nameOf(Fault.Kind); })
          .add("unit", "What `count` counts.",
               [](auto &Fault) { return unitOf(Fault.Kind); })
          .add("count", Unit::Count, "How many were affected.",
               [](auto &Fault) { return Fault.First.Count; })
          .add("engine", "The engine in which it was first met.",
               &FaultRow::Engine)
          .add("time", Unit::Cycles, "When it was first met.",
               [](auto &Fault) { return Fault.First.Time; })
          .add("cu", "The CU or WGP of that wave.",
               [](auto &Fault) { return Fault.First.Where.Cu; })
          .add("simd", "Its SIMD.",
               [](auto &Fault) { return Fault.First.Where.Simd; })
          .add("slot", "Its slot.",
               [](auto &Fault) { return Fault.First.Where.Slot; });
  static const auto Record =
      Fields<MarkerTotals>("MarkerTotals")
          .add("waves", Unit::Count, "The waves that sent markers.",
               &MarkerTotals::Waves)
          .add("cus", "The CUs or WGPs on which they ran.",
               &MarkerTotals::Units)
          .add("count", Unit::Count, "The markers.", &MarkerTotals::Markers)
          .add("numeric", Unit::Count,
               "The markers whose id the funcmap lacks.",
               &MarkerTotals::Numeric)
          .add("clock_corrected", Unit::Count,
               "The markers that their packed clock moved earlier.",
               &MarkerTotals::Corrected)
          .add("payload_words", Unit::Count, "The words of their payloads.",
               &MarkerTotals::PayloadWords)
          .add("ignored_words", Unit::Count,
               "The words that mean nothing, such as a trap handler's.",
               &MarkerTotals::IgnoredWords)
          .add("lost_words", Unit::Count,
               "The words that could not be read as markers.",
               &MarkerTotals::lostWords)
          .add("faults", FaultFields, "What was wrong with the words.",
               faultsOf);
  return Record;
}

void sqtt::printMarkerHeading(TextWriter &Out, Cell Dispatch) {
  // The top bit tells the two shader arrays apart.
  constexpr unsigned UnitMask = 0x7F;
  printTitle(Out, Dispatch);
  Cell Markers = Dispatch["markers"];
  std::string Text =
      formatv("{0:N} of {1:N} seen sent {2}", Markers["waves"].count(),
              Dispatch["waves.seen"].count(),
              counted(Markers["count"].count(), "marker"));
  std::set<unsigned> Units;
  for (Cell Cu : Markers["cus"].items())
    Units.insert(Cu.count() & UnitMask);
  if (!Units.empty())
    Text += formatv(", from {0}{1} {2}", Dispatch["unit_name"].text(),
                    Units.size() == 1 ? "" : "s", formatRanges(Units));
  if (uint64_t Corrected = Markers["clock_corrected"].count())
    Text += formatv(". Their own clock moved {0:N} of them earlier", Corrected);
  if (Dispatch["lower_bound"].boolean())
    Text += ". Data was lost, so all totals are lower bounds";
  Out.labelled("Waves", Text + ".");
  printPart(Out, Dispatch);
}

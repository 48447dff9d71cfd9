//===- ProfileFields.h - What views of a profile share ----------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_STALLS_PROFILEFIELDS_H
#define SQTT_LIB_TRACEANALYSIS_STALLS_PROFILEFIELDS_H

#include "TraceAnalysis/Core/Heading.h"
#include "TraceAnalysis/Loops/Loops.h"
#include "sqtt/TraceAnalysis/View.h"

namespace sqtt {

inline const DispatchProfile &profileIn(const ViewContext &Context) {
  return profileOf(Context.Analyses);
}

/// An instruction's pc, text, kind and source line.
const ViewFields<StaticInstruction> &instructionFields();
const ViewFields<Cause> &causeFields();
/// How a loop, or a whole kernel, uses the matrix pipe and memory.
const ViewFields<RegionSummary> &regionFields();
const ViewFields<LoopSummary> &loopFields();
const Fields<DispatchProfile> &simdFields();
/// The totals of which a profile's shares are taken.
const Fields<DispatchProfile> &profileTotalFields();

/// The record of a view called \p Name: the dispatch, the totals of its
/// profile, and \p ViewSpecific.
ViewFields<ViewContext>
profileRecord(llvm::StringRef Name,
              const ViewFields<DispatchProfile> &ViewSpecific);

/// The getter of the cycles that are exposed at the `Inst` of a row.
inline constexpr auto ExposedCycles = [](const auto &Row,
                                         const ViewContext &Context) {
  return profileIn(Context).at(Row.Inst->Where).Exposed.cycles();
};

/// Returns a getter that ranks the values of a profile's map by \p Measure. It
/// keeps as many as --top allows, and leaves out those that measure nothing.
template <typename Map, typename MeasureFn>
auto heaviest(Map DispatchProfile::*Rows, MeasureFn Measure) {
  return [=](const DispatchProfile &Profile, const ViewContext &Context) {
    auto Ranked = rankValues(Profile.*Rows, Measure, Context.Options.Top);
    llvm::erase_if(Ranked,
                   [&](auto *Row) { return !std::invoke(Measure, *Row); });
    return Ranked;
  };
}

/// Writes the heading of a record that profileRecord() made. It returns whether
/// there are instructions with code to report on; if not, the heading says why.
bool printProfileHeading(TextWriter &Out, Cell Dispatch, llvm::StringRef Units);
/// The sentence about units for tables with the next two columns.
constexpr llvm::StringRef ShareAndExposedUnits =
    "Shader cycles. A share is of the traced waves' cycles, and exposed is of "
    "their SIMDs'.";
TextColumn shareColumn(Cell Dispatch, llvm::StringRef FieldPath = "cycles");
TextColumn exposedColumn(Cell Dispatch);
/// The source line of an instruction, or else its pc.
std::string placeOf(Cell Instruction);
/// The line of a cause in a table of causes, after its figures.
std::vector<TextColumn> causeColumns(std::vector<TextColumn> Figures,
                                     std::string Title, unsigned UsefulWidth);
/// The iterations that are typical of a loop: the later ones, if it has any.
Cell typicalIterations(Cell Loop);
/// Says where a loop is, and how long it takes.
std::string describeLoop(Cell Loop, Cell Dispatch);
/// The sentence for a dispatch that has no loop to show.
llvm::StringRef explainNoLoop(Cell Dispatch);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_STALLS_PROFILEFIELDS_H

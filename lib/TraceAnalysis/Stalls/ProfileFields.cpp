//===- ProfileFields.cpp - What views of a profile share ------------------===//

#include "TraceAnalysis/Stalls/ProfileFields.h"

using namespace llvm;
using namespace sqtt;

const ViewFields<StaticInstruction> &sqtt::instructionFields() {
  static const auto Record =
      ViewFields<StaticInstruction>("Instruction")
          .add("pc", pcFields(), "Where it is.", &StaticInstruction::Where)
          .neverNull()
          .add("instruction", "Its disassembly.", &StaticInstruction::Text)
          .add("kind", "What it does, such as `matrix`, `load` or `wait`.",
               [](auto &Inst) { return nameOf(Inst.Kind); })
          .add("source", sourceFields(), "The line that it was compiled from.",
               [](auto &Inst, auto &Context) {
                 return profileIn(Context).Model->lineOf(Inst.Where);
               });
  return Record;
}

const ViewFields<Cause> &sqtt::causeFields() {
  static const auto Record =
      ViewFields<Cause>("Cause")
          .add("cause", "A fixed name, for scripts.", &Cause::Name)
          .add("description", "The cause in words.",
               [](auto &Blamed) { return describeCause(Blamed.Name); })
          .add("cycles", Unit::Cycles, "The SIMDs' time that it accounts for.",
               &Cause::Cycles)
          .add("most_at", instructionFields(),
               "The instruction that has most of that time.",
               &Cause::WorstInst);
  return Record;
}

const Fields<DispatchProfile> &sqtt::simdFields() {
  static const auto Record =
      Fields<DispatchProfile>("Simds")
          .add("count", Unit::Count, "The SIMDs that ran a traced wave.",
               [](auto &Profile) { return Profile.Simds.Count; })
          .add("cycles", Unit::Cycles,
               "Their time, added up. Exposed cycles are parts of this.",
               &DispatchProfile::simdCycles)
          .add("no_wave", Unit::Cycles,
               "The time in which the SIMDs had no wave.",
               [](auto &Profile) { return Profile.Simds.EmptyCycles; });
  return Record;
}

const Fields<DispatchProfile> &sqtt::profileTotalFields() {
  static constexpr StringRef MissingCode =
      "this report needs the kernel's code. Copy the whole folder that "
      "rocprofv3 wrote, or give --code-object.";
  static const auto Record =
      Fields<DispatchProfile>("ProfileTotals")
          .add(
              "unit", "What the cycles are summed over, in words.",
              [](auto &) {
                return "shader cycles; exposed ones are summed over the traced "
                       "SIMDs, and others over the traced waves";
              })
          .add("waves_covered", Unit::Count,
               "The traced waves that have instructions in that part.",
               [](auto &Profile) { return Profile.WaveCycles.Count; })
          .add("total", costFields(), "The time of those waves, added up.",
               [](auto &Profile) { return Profile.Total.WaveCost; })
          .add("simds", simdFields(), "The time of their SIMDs.", Itself)
          .add("clock_hz", Unit::Hertz,
               "The shader clock, if the trace has readings of real time.",
               &DispatchProfile::ClockHz)
          .add("has_code", "Whether any instruction was matched to code.",
               &DispatchProfile::hasCode)
          .add("missing_code",
               "If none was, why the lists that need code are empty, and what "
               "to do.",
               [](auto &) { return MissingCode; })
          .onlyIf([](auto &Profile) {
            return !Profile.hasCode() && Profile.Total.WaveCost.Hits;
          });
  return Record;
}

ViewFields<ViewContext>
sqtt::profileRecord(StringRef Name,
                    const ViewFields<DispatchProfile> &ViewSpecific) {
  return ViewFields<ViewContext>(Name)
      .include(dispatchFields(),
               [](auto &Context) -> auto & { return profileIn(Context).Info; })
      .include(profileTotalFields(), profileIn)
      .include(ViewSpecific, profileIn);
}

bool sqtt::printProfileHeading(TextWriter &Out, Cell Dispatch,
                               StringRef Units) {
  bool HasCode = Dispatch["has_code"].boolean();
  printTitle(Out, Dispatch);
  printCoverage(Out, Dispatch);
  printPart(Out, Dispatch,
            " That is in " +
                counted(Dispatch["waves_covered"].count(), "wave") + ".");
  if (HasCode)
    Out.labelled("Unit",
                 Units + (Dispatch["lower_bound"].boolean()
                              ? " Data was lost, so totals are lower bounds."
                              : ""));
  printDiagnostics(Out, Dispatch);
  if (Cell Missing = Dispatch["missing_code"]; !Missing.isNull())
    Out.paragraph(Missing.text(), "note: ");
  return HasCode;
}

TextColumn sqtt::shareColumn(Cell Dispatch, StringRef FieldPath) {
  return TextColumn::share("share", FieldPath,
                           Dispatch["total.cycles"].count());
}

TextColumn sqtt::exposedColumn(Cell Dispatch) {
  return TextColumn::share("exposed", "exposed",
                           Dispatch["simds.cycles"].count());
}

std::string sqtt::placeOf(Cell Instruction) {
  return formatCell(
      Instruction[Instruction["source.line"].isNull() ? "pc" : "source"]);
}

std::vector<TextColumn> sqtt::causeColumns(std::vector<TextColumn> Figures,
                                           std::string Title,
                                           unsigned UsefulWidth) {
  Figures.insert(
      Figures.end(),
      {{std::move(Title), "description", TextColumn::Word},
       {"most at", "most_at.instruction", TextColumn::Text, UsefulWidth},
       {"source", "most_at.source", TextColumn::Path, 22}});
  return Figures;
}

Cell sqtt::typicalIterations(Cell Loop) {
  return Loop[Loop["later_iterations"].isNull() ? "first_iteration"
                                                : "later_iterations"];
}

std::string sqtt::describeLoop(Cell Loop, Cell Dispatch) {
  std::string Text = formatv(
      "At {0}, with {1} of the waves' cycles",
      formatCell(Loop[Loop["source.line"].isNull() ? "header" : "source"]),
      percentage(Loop["cycles"].count(), Dispatch["total.cycles"].count()));
  if (!Loop["trips"].isNull())
    Text += formatv(": {0} of {1} cycles, at the median",
                    counted(Loop["trips.p50"].count(), "trip"),
                    formatCell(typicalIterations(Loop)["p50"]));
  if (Cell Efficiency = Loop["matrix_efficiency"]; !Efficiency.isNull())
    Text += formatv(". Matrix efficiency {0:P0}", Efficiency.real());
  return Text + ".";
}

StringRef sqtt::explainNoLoop(Cell Dispatch) {
  return Dispatch["part.description"].isNull()
             ? "No traced wave ran a loop."
             : "No iteration of a loop begins in the selected part.";
}

//===- InfoView.cpp - Can I trust this capture? ---------------------------===//

#include "TraceAnalysis/Core/CaptureHealth.h"
#include "TraceAnalysis/Core/Heading.h"
#include "sqtt/TraceAnalysis/View.h"

using namespace llvm;
using namespace sqtt;

static StringRef stateOf(const CaptureHealth &Health) {
  const DispatchInfo &Info = Health.Info;
  if (!Info.hasTrace())
    return "no trace";
  if (Info.IsIncomplete)
    return "data lost";
  if (!Info.Waves.Instructions)
    return "empty";
  return Info.hasWarnings() ? "warnings" : "sound";
}

static std::optional<double> shareOfChecked(const CaptureHealth &Health,
                                            uint64_t Records) {
  return valueIf(Health.RecordsChecked,
                 double(Records) / double(Health.RecordsChecked));
}

static ViewFields<CaptureHealth> healthFields() {
  return ViewFields<CaptureHealth>()
      .include(dispatchFields(), &CaptureHealth::Info)
      .add("state", "`sound`, `warnings`, `empty`, `data lost` or `no trace`.",
           stateOf)
      .add("records_checked", Unit::Count,
           "The selected instruction records that were checked against the "
           "code.",
           &CaptureHealth::RecordsChecked)
      .add("records_with_code", Unit::Count,
           "The checked records that have a pc.",
           &CaptureHealth::RecordsWithCode)
      .add("records_with_source", Unit::Count,
           "The checked records that have a source line.",
           &CaptureHealth::RecordsWithSource)
      .add("share_with_code", Unit::Share,
           "Of the records that were checked, those that have a pc.",
           [](const CaptureHealth &Health) {
             return shareOfChecked(Health, Health.RecordsWithCode);
           })
      .add("share_with_source", Unit::Share,
           "Of the records that were checked, those that have a source line.",
           [](const CaptureHealth &Health) {
             return shareOfChecked(Health, Health.RecordsWithSource);
           })
      .add("shares_are_sampled", "Always false, because every wave is checked.",
           [](const CaptureHealth &) { return false; });
}

static auto shareOfChecked(const char *Records) {
  return [=](Cell Dispatch) {
    return percentage(Dispatch[Records].count(),
                      Dispatch["records_checked"].count());
  };
}

static std::string kernelCell(Cell Dispatch) {
  Cell Kernels = Dispatch["kernels"];
  if (Kernels.empty())
    return "-";
  return (Kernels.size() > 1 ? "(+" + utostr(Kernels.size() - 1) + ") " : "") +
         Kernels.at(0)["label"].text().str();
}

static void printOverview(TextWriter &Out, ArrayRef<Cell> Dispatches) {
  // A key that is the same in all rows would tell nothing.
  auto IfItVaries = [&](StringRef Key) {
    bool Varies = !all_equal(map_range(
        Dispatches, [&](Cell Dispatch) { return formatCell(Dispatch[Key]); }));
    return [=](Cell Dispatch) {
      return Varies && !Dispatch[Key].isNull() ? formatCell(Dispatch[Key]) : "";
    };
  };
  Out.table(
      Dispatches,
      {{"process", IfItVaries("process"), TextColumn::Path},
       {"agent", IfItVaries("agent")},
       {"dispatch", "dispatch"},
       {"kernel", kernelCell, TextColumn::Name},
       TextColumn(
           "target",
           [](Cell Row) {
             return Row["target"].isNull() ? "-" : formatCell(Row["target"]);
           },
           TextColumn::Word)
           .optional(),
       TextColumn("waves", "waves.seen").optional(),
       {"traced", "waves.traced"},
       TextColumn("ended", "waves.finished").optional(),
       {"code", shareOfChecked("records_with_code")},
       TextColumn("source", shareOfChecked("records_with_source")).optional(),
       {"state", [](Cell Row) { return formatCell(Row["state"]); },
        TextColumn::Word}},
      /*IsAttached=*/true);
}

static void printKernels(TextWriter &Out, Cell Dispatch) {
  constexpr size_t MaxKernels = 5;
  std::vector<Cell> Kernels = Dispatch["kernels"].items();
  for (auto [Kernel, Name] :
       zip(ArrayRef(Kernels).take_front(MaxKernels),
           shortKernelNames(Dispatch, 2 * Out.Width / 3))) {
    std::string Text =
        Name + ": " + counted(Kernel["waves.seen"].count(), "wave");
    if (Cell Launch = Kernel["launch"]; !Launch.isNull()) {
      Cell Size = Launch["workgroup_size"];
      Text += formatv(
          ", workgroups of {0}x{1}x{2}, {3} VGPRs, {4:N} bytes of LDS{5}",
          Size.at(0).count(), Size.at(1).count(), Size.at(2).count(),
          Launch["vgprs"].count(), Launch["lds_bytes"].count(),
          Launch["uses_scratch"].boolean() ? ", scratch" : "");
    }
    Out.labelled("Kernel", Text + ".");
  }
  if (Kernels.size() > MaxKernels)
    Out.labelled("", "And " + counted(Kernels.size() - MaxKernels, "other") +
                         "; --json lists all.");
}

static void printDetails(TextWriter &Out, Cell Dispatch) {
  printKernels(Out, Dispatch);
  Out.labelled("Sampled", Dispatch["sample"].text());
  printPart(Out, Dispatch,
            " The shares of code and source are of its " +
                counted(Dispatch["records_checked"].count(), "instruction") +
                ".");
  printOccupancy(Out, Dispatch);
  uint64_t Records = Dispatch["instruction_records"].count(),
           Checked = Dispatch["pcs.exact"].count() +
                     Dispatch["pcs.recovered"].count() +
                     Dispatch["pcs.unknown"].count();
  if (!Records)
    return;
  Out.labelled(
      "Traced",
      formatv(
          "{0}{1} in {2}. Pcs are {3} exact, {4} recovered and {5} unknown.",
          Dispatch["lower_bound"].boolean() ? "At least " : "",
          counted(Records, "instruction"),
          counted(Dispatch["waves.traced"].count(), "wave"),
          percentage(Dispatch["pcs.exact"].count(), Checked),
          percentage(Dispatch["pcs.recovered"].count(), Checked),
          percentage(Dispatch["pcs.unknown"].count(), Checked)));
}

static void printAll(TextWriter &Out, Cell Dispatches) {
  constexpr size_t MaxInDetail = 3;
  printOverview(Out, Dispatches.items());
  bool IsBrief = Dispatches.size() > MaxInDetail;
  if (IsBrief)
    Out.blankLine().paragraph(
        "First dispatch: " + Dispatches.at(0)["sample"].text() +
        " --dispatch=N says more of one.");
  for (Cell Dispatch : Dispatches.items()) {
    std::vector<Cell> Diagnostics = diagnosticsOf(Dispatch, IsBrief);
    if (IsBrief && Diagnostics.empty())
      continue;
    Out.blankLine().OS << titleOf(Dispatch, Out.Width) << '\n';
    if (!IsBrief)
      printDetails(Out, Dispatch);
    printDiagnostics(Out, Diagnostics);
  }
}

View sqtt::infoView() {
  View Info{[](const ViewContext &Context) { requireHealth(Context.Analyses); },
            ViewFields<ViewContext>("Info").include(
                healthFields(), [](const ViewContext &Context) -> auto & {
                  return healthOf(Context.Analyses);
                })};
  Info.PrintAll = printAll;
  Info.Parameters = {{"all", Parameter::Switch, "",
                      "Check every wave against the code (the default)"}};
  return Info;
}

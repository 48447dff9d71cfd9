//===- AnnotateView.cpp - The code, with its counts -----------------------===//

#include "Capture/SourceFiles.h"
#include "TraceAnalysis/Stalls/ProfileFields.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatAdapters.h"

using namespace llvm;
using namespace sqtt;

namespace {
struct ListedInstruction {
  const StaticInstruction *Inst = nullptr;
  const InstructionProfile *Counts = nullptr;
  const ControlFlow::Node *Node = nullptr;
  Pc Target;
  std::string SourceText;
  /// An instruction that leaves no record is reached, but has none.
  bool HasRecords = false, IsReached = false;
};

struct ListedFunction {
  std::string Name;
  std::vector<ListedInstruction> Instructions;
};

struct CodeListing {
  DispatchInfo Info;
  std::vector<ListedFunction> Functions;
  std::vector<const InstructionProfile *> Overlapping;
  std::vector<std::string> MissingSources;
};
} // namespace

static ListedFunction listFunction(const DispatchProfile &Profile,
                                   const ControlFlow &Function,
                                   SourceFiles &Sources) {
  CodeModel &Model = *Profile.Model;
  Pc Begin = Function.Nodes.front().Where;
  std::string Symbol =
      Model.capture().code().functionAt(Begin).value_or(FunctionRange()).Name;
  ListedFunction Listed{
      Symbol.empty() ? "code at " + toString(Begin) : demangled(Symbol), {}};
  DenseSet<uint32_t> TakenTargets;
  for (const ControlFlow::Node &Node : Function.Nodes)
    if (Node.Target && Profile.at(Node.Where).Taken)
      TakenTargets.insert(*Node.Target);
  bool FallsThrough = true;
  for (auto [Index, Node] : enumerate(Function.Nodes)) {
    const InstructionProfile &Counts = Profile.at(Node.Where);
    InstClass Class = Node.Info.Class;
    bool HasRecords = Counts.Inst && Counts.Inst->Function == &Function;
    bool IsReached =
        HasRecords ||
        (is_contained({InstClass::Silent, InstClass::End}, Class) &&
         (FallsThrough || TakenTargets.contains(Index)));
    FallsThrough =
        IsReached && is_contained(Function.successors(Index), Index + 1) &&
        (!HasRecords || !Node.Target || Counts.Taken < Counts.Executions);
    const StaticInstruction *Inst =
        Class == InstClass::Padding ? nullptr : Model.at(Node.Where);
    if (!Inst)
      continue;
    SourceFrame Line = Model.lineOf(Node.Where);
    Listed.Instructions.push_back(
        {Inst, &Counts, &Node,
         Node.Target ? Function.Nodes[*Node.Target].Where : Pc(),
         Sources.line(Line.File, Line.Line).str(), HasRecords, IsReached});
  }
  return Listed;
}

static CodeListing listCode(const ViewContext &Context) {
  const DispatchProfile &Profile = profileIn(Context);
  SourceFiles Sources(Context.Analyses.TheCapture, Context.Options.Sources);
  CodeListing Listing{Profile.Info, {}, {}, {}};
  for (const ControlFlow *Function : Profile.functionsThatRan())
    Listing.Functions.push_back(listFunction(Profile, *Function, Sources));
  for (const InstructionProfile &Row : make_second_range(Profile.Instructions))
    if (Row.Inst && !Row.Inst->Function)
      Listing.Overlapping.push_back(&Row);
  append_range(Listing.Info.Diagnostics, Sources.diagnostics());
  Listing.MissingSources = Sources.absent(SourceAbsence::Missing);
  return Listing;
}

static ViewFields<CodeListing> listingFields() {
  auto CountFields =
      Fields<InstructionProfile>("InstructionCounts")
          .include(costFields(), &InstructionProfile::WaveCost)
          .add("runs", Unit::Count,
               "Its executions. On gfx9 a barrier has two records for each.",
               &InstructionProfile::Executions)
          .add("exposed", Unit::Cycles, "The SIMDs' time that it accounts for.",
               [](auto &Counts) { return Counts.Exposed.cycles(); })
          .add("branch_note", "",
               [](auto &Counts) {
                 return Counts.Inst && Counts.Inst->Class ==
                                           InstClass::ConditionalBranch
                            ? ", taken " +
                                  percentage(Counts.Taken, Counts.Executions)
                            : "";
               })
          .internal();
  auto RowFields = ViewFields<ListedInstruction>("ListedInstruction")
                       .include(instructionFields(), &ListedInstruction::Inst)
                       .include(CountFields, &ListedInstruction::Counts)
                       .add("reached", "Whether a traced wave came to it.",
                            &ListedInstruction::IsReached)
                       .add("source_text", "The text of its source line.",
                            &ListedInstruction::SourceText)
                       .nullIfEmpty()
                       .add("loop", pcFields(),
                            "The header of the innermost loop around it.",
                            [](auto &Row) {
                              return Row.Node->In ? Row.Node->In->Where : Pc();
                            })
                       .add("loop_depth", Unit::Count, "The loops around it.",
                            [](auto &Row) {
                              return Row.Node->In ? Row.Node->In->Depth + 1 : 0;
                            })
                       .add("is_target", "Whether a branch leads to it.",
                            [](auto &Row) { return Row.Node->IsTarget; })
                       .add("target", pcFields(), "Where it branches to.",
                            &ListedInstruction::Target)
                       .add("taken", Unit::Count, "How often it did branch.",
                            [](auto &Row) {
                              return valueIf(Row.Node->Target.has_value(),
                                             Row.Counts->Taken);
                            })
                       .add("has_records", "", &ListedInstruction::HasRecords)
                       .internal()
                       .add("is_data", "",
                            [](auto &Row) {
                              return Row.Node->Info.Class == InstClass::Unknown;
                            })
                       .internal();
  return ViewFields<CodeListing>()
      .include(dispatchFields(), &CodeListing::Info)
      .include(
          profileTotalFields(),
          [](auto &, auto &Context) -> auto & { return profileIn(Context); })
      .add("functions",
           ViewFields<ListedFunction>()
               .add("name", "Its demangled name.", &ListedFunction::Name)
               .add("instructions", RowFields, "All its code, in order.",
                    &ListedFunction::Instructions),
           "The functions that traced waves ran.", &CodeListing::Functions)
      .add("overlapping",
           ViewFields<InstructionProfile>()
               .include(instructionFields(), &InstructionProfile::Inst)
               .include(CountFields, Itself),
           "Instructions that a computed jump found in the middle of others.",
           &CodeListing::Overlapping)
      .add("missing_sources", "The source files that could not be found.",
           &CodeListing::MissingSources);
}

static std::string instructionText(Cell Row) {
  return (Row["instruction"].text() + Row["branch_note"].text()).str();
}

/// A share that is too small to matter would hide the large ones.
static TextColumn visibleShare(const char *Title, StringRef Path, Cell Whole) {
  return {Title, [=](Cell Row) {
            uint64_t Part = Row[Path].count();
            return Part && 1000 * Part >= Whole.count()
                       ? percentage(Part, Whole.count())
                       : "";
          }};
}

static TextColumn perRun(const char *Title, StringRef Path) {
  return {Title, [=](Cell Row) {
            double Runs = std::max(Row["runs"].real(), 1.0);
            return Row[Path].count()
                       ? formatv("{0:f0}", Row[Path].real() / Runs).str()
                       : "";
          }};
}

static void printFunction(TextWriter &Out, Cell Dispatch, Cell Function) {
  // A bar stands for each loop around the current instruction.
  std::string Bars;
  std::vector<TextColumn> Columns = {
      {"hits",
       [](Cell Row) {
         return Row["has_records"].boolean() ? formatCell(Row["runs"]) : "";
       }},
      visibleShare("share", "cycles", Dispatch["total.cycles"]),
      visibleShare("exposed", "exposed", Dispatch["simds.cycles"]),
      perRun("per hit", "cycles"),
      perRun("stall", "stall"),
      perRun("idle", "idle").optional(),
      {"address",
       [](Cell Row) {
         return formatCell(Row["pc.address"]) +
                (Row["is_target"].boolean() ? ":" : "");
       },
       TextColumn::Word},
      {"source and instruction",
       [&](Cell Row) { return Bars + instructionText(Row); }, TextColumn::Code,
       40}};
  std::vector<std::vector<std::string>> Lines;
  auto Remark = [&](const std::string &Text) {
    Lines.emplace_back(Columns.size()).back() = Text;
  };
  uint64_t Skipped = 0;
  auto EndSkipping = [&] {
    if (Skipped)
      Remark(Bars + "... " + counted(std::exchange(Skipped, 0), "instruction") +
             " did not run");
  };
  std::pair<StringRef, uint64_t> ShownLine;
  for (Cell Row : Function["instructions"].items()) {
    if (!Row["reached"].boolean()) {
      Skipped += !Row["is_data"].boolean();
      continue;
    }
    EndSkipping();
    Bars = formatv("{0}", fmt_repeat("| ", Row["loop_depth"].count()));
    if (formatCell(Row["loop"]) == formatCell(Row["pc"]))
      Remark(Bars.substr(2) + "+ loop");
    std::pair Line(Row["source.file"].text(), Row["source.line"].count());
    if (Line.second && std::exchange(ShownLine, Line) != Line)
      Remark(Bars + "; " + formatCell(Row["source"]) + "  " +
             shortened(Row["source_text"].text(), Out.Width));
    Lines.push_back(TextWriter::lineOf(Row, Columns));
  }
  EndSkipping();
  Out.lines(Lines, Columns);
}

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &) {
  if (!printProfileHeading(
          Out, Dispatch,
          "A share is of the traced waves' cycles, and exposed is of their "
          "SIMDs'. Stall and idle are shader cycles for each hit."))
    return;
  std::vector<Cell> Functions = Dispatch["functions"].items();
  std::vector<std::string> Names;
  Names.reserve(Functions.size());
  for (Cell Function : Functions)
    Names.emplace_back(Function["name"].text());
  for (auto [Function, Name] :
       zip(Functions, shortNames(Dispatch, Names, Out.Width - 1))) {
    Out.blankLine().OS << Name << ':';
    printFunction(Out, Dispatch, Function);
  }
  if (!Dispatch["overlapping"].empty())
    Out.blankLine().OS << "These ran too, and overlap the code above:";
  Out.table(Dispatch["overlapping"].items(),
            {{"hits", "runs"},
             shareColumn(Dispatch),
             {"address", "pc.address", TextColumn::Word},
             {"instruction", instructionText, TextColumn::Code, 40}});
  if (Cell Missing = Dispatch["missing_sources"]; !Missing.empty())
    Out.blankLine().paragraph(
        formatv("the source of '{0}'{1} is not here. If it has moved, give "
                "--source-map OLD=NEW.",
                Missing.at(0).text(),
                Missing.size() > 1
                    ? " and " + counted(Missing.size() - 1, "other file")
                    : ""),
        "note: ");
}

View sqtt::annotateView() {
  View Annotate{
      [](const ViewContext &Context) { requireProfile(Context.Analyses); },
      ViewFields<ViewContext>("Annotate").include(listingFields(), listCode),
      print};
  Annotate.ShowsSource = true;
  Annotate.Example = "capture --source-dir=src";
  return Annotate;
}

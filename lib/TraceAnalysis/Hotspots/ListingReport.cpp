//===- ListingReport.cpp - sqtt annotate ----------------------------------===//

#include "Support/ShortNames.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Hotspots/HotspotReport.h"
#include "TraceAnalysis/Stalls/ProfileReport.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

static SetVector<const ControlFlow *>
functionsThatRan(const DispatchProfile &Data) {
  SetVector<const ControlFlow *> Functions;
  for (const InstructionProfile &Row : make_second_range(Data.Instructions))
    if (Row.Inst && Row.Inst->Function)
      Functions.insert(Row.Inst->Function);
  return Functions;
}

static std::string nameOf(const DispatchProfile &Data,
                          const ControlFlow &Function) {
  Pc Begin = Function.Nodes.front().Where;
  std::string Symbol = Data.Model->capture()
                           .code()
                           .functionAt(Begin)
                           .value_or(FunctionRange())
                           .Name;
  return Symbol.empty() ? "code at " + toString(Begin) : demangled(Symbol);
}

static std::string instructionText(const InstructionProfile &Row) {
  return Row.Inst->Text +
         (Row.Inst->Class == InstClass::ConditionalBranch
              ? ", taken " + percentage(Row.Taken, Row.Executions)
              : "");
}

static void printFunction(raw_ostream &OS, const DispatchProfile &Data,
                          const ControlFlow &Function, StringRef Name,
                          SourceFiles &Sources, unsigned Width) {
  TextTable Rows({{"hits"},
                  {"share"},
                  {"exposed"},
                  {"per hit"},
                  {"stall"},
                  {"idle", TextTable::Number, true},
                  {"address", TextTable::Word},
                  {"source and instruction", TextTable::Code, false, 40}});
  auto Remark = [&](const std::string &Text) {
    Rows.add({"", "", "", "", "", "", "", Text});
  };
  std::string Shown;
  uint64_t Skipped = 0;
  std::string Bars;
  auto EndSkipping = [&] {
    if (Skipped)
      Remark(Bars + "... " + counted(std::exchange(Skipped, 0), "instruction") +
             " did not run");
  };
  // Some instructions leave no record, and ran if control came to them.
  bool IsReached = true;
  DenseSet<uint32_t> Targets;
  for (const ControlFlow::Node &Own : Function.Nodes)
    if (Own.Target && Data.at(Own.Where).Taken)
      Targets.insert(*Own.Target);
  for (auto [Index, Own] : enumerate(Function.Nodes)) {
    const InstructionProfile &Row = Data.at(Own.Where);
    InstClass Class = Own.Info.Class;
    bool HasRun = Row.Inst && Row.Inst->Function == &Function;
    if (!HasRun && !(is_contained({InstClass::Silent, InstClass::End}, Class) &&
                     (IsReached || Targets.contains(Index)))) {
      Skipped += Class != InstClass::Padding && Class != InstClass::Unknown;
      IsReached = false;
      continue;
    }
    IsReached = is_contained(Function.successors(Index), Index + 1) &&
                (!HasRun || !Own.Target || Row.Taken < Row.Executions);
    EndSkipping();
    Bars.clear();
    for (const Loop *In = Own.In; In; In = In->Parent)
      Bars += "| ";
    if (Own.In && Own.In->Where == Own.Where)
      Remark(Bars.substr(2) + "+ loop");
    SourceFrame Line = Data.Model->lineOf(Own.Where);
    if (Line.Line && std::exchange(Shown, Line.location()) != Line.location())
      Remark(Bars + "; " + briefLocation(Line) + "  " +
             shortened(Sources.line(Line.File, Line.Line), Width));
    // Small shares would hide the large ones.
    auto Share = [](uint64_t Part, uint64_t Whole) {
      return Part && 1000 * Part >= Whole ? percentage(Part, Whole) : "";
    };
    auto Each = [&](uint64_t Cycles) {
      return Cycles ? formatv("{0:f0}",
                              double(Cycles) /
                                  double(std::max<uint64_t>(Row.Executions, 1)))
                          .str()
                    : "";
    };
    Rows.add({HasRun ? grouped(Row.Executions) : "",
              Share(Row.WaveCost.cycles(), Data.Total.WaveCost.cycles()),
              Share(Row.Exposed.cycles(), Data.simdCycles()),
              Each(Row.WaveCost.cycles()), Each(Row.WaveCost.Stall),
              Each(Row.WaveCost.Idle),
              formatv("{0:x}{1}", Own.Where.Address, Own.IsTarget ? ":" : ""),
              Bars + (HasRun ? instructionText(Row)
                             : Data.Model->capture().code().text(Own.Where))});
  }
  EndSkipping();
  OS << '\n' << Name << ':';
  printTable(OS, Rows, Width);
}

/// A computed jump may lead into the middle of what was read as an instruction.
static void printStrays(raw_ostream &OS, const DispatchProfile &Data,
                        unsigned Width) {
  TextTable Rows({{"hits"},
                  {"share"},
                  {"address", TextTable::Word},
                  {"instruction", TextTable::Code, false, 40}});
  bool HasAny = false;
  for (const auto &[Where, Row] : Data.Instructions) {
    if (!Row.Inst || Row.Inst->Function)
      continue;
    HasAny = true;
    Rows.add({grouped(Row.Executions),
              percentage(Row.WaveCost.cycles(), Data.Total.WaveCost.cycles()),
              formatv("{0:x}", Where.Address), instructionText(Row)});
  }
  if (HasAny)
    printTable(OS << "\nThese ran too, and overlap the code above:", Rows,
               Width);
}

static void print(raw_ostream &OS, const DispatchProfile &Data,
                  const ReportStyle &Style) {
  if (!printHeading(
          OS, Data,
          "A share is of the traced waves' cycles, and exposed is of their "
          "SIMDs'. Stall and idle are shader cycles for each hit.",
          Style.Width))
    return;
  SourceFiles Sources(Data.Model->capture(), Style.Sources);
  SetVector<const ControlFlow *> Functions = functionsThatRan(Data);
  std::vector<std::string> Names;
  for (const ControlFlow *Function : Functions)
    Names.push_back(printable(nameOf(Data, *Function)));
  for (const std::string &Symbol : Data.Info.SimilarSymbols)
    Names.push_back(printable(demangled(Symbol)));
  for (auto [Function, Name] :
       zip(Functions, abbreviateNames(Names, Style.Width - 1)))
    printFunction(OS, Data, *Function, Name, Sources, Style.Width);
  printStrays(OS, Data, Style.Width);
  if (std::vector<Diagnostic> Diagnostics = Sources.diagnostics();
      !Diagnostics.empty())
    printDiagnostics(OS << '\n', Diagnostics, Style.Width);
  if (std::vector<std::string> Missing = Sources.absent(SourceAbsence::Missing);
      !Missing.empty())
    printWrapped(
        OS << '\n', "note: ",
        formatv("the source of '{0}'{1} is not here. If it has moved, give "
                "--source-map OLD=NEW.",
                Missing.front(),
                Missing.size() > 1
                    ? " and " + counted(Missing.size() - 1, "other file")
                    : "")
            .str(),
        Style.Width);
}

static void addJson(json::Object &To, const DispatchProfile &Data,
                    const ReportStyle &Style) {
  SourceFiles Sources(Data.Model->capture(), Style.Sources);
  To["functions"] =
      jsonArray(functionsThatRan(Data), [&](const ControlFlow *Function) {
        json::Array Rows;
        for (const ControlFlow::Node &Own : Function->Nodes) {
          const StaticInstruction *Code = Own.Info.Class == InstClass::Padding
                                              ? nullptr
                                              : Data.Model->at(Own.Where);
          if (!Code)
            continue;
          const InstructionProfile &Row = Data.at(Own.Where);
          json::Object Fields = codeJson(Data, *Code);
          for (auto &Field : costJson(Row.WaveCost))
            Fields.try_emplace(Field.first, std::move(Field.second));
          Fields["runs"] = Row.Executions;
          Fields["exposed"] = Row.Exposed.cycles();
          SourceFrame Line = Data.Model->lineOf(Own.Where);
          Fields["source_text"] =
              textOrNull(Sources.line(Line.File, Line.Line));
          Fields["loop"] = toJson(Own.In ? Own.In->Where : Pc());
          Fields["target"] =
              toJson(Own.Target ? Function->Nodes[*Own.Target].Where : Pc());
          Fields["taken"] = Own.Target ? json::Value(Row.Taken) : nullptr;
          Rows.push_back(std::move(Fields));
        }
        return json::Object{{"name", jsonText(nameOf(Data, *Function))},
                            {"instructions", std::move(Rows)}};
      });
  if (json::Array *Diagnostics = To.getArray("findings"))
    for (json::Value &Diagnostic : toJson(Sources.diagnostics()))
      Diagnostics->push_back(std::move(Diagnostic));
}

const ProfileReport sqtt::ListingReport = {print, addJson};

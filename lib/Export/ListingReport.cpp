//===- ListingReport.cpp - sqtt annotate ----------------------------------===//

#include "Export/HotspotReport.h"
#include "Export/ProfileReport.h"
#include "Export/SurveyReport.h"
#include "Export/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace sqtt;

namespace {
/// The files that line tables name, where they are at hand.
class SourceFiles {
public:
  /// Empty if it cannot be read.
  StringRef textOf(const SourceFrame &Line) {
    auto [It, IsNew] = Files.try_emplace(Line.File);
    auto &[Buffer, Lines] = It->second;
    if (IsNew && sys::fs::is_regular_file(Line.File))
      if (auto Read = MemoryBuffer::getFile(Line.File))
        (Buffer = std::move(*Read))->getBuffer().split(Lines, '\n');
    return Line.Line - 1 < Lines.size() ? Lines[Line.Line - 1].trim() : "";
  }

private:
  std::map<std::string,
           std::pair<std::unique_ptr<MemoryBuffer>, SmallVector<StringRef>>>
      Files;
};
} // namespace

static SetVector<const ControlFlow *> functionsThatRan(const Profile &Data) {
  SetVector<const ControlFlow *> Functions;
  for (const InstructionProfile &Row : make_second_range(Data.Instructions))
    if (Row.Code && Row.Code->Function)
      Functions.insert(Row.Code->Function);
  return Functions;
}

static std::string nameOf(const Profile &Data, const ControlFlow &Function) {
  Pc Begin = Function.Nodes.front().Where;
  std::string Symbol = Data.Model->capture()
                           .code()
                           .functionAt(Begin)
                           .value_or(FunctionRange())
                           .Name;
  return Symbol.empty() ? "code at " + toString(Begin) : demangled(Symbol);
}

static std::string instructionText(const ControlFlow &Function,
                                   const InstructionProfile &Row) {
  const ControlFlow::Node &Own = Function.Nodes[Row.Code->Index];
  if (!Own.Target)
    return Row.Code->Text;
  return formatv("{0} {1:x}{2}", Row.Code->mnemonic(),
                 Function.Nodes[*Own.Target].Where.Address,
                 Own.Info.Class == InstClass::ConditionalBranch
                     ? ", taken " + percentage(Row.Taken, Row.Runs)
                     : "");
}

static void printFunction(raw_ostream &OS, const Profile &Data,
                          const ControlFlow &Function, SourceFiles &Sources,
                          unsigned Width) {
  Table Rows({{"hits"},
              {"share"},
              {"exposed"},
              {"per hit"},
              {"stall"},
              {"idle", Table::Number, true},
              {"address", Table::Word},
              {"instruction", Table::Text, false, 32},
              {"source", Table::Path, false, 16}});
  auto Remark = [&](const std::string &Text) {
    Rows.add({"", "", "", "", "", "", "", Text, ""});
  };
  std::string Shown;
  uint64_t Skipped = 0;
  for (auto [Index, Own] : enumerate(Function.Nodes)) {
    const InstructionProfile &Row = Data.at(Own.Where);
    if (!Row.Code || Row.Code->Function != &Function) {
      Skipped += Own.Info.Class != InstClass::Padding &&
                 Own.Info.Class != InstClass::Silent;
      continue;
    }
    std::string Bars;
    for (const Loop *In = Own.In; In; In = In->Parent)
      Bars += "| ";
    if (Skipped)
      Remark(Bars + "... " + counted(std::exchange(Skipped, 0), "instruction") +
             " did not run");
    if (Own.In && Own.In->Header == Index)
      Remark(Bars.substr(2) + "+ loop");
    SourceFrame Line = Data.Model->lineOf(Own.Where);
    bool IsNewLine =
        Line.Line && std::exchange(Shown, Line.location()) != Line.location();
    if (StringRef Text = IsNewLine ? Sources.textOf(Line) : ""; !Text.empty())
      Remark(Bars + "; " + Text.str());
    // Small shares would hide the large ones.
    auto Share = [](uint64_t Part, uint64_t Whole) {
      return 1000 * Part >= Whole ? percentage(Part, Whole) : "";
    };
    auto Each = [&](uint64_t Cycles) {
      return Cycles ? formatv("{0:f0}",
                              double(Cycles) /
                                  double(std::max<uint64_t>(Row.Runs, 1)))
                          .str()
                    : "";
    };
    Rows.add({grouped(Row.Runs),
              Share(Row.Spent.cycles(), Data.Total.Spent.cycles()),
              Share(Row.Exposed.cycles(), Data.simdCycles()),
              Each(Row.Spent.cycles()), Each(Row.Spent.Stall),
              Each(Row.Spent.Idle),
              formatv("{0:x}{1}", Own.Where.Address, Own.IsTarget ? ":" : ""),
              Bars + instructionText(Function, Row),
              IsNewLine ? briefLocation(Line) : ""});
  }
  OS << '\n' << shortened(nameOf(Data, Function), Width - 1) << ':';
  printTable(OS, Rows, Width);
}

static void print(raw_ostream &OS, const Profile &Data, ReportStyle Style) {
  if (!printHeading(
          OS, Data,
          "A share is of the traced waves' cycles, and exposed is of their "
          "SIMDs'. Stall and idle are shader cycles for each hit.",
          Style.Width))
    return;
  SourceFiles Sources;
  for (const ControlFlow *Function : functionsThatRan(Data))
    printFunction(OS, Data, *Function, Sources, Style.Width);
}

static void addJson(json::Object &To, const Profile &Data, ReportStyle) {
  SourceFiles Sources;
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
          for (auto &Field : costJson(Row.Spent))
            Fields.try_emplace(Field.first, std::move(Field.second));
          Fields["runs"] = Row.Runs;
          Fields["exposed"] = Row.Exposed.cycles();
          Fields["source_text"] =
              textOrNull(Sources.textOf(Data.Model->lineOf(Own.Where)));
          Fields["loop"] = toJson(Own.In ? Own.In->Where : Pc());
          Fields["target"] =
              toJson(Own.Target ? Function->Nodes[*Own.Target].Where : Pc());
          Fields["taken"] = Own.Target ? json::Value(Row.Taken) : nullptr;
          Rows.push_back(std::move(Fields));
        }
        return json::Object{{"name", jsonText(nameOf(Data, *Function))},
                            {"instructions", std::move(Rows)}};
      });
}

const ProfileReport sqtt::ListingReport = {print, addJson};

//===- SchemaCommand.cpp - sqtt schema ------------------------------------===//
//
// Besides JSON Schema, this writes the report's types and three pages of the
// manual, so that none of them is kept by hand.
//
//===----------------------------------------------------------------------===//

#include "Command/Selection.h"
#include "Export/Html/HtmlReport.h"
#include "ProgramCommands.h"
#include "Support/Files/OutputFile.h"
#include "Terminal.h"
#include "TraceAnalysis/Advice/Advice.h"
#include "sqtt/Table/Writers.h"
#include "sqtt/TraceAnalysis/TraceTables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

static void writeResultsPage(raw_ostream &OS, ArrayRef<CommandEntry> Entries) {
  std::vector<FieldSchema> Records;
  for (const CommandEntry &Entry : Entries)
    for (const FieldSchema &Schema : Entry.Create().Schemas) {
      Records.push_back(Entry.CreateView ? Schema.Children.back().Children[0]
                                         : Schema);
      Records.back().Meaning = formatv(
          "This is {0}the result of [`sqtt {1}`](commands.md#sqtt-{1}).",
          Entry.CreateView ? "one dispatch in " : "", Entry.Name);
    }
  Records.push_back(failureFields().schema());
  Records.back().Meaning =
      "This is what `--json` writes if [a command fails](output.md#errors).";
  writeMarkdown(OS, Records);
  OS << "\n## Rules of advice\n\n| `kind` | When it applies |\n|---|---|\n";
  for (const AdviceRule &Rule : adviceRules())
    OS << formatv("| `{0}` | {1} |\n", Rule.Kind, Rule.Meaning);
}

static void writeTablesPage(raw_ostream &OS) {
  std::vector<FieldSchema> Records;
  for (const TraceTable &Listed : traceTables())
    Records.push_back(*Listed.Schema);
  writeMarkdown(OS, Records);
}

static void writeFlagTable(raw_ostream &OS, ArrayRef<Parameter> Flags) {
  if (!Flags.empty())
    OS << "\n| Flag | Meaning |\n|---|---|\n";
  for (const Parameter &Flag : Flags) {
    bool IsShort = Flag.Name.size() == 1;
    OS << (IsShort ? "| `-" : "| `--") << Flag.Name;
    if (Flag.Kind != Parameter::Switch)
      interleave(split(Flag.ValueName, '|'), OS << (IsShort ? ' ' : '='),
                 "\\|");
    OS << "` | " << Flag.Help << " |\n";
  }
}

static void writeCommandsPage(raw_ostream &OS, ArrayRef<CommandEntry> Entries) {
  std::vector<Parameter> CaptureGroup = withSharedFlags(CaptureFlags, {}),
                         SliceGroup = withSharedFlags(SliceFlags, {});
  SliceGroup.resize(SliceGroup.size() - CaptureGroup.size());
  const std::pair<StringRef, ArrayRef<Parameter>> Groups[] = {
      {"Naming a capture", CaptureGroup},
      {"Selecting a part", SliceGroup},
      {"Choosing a format", Terminal::formatParameters()}};
  for (auto [Title, Flags] : Groups)
    writeFlagTable(OS << "\n## " << Title << '\n', Flags);
  for (const CommandEntry &Entry : Entries) {
    Command Listed = createCommand(Entry);
    OS << formatv("\n## sqtt {0}\n\n{1}.\n\n    sqtt {0} [flags] {2}\n\nFor "
                  "example:\n\n    sqtt {0} {3}\n",
                  Entry.Name, Entry.Description, Listed.Operands,
                  Listed.Example);
    std::vector<std::string> Links;
    for (auto [Title, Shared] : Groups) {
      // NOLINTNEXTLINE(llvm-use-ranges): LLVM 22 has no search over ranges.
      auto First = std::search(
          Listed.Parameters.begin(), Listed.Parameters.end(), Shared.begin(),
          Shared.end(), [](const Parameter &A, const Parameter &B) {
            return A.Name == B.Name && A.Help == B.Help;
          });
      if (First != Listed.Parameters.end()) {
        Listed.Parameters.erase(First, First + Shared.size());
        std::string Name = Title.lower();
        Links.push_back(
            formatv("[{0}](#{1})", Name, join(split(Name, ' '), "-")));
      }
    }
    if (!Links.empty())
      OS << "\nIt takes the flags for " << join(Links, ", ") << ".\n";
    writeFlagTable(OS, Listed.Parameters);
  }
}

static Error runSchema(const Arguments &Flags, Frontend &) {
  std::vector<CommandEntry> Entries;
  std::vector<FieldSchema> Schemas;
  std::vector<StringRef> Names;
  for (const CommandEntry &Entry : allCommands()) {
    std::vector<FieldSchema> OfCommand = Entry.Create().Schemas;
    if (!OfCommand.empty())
      Names.push_back(Entry.Name);
    if (!Flags.Operands.empty() && !is_contained(Flags.Operands, Entry.Name))
      continue;
    Entries.push_back(Entry);
    append_range(Schemas, OfCommand);
  }
  for (const std::string &Name : Flags.Operands)
    if (!is_contained(Names, Name))
      return createStringError(
          "'" + Name + "' has no schema; these have: " + join(Names, ", "));
  Schemas.push_back(failureFields().schema());
  std::string Format = Flags.text("format", "json");
  return writeOutput("-", [&](raw_ostream &OS) {
    if (Format == "json")
      writeJsonSchema(OS, Schemas);
    else if (Format == "typescript")
      writeTypeScript(OS, Schemas);
    else if (Format == "report")
      writeTypeScript(OS, HtmlReport::schemas());
    else if (Format == "tables")
      writeTablesPage(OS);
    else
      (Format == "markdown" ? writeResultsPage : writeCommandsPage)(OS,
                                                                    Entries);
    return Error::success();
  });
}

Command sqtt::schemaCommand() {
  return {"[<command>...]",
          "waits",
          {{"format", Parameter::Choice,
            "json|typescript|markdown|flags|tables|report",
            "JSON Schema (the default); TypeScript; the manual's pages of "
            "results, of flags and of Python's tables; or the types of the "
            "HTML report's data"}},
          {},
          runSchema};
}

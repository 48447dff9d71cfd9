//===- Terminal.cpp - The frontend of the sqtt program --------------------===//

#include "Terminal.h"
#include "Heap.h"
#include "Support/Files/OutputFile.h"
#include "TraceAnalysis/Core/Heading.h"
#include "sqtt/Table/Writers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"
#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;
using namespace sqtt;

/// Returns the width that $COLUMNS asks for, or else that of the terminal, or
/// else 0. LLVM's own function ignores the terminal's size.
static unsigned wantedWidth() {
  if (uint16_t Columns = 0;
      to_integer(sys::Process::GetEnv("COLUMNS").value_or(""), Columns, 10) &&
      Columns)
    return Columns;
  winsize Size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &Size) == 0 ? Size.ws_col : 0;
}

Terminal::Terminal() {
  constexpr unsigned Narrowest = 72, RowsOnScreen = 10;
  if (unsigned Wanted = wantedWidth())
    Width = std::max(Wanted, Narrowest);
  DefaultTop = RowsOnScreen;
}

ArrayRef<Parameter> Terminal::formatParameters() {
  static constexpr Parameter Formats[] = {
      {"json", Parameter::Switch, "", "Write JSON"},
      {"csv", Parameter::Text, "table",
       "Write one list of the JSON as CSV; a wrong name lists the right ones"}};
  return Formats;
}

Error Terminal::chooseFormat(const Arguments &Flags) {
  WantsJson = Flags.has("json");
  if (Flags.has("csv"))
    CsvTable = Flags.text("csv");
  if (CsvTable && Flags.Operands.empty())
    return createStringError("--csv takes the name of a list, and a capture "
                             "must follow, as in --csv=dispatches capture");
  if (WantsJson && CsvTable)
    return createStringError("give either --json or --csv");
  if (WantsJson || CsvTable)
    DefaultTop = SIZE_MAX;
  return Error::success();
}

Error Terminal::showCsv(const Table &Result, StringRef Path) {
  Expected<Table> Flat = tableOf(Result, StringRef(Path.trim().lower()));
  if (!Flat)
    return Flat.takeError();
  // One table has no room for the warnings that stand beside it.
  TextWriter Errors(errs(), Width);
  for (Cell Member : Result[0].items())
    for (Cell Record :
         Member.field().isTable() ? Member.items() : std::vector{Member})
      if (any_of(Record.field().Bases, [](const FieldSchema &Base) {
            return Base.RecordName == dispatchFields().schema().RecordName;
          }))
        printDiagnostics(Errors, diagnosticsOf(Record, /*IsBrief=*/true));
  return writeOutput("-", [&](raw_ostream &OS) {
    writeCsv(OS, *Flat);
    return Error::success();
  });
}

Error Terminal::show(Table Result,
                     function_ref<void(TextWriter &, Cell)> PrintText) {
  Progress.beginStage("writing");
  if (CsvTable)
    return showCsv(Result, *CsvTable);
  if (WantsJson) {
    HeldResult.emplace(std::move(Result));
    return Error::success();
  }
  return writeOutput("-", [&](raw_ostream &OS) {
    TextWriter Out(OS, Width);
    PrintText(Out, Result[0]);
    return Error::success();
  });
}

void Terminal::report(Error Err) {
  handleAllErrors(std::move(Err), [&](const ErrorInfoBase &Info) {
    ListSeparator Indent("  ");
    std::string Message = Info.message();
    raw_ostream &OS = WithColor::error(errs(), "sqtt");
    for (StringRef Line : split(Message, '\n'))
      OS << Indent << printable(Line) << '\n';
    Failed.Message += (Failed.Message.empty() ? "" : "\n") + Message;
    Failed.ExitStatus = ExitStatus = std::max(ExitStatus, 1);
  });
}

Error Terminal::writeDocument() {
  Table Reason = failureFields().tabulate(Failed);
  SmallVector<Cell, 2> Records;
  if (HeldResult)
    Records.push_back((*HeldResult)[0]);
  if (!Failed.Message.empty())
    Records.push_back(Reason[0]);
  if (Records.empty())
    return Error::success();
  return writeOutput("-", [&](raw_ostream &OS) {
    writeJsonObject(OS, Records);
    OS << '\n';
    return Error::success();
  });
}

int Terminal::finish(Error Err) {
  report(std::move(Err));
  if (WantsJson)
    report(writeDocument());
  return ExitStatus;
}

void Terminal::diagnose(ArrayRef<Diagnostic> Diagnostics) {
  append_range(Failed.Diagnostics, Diagnostics);
  TextWriter Errors(errs(), Width);
  for (const Diagnostic &Diag : Diagnostics)
    printDiagnostics(Errors, ArrayRef(diagnosticFields().tabulate(Diag)[0]));
}

void Terminal::listSources(ArrayRef<std::string> Paths) {
  if (Paths.empty())
    return;
  errs() << "note: the output holds the text of "
         << counted(Paths.size(), "source file")
         << ", which --no-source leaves out:\n";
  for (const std::string &Path : Paths)
    errs() << "      " << printable(Path) << '\n';
}

void Terminal::onSelection(const DispatchSelection &Selection) {
  shareHeapIfSmall(Selection);
}

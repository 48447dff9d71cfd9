//===- FuncmapCommand.cpp - sqtt funcmap ----------------------------------===//

#include "Capture/Code/FuncmapSection.h"
#include "Export/Dump/FuncmapListing.h"
#include "ProgramCommands.h"
#include "Support/Text.h"
#include "sqtt/Table/TextWriter.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace sqtt;

/// Returns the funcmaps of those code objects that have one.
static Expected<std::vector<UnitFuncmap>> readFuncmaps(StringRef Path,
                                                       const Arguments &Flags) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path, /*IsText=*/false,
                                           /*RequiresNullTerminator=*/false);
  if (!File)
    return errorCodeToError(File.getError());
  std::vector<UnitFuncmap> Funcmaps;
  auto Read = [&](const DeviceCode &Code) -> Error {
    auto Parsed = readFuncmapSection({Code.Bytes, ""});
    if (!Parsed)
      return Parsed.takeError();
    if (*Parsed)
      Funcmaps.push_back({Code.Place, std::move(**Parsed)});
    return Error::success();
  };
  if (Error Err = forEachCodeObject(
          (*File)->getBuffer(),
          {Flags.text("processor"), Flags.number<unsigned>("unit").value_or(0)},
          Read))
    return Err;
  if (Funcmaps.empty())
    return createStringError("there is no " + StringRef(FuncmapSection) +
                             " section: the code was not instrumented");
  return Funcmaps;
}

static Error runFuncmap(const Arguments &Flags, Frontend &Client) {
  if (Flags.Operands.size() != 1)
    return createStringError("name one program, library, object or bundle");
  StringRef Path = Flags.Operands.front();
  Client.onStage("reading", 1);
  Expected<std::vector<UnitFuncmap>> Funcmaps = readFuncmaps(Path, Flags);
  if (!Funcmaps)
    return createFileError(Path, Funcmaps.takeError());
  if (Error Err =
          Client.show(tabulateFuncmaps(*Funcmaps), [&](TextWriter &Out, Cell) {
            printFuncmapsText(Out.OS, *Funcmaps);
          }))
    return Err;

  for (const auto &[Place, Parsed] : *Funcmaps)
    for (const FuncmapProblem &Problem : Parsed.Problems) {
      bool IsClash = Problem.What == FuncmapProblem::Kind::Clash;
      (IsClash ? WithColor::error(errs(), "sqtt")
               : WithColor::warning(errs(), "sqtt"))
          << '\'' << printable(Path) << "': "
          << (Funcmaps->size() > 1 ? printable(Place.str()) + ": " : "")
          << "row " << Problem.Row << ": " << Problem.Message << '\n';
      Client.ExitStatus |= IsClash;
    }
  if (Client.ExitStatus)
    WithColor::note(errs(), "sqtt")
        << "its units were numbered apart; compile them with SQTT_DEFER=1, and "
           "load the plugin in the link\n";
  return Error::success();
}

Command sqtt::funcmapCommand() {
  return {"<program, library, object or bundle>",
          "kernel.hsaco",
          {{"processor", Parameter::Text, "name",
            "List only the code for this one, such as gfx942"},
           {"unit", Parameter::Count, "number",
            "List only this translation unit, counted from 1"}},
          funcmapSchemas(),
          runFuncmap};
}

//===- FuncmapCommand.cpp - sqtt funcmap ----------------------------------===//

#include "Capture/Code/FuncmapSection.h"
#include "Commands.h"
#include "Export/Dump/FuncmapListing.h"
#include "Support/Text.h"
#include "sqtt/Table/Writers.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace sqtt;

static cl::opt<std::string>
    InputPath(cl::Positional, cl::Required,
              cl::desc("<program, library, object or bundle>"),
              cl::sub(commands().Funcmap), cl::cat(commands().Options));
static cl::opt<std::string>
    Processor("processor", cl::value_desc("name"),
              cl::desc("List only the code for this one, such as gfx942"),
              cl::sub(commands().Funcmap), cl::cat(commands().Options));
static cl::opt<unsigned>
    UnitNumber("unit", cl::value_desc("number"),
               cl::desc("List only this translation unit, counted from 1"),
               cl::sub(commands().Funcmap), cl::cat(commands().Options));

/// The funcmaps of those code objects that have one.
static Expected<std::vector<UnitFuncmap>> readFuncmaps() {
  auto File = MemoryBuffer::getFileOrSTDIN(InputPath, /*IsText=*/false,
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
  if (Error Why = forEachCodeObject((*File)->getBuffer(),
                                    {Processor, UnitNumber}, Read))
    return Why;
  if (Funcmaps.empty())
    return createStringError("there is no " + StringRef(FuncmapSection) +
                             " section: the code was not instrumented");
  return Funcmaps;
}

int sqtt::runFuncmap() {
  Expected<std::vector<UnitFuncmap>> Funcmaps = readFuncmaps();
  if (!Funcmaps) {
    WithColor::error(errs(), "sqtt")
        << printable(toString(createFileError(InputPath, Funcmaps.takeError())))
        << '\n';
    return 1;
  }
  if (commands().AsJson) {
    writeJson(outs(), tabulateFuncmaps(*Funcmaps)[0]);
    outs() << '\n';
  } else {
    printFuncmapsText(outs(), *Funcmaps);
  }
  outs().flush();

  bool Clashes = false;
  for (const auto &[Place, Parsed] : *Funcmaps)
    for (const FuncmapProblem &Problem : Parsed.Problems) {
      bool IsClash = Problem.What == FuncmapProblem::Kind::Clash;
      (IsClash ? WithColor::error(errs(), "sqtt")
               : WithColor::warning(errs(), "sqtt"))
          << '\'' << InputPath << "': "
          << (Funcmaps->size() > 1 ? printable(Place.str()) + ": " : "")
          << "row " << Problem.Row << ": " << Problem.Message << '\n';
      Clashes |= IsClash;
    }
  if (Clashes)
    WithColor::note(errs(), "sqtt")
        << "its units were numbered apart; compile them with SQTT_DEFER=1, and "
           "load the plugin in the link\n";
  return Clashes ? 1 : 0;
}

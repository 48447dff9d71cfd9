//===- sqtt.cpp - Read thread traces --------------------------------------===//

#include "Commands.h"
#include "Export/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"
#include <csignal>

using namespace llvm;
using namespace sqtt;

Commands &sqtt::commands() {
  static Commands All;
  return All;
}

static Error run(Commands &All) {
  if (All.Info)
    return runInfo();
  if (All.Hotspots)
    return runHotspots();
  if (All.Markers)
    return runMarkers();
  if (All.Memory)
    return runMemory();
  if (All.Occupancy)
    return runOccupancy();
  if (All.Dump)
    return runDump();
  if (All.Export)
    return runExport();
  return createStringError("no command was given; see sqtt --help");
}

int main(int Argc, char **Argv) {
  InitLLVM Process(Argc, Argv);
  // So that a limit on file sizes is a failed write, which is cleaned up after.
  std::signal(SIGXFSZ, SIG_IGN);
  Commands &All = commands();
  for (cl::SubCommand *Command : cl::getRegisteredSubcommands())
    cl::HideUnrelatedOptions(All.Options, *Command);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "sqtt " SQTT_VERSION "\n"; });
  cl::ParseCommandLineOptions(Argc, Argv, "Tools for AMD thread traces.\n");
  if (All.Funcmap)
    return runFuncmap();
  int Status = 0;
  handleAllErrors(run(All), [&](const ErrorInfoBase &Why) {
    ListSeparator Indent("  ");
    std::string Message = Why.message();
    raw_ostream &OS = WithColor::error(errs(), "sqtt");
    for (StringRef Line : split(Message, '\n'))
      OS << Indent << printable(Line) << '\n';
    Status = 1;
  });
  return Status;
}

//===- Commands.h - The commands of sqtt, and what they share ---*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_COMMANDS_H
#define SQTT_TOOLS_SQTT_COMMANDS_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace sqtt {

/// Flags register themselves as the program starts, so these are made on first
/// use.
struct Commands {
  llvm::cl::OptionCategory Options{"Options"};
  llvm::cl::SubCommand Info{"info", "Say whether a capture can be trusted"};
  llvm::cl::SubCommand Hotspots{
      "hotspots", "Rank instructions, lines and categories by cycles"};
  llvm::cl::SubCommand Markers{"markers",
                               "Time the scopes that a kernel marks"};
  llvm::cl::SubCommand Memory{
      "memory", "Judge traced addresses by cache lines and LDS banks"};
  llvm::cl::SubCommand Occupancy{
      "occupancy", "Say how full the machine is, and what limits it"};
  llvm::cl::SubCommand Dump{
      "dump", "Print a trace's tokens, waves, instructions or markers"};
  llvm::cl::SubCommand Export{
      "export", "Write statistics, folded stacks or the viewer's folder"};
  llvm::cl::SubCommand Funcmap{"funcmap",
                               "List what a code object's marker ids mean"};
  llvm::cl::SubCommandGroup OnCaptures{&Info,      &Hotspots, &Markers, &Memory,
                                       &Occupancy, &Dump,     &Export};
  llvm::cl::opt<bool> AsJson{"json",
                             llvm::cl::desc("Write JSON"),
                             llvm::cl::sub(Info),
                             llvm::cl::sub(Hotspots),
                             llvm::cl::sub(Markers),
                             llvm::cl::sub(Memory),
                             llvm::cl::sub(Occupancy),
                             llvm::cl::sub(Dump),
                             llvm::cl::sub(Funcmap),
                             llvm::cl::cat(Options)};
};
Commands &commands();

llvm::Error runInfo();
llvm::Error runHotspots();
llvm::Error runMarkers();
llvm::Error runMemory();
llvm::Error runOccupancy();
llvm::Error runDump();
llvm::Error runExport();
/// Returns the exit status.
int runFuncmap();

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_COMMANDS_H

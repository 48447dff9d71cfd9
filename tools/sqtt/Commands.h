//===- Commands.h - The commands of sqtt, and what they share ---*- C++ -*-===//

#ifndef SQTT_TOOLS_SQTT_COMMANDS_H
#define SQTT_TOOLS_SQTT_COMMANDS_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace sqtt {

struct CaptureSelector;

/// Flags register themselves as the program starts, so these are made on first
/// use.
struct Commands {
  llvm::cl::OptionCategory Options{"Options"};
  llvm::cl::SubCommand Record{
      "record", "Trace an application with rocprofv3, and give the summary"};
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
      "export", "Write a timeline, statistics or other tools' files"};
  llvm::cl::SubCommand Funcmap{"funcmap",
                               "List what a code object's marker ids mean"};
  llvm::cl::SubCommand Summary{
      "summary", "Say on one screen why a kernel is slow (the default)"};
  llvm::cl::SubCommand Annotate{
      "annotate", "List the code with its source, counts and stalls"};
  llvm::cl::SubCommand Loops{"loops",
                             "Time each loop, and its use of the matrix pipe"};
  llvm::cl::SubCommand Waits{"waits", "Say what each wait waited for"};
  llvm::cl::SubCommand Barriers{"barriers", "Say who holds up each barrier"};
  llvm::cl::SubCommand Advise{"advise",
                              "Rank the changes that are worth trying"};
  llvm::cl::SubCommand Diff{"diff", "Compare two captures"};
  llvm::cl::SubCommand Report{"report", "Write all views as one HTML file"};
  llvm::cl::SubCommand Profile{
      "profile", "Turn counters or a capture into a profile for the compiler"};

  llvm::cl::SubCommandGroup OnCaptures{
      &Info,   &Hotspots, &Markers,  &Memory, &Occupancy, &Dump,
      &Export, &Summary,  &Annotate, &Loops,  &Waits,     &Barriers,
      &Advise, &Diff,     &Report,   &Profile};
  llvm::cl::SubCommandGroup WithJson{&Info,      &Hotspots, &Markers, &Memory,
                                     &Occupancy, &Dump,     &Funcmap, &Summary,
                                     &Annotate,  &Loops,    &Waits,   &Barriers,
                                     &Advise,    &Diff,     &Profile};
  /// Those that can be limited to a part of a dispatch.
  llvm::cl::SubCommandGroup OnSlices{
      &Hotspots, &Occupancy, &Summary, &Annotate, &Loops,
      &Waits,    &Barriers,  &Advise,  &Diff,     &Report};
  llvm::cl::SubCommandGroup WithRankings{&Hotspots, &Memory, &Loops, &Waits,
                                         &Barriers, &Advise, &Diff,  &Profile};

  llvm::cl::SubCommandGroup WithSource{&Annotate, &Diff, &Report, &Export};
  llvm::cl::SubCommandGroup WithReport{&Diff, &Report};

  llvm::cl::opt<bool> AsJson{"json", llvm::cl::desc("Write JSON"),
                             llvm::cl::sub(WithJson), llvm::cl::cat(Options)};
};
Commands &commands();

/// Sets \p Status to that of \p Application.
llvm::Error runRecord(const char *Argv0,
                      llvm::ArrayRef<std::string> Application, int &Status);
llvm::Error runInfo();
llvm::Error runHotspots();
llvm::Error runMarkers();
llvm::Error runMemory();
llvm::Error runOccupancy();
/// The summary, annotate, loops, waits, barriers or advise.
llvm::Error runAnalysis();
llvm::Error runSummary(const CaptureSelector &Names);
/// Sets \p Status if the limit of --fail-above is passed.
llvm::Error runDiff(int &Status);
llvm::Error runReport();
llvm::Error runProfile();
llvm::Error runDump();
llvm::Error runExport();
/// Returns the exit status.
int runFuncmap();

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_COMMANDS_H

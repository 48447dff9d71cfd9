//===- DumpCommand.cpp - sqtt dump ----------------------------------------===//

#include "Commands.h"
#include "Export/Dump/Dump.h"
#include "Selection.h"
#include "Support/OutputFile.h"

using namespace llvm;
using namespace sqtt;

#define OWN cl::sub(commands().Dump), cl::cat(commands().Options)
static cl::opt<bool>
    Tokens("tokens", cl::desc("Tokens, as sqtt-as reads them (the default)"),
           OWN);
static cl::opt<bool>
    Waves("waves", cl::desc("The waves that were traced in detail"), OWN);
static cl::opt<bool> Instructions("instructions",
                                  cl::desc("Waves with their instructions"),
                                  OWN);
static cl::opt<bool> States("states", cl::desc("Waves with their timelines"),
                            OWN);
static cl::opt<bool>
    Others("records",
           cl::desc("Occupancy, shader data, counters, clocks, dispatches, "
                    "events and anomalies"),
           OWN);
static cl::opt<bool>
    Markers("markers", cl::desc("Markers, with their payloads and addresses"),
            OWN);
static cl::opt<uint64_t>
    OneWave("wave", cl::value_desc("number"),
            cl::desc("Only the wave with this number in its engine"), OWN);
#undef OWN

static Error dump(raw_ostream &OS, Capture &TheCapture,
                  const DumpOptions &Options) {
  if (!Markers && !Options.ShowWaves && !Options.ShowOthers) {
    if (TheCapture.isEmulated())
      (Options.AsJson ? errs() << "note: " : OS << "# ")
          << "sqtt-run wrote this trace, so its times are made up.\n";
    return dumpTokens(OS, TheCapture, Options.AsJson);
  }
  auto [Info, WavesShown] =
      (Markers ? dumpMarkers : dumpRecords)(OS, TheCapture, Options);
  OS.flush();
  printDiagnosticsToStderr(Info);
  if (Options.Wave && !WavesShown)
    return createStringError("there is no wave " + Twine(*Options.Wave) +
                             (Markers ? " with markers; --markers lists them"
                                      : "; --waves lists them"));
  return Error::success();
}

Error sqtt::runDump() {
  DumpOptions Options;
  if (OneWave.getNumOccurrences())
    Options.Wave = OneWave;
  Options.ShowInstructions =
      Instructions || (Options.Wave && !Waves && !States);
  Options.ShowStates = States;
  Options.ShowWaves = Waves || Options.ShowInstructions || States;
  Options.ShowOthers = Others;
  Options.AsJson = commands().AsJson;
  if (Markers && (Tokens || Waves || Instructions || States || Others))
    return createStringError(
        "--markers cannot be shown together with tokens, waves or records");
  if (Tokens && (Options.ShowWaves || Others))
    return createStringError(
        "--tokens cannot be shown together with waves or records");

  Expected<Selection> Chosen = Selection::fromFlags();
  if (!Chosen)
    return Chosen.takeError();
  if (Error Why = Chosen->requireOne())
    return Why;
  Options.Waves = Chosen->Decode;
  // On a terminal the dump itself shows the progress.
  return Chosen->forEach(outs().is_displayed() ? 0 : 1,
                         [&](Capture &TheCapture) {
                           return writeOutput("-", [&](raw_ostream &OS) {
                             return dump(OS, TheCapture, Options);
                           });
                         });
}

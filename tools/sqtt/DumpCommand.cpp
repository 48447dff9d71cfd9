//===- DumpCommand.cpp - sqtt dump ----------------------------------------===//

#include "Command/Selection.h"
#include "Export/Dump/Dump.h"
#include "ProgramCommands.h"
#include "Support/OutputFile.h"

using namespace llvm;
using namespace sqtt;

static Error dump(raw_ostream &OS, Capture &TheCapture,
                  const CommandSelection &Selection, const DumpOptions &Options,
                  bool ShowMarkers) {
  if (!ShowMarkers && !Options.ShowWaves && !Options.ShowOthers) {
    if (TheCapture.isEmulated())
      (Options.AsJson ? errs() << "note: " : OS << "# ")
          << "sqtt-run wrote this trace, so its times are made up.\n";
    return dumpTokens(OS, TheCapture, Options.AsJson);
  }
  auto [Info, WavesShown] =
      (ShowMarkers ? dumpMarkers : dumpRecords)(OS, TheCapture, Options);
  OS.flush();
  Selection.diagnose(Info);
  if (Options.Wave && !WavesShown)
    return createStringError("there is no wave " + Twine(*Options.Wave) +
                             (ShowMarkers
                                  ? " with markers; --markers lists them"
                                  : "; --waves lists them"));
  return Error::success();
}

static Error runDump(const Arguments &Flags, Frontend &Client) {
  bool ShowMarkers = Flags.has("markers");
  bool NamesWaves =
      Flags.has("waves") || Flags.has("instructions") || Flags.has("states");
  DumpOptions Options;
  Options.Wave = Flags.number<uint64_t>("wave");
  Options.ShowInstructions =
      Flags.has("instructions") || (Options.Wave && !NamesWaves);
  Options.ShowStates = Flags.has("states");
  Options.ShowWaves = NamesWaves || Options.Wave;
  Options.ShowOthers = Flags.has("records");
  Options.AsJson = Flags.has("json");
  if (ShowMarkers && (Flags.has("tokens") || NamesWaves || Options.ShowOthers))
    return createStringError(
        "--markers cannot be shown together with tokens, waves or records");
  if (Flags.has("tokens") && (Options.ShowWaves || Options.ShowOthers))
    return createStringError(
        "--tokens cannot be shown together with waves or records");
  Expected<CommandSelection> Selection =
      CommandSelection::create(Flags, Client);
  if (!Selection)
    return Selection.takeError();
  if (Error Err = Selection->requireAtMost(1))
    return Err;
  Options.Waves = Selection->Decode;
  // The dump picks its wave as it goes, with no pass to find it.
  Selection->TheSlice = {};
  return Selection->forEach(1, [&](Capture &TheCapture) {
    return writeOutput("-", [&](raw_ostream &OS) {
      Client.onOwnDocument();
      return dump(OS, TheCapture, *Selection, Options, ShowMarkers);
    });
  });
}

Command sqtt::dumpCommand() {
  return {
      CaptureOperands,
      "capture --wave=0",
      withSharedFlags(
          CaptureFlags,
          {{"tokens", Parameter::Switch, "",
            "Tokens, as sqtt-as reads them (the default)"},
           {"waves", Parameter::Switch, "",
            "The waves that were traced in detail"},
           {"instructions", Parameter::Switch, "",
            "Waves with their instructions"},
           {"states", Parameter::Switch, "", "Waves with their timelines"},
           {"records", Parameter::Switch, "",
            "Occupancy, shader data, counters, clocks, dispatches, events and "
            "anomalies"},
           {"markers", Parameter::Switch, "",
            "Markers, with their payloads and addresses"},
           {"wave", Parameter::WideCount, "number",
            "Only the wave with this number in its engine. With --markers, the "
            "waves that were not traced are numbered too"},
           {"json", Parameter::Switch, "", "Write JSON"}}),
      {},
      runDump};
}

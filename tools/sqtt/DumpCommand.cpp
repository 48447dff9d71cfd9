//===- DumpCommand.cpp - sqtt dump ----------------------------------------===//

#include "Command/Selection.h"
#include "Export/Dump/Dump.h"
#include "ProgramCommands.h"
#include "Support/Files/OutputFile.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

static Error dump(raw_ostream &OS, Capture &TheCapture,
                  const CommandSelection &Selection, const DumpOptions &Options,
                  bool ShowMarkers, const std::string &WaveList) {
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
  if (!Options.WaveNumbers.empty() && !WavesShown)
    return createStringError(
        "there is no wave " + WaveList +
        (Options.From != INT64_MIN || Options.To != INT64_MAX ? " at that time"
                                                              : "") +
        (ShowMarkers ? " with markers; --markers lists them"
                     : "; --waves lists them"));
  return Error::success();
}

static Error runDump(const Arguments &Flags, Frontend &Client) {
  bool ShowMarkers = Flags.has("markers");
  bool NamesWaves =
      Flags.has("waves") || Flags.has("instructions") || Flags.has("states");
  DumpOptions Options;
  for (StringRef Text : Flags.list("wave")) {
    auto [FirstText, LastText] = Text.split('-');
    auto First = parseNumber<uint64_t>(FirstText.trim());
    auto Last =
        Text.contains('-') ? parseNumber<uint64_t>(LastText.trim()) : First;
    if (!First || !Last || *First > *Last)
      return createStringError("--wave takes whole numbers or ranges, such as "
                               "0,1 or 4-7, and not '" +
                               Text + "'");
    Options.WaveNumbers.emplace_back(*First, *Last);
  }
  // Tokens have no times, so a window implies instructions, as a wave does.
  bool HasWindow = Flags.has("from") || Flags.has("to");
  bool ImpliesWaves = Flags.has("wave") || (HasWindow && !Flags.has("records"));
  Options.ShowInstructions =
      Flags.has("instructions") || (ImpliesWaves && !NamesWaves);
  Options.ShowStates = Flags.has("states");
  Options.ShowWaves = NamesWaves || ImpliesWaves;
  Options.ShowOthers = Flags.has("records");
  Options.AsJson = Flags.has("json");
  if (ShowMarkers && (Flags.has("tokens") || NamesWaves || Options.ShowOthers))
    return createStringError(
        "--markers cannot be shown together with tokens, waves or records");
  if (Flags.has("tokens") && (Options.ShowWaves || Options.ShowOthers))
    return createStringError("--tokens cannot be shown together with waves or "
                             "records, or within a window of time");
  Expected<CommandSelection> Selection =
      CommandSelection::create(Flags, Client);
  if (!Selection)
    return Selection.takeError();
  if (Error Err = Selection->requireAtMost(1))
    return Err;
  Options.Waves = Selection->Decode;
  Options.From = Selection->TheSlice.From;
  Options.To = Selection->TheSlice.To;
  // The dump picks its waves as it goes, with no pass to find it.
  Selection->TheSlice = {};
  return Selection->forEach(1, [&](Capture &TheCapture) {
    return writeOutput("-", [&](raw_ostream &OS) {
      Client.onOwnDocument();
      return dump(OS, TheCapture, *Selection, Options, ShowMarkers,
                  join(Flags.list("wave"), ","));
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
           {"wave", Parameter::Text, "first[-last],...",
            "Only the waves with these numbers in their engines. With "
            "--markers, the waves that were not traced are numbered too",
            Parameter::CommaSeparated},
           {"from", Parameter::Cycle, "cycle", "Only from this time on"},
           {"to", Parameter::Cycle, "cycle", "Only before this time"},
           {"json", Parameter::Switch, "", "Write JSON"}}),
      {},
      runDump};
}

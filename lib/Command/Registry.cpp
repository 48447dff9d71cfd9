//===- Registry.cpp - The list of commands --------------------------------===//

#include "Command/Commands.h"

using namespace llvm;
using namespace sqtt;

static Error showView(const View &TheView, const Arguments &Flags,
                      Frontend &Client) {
  Expected<CommandSelection> Selection =
      CommandSelection::create(Flags, Client);
  if (!Selection)
    return Selection.takeError();
  if (!TheView.ListsScopes)
    Selection->limitToRegions(Flags);
  Expected<ViewOptions> Options = readViewOptions(Flags, Client);
  if (!Options)
    return Options.takeError();
  Expected<std::vector<Table>> Results =
      runViews(*Selection, TheView, *Options);
  if (!Results)
    return Results.takeError();
  if (Error Err = Client.show(std::move(Results->front()),
                              [&](TextWriter &Out, Cell Record) {
                                TheView.print(Out, Record, *Options);
                              }))
    return Err;
  // The results of a capture without waves say why it has none.
  return Selection->requireWaves();
}

Command sqtt::viewCommand(const View &TheView) {
  unsigned Groups = SliceFlags | (TheView.HasRankings ? TopFlag : 0) |
                    (TheView.ShowsSource ? SourceFlags : 0);
  return {CaptureOperands,
          TheView.Example,
          withSharedFlags(Groups, TheView.Parameters),
          {TheView.schema()},
          [TheView](const Arguments &Flags, Frontend &Client) {
            return showView(TheView, Flags, Client);
          }};
}

ArrayRef<CommandEntry> sqtt::commands() {
  static constexpr CommandEntry Entries[] = {
#define SQTT_VIEW(Name, Command, Description)                                  \
  {Command, Description, [] { return viewCommand(Name##View()); }, Name##View},
#include "sqtt/TraceAnalysis/Views.def"
      {"diff", "Compare two captures", diffCommand},
      {"report", "Write all views as one HTML file", reportCommand},
      {"export", "Write a timeline, statistics or other tools' files",
       exportCommand},
      {"profile", "Turn counters or a capture into a profile for the compiler",
       profileCommand}};
  return Entries;
}

Expected<Table> sqtt::tableOf(const Table &Result, StringRef Path) {
  if (Result.schema().Children.back().Name != "dispatches")
    return flatten(Result[0], Path);
  return flatten(Result[0]["dispatches"], Path);
}

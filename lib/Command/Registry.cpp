//===- Registry.cpp - The list of commands --------------------------------===//

#include "Command/Commands.h"

using namespace llvm;
using namespace sqtt;

static Error showViews(ArrayRef<View> Views, const Arguments &Flags,
                       Frontend &Host) {
  Expected<CommandSelection> Selection = CommandSelection::create(Flags, Host);
  if (!Selection)
    return Selection.takeError();
  Expected<ViewOptions> Options = readViewOptions(Flags, Host);
  if (!Options)
    return Options.takeError();
  Expected<std::vector<Table>> Results = runViews(*Selection, Views, *Options);
  if (!Results)
    return Results.takeError();
  for (auto [Shown, Result] : zip(Views, *Results))
    if (Error Err =
            Host.show(std::move(Result),
                      [&, &Shown = Shown](TextWriter &Out, Cell Record) {
                        Shown.print(Out, Record, *Options);
                      }))
      return Err;
  // The results of a capture without waves say why it has none.
  return Selection->requireWaves();
}

Command sqtt::viewCommand(std::vector<View> Views) {
  Command Shown{CaptureOperands, Views.front().Example};
  unsigned Groups = SliceFlags;
  for (const View &Wanted : Views) {
    append_range(Shown.Parameters, Wanted.Parameters);
    Groups |= (Wanted.HasRankings ? TopFlag : 0) |
              (Wanted.ShowsSource ? SourceFlags : 0);
    Shown.Schemas.push_back(Wanted.schema());
  }
  Shown.Parameters = withSharedFlags(Groups, std::move(Shown.Parameters));
  Shown.Body = [Views = std::move(Views)](const Arguments &Flags,
                                          Frontend &Host) {
    return showViews(Views, Flags, Host);
  };
  return Shown;
}

ArrayRef<CommandEntry> sqtt::commands() {
  static constexpr CommandEntry Entries[] = {
#define SQTT_VIEW(Name, Description)                                           \
  {#Name, Description, [] { return viewCommand({Name##View()}); }, Name##View},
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
  return flatten(Result[0]["dispatches"], Path == "dispatches" ? "" : Path);
}

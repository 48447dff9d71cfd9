//===- View.cpp - Run views, and print their results ----------------------===//

#include "sqtt/TraceAnalysis/View.h"
#include "TraceAnalysis/Core/Heading.h"

using namespace llvm;
using namespace sqtt;

FieldSchema View::schema() const {
  FieldSchema Dispatches{"dispatches", FieldType::List, Unit::None,
                         "The dispatches that were selected."};
  Dispatches.Children = {Record.schema()};
  FieldSchema Result = Fields<NoContext>(Record.schema().RecordName + "Result")
                           .include(versionFields(), Itself)
                           .schema();
  Result.Children.push_back(std::move(Dispatches));
  return Result;
}

void View::print(TextWriter &Out, Cell Result,
                 const ViewOptions &Options) const {
  if (PrintAll)
    return PrintAll(Out, Result["dispatches"]);
  for (Cell Dispatch : Result["dispatches"].items()) {
    if (Dispatch.row())
      Out.blankLine();
    if (Print) {
      Print(Out, Dispatch, Options);
      continue;
    }
    printTitle(Out, Dispatch);
    printCoverage(Out, Dispatch);
    printPart(Out, Dispatch);
    printDiagnostics(Out, Dispatch);
    if (uint64_t Unknown = Dispatch["pcs.unknown"].count())
      Out.labelled("Code", counted(Unknown, "instruction") +
                               " could not be matched to code.");
    Out.record(Dispatch);
    if (HasRankings && Options.Top != SIZE_MAX)
      Out.blankLine().paragraph("A ranking has at most " +
                                counted(Options.Top, "row") +
                                "; --top=0 shows all.");
  }
}

Expected<std::vector<Table>> sqtt::runViews(const DispatchSelection &Selection,
                                            ArrayRef<View> Views,
                                            const ViewOptions &Options) {
  std::vector<Table> Results;
  for (const View &Wanted : Views) {
    if (Wanted.CheckFlags)
      if (Error Err = Wanted.CheckFlags(Options.Flags))
        return Err;
    Results.emplace_back(std::make_shared<FieldSchema>(Wanted.schema()));
  }
  auto DispatchesOf = [](Table &Result) -> Column & {
    return Result.rows().Children.back();
  };
  if (Error Err = Selection.forEach(1, [&](Capture &TheCapture) -> Error {
        AnalysisSet Analyses(TheCapture, Selection.Decode, Selection.TheSlice);
        ViewContext Context{Analyses, Options};
        for (const View &Wanted : Views)
          Wanted.Require(Context);
        Analyses.run();
        for (const View &Wanted : Views)
          if (Wanted.CheckDispatch)
            if (Error Err = Wanted.CheckDispatch(Context))
              return Err;
        for (auto [Wanted, Result] : zip(Views, Results))
          Wanted.Record.append(Context, Context,
                               DispatchesOf(Result).Children[0]);
        return Error::success();
      }))
    return Err;
  for (Table &Result : Results) {
    Result.rows().Children.front().append(SchemaVersion);
    DispatchesOf(Result).endList();
    Result.rows().endRecord();
  }
  return Results;
}

//===- View.h - A question about a dispatch, as tables ----------*- C++ -*-===//

#ifndef SQTT_TRACEANALYSIS_VIEW_H
#define SQTT_TRACEANALYSIS_VIEW_H

#include "sqtt/Support/Arguments.h"
#include "sqtt/Table/Fields.h"
#include "sqtt/Table/TextWriter.h"
#include "sqtt/TraceAnalysis/Analysis.h"
#include "sqtt/TraceAnalysis/DispatchSelection.h"

namespace sqtt {

struct ViewOptions {
  /// The most rows of a ranking.
  size_t Top = SIZE_MAX;
  /// Where the text of the kernel's source may be found.
  SourceOptions Sources = {};
  /// The values of the view's own Parameters.
  Arguments Flags = {};
};

/// What the getters of a view's fields can read.
struct ViewContext {
  AnalysisSet &Analyses;
  const ViewOptions &Options;
};

template <typename Row> using ViewFields = Fields<Row, ViewContext>;

struct View {
  /// Adds the analyses that its fields read.
  void (*Require)(const ViewContext &) = nullptr;
  /// The record that describes one dispatch. It must have a name, and include
  /// dispatchFields().
  ViewFields<ViewContext> Record;
  /// Lays out that record as text. Without it, the text follows the schema.
  void (*Print)(TextWriter &, Cell Dispatch, const ViewOptions &) = nullptr;
  /// Lays out the list of all dispatches, for a view that shows them together.
  void (*PrintAll)(TextWriter &, Cell Dispatches) = nullptr;

  /// Its flags, besides the selectors that every view takes.
  std::vector<Parameter> Parameters = {};
  /// Whether it reads ViewOptions::Top, and ViewOptions::Sources.
  bool HasRankings = false, ShowsSource = false;
  /// Whether it has a row for each scope. Any other view is limited to the
  /// regions of --region, unless --scope is given.
  bool ListsScopes = false;
  /// The arguments of an example of its command, for the help.
  llvm::StringRef Example = "capture";
  /// These may be null. The first refuses flags that cannot be read, before any
  /// decoding. The second refuses flags that do not fit a decoded dispatch.
  llvm::Error (*CheckFlags)(const Arguments &) = nullptr;
  llvm::Error (*CheckDispatch)(const ViewContext &) = nullptr;

  /// The record of its whole result: `schema_version` and `dispatches`.
  FieldSchema schema() const;
  /// Writes \p Result, which has that schema, as text.
  void print(TextWriter &Out, Cell Result, const ViewOptions &Options) const;
};

#define SQTT_VIEW(Name, Command, Description) View Name##View();
#include "sqtt/TraceAnalysis/Views.def"

/// Returns the result of each of \p Views, as a table of one row. Each dispatch
/// is decoded once for all of them.
llvm::Expected<std::vector<Table>> runViews(const DispatchSelection &Selection,
                                            llvm::ArrayRef<View> Views,
                                            const ViewOptions &Options = {});

} // namespace sqtt

#endif // SQTT_TRACEANALYSIS_VIEW_H

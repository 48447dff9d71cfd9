//===- MarkersView.cpp - How long does each scope take? -------------------===//

#include "Support/ShortNames.h"
#include "TraceAnalysis/Markers/MarkerFields.h"
#include "TraceAnalysis/Markers/Scopes.h"

using namespace llvm;
using namespace sqtt;

static const ScopeProfile &scopesIn(const ViewContext &Context) {
  return scopesOf(Context.Analyses);
}

static Fields<ScopeNode> payloadFields() {
  using ValueCount = std::pair<uint32_t, uint64_t>;
  return Fields<ScopeNode>()
      .include(distributionFields(), &ScopeNode::Values)
      .add("each",
           Fields<ValueCount>()
               .add("value", "The value.", &ValueCount::first)
               .add("count", Unit::Count, "How often it was sent.",
                    &ValueCount::second),
           "The distinct values, up to 256 of them.",
           [](auto &Node) { return Node.CountsByValue.counts(); })
      .add("has_more", "Whether there were more distinct values.",
           [](auto &Node) { return Node.CountsByValue.isTruncated(); })
      .nullUnless([](const ScopeNode &Node) { return Node.Values.count(); });
}

static ViewFields<ScopeRow> pointFields() {
  return ViewFields<ScopeRow>("Marker")
      .add("name", "Its name.", &ScopeRow::Name)
      .add("path", "The names from the kernel's down to its own.",
           [](auto &Row, auto &Context) {
             return scopesIn(Context).pathOf(Row);
           })
      .add("depth", Unit::Count, "The scopes around it, with the kernel.",
           &ScopeRow::Depth)
      .add("kind",
           "Its kind in the funcmap, or `kernel`, `region`, `addresses` or "
           "`numeric`.",
           &ScopeRow::Kind)
      .add("id", "Its id in the funcmap.",
           [](auto &Row) { return valueIf(Row.Node.Id, Row.Node.Id); })
      .add("location", "Its place in the source.", &ScopeRow::Location)
      .nullIfEmpty()
      .add("count", Unit::Count, "How often waves came to it.",
           [](auto &Row) { return Row.Node.Count; })
      .add("values", payloadFields(), "The values that it carried.",
           &ScopeRow::Node)
      .add("place_in_tree", "",
           [](auto &Row, auto &Context) {
             return &Row - scopesIn(Context).Rows.data();
           })
      .internal();
}

static Fields<ScopeRow> detailFields() {
  Fields<DetailCost> StallsByCategory;
  for (std::string_view Name : allCategoryNames())
    StallsByCategory
        .add(Name, Unit::Cycles, "The stalls at such instructions.",
             [=](const DetailCost &Detail) {
               auto Stall = Detail.Stalls.find(Name);
               return Stall == Detail.Stalls.end() ? nullptr : &Stall->second;
             })
        .omittedIfNull();
  return Fields<ScopeRow>()
      .add("inclusive", costFields(), "Their time in it, with inner scopes.",
           [](auto &Row) { return Row.Detail.WaveCost; })
      .add("self", costFields(), "Their time in it, without inner scopes.",
           [](auto &Row) { return Row.Node.Detail.WaveCost; })
      .add("markers", costFields(),
           "The part of `inclusive` that the markers' own code took.",
           [](auto &Row) { return Row.Detail.MarkerCost; })
      .add("stall_by_category", StallsByCategory,
           "The stalls in `inclusive`, by kind of instruction.",
           &ScopeRow::Detail)
      .add("worst_stalls", instructionCostFields(),
           "The five instructions in `self` that stalled most.",
           &ScopeRow::WorstStalls)
      .nullUnless([](const ScopeRow &Row) { return Row.Detail.WaveCost.Hits; });
}

static ViewFields<ScopeProfile> scopeProfileFields() {
  auto ScopeFields =
      ViewFields<ScopeRow>("Scope")
          .include(pointFields(), Itself)
          .add("covers",
               "`markers` if its cycles are those of the waves that sent "
               "markers. `traced` if they are those of the traced waves, as "
               "for a static scope or a region.",
               [](auto &Row) { return Row.IsFromCode ? "traced" : "markers"; })
          .add("share", Unit::Share,
               "`inclusive`, over the cycles of all kernels that cover the "
               "same waves.",
               [](auto &Row, auto &Context) {
                 const ScopeProfile &Scopes = scopesIn(Context);
                 uint64_t Whole =
                     Row.IsFromCode ? Scopes.TracedCycles : Scopes.MarkedCycles;
                 return valueIf(Whole,
                                double(Row.InclusiveCycles) / double(Whole));
               })
          .add("interleaved", Unit::Count,
               "The visits between whose instructions others ran, so that they "
               "are no interval of time.",
               [](auto &Row) { return Row.Node.Interleaved; })
          .add("unclosed", Unit::Count, "The visits whose exit was not seen.",
               [](auto &Row) { return Row.Node.Unclosed; })
          .add("inclusive", Unit::Cycles, "The time in it, with inner scopes.",
               &ScopeRow::InclusiveCycles)
          .add("self", Unit::Cycles, "The time in it, without inner scopes.",
               [](auto &Row) { return Row.Node.SelfCycles; })
          .add("cycles", distributionFields(), "The cycles of each visit.",
               [](auto &Row) -> auto & { return Row.Node.Cycles; })
          .add("detail", detailFields(),
               "What the waves that were traced in detail did in it.", Itself);
  auto DetailTotalFields =
      Fields<DetailTotals>()
          .add("traced_waves", Unit::Count, "The waves traced in detail.",
               &DetailTotals::Waves)
          .add("waves_in_scopes", Unit::Count,
               "The traced waves whose instructions could be given to scopes.",
               &DetailTotals::AttributedWaves)
          .add("total", costFields(), "The time of the traced waves.",
               &DetailTotals::WaveCost)
          .add("markers", costFields(),
               "The time that the markers' code took in the traced waves.",
               &DetailTotals::MarkerCost)
          .nullUnless(&DetailTotals::Waves);
  auto RowsThatAre = [](bool Points) {
    return [=](const ScopeProfile &Scopes) {
      return make_filter_range(Scopes.Rows, [=](const ScopeRow &Row) {
        return Row.isPoint() == Points;
      });
    };
  };
  return ViewFields<ScopeProfile>()
      .include(dispatchFields(), &ScopeProfile::Info)
      .add("unit", "What the cycles are summed over, in words.",
           [](auto &Scopes) {
             return !Scopes.TracedCycles ? "shader cycles, summed over the "
                                           "waves that sent markers"
                                         : "shader cycles, summed over the "
                                           "waves that each scope covers";
           })
      .add("cycles", Unit::Cycles,
           "The time of the waves that sent markers. If none did, it is "
           "`traced_cycles`.",
           [](auto &Scopes) {
             return Scopes.MarkedCycles ? Scopes.MarkedCycles
                                        : Scopes.TracedCycles;
           })
      .add("traced_cycles", Unit::Cycles,
           "The time of the traced waves of the kernels that have static "
           "scopes or regions.",
           &ScopeProfile::TracedCycles)
      .add("markers", markerTotalFields(), "What they sent.",
           &ScopeProfile::MarkerCounts)
      .add("scopes", ScopeFields,
           "The tree of scopes. Each scope comes directly before those inside "
           "it.",
           RowsThatAre(/*Points=*/false))
      .add("points", pointFields(), "The markers that open no scope.",
           RowsThatAre(/*Points=*/true))
      .add("detail", DetailTotalFields, "What the markers themselves cost.",
           &ScopeProfile::Detail);
}

/// Far down, a number takes the place of more blanks.
static std::string indentedName(Cell Scope) {
  constexpr uint64_t MaxIndent = 6;
  uint64_t Depth = Scope["depth"].count();
  return std::string(2 * std::min(Depth, MaxIndent), ' ') +
         (Depth > MaxIndent ? utostr(Depth) + ": " : "") +
         formatCell(Scope["name"]);
}

static std::vector<Cell> scopesThatCover(Cell Dispatch, StringRef Waves) {
  std::vector<Cell> Scopes = Dispatch["scopes"].items();
  erase_if(Scopes, [&](Cell Scope) { return Scope["covers"].text() != Waves; });
  return Scopes;
}

static void printHeading(TextWriter &Out, Cell Dispatch) {
  bool HasMarkers = Dispatch["markers.count"].count();
  uint64_t TracedCycles = Dispatch["traced_cycles"].count();
  if (HasMarkers || !TracedCycles) {
    printMarkerHeading(Out, Dispatch);
  } else {
    printTitle(Out, Dispatch);
    printCoverage(Out, Dispatch);
    printPart(Out, Dispatch);
  }
  if (TracedCycles)
    Out.labelled(HasMarkers ? "Traced" : "Cycles",
                 formatv("{0:N}, summed over the traced waves. Static scopes "
                         "and regions cover only those.",
                         TracedCycles));
  if (!scopesThatCover(Dispatch, "markers").empty())
    Out.labelled("Cycles", formatCell(Dispatch["cycles"]) +
                               ", summed over the waves that sent.");
  Cell Detail = Dispatch["detail"];
  if (uint64_t Waves = Detail["waves_in_scopes"].count())
    Out.labelled("Stalls", formatv("From {0} traced in detail. {1}",
                                   counted(Waves, "wave"),
                                   Dispatch["traced_units"].text()));
  if (uint64_t Hits = Detail["markers.hits"].count())
    Out.labelled(
        "Cost",
        formatv("Markers are {0:N} of {1:N} instructions ({2}) and take "
                "{3} of the cycles, in {4}.",
                Hits, Detail["total.hits"].count(),
                percentage(Hits, Detail["total.hits"].count()),
                percentage(Detail["markers.cycles"].count(),
                           Detail["total.cycles"].count()),
                counted(Detail["traced_waves"].count(), "traced wave")));
  printDiagnostics(Out, Dispatch);
}

/// Each value with its count if there are few, and otherwise their range.
static std::string describeValues(Cell Marker) {
  constexpr size_t MaxListed = 4;
  Cell Values = Marker["values"], Distinct = Values["each"];
  if (Distinct.size() > MaxListed)
    return formatv(
        "{0} to {1}, mean {2:f1}, {3}{4} distinct", Values["min"].count(),
        Values["max"].count(), Values["mean"].real(),
        Values["has_more"].boolean() ? "over " : "", Distinct.size());
  std::string Text;
  ListSeparator Comma;
  for (Cell Sent : Distinct.items())
    Text += formatv("{0}{1} ({2:N}x)", StringRef(Comma), Sent["value"].count(),
                    Sent["count"].count());
  return Text;
}

/// Lists the points, and the scopes that carry values.
static void printPoints(TextWriter &Out, Cell Dispatch) {
  std::vector<Cell> Markers = Dispatch["scopes"].items();
  append_range(Markers, Dispatch["points"].items());
  sort(Markers, [](Cell Left, Cell Right) {
    return Left["place_in_tree"].count() < Right["place_in_tree"].count();
  });
  std::vector<std::string> Names;
  Names.reserve(Markers.size());
  for (Cell Marker : Markers)
    Names.emplace_back(Marker["name"].text());
  StringMap<std::string> ShortNames;
  for (auto [Name, Short] : zip(Names, abbreviateNames(Names, Out.Width / 3)))
    ShortNames[Name] = Short;
  // The kernel is named only if no other scope encloses the marker.
  auto EnclosingScopes = [&](Cell Marker) {
    std::vector<std::string> Path;
    for (Cell Scope : Marker["path"].items(Marker["depth"].count()))
      Path.push_back(ShortNames.lookup(Scope.text()));
    return join(drop_begin(Path, Path.size() > 1), " > ");
  };
  erase_if(Markers, [](Cell Marker) {
    return Marker.field().RecordName == "Scope" && Marker["values"].isNull();
  });
  Out.table(Markers, {{"count", "count"},
                      {"point", "name", TextColumn::Text},
                      {"in", EnclosingScopes, TextColumn::Path},
                      {"values", describeValues, TextColumn::Text}});
}

static void printDetail(TextWriter &Out, std::vector<Cell> Scopes) {
  erase_if(Scopes, [](Cell Scope) { return Scope["detail"].isNull(); });
  auto PartOfCycles = [](const char *Part) {
    return TextColumn(Part, [=](Cell Scope) {
      Cell Inclusive = Scope["detail.inclusive"];
      return percentage(Inclusive[Part].count(), Inclusive["cycles"].count());
    });
  };
  auto MainStall = [](Cell Scope) {
    std::vector<Cell> Stalls = Scope["detail.stall_by_category"].items();
    Cell Most = *max_element(Stalls, [](Cell Left, Cell Right) {
      return Left.count() < Right.count();
    });
    return Most.isNull() ? "" : Most.field().Name;
  };
  Out.table(Scopes, {{"traced cycles", "detail.inclusive.cycles"},
                     PartOfCycles("stall"),
                     PartOfCycles("idle").optional(),
                     {"mostly on", MainStall, TextColumn::Word},
                     TextColumn("instrs", "detail.inclusive.hits").optional(),
                     {"markers'",
                      [](Cell Scope) {
                        return Scope["covers"].text() == "traced"
                                   ? ""
                                   : formatCell(Scope["detail.markers.hits"]);
                      }},
                     {"scope", indentedName, TextColumn::Name, 16}});

  erase_if(Scopes,
           [](Cell Scope) { return Scope["detail.worst_stalls"].empty(); });
  auto OfWorst = [](TextColumn Shown) {
    Shown.Format = [Format = Shown.Format](Cell Scope) {
      return Format(Scope["detail.worst_stalls"].at(0));
    };
    return Shown;
  };
  Out.table(Scopes, {OfWorst({"stall", "stall"}),
                     {"scope", "name", TextColumn::Name},
                     OfWorst({"pc", "pc", TextColumn::Word}).optional(),
                     OfWorst({"worst instruction", "instruction",
                              TextColumn::Text, 24}),
                     OfWorst({"source", userLineOf, TextColumn::Path, 16})});
}

static void printScopes(TextWriter &Out, ArrayRef<Cell> Scopes, uint64_t Cycles,
                        std::string Title) {
  auto UnlessZero = [](const char *Field) {
    return TextColumn(Field, [=](Cell Scope) {
      return Scope[Field].count() ? formatCell(Scope[Field]) : "";
    });
  };
  Out.table(Scopes, {TextColumn::share("share", "inclusive", Cycles),
                     {"inclusive", "inclusive"},
                     {"self", "self"},
                     {"count", "count"},
                     UnlessZero("unclosed").optional(),
                     UnlessZero("interleaved"),
                     {"p50", "cycles.p50"},
                     TextColumn("p90", "cycles.p90").optional(),
                     TextColumn("p99", "cycles.p99").optional(),
                     TextColumn("max", "cycles.max").optional(),
                     {std::move(Title), indentedName, TextColumn::Name, 20}});
}

static void print(TextWriter &Out, Cell Dispatch, const ViewOptions &Options) {
  printHeading(Out, Dispatch);
  std::vector<Cell> Marked = scopesThatCover(Dispatch, "markers"),
                    Traced = scopesThatCover(Dispatch, "traced");
  printScopes(Out, Marked, Dispatch["cycles"].count(), "scope");
  printPoints(Out, Dispatch);
  printScopes(Out, Traced, Dispatch["traced_cycles"].count(),
              Marked.empty() ? "scope" : "scope, in traced waves");
  if (any_of(Traced, [](Cell Scope) { return Scope["interleaved"].count(); }))
    Out.paragraph("An interleaved visit has other instructions among its own, "
                  "and only its own cycles count.");
  if (!Options.Flags.has("no-detail"))
    printDetail(Out, Dispatch["scopes"].items());
}

View sqtt::markersView() {
  View Markers{[](const ViewContext &Context) {
                 requireScopes(Context.Analyses,
                               !Context.Options.Flags.has("no-detail"));
               },
               ViewFields<ViewContext>("Markers").include(scopeProfileFields(),
                                                          scopesIn),
               print};
  Markers.Parameters = {
      {"no-detail", Parameter::Switch, "",
       "Leave out stalls and the markers' cost, which is faster"}};
  Markers.ListsScopes = true;
  Markers.Example = "capture --no-detail";
  return Markers;
}

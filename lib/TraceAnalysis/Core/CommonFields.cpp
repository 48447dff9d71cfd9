//===- CommonFields.cpp - Records that many views have --------------------===//

#include "sqtt/TraceAnalysis/CommonFields.h"
#include "TraceAnalysis/Core/Cost.h"
#include "TraceAnalysis/Core/Distribution.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

const Fields<NoContext> &sqtt::versionFields() {
  static const auto Record = Fields<NoContext>().add(
      "schema_version", "It changes only if a field is removed or changed.",
      [](NoContext) { return SchemaVersion; });
  return Record;
}

const Fields<Pc> &sqtt::pcFields() {
  static const auto Record =
      Fields<Pc>("Pc")
          .add("code_object", "The id under which the code was loaded.",
               [](Pc PC) { return UInt64{PC.Object}; })
          .add("address", Unit::Address,
               "The instruction's address in that code object.",
               [](Pc PC) { return UInt64{PC.originalAddress()}; })
          .nullUnless(&Pc::isKnown)
          .shownAs([](Cell PC) {
            Pc Shown;
            Shown.Object = PC["code_object"].count();
            Shown.Address = PC["address"].count();
            return toString(Shown);
          });
  return Record;
}

const Fields<SourceFrame> &sqtt::sourceFields() {
  static const auto Record =
      Fields<SourceFrame>("Source")
          .add("file", "The path that the line table gives.",
               &SourceFrame::File)
          .add("line", "The line, counted from 1.", &SourceFrame::Line)
          .onlyIf(&SourceFrame::Line)
          .add("function", "The function that holds the line.",
               &SourceFrame::Function)
          .nullIfEmpty()
          .nullUnless(
              [](const SourceFrame &Line) { return !Line.File.empty(); })
          .shownAs([](Cell Line) -> std::string {
            if (Line.isNull())
              return "";
            return sys::path::filename(Line["file"].text()).str() + ":" +
                   (Line["line"].isNull() ? "?" : utostr(Line["line"].count()));
          });
  return Record;
}

const Fields<Cost> &sqtt::costFields() {
  static const auto Record =
      Fields<Cost>("Cost")
          .add("hits", Unit::Count, "The instruction records that are summed.",
               &Cost::Hits)
          .add("cycles", Unit::Cycles, "The sum of issue, stall and idle.",
               &Cost::cycles)
          .add("issue", Unit::Cycles, "The time that they took to issue.",
               &Cost::Issue)
          .add("stall", Unit::Cycles,
               "The time in which they were ready, and could not issue.",
               &Cost::Stall)
          .add("idle", Unit::Cycles,
               "The time between the instruction before and their first try.",
               &Cost::Idle);
  return Record;
}

const Fields<Distribution> &sqtt::distributionFields() {
  auto Percentile = [](unsigned Percent) {
    return
        [=](const Distribution &Values) { return Values.percentile(Percent); };
  };
  static const auto Record =
      Fields<Distribution>("Distribution")
          .add("count", Unit::Count, "The number of values.",
               &Distribution::count)
          .add("min", Unit::Count, "The least value.", &Distribution::min)
          .add("mean", Unit::Count, "Their average.", &Distribution::mean)
          .add("p10", Unit::Count, "The 10th percentile.", Percentile(10))
          .add("p50", Unit::Count, "The median.", Percentile(50))
          .add("p90", Unit::Count, "The 90th percentile.", Percentile(90))
          .add("p99", Unit::Count, "The 99th percentile.", Percentile(99))
          .add("max", Unit::Count, "The greatest value.", &Distribution::max)
          .nullUnless(&Distribution::count);
  return Record;
}

const Fields<Diagnostic> &sqtt::diagnosticFields() {
  static const auto Record =
      Fields<Diagnostic>("Diagnostic")
          .add("severity",
               "`warning` if results are missing or doubtful, and else `note`.",
               [](const Diagnostic &Diag) {
                 return Diag.Severity == Diagnostic::Warning ? "warning"
                                                             : "note";
               })
          .add("kind", "A fixed name, for scripts.", &Diagnostic::Kind)
          .add("message", "What was found.", &Diagnostic::Message)
          .add("advice", "What to change.", &Diagnostic::Advice)
          .nullIfEmpty()
          .add("engine", "The engine in which it was first met.",
               &Diagnostic::Engine)
          .add("time", Unit::Cycles, "When it was first met.",
               &Diagnostic::Time)
          .add("offset", Unit::Bytes, "Where in the trace it was first met.",
               &Diagnostic::Offset)
          .add("always_shown", "", &Diagnostic::IsAlwaysShown)
          .internal();
  return Record;
}

static std::string describeSlice(const Slice &Part) {
  std::vector<std::string> Limits;
  if (Part.Simd)
    Limits.push_back("SIMD " + utostr(*Part.Simd));
  if (Part.Wave)
    Limits.push_back("wave " + utostr(*Part.Wave) + " of each engine");
  if (!Part.Scope.empty())
    Limits.push_back("within the scope '" + Part.Scope + "'");
  if (Part.From != INT64_MIN)
    Limits.push_back("from cycle " + itostr(Part.From) +
                     (Part.To == INT64_MAX ? "" : " until " + itostr(Part.To)));
  else if (Part.To != INT64_MAX)
    Limits.push_back("before cycle " + itostr(Part.To));
  return Limits.empty() ? "" : "Only " + join(Limits, ", ") + ".";
}

const Fields<Slice> &sqtt::sliceFields() {
  static const auto Record =
      Fields<Slice>("Part")
          .add("simd", "The value of `--simd`.", &Slice::Simd)
          .add("wave", "The value of `--wave`.", &Slice::Wave)
          .add("scope", "The value of `--scope`.", &Slice::Scope)
          .nullIfEmpty()
          .add("regions", "The regions, in the form that `--region` takes.",
               [](const Slice &Part) {
                 return to_vector(
                     map_range(Part.Regions, std::mem_fn(&CodeRegion::str)));
               })
          .add("from", Unit::Cycles, "The value of `--from`.", &Slice::From)
          .onlyIf([](const Slice &Part) { return Part.From != INT64_MIN; })
          .add("to", Unit::Cycles, "The value of `--to`.", &Slice::To)
          .onlyIf([](const Slice &Part) { return Part.To != INT64_MAX; })
          .add("description",
               "The selectors in a sentence, unless none was given.",
               describeSlice)
          .nullIfEmpty();
  return Record;
}

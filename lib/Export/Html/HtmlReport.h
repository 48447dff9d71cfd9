//===- HtmlReport.h - The views of dispatches, as one page ------*- C++ -*-===//
//
// Each view stands in the page as the JSON that its command prints, less the
// fields that all of them share. page/types.d.ts describes what is read.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_EXPORT_HTML_HTMLREPORT_H
#define SQTT_LIB_EXPORT_HTML_HTMLREPORT_H

#include "Capture/SourceFiles.h"
#include "Export/Html/Page.h"
#include "TraceAnalysis/Diff/Comparison.h"
#include "TraceAnalysis/Timeline/Timeline.h"

namespace sqtt {

struct ReportOptions {
  SourceOptions Sources;
  /// As TimelineOptions::InFull.
  std::optional<std::vector<WaveRange>> InFull;
  /// How many will be added. They share the budgets of one timeline.
  size_t Dispatches = 1;
  /// The size of all their traces, if it is known. Larger ones then get more.
  uint64_t TraceBytes = 0;
};

class Report {
public:
  static constexpr size_t MaxDispatches = 64;
  /// The instructions that waves may keep when they are asked for.
  static constexpr uint64_t MaxChosenSteps = 10'000'000;
  /// Of the source files of one dispatch, those with most cycles first.
  static constexpr uint64_t MaxSourceBytes = 16 << 20;

  explicit Report(ReportOptions Options) : Options(std::move(Options)) {}

  /// Asks for all that add() shows.
  static ProfileOptions profileOptions(DecodeOptions Waves, Slice Part);
  /// Reads \p Open again: once, or three times if it has markers.
  void add(Capture &TheCapture, const DispatchProfile &Data);
  /// Of the two dispatches that were added.
  void add(const Comparison &Data);
  const EmbeddedSources &sources() const { return Sources; }
  /// What a user should know before opening it, besides the dispatches'
  /// findings.
  llvm::ArrayRef<Diagnostic> findings() const { return Diagnostics; }
  /// Whether any wave keeps its instructions.
  bool hasSteps() const { return HasSteps; }

  void write(llvm::raw_ostream &OS);

private:
  llvm::json::Array addSources(Capture &TheCapture,
                               llvm::ArrayRef<std::string> Paths);
  void addTimeline(Capture &TheCapture, const DispatchProfile &Data,
                   llvm::json::OStream &To);
  void addMarkers(Capture &TheCapture, const DispatchProfile &Data,
                  llvm::json::OStream &To);

  ReportOptions Options;
  Page Out;
  llvm::json::Array Dispatches;
  /// Those of kernels, inlined functions and scopes.
  std::set<std::string> FunctionNames;
  llvm::json::Value Compared = nullptr;
  EmbeddedSources Sources;
  std::vector<Diagnostic> Diagnostics;
  bool HasSteps = false;
};

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_HTML_HTMLREPORT_H

//===- HtmlReport.h - The views of dispatches, as one page ------*- C++ -*-===//
//
// Each view stands in the page as the JSON that its command prints for one
// dispatch. The page's types are generated from schemas().
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_EXPORT_HTML_HTMLREPORT_H
#define SQTT_LIB_EXPORT_HTML_HTMLREPORT_H

#include "Capture/SourceFiles.h"
#include "Export/Html/Page.h"
#include "TraceAnalysis/Diff/Comparison.h"
#include "TraceAnalysis/Timeline/Timeline.h"
#include "sqtt/TraceAnalysis/View.h"

namespace sqtt {

struct ReportOptions {
  SourceOptions Sources;
  /// As TimelineOptions::DetailedWaves.
  std::optional<std::vector<WaveRange>> DetailedWaves;
  /// How many dispatches will be added. They share the budgets of one timeline.
  size_t Dispatches = 1;
  /// The size of all their traces, if it is known. Larger ones then get more.
  uint64_t TraceBytes = 0;
  /// The values of LimitFlags::parameters().
  Arguments Flags = {};
};

class HtmlReport {
public:
  static constexpr size_t MaxDispatches = 64;
  /// The instructions that waves may keep when the user names those waves.
  static constexpr uint64_t MaxChosenInstructions = 10'000'000;
  /// The source that one dispatch may embed. Files with most cycles come first.
  static constexpr uint64_t MaxSourceBytes = 16 << 20;

  explicit HtmlReport(ReportOptions Options);

  /// Adds the analyses that add() reads.
  void require(AnalysisSet &Analyses) const;
  /// Adds a dispatch whose analyses have run. The timeline decodes it once
  /// more, since it divides its room by the totals that the analyses found.
  void add(AnalysisSet &Analyses);
  /// Adds the comparison of the two dispatches that were added.
  void add(const Comparison &Compared);
  void write(llvm::raw_ostream &OS);

  const EmbeddedSources &sources() const { return Sources; }
  /// What a user should know before opening it, besides what the dispatches'
  /// profiles say.
  llvm::ArrayRef<Diagnostic> diagnostics() const { return Diagnostics; }
  /// Whether any wave keeps its instructions.
  bool hasDetailedWaves() const { return HasDetailedWaves; }

  /// The records that the page reads.
  static std::vector<FieldSchema> schemas();

  struct Supplement;
  struct Index {
    struct Entry {
      uint64_t Dispatch;
      std::string Title;
      std::string Kernel;
      uint64_t InstructionRecords;
      size_t Part;
    };
    std::vector<Entry> Dispatches;
    std::optional<size_t> ComparisonPart;
    /// The names of kernels, inlined functions and scopes.
    std::set<std::string> FunctionNames;
  };

private:
  size_t addPart(const Table &Record);
  void addSources(Capture &TheCapture, const struct Hotspots &Ranked,
                  Supplement &Extra);
  void addTimeline(AnalysisSet &Analyses, Supplement &Extra);

  ReportOptions Options;
  ViewOptions OfViews;
  Page Parts;
  Index Contents;
  EmbeddedSources Sources;
  std::vector<Diagnostic> Diagnostics;
  bool HasDetailedWaves = false;
};

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_HTML_HTMLREPORT_H

//===- MarkerDiagnostics.cpp - Why markers are missing or doubtful --------===//

#include "TraceAnalysis/Advice/CaptureAdvice.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "TraceAnalysis/Markers/MarkerReader.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

constexpr const char *InstrumentAdvice =
    "Compile it with -fpass-plugin=SQTTPlugin.so, or pass its IR through "
    "sqtt-opt.";

static std::string objectAdvice(Pc Entry) {
  if (!Entry.isKnown())
    return "With one code object, --assume-entry says that they ran it.";
  return "Give it with --code-object FILE," +
         (Entry.Object ? "id=" + std::to_string(Entry.Object) : "base=ADDR") +
         ".";
}

static std::string adviceFor(MarkerFault Kind, Pc Entry) {
  switch (Kind) {
  case MarkerFault::NoStart:
    return "If other kernels were running, try --att-serialize-all.";
  case MarkerFault::NoObject:
    return objectAdvice(Entry);
  case MarkerFault::NoFuncmap:
    return InstrumentAdvice;
  case MarkerFault::AfterLoss:
    return "Send fewer words: narrow SQTT_SCOPE_CU or SQTT_SCOPE_SIMD, or set "
           "SQTT_ADDRESS_FORMAT=compact.";
  case MarkerFault::UnmatchedExit:
    return "Check that every path to it has the enter, and that the code "
           "object is the build that ran.";
  case MarkerFault::UnclosedScope:
    return "Such scopes count until the wave's end.";
  case MarkerFault::CutScope:
    return "Such scopes count until the wave's last word, and not in "
           "percentiles.";
  default:
    return "";
  }
}

static void explainFaults(const MarkerTotals &Totals, DispatchInfo &Info) {
  for (const auto &[Kind, Fault] : Totals.Faults) {
    unsigned Engine = Totals.FirstEngine.at(Kind);
    Info.Diagnostics.push_back(
        {Diagnostic::Warning, std::string(nameOf(Kind)),
         formatv("{0}: {1:N} {2}{3}, first at cycle {4} in slot {5} of SIMD "
                 "{6} of {7} in engine {8}",
                 meaningOf(Kind), Fault.Count, unitOf(Kind),
                 Fault.Count == 1 ? "" : "s", Fault.Time,
                 unsigned(Fault.Where.Slot), unsigned(Fault.Where.Simd),
                 unitName(Info.Format, Fault.Where.Cu), Engine),
         adviceFor(Kind, Fault.Entry), Engine, Fault.Time});
  }
  Info.IsIncomplete |= Totals.lostWords() ||
                       Totals.count(MarkerFault::CutPayload) ||
                       Totals.count(MarkerFault::CutScope);
}

static void checkFuncmaps(Capture &TheCapture, DispatchInfo &Info) {
  std::set<const ParsedFuncmap *> Checked;
  for (const KernelInfo &Kernel : Info.Kernels) {
    Pc Entry = TheCapture.entryOrAssumed(Kernel.Entry);
    const ParsedFuncmap *Parsed = TheCapture.code().parsedFuncmapAt(Entry);
    if (Parsed && !Parsed->Problems.empty() && Checked.insert(Parsed).second)
      Info.Diagnostics.push_back(
          {Diagnostic::Warning, "bad_funcmap",
           formatv("markers may be misread, because the funcmap of '{0}' is "
                   "faulty; row {1}: {2}",
                   TheCapture.code().originOf(Entry), Parsed->Problems[0].Row,
                   Parsed->Problems[0].Message),
           "sqtt funcmap lists all its faults."});
  }
}

static Diagnostic explainNoWords(Capture &TheCapture, const DispatchInfo &Info,
                                 const KernelInfo &Kernel) {
  Diagnostic Silence{Diagnostic::Warning, "no_marker_words",
                     "the code has markers, but no wave sent one"};
  if (mayFilterMarkers(TheCapture, Kernel)) {
    std::set<unsigned> Units;
    for (const EngineInfo &Engine : Info.Engines)
      for (const auto &[Cu, Starts] : Engine.Occupancy.StartsByCu)
        Units.insert(Cu & 0x7F);
    Silence.Message += formatv(
        ". It was compiled with a filter, which lets only some {0}s or waves "
        "send, and these ran on {1}",
        Info.unitName(), formatRanges(Units));
    Silence.Advice = "Compile with SQTT_SCOPE_CU=-1 to hear from all, check "
                     "the other SQTT_SCOPE_ masks, or launch more workgroups.";
  } else if (!Info.Waves.Traced &&
             hasFeature(Info.Format, Feature::MarkersOfTracedUnitOnly)) {
    Silence.Message += ". On this GPU, ROCm 7.0 keeps only the markers of the "
                       "unit that is traced in detail, and no wave ran there";
    Silence.Advice = adviseOnTracedUnit(Info);
  } else {
    Silence.Advice = "Check that this kernel reaches a marker, and that the "
                     "SQTT_SCOPE_ masks let its waves send.";
  }
  return Silence;
}

/// Explains why there are no markers, for the kernel that came nearest to
/// sending some.
static Diagnostic explainSilence(Capture &TheCapture,
                                 const DispatchInfo &Info) {
  std::optional<Diagnostic> Nearest;
  for (const KernelInfo &Kernel : Info.Kernels) {
    Pc Entry = TheCapture.entryOrAssumed(Kernel.Entry);
    const Funcmap *Map = TheCapture.code().funcmapAt(Entry);
    if (Map && !Map->Markers.empty())
      return explainNoWords(TheCapture, Info, Kernel);
    if (Map && !Map->empty())
      Nearest = {Diagnostic::Warning, "no_markers",
                 "'" + TheCapture.code().originOf(Entry) +
                     "' was instrumented, but has no markers",
                 "Call the markers of sqtt/markers.h and define "
                 "SQTT_ENABLED=1, or set SQTT_INSTRUMENT_FUNCTIONS, "
                 "SQTT_INSTRUMENT_BARRIERS or SQTT_TRACE_ADDRESSES."};
    else if (Map && !Nearest)
      Nearest = {Diagnostic::Warning, "no_funcmap",
                 "there are no markers: '" + TheCapture.code().originOf(Entry) +
                     "' has no funcmap, so it was not instrumented",
                 std::string(InstrumentAdvice) +
                     " --region and sqtt phases need no markers."};
  }
  return Nearest.value_or(Diagnostic{
      Diagnostic::Warning, "no_funcmap",
      "there are no markers: no wave sent a word, and no code object "
      "with a funcmap was found",
      "Compile the kernel with -fpass-plugin=SQTTPlugin.so, and keep "
      "its code object with the capture."});
}

void sqtt::diagnoseMarkers(Capture &TheCapture, const MarkerTotals &Totals,
                           DispatchInfo &Info, bool UsesDetail) {
  constexpr StringRef DetailKinds[] = {"no_traced_waves", "no_instructions",
                                       "silent_waves"};
  if (!UsesDetail)
    erase_if(Info.Diagnostics, [&](const Diagnostic &Diag) {
      return is_contained(DetailKinds, Diag.Kind);
    });
  checkFuncmaps(TheCapture, Info);
  explainFaults(Totals, Info);
  if (!Totals.Markers && Totals.Faults.empty() && !Info.Kernels.empty() &&
      !Totals.isOutsideSlice(Info))
    Info.Diagnostics.push_back(explainSilence(TheCapture, Info));
  if (Totals.Numeric)
    Info.Diagnostics.push_back(
        {Diagnostic::Note, "numeric_markers",
         formatv("markers whose ids are not in the funcmap are called "
                 "numeric_ID: {0:N}",
                 Totals.Numeric),
         "If the kernel has no numeric markers, the code object is not the "
         "build that ran."});
  putWarningsFirst(Info.Diagnostics);
}

//===- Diagnostics.cpp - What is wrong with a capture ---------------------===//

#include "TraceAnalysis/Core/Diagnostics.h"
#include "Decoder/UserData.h"
#include "TraceAnalysis/Advice/CaptureAdvice.h"
#include "TraceAnalysis/Core/Ranking.h"
#include "sqtt/Decoder/Token.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

std::string sqtt::formatRanges(const std::set<unsigned> &Numbers) {
  std::string List;
  for (unsigned Number : Numbers) {
    bool Continues = Number && Numbers.count(Number - 1);
    if (!Continues)
      List.append(List.empty() ? "" : ", ").append(std::to_string(Number));
    else if (!Numbers.count(Number + 1))
      List.append("-").append(std::to_string(Number));
  }
  return List;
}

std::string sqtt::unitName(TraceFormat Format, uint8_t Cu) {
  if (infoOf(Format).UnitName == "CU")
    return formatv("CU {0}", unsigned(Cu));
  return formatv("SA {0} WGP {1}", Cu >> 7, Cu & 0x7F);
}

static std::string engineList(const std::set<unsigned> &Numbers) {
  return (Numbers.size() == 1 ? "engine " : "engines ") + formatRanges(Numbers);
}

/// From gfx10 on, only one SIMD is traced anyway, so fewer cannot be chosen.
static std::string adviseTracingLess(std::optional<TraceFormat> Format) {
  return Format && hasFeature(*Format, Feature::SimdMask)
             ? "Trace less at once: fewer SIMDs (--att-simd-select), or fewer "
               "counters."
             : "Trace less at once: fewer engines (--att-shader-engine-mask), "
               "or fewer markers.";
}

static std::string adviceFor(Anomaly Kind, std::optional<TraceFormat> Format) {
  switch (Kind) {
  case Anomaly::PacketsLost:
    return adviseTracingLess(Format);
  case Anomaly::Truncated:
    return "Copy the file again.";
  case Anomaly::UnfinishedWave:
    return "If the buffer filled, raise --att-buffer-size or trace a smaller "
           "problem.";
  case Anomaly::MissingStart:
    return "If other kernels were running, try --att-serialize-all.";
  case Anomaly::NoEntry:
    return "With one code object, --assume-entry starts such waves at its "
           "first instruction.";
  default:
    return "";
  }
}

uint64_t sqtt::byteOffsetAt(Capture &TheCapture, unsigned EngineNumber,
                            int64_t Time) {
  const std::vector<EngineFile> &Engines = TheCapture.files().Engines;
  auto It = find_if(Engines, [&](const EngineFile &Engine) {
    return Engine.Number == EngineNumber;
  });
  Bytes Trace = TheCapture.bytes(It - Engines.begin());
  // Unlike offsetOfTime(), this gives back the pages that it has read.
  std::optional<uint64_t> Offset;
  TokenReader Reader([&](const Token &T) {
    if (T.Time >= Time)
      Offset = T.offset();
    return !Offset;
  });
  constexpr size_t SliceBytes = 1 << 20;
  for (size_t Read = 0; Read < Trace.Size && !Offset; Read += SliceBytes) {
    Bytes Part{Trace.Data + Read, std::min(SliceBytes, Trace.Size - Read)};
    Reader.feed(Part);
    It->File.release(toStringRef(ArrayRef(Part.Data, Part.Size)));
  }
  Reader.finish();
  return Offset.value_or(Trace.Size);
}

static void checkFiles(Capture &TheCapture, DispatchInfo &Info) {
  std::set<unsigned> Stalled;
  for (const EngineInfo &Engine : Info.Engines) {
    if (!Engine.Trace.Header && !Engine.IsBlank)
      Info.Diagnostics.push_back(
          {Diagnostic::Warning, "not_a_trace",
           formatv("'{0}': {1}", Engine.File, Engine.Trace.Problem), "",
           Engine.Number});
    if (Engine.Trace.Header &&
        Engine.Trace.Header->Format != TheCapture.format())
      Info.Diagnostics.push_back(
          {Diagnostic::Warning, "mixed_formats",
           formatv(
               "'{0}' is from {1}, unlike the other engines, and gets no code",
               Engine.File, nameOf(Engine.Trace.Header->Format)),
           "Open it alone.", Engine.Number});
    if (Engine.TraceStalls)
      Stalled.insert(Engine.Number);
  }
  Info.IsEmulated = any_of(Info.Engines, [](const EngineInfo &Engine) {
    return Engine.LoadSizes.count(user_data::EmulatorObject);
  });
  if (Info.IsEmulated)
    Info.Diagnostics.push_back(
        {Diagnostic::Note, "made_up_times",
         "sqtt-run wrote this trace, so its times are made up", "",
         std::nullopt, std::nullopt, std::nullopt, /*IsAlwaysShown=*/true});
  if (!Stalled.empty())
    Info.Diagnostics.push_back(
        {Diagnostic::Note, "trace_stalls",
         "tracing held the shaders up on " + engineList(Stalled) +
             ", so some stalls are not the kernel's own",
         adviseTracingLess(TheCapture.format()), *Stalled.begin()});
}

std::string sqtt::adviseOnTracedUnit(const DispatchInfo &Info) {
  CaptureAdvice Advice = adviseWhereToTrace(Info);
  if (Advice.TargetCu)
    return "To trace where waves ran, give " + Advice.flags() +
           ", or launch more workgroups.";
  if (Advice.TraceAllEngines)
    return "Waves ran only in shader array 1, which cannot be traced in "
           "detail: launch more workgroups, or give " +
           Advice.flags() + ".";
  return "Launch more workgroups.";
}

static void explainNoDetail(Capture &TheCapture, DispatchInfo &Info) {
  for (const EngineInfo &Engine : Info.Engines) {
    const std::map<uint8_t, uint64_t> &Starts = Engine.Occupancy.StartsByCu;
    if (Starts.empty() || !Engine.Trace.Header)
      continue;
    const TraceHeader &Header = *Engine.Trace.Header;
    bool RanOnUnit = Header.TracedCu && Starts.count(*Header.TracedCu);
    std::string Advice = adviseOnTracedUnit(Info);
    if (none_of(Info.Engines, std::mem_fn(&EngineInfo::ShaderWords)) &&
        !Info.Kernels.empty() &&
        mayFilterMarkers(TheCapture, Info.Kernels.front()))
      Advice += " The kernel's filter let none of these waves send markers, so "
                "compile it with SQTT_SCOPE_CU=-1 too.";
    Info.Diagnostics.push_back(
        {Diagnostic::Warning, "no_traced_waves",
         formatv("no wave ran on the traced {0}, so there are no instructions",
                 RanOnUnit || !Header.TracedCu
                     ? "SIMD"
                     : "unit, " + unitName(Header.Format, *Header.TracedCu)),
         Advice, Engine.Number});
    return;
  }
}

static void checkWaves(Capture &TheCapture, DispatchInfo &Info) {
  auto HasAnyWave = [](const WaveCounts &Waves) {
    return Waves.Seen || Waves.Traced || Waves.Silent;
  };
  std::set<unsigned> Empty, Silent;
  for (const EngineInfo &Engine : Info.Engines) {
    if ((Engine.Trace.Header || Engine.IsBlank) && !Engine.Occupancy.Span &&
        !HasAnyWave(Engine.Waves))
      Empty.insert(Engine.Number);
    if (Engine.Waves.Silent)
      Silent.insert(Engine.Number);
    if (Engine.SaturatedRecords)
      Info.Diagnostics.push_back(
          {Diagnostic::Warning, "saturated_time",
           formatv(
               "a record holds {0:N} cycles at most, so the rest of a "
               "longer instruction counts as idle time: {1:N} on engine {2}",
               Instruction::MaxDuration, Engine.SaturatedRecords,
               Engine.Number),
           "", Engine.Number});
  }
  bool HasWaves = HasAnyWave(Info.Waves);
  if (!Empty.empty())
    Info.Diagnostics.push_back(
        {HasWaves ? Diagnostic::Note : Diagnostic::Warning, "no_waves",
         engineList(Empty) + (Empty.size() == 1 ? " holds" : " hold") +
             " no waves",
         "A small grid reaches few engines: change --att-shader-engine-mask, "
         "or launch more workgroups.",
         *Empty.begin()});
  if (Info.Waves.Traced && !Silent.empty())
    Info.Diagnostics.push_back(
        {Diagnostic::Note, "silent_waves",
         formatv("waves on the traced unit that have no instruction tokens do "
                 "not count as traced: {0:N} on {1}",
                 Info.Waves.Silent, engineList(Silent)),
         "", *Silent.begin()});
  else if (HasWaves && !Info.Waves.Traced && Silent.empty())
    explainNoDetail(TheCapture, Info);
  else if (!Silent.empty())
    Info.Diagnostics.push_back(
        {Diagnostic::Warning, "no_instructions",
         "waves ran on the traced unit, but none has instruction tokens",
         "Set --att-simd-select to cover their SIMDs."});
}

static void checkAnomalies(Capture &TheCapture, DispatchInfo &Info) {
  // diagnoseCode() explains these better.
  constexpr Anomaly CodeAnomalies[] = {Anomaly::NoCode, Anomaly::Mismatch,
                                       Anomaly::WrongEnd,
                                       Anomaly::UnknownInstruction};
  struct AnomalyTotal {
    uint64_t Count = 0;
    std::set<unsigned> Engines;
    Occurrences First;
  };
  std::map<Anomaly, AnomalyTotal> Totals;
  for (const EngineInfo &Engine : Info.Engines)
    for (const auto &[Kind, InEngine] : Engine.Trace.Found.all()) {
      if (harmOf(Kind) == Harm::None || is_contained(CodeAnomalies, Kind))
        continue;
      AnomalyTotal &Total = Totals[Kind];
      if (!Total.Count)
        Total.First = InEngine;
      Total.Count += InEngine.Count;
      Total.Engines.insert(Engine.Number);
    }
  for (const auto &[Kind, Total] : Totals) {
    unsigned Engine = *Total.Engines.begin();
    uint64_t Offset =
        Total.First.OffsetIsOfWave
            ? std::max(byteOffsetAt(TheCapture, Engine, Total.First.Time),
                       Total.First.Offset)
            : Total.First.Offset;
    Info.Diagnostics.push_back(
        {Diagnostic::Warning, std::string(nameOf(Kind)),
         formatv(
             "{0}: {1} {2} on {3}, first at cycle {4} (byte {5}){6}",
             meaningOf(Kind), Total.Count, Total.Count == 1 ? "time" : "times",
             engineList(Total.Engines), Total.First.Time, Offset,
             Total.Engines.size() > 1 ? " of engine " + std::to_string(Engine)
                                      : ""),
         adviceFor(Kind, TheCapture.format()), Engine, Total.First.Time,
         Offset});
  }
}

void sqtt::diagnoseDispatch(Capture &TheCapture, DispatchInfo &Info) {
  Info.Diagnostics = TheCapture.files().Diagnostics;
  checkFiles(TheCapture, Info);
  checkWaves(TheCapture, Info);
  checkAnomalies(TheCapture, Info);
  diagnoseCode(TheCapture, Info);
  putWarningsFirst(Info.Diagnostics);
}

void sqtt::putWarningsFirst(std::vector<Diagnostic> &Diagnostics) {
  rankBy(Diagnostics, &Diagnostic::Severity);
}

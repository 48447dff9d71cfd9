//===- Diagnostics.cpp - What is wrong with a capture, and the cure -------===//

#include "TraceAnalysis/Core/Diagnostics.h"
#include "Capture/Code/CodeObject.h"
#include "Decoder/UserData.h"
#include "TraceAnalysis/Advice/CaptureAdvice.h"
#include "TraceAnalysis/Core/Ranking.h"
#include "sqtt/Decoder/Token.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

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
  if (Format == TraceFormat::Gfx9)
    return formatv("CU {0}", unsigned(Cu));
  return formatv("SA {0} WGP {1}", Cu >> 7, Cu & 0x7F);
}

static std::string engines(const std::set<unsigned> &Numbers) {
  return (Numbers.size() == 1 ? "engine " : "engines ") + formatRanges(Numbers);
}

/// From gfx10 on, only one SIMD is traced to begin with.
static std::string adviseTracingLess(std::optional<TraceFormat> Format) {
  return Format == TraceFormat::Gfx9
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

namespace {

class Diagnosis {
public:
  Diagnosis(Capture &TheCapture, DispatchInfo &Result)
      : TheCapture(TheCapture), Result(Result) {}

  void checkFiles();
  void checkWaves();
  void checkAnomalies();
  void checkCode();

private:
  void add(Diagnostic More) { Result.Diagnostics.push_back(std::move(More)); }
  void explainNoDetail();
  void explainMissingCode(Pc Where, uint64_t Waves);
  void explainMisfit(const KernelInfo &Kernel, const CodeMismatch &First);
  void checkLoadSize(Pc Entry);
  uint64_t offsetAt(unsigned Number, int64_t Time) const;

  Capture &TheCapture;
  DispatchInfo &Result;
};

} // namespace

uint64_t Diagnosis::offsetAt(unsigned Number, int64_t Time) const {
  auto Engine = find_if(
      Result.Engines, [&](const EngineInfo &E) { return E.Number == Number; });
  return offsetOfTime(TheCapture.bytes(Engine - Result.Engines.begin()), Time);
}

void Diagnosis::checkFiles() {
  std::set<unsigned> Stalled;
  for (const EngineInfo &Engine : Result.Engines) {
    if (!Engine.Trace.Header && !Engine.IsBlank)
      add({Diagnostic::Warning, "not_a_trace",
           formatv("'{0}': {1}", Engine.File, Engine.Trace.Problem), "",
           Engine.Number});
    if (Engine.Trace.Header &&
        Engine.Trace.Header->Format != TheCapture.format())
      add({Diagnostic::Warning, "mixed_formats",
           formatv(
               "'{0}' is from {1}, unlike the other engines, and gets no code",
               Engine.File, nameOf(Engine.Trace.Header->Format)),
           "Open it alone.", Engine.Number});
    if (Engine.TraceStalls)
      Stalled.insert(Engine.Number);
  }
  Result.IsEmulated = any_of(Result.Engines, [](const EngineInfo &Engine) {
    return Engine.LoadSizes.count(user_data::EmulatorObject);
  });
  if (Result.IsEmulated)
    add({Diagnostic::Note, "made_up_times",
         "sqtt-run wrote this trace, so its times are made up", "",
         std::nullopt, std::nullopt, std::nullopt, /*IsAlwaysShown=*/true});
  if (!Stalled.empty())
    add({Diagnostic::Note, "trace_stalls",
         "tracing held the shaders up on " + engines(Stalled) +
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

void Diagnosis::explainNoDetail() {
  for (const EngineInfo &Engine : Result.Engines) {
    const std::map<uint8_t, uint64_t> &Starts = Engine.Occupancy.StartsByCu;
    if (Starts.empty() || !Engine.Trace.Header)
      continue;
    const TraceHeader &Header = *Engine.Trace.Header;
    bool RanOnUnit = Header.TracedCu && Starts.count(*Header.TracedCu);
    std::string Advice = adviseOnTracedUnit(Result);
    if (none_of(Result.Engines, std::mem_fn(&EngineInfo::ShaderWords)) &&
        !Result.Kernels.empty() &&
        mayFilterMarkers(TheCapture, Result.Kernels.front()))
      Advice += " The kernel's filter let none of these waves send markers, so "
                "compile it with SQTT_SCOPE_CU=-1 too.";
    add({Diagnostic::Warning, "no_traced_waves",
         formatv("no wave ran on the traced {0}, so there are no instructions",
                 RanOnUnit || !Header.TracedCu
                     ? "SIMD"
                     : "unit, " + unitName(Header.Format, *Header.TracedCu)),
         Advice, Engine.Number});
    return;
  }
}

void Diagnosis::checkWaves() {
  auto HasAny = [](const WaveCounts &Waves) {
    return Waves.Seen || Waves.Traced || Waves.Silent;
  };
  std::set<unsigned> Empty, Silent;
  for (const EngineInfo &Engine : Result.Engines) {
    if ((Engine.Trace.Header || Engine.IsBlank) && !Engine.Occupancy.Span &&
        !HasAny(Engine.Waves))
      Empty.insert(Engine.Number);
    if (Engine.Waves.Silent)
      Silent.insert(Engine.Number);
    if (Engine.SaturatedRecords)
      add({Diagnostic::Warning, "saturated_time",
           formatv(
               "a record holds {0:N} cycles at most, so the rest of a "
               "longer instruction counts as idle time: {1:N} on engine {2}",
               Instruction::MaxDuration, Engine.SaturatedRecords,
               Engine.Number),
           "", Engine.Number});
  }
  bool HasWaves = HasAny(Result.Waves);
  if (!Empty.empty())
    add({HasWaves ? Diagnostic::Note : Diagnostic::Warning, "no_waves",
         engines(Empty) + (Empty.size() == 1 ? " holds" : " hold") +
             " no waves",
         "A small grid reaches few engines: change --att-shader-engine-mask, "
         "or launch "
         "more workgroups.",
         *Empty.begin()});
  if (Result.Waves.Traced && !Silent.empty())
    add({Diagnostic::Note, "silent_waves",
         formatv("waves on the traced unit that have no instruction tokens do "
                 "not count as traced: {0:N} on {1}",
                 Result.Waves.Silent, engines(Silent)),
         "", *Silent.begin()});
  else if (HasWaves && !Result.Waves.Traced && Silent.empty())
    explainNoDetail();
  else if (!Silent.empty())
    add({Diagnostic::Warning, "no_instructions",
         "waves ran on the traced unit, but none has instruction tokens",
         "Set --att-simd-select to cover their SIMDs."});
}

void Diagnosis::checkAnomalies() {
  // checkCode says more of these.
  constexpr Anomaly OfCode[] = {Anomaly::NoCode, Anomaly::Mismatch,
                                Anomaly::WrongEnd, Anomaly::UnknownInstruction};
  struct Sum {
    uint64_t Count = 0;
    std::set<unsigned> Engines;
    Occurrences First;
  };
  std::map<Anomaly, Sum> Sums;
  for (const EngineInfo &Engine : Result.Engines)
    for (const auto &[Kind, Where] : Engine.Trace.Found.all()) {
      if (harmOf(Kind) == Harm::None || is_contained(OfCode, Kind))
        continue;
      Sum &Own = Sums[Kind];
      if (!Own.Count)
        Own.First = Where;
      Own.Count += Where.Count;
      Own.Engines.insert(Engine.Number);
    }
  for (const auto &[Kind, Own] : Sums) {
    unsigned Engine = *Own.Engines.begin();
    uint64_t Offset =
        Own.First.OffsetIsOfWave
            ? std::max(offsetAt(Engine, Own.First.Time), Own.First.Offset)
            : Own.First.Offset;
    add({Diagnostic::Warning, std::string(nameOf(Kind)),
         formatv("{0}: {1} {2} on {3}, first at cycle {4} (byte {5}){6}",
                 meaningOf(Kind), Own.Count, Own.Count == 1 ? "time" : "times",
                 engines(Own.Engines), Own.First.Time, Offset,
                 Own.Engines.size() > 1 ? " of engine " + std::to_string(Engine)
                                        : ""),
         adviceFor(Kind, TheCapture.format()), Engine, Own.First.Time, Offset});
  }
}

void Diagnosis::explainMissingCode(Pc Where, uint64_t Waves) {
  std::string Whose =
      formatv("{0} traced {1}", Waves, Waves == 1 ? "wave" : "waves");
  std::string Why, Advice = "Give it with --code-object FILE,base=ADDR.";
  if (Where.Object)
    Advice = formatv("Give it with --code-object FILE,id={0}.", Where.Object);
  if (std::string Origin = TheCapture.code().originOf(Where); !Origin.empty())
    Why = "'" + Origin + "' has nothing there, so it may be the wrong code";
  else if (std::vector<ObjectFile> Unused =
               TheCapture.code().unusedUserObjects();
           !Unused.empty())
    Why = formatv(
        "'{0}' was given with {1}, where no wave ran", Unused[0].File.name(),
        Unused[0].Id ? "id=" + std::to_string(Unused[0].Id.value_or(0))
                     : formatv("base={0:x}", Unused[0].Base.value_or(0)).str());
  else if (Result.CaptureTool == Producer::Rocprofv2)
    Why = "rocprofv2's capture has no code objects, and its code.json has no "
          "addresses";
  else if (Result.CaptureTool == Producer::Rocprofv3 && Where.Object)
    Why = formatv(
        "{0}_*_code_object_id_{1}.out is missing, and no readable code.json "
        "lists it; the process may have died before it wrote them",
        sys::path::filename(Result.Process), Where.Object);
  else
    Why = "no code object was found for it";
  add({Diagnostic::Warning, "no_code",
       formatv("there is no code at {0}, so {1} got categories but not all "
               "pcs: {2}",
               toString(Where), Whose, Why),
       Advice});
}

void Diagnosis::checkLoadSize(Pc Entry) {
  const CodeObject *Object = TheCapture.code().objectOf(Entry);
  uint64_t Own = Object ? Object->image().loadSize() : 0;
  for (const EngineInfo &Engine : Result.Engines) {
    auto Load = Engine.LoadSizes.find(Entry.Object);
    if (!Own || Load == Engine.LoadSizes.end())
      continue;
    // Loaders round the size up to their pages.
    if (Load->second >= Own && alignTo(Own, 4096) >= Load->second)
      return;
    add({Diagnostic::Warning, "wrong_code_object",
         formatv("'{0}' may be the wrong code object: it takes {1} bytes of "
                 "memory, and "
                 "object {2} of the trace took {3}",
                 Object->name(), Own, Entry.Object, Load->second)});
    return;
  }
}

// Damage hits waves at random. Code that is not theirs fails them all.
void Diagnosis::explainMisfit(const KernelInfo &Kernel,
                              const CodeMismatch &First) {
  constexpr size_t AtOnce = 8;
  const KernelTally &Tally = Kernel.Tally;
  uint64_t Offset = offsetAt(First.Engine, First.Failure.Time);
  std::string Text = TheCapture.code().text(First.Failure.Where);
  std::string Detail = formatv(
      "first at instruction {0} of wave {1} of engine {2}, cycle {3} (byte "
      "{4}): expected {5}, "
      "found {6}",
      First.Failure.Index, First.WaveNumber, First.Engine, First.Failure.Time,
      Offset,
      Text.empty() ? "no further instruction"
                   : "`" + Text + "` at " + toString(First.Failure.Where),
      First.TracedOpcode);
  Diagnostic Own{Diagnostic::Warning,
                 std::string(nameOf(First.Failure.Cause)),
                 formatv("{0}, in {1} of {2} waves; {3}",
                         meaningOf(First.Failure.Cause), Tally.MismatchedWaves,
                         Tally.StitchedWaves, Detail),
                 "",
                 First.Engine,
                 First.Failure.Time,
                 Offset};
  if (Tally.MismatchedWaves == Tally.StitchedWaves &&
      First.Failure.Cause != Anomaly::UnknownInstruction &&
      (Tally.StitchedWaves > 1 || !Result.IsIncomplete)) {
    bool IsWrong = Tally.LatestMismatchIndex < AtOnce;
    Own.Kind = IsWrong ? "wrong_code_object" : "stale_code_object";
    Own.Message = formatv(
        "'{0}' is {1}{2}: no wave{3} fits it; {4}",
        TheCapture.code().originOf(Kernel.Entry),
        IsWrong ? "the wrong code object" : "stale, not the build that ran",
        Tally.StitchedWaves == 1 ? ", or else the trace is damaged" : "",
        Tally.StitchedWaves < Tally.Waves.Traced
            ? formatv(" that was stitched ({0:N} of {1:N})",
                      Tally.StitchedWaves, Tally.Waves.Traced)
                  .str()
            : "",
        Detail);
    Own.Advice = "Give the file that ran with --code-object. Do not trust "
                 "recovered pcs.";
  }
  add(std::move(Own));
}

void Diagnosis::checkCode() {
  constexpr size_t MaxKernels = 16;
  std::set<uint64_t> Checked;
  for (const KernelInfo &Kernel :
       ArrayRef(Result.Kernels).take_front(MaxKernels)) {
    const KernelTally &Tally = Kernel.Tally;
    if (Tally.FirstMissingPc)
      explainMissingCode(*Tally.FirstMissingPc, Tally.StitchedWaves);
    if (Tally.StitchedWaves && Checked.insert(Kernel.Entry.Object).second)
      checkLoadSize(Kernel.Entry);
    if (Tally.FirstMismatch)
      explainMisfit(Kernel, *Tally.FirstMismatch);
  }
}

void sqtt::diagnoseDispatch(Capture &TheCapture, DispatchInfo &Result) {
  Diagnosis Own(TheCapture, Result);
  Result.Diagnostics = TheCapture.files().Diagnostics;
  Own.checkFiles();
  Own.checkWaves();
  Own.checkAnomalies();
  append_range(Result.Diagnostics, TheCapture.code().diagnostics());
  Own.checkCode();
  putWarningsFirst(Result.Diagnostics);
}

void sqtt::putWarningsFirst(std::vector<Diagnostic> &Diagnostics) {
  rankBy(Diagnostics, &Diagnostic::Severity);
}

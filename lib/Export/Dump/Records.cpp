//===- Records.cpp - The waves and other records of a capture -------------===//

#include "Export/Dump/Dump.h"
#include "Export/Dump/RecordWriter.h"
#include "TraceAnalysis/Core/WaveSpool.h"

using namespace llvm;
using namespace sqtt;

namespace {

/// Prints the records of each engine in turn.
class RecordPrinter final : public EngineConsumer {
public:
  RecordPrinter(RecordWriter &Out, Capture &TheCapture,
                const DumpOptions &Options)
      : Out(Out), Code(TheCapture.code()), Options(Options),
        Unfinished(TheCapture.spool()) {}

  const EngineFile *Engine = nullptr;
  /// The WaveInfo::Offset of each wave whose number the options give.
  const std::set<uint64_t> *ChosenWaves = nullptr;
  uint64_t WavesShown = 0;

private:
  WaveDetail detailOf(const WaveInfo &W) override {
    if ((!Options.WaveNumbers.empty() && !ChosenWaves->count(W.Offset)) ||
        W.Begin >= Options.To)
      return WaveDetail::Totals;
    return Options.ShowInstructions ? WaveDetail::Pcs
           : Options.ShowStates     ? WaveDetail::Records
                                    : WaveDetail::Totals;
  }
  void onHeader(const TraceHeader &Header) override;
  void onChunk(const WaveChunk &Chunk) override { Unfinished.add(Chunk); }
  void onTracedWave(const TracedWave &W) override;
  void onOccupancy(Batch<Occupancy> Records) override;
  void onShaderData(Batch<ShaderData> Records) override;
  void onCounters(Batch<CounterSample> Records) override;
  void onClockPairs(Batch<ClockPair> Records) override;
  void onOtherSimd(Batch<OtherSimdInstruction> Records) override;
  void onDispatch(const Dispatch &R) override;
  void onEvent(const Event &R) override;
  void finish(const EngineInfo &Result, const CodeTable *) override;

  void printInstructions(const TracedWave &W, const SpooledWave &Records);
  RecordWriter &place(Place Position) {
    return Out.number("cu", Position.Cu)
        .number("simd", Position.Simd)
        .number("slot", Position.Slot);
  }
  RecordWriter &launch(const Launch &Launcher) {
    return Out.nonZero("me", Launcher.Me)
        .nonZero("pipe", Launcher.Pipe)
        .nonZero("workgroup", Launcher.Workgroup)
        .nonZero("cluster", Launcher.Cluster);
  }
  RecordWriter &pc(StringRef Name, Pc Inst) {
    return Out.isJson() ? Out.field(Name, "", toJson(Inst))
                        : Out.word(Name, toString(Inst));
  }
  template <typename T> auto ifShown(Batch<T> Records) const {
    return make_filter_range(
        Options.ShowOthers ? ArrayRef<T>(Records.Data, Records.Size)
                           : ArrayRef<T>(),
        [this](const T &Record) { return Options.hasTime(Record.Time); });
  }

  RecordWriter &Out;
  Program &Code;
  const DumpOptions &Options;
  WaveSpool Unfinished;
  TraceFormat Format = TraceFormat::Gfx9;
  /// The text of each instruction that was printed, by Instruction::code().
  std::vector<std::string> Texts;
};

/// Finds the waves that have the given numbers, which are known only as they
/// end.
struct WaveFinder final : EngineConsumer {
  WaveDetail detailOf(const WaveInfo &) override { return WaveDetail::Totals; }
  void onTracedWave(const TracedWave &W) override {
    if (Options->hasWave(W.Number))
      Offsets.insert(W.Offset);
  }

  const DumpOptions *Options = nullptr;
  std::set<uint64_t> Offsets;
};

} // namespace

void RecordPrinter::onHeader(const TraceHeader &Header) {
  Format = Header.Format;
  Texts.clear();
  Out.begin("engine")
      .number("engine", Engine->Number)
      .word("format", nameOf(Format));
  if (Header.TracedCu)
    Out.number("traced_cu", *Header.TracedCu);
  Out.hex("traced_simds", Header.TracedSimds)
      .comment("file", Engine->File.name())
      .end();
}

void RecordPrinter::printInstructions(const TracedWave &W,
                                      const SpooledWave &Records) {
  constexpr const char *Confidences[] = {"exact", "recovered", "unknown"};
  Texts.resize(W.Code->size());
  size_t Index = 0;
  for (Instruction Record : Records.Instructions) {
    size_t Position = Index++;
    if (!Options.overlaps(W.timeOf(Record), W.Begin + Record.end()))
      continue;
    std::string &Text = Texts[Record.code()];
    if (Text.empty() && Record.code())
      Text = Code.text(W.pcOf(Record));
    Out.begin("inst", true)
        .number("time", W.timeOf(Record))
        .word("category", nameOf(Record.category()))
        .word("op", opcodeName(Format, Record))
        .number("stall", Record.stall())
        .number("duration", Record.duration());
    pc("pc", W.pcOf(Record));
    if (Confidence Level = Records.confidenceOf(Position, Record);
        Level == Confidence::Recovered || Out.isJson())
      Out.word("confidence", Confidences[static_cast<size_t>(Level)]);
    Out.comment("instruction", Text).end();
  }
}

void RecordPrinter::onTracedWave(const TracedWave &W) {
  const SpooledWave Records = Unfinished.take(W);
  if (!Options.ShowWaves || !Options.hasWave(W.Number) ||
      !Options.overlaps(W.Begin, W.End))
    return;
  ++WavesShown;
  Out.begin("wave").number("wave", W.Number);
  place(W.Where).number("begin", W.Begin).number("end", W.End);
  pc("entry", W.Entry).number("instructions", W.Instructions);
  launch(W.By).nonZero("threads", W.Threads).nonZero("contexts", W.Contexts);
  Out.nonZero("no_start", !W.HasStart)
      .nonZero("no_end", !W.HasEnd)
      .nonZero("gaps", W.Gaps);
  if (W.Code)
    Out.nonZero("recovered", W.Pcs.Recovered).nonZero("unknown", W.Pcs.Unknown);
  Out.end();
  if (const std::optional<StitchFailure> &Failure = W.Failure) {
    Out.begin("failure", true)
        .word("cause", nameOf(Failure->Cause))
        .number("index", Failure->Index)
        .number("time", Failure->Time);
    pc("pc", Failure->Where).word("expected", nameOf(Failure->Expected)).end();
  }
  int64_t Time = W.Begin;
  for (StateSpan Span : Records.Timeline) {
    if (Options.overlaps(Time, Time + Span.Cycles))
      Out.begin("state", true)
          .number("time", Time)
          .word("state", nameOf(Span.State))
          .number("cycles", Span.Cycles)
          .end();
    Time += Span.Cycles;
  }
  if (Options.ShowInstructions)
    printInstructions(W, Records);
}

void RecordPrinter::onOccupancy(Batch<Occupancy> Records) {
  for (const Occupancy &R : ifShown(Records)) {
    Out.begin(R.IsStart ? "start" : "end").number("time", R.Time);
    place(R.Where);
    pc("entry", R.Entry);
    launch(R.By).end();
  }
}

void RecordPrinter::onShaderData(Batch<ShaderData> Records) {
  for (const ShaderData &R : ifShown(Records)) {
    Out.begin("shader_data").number("time", R.Time);
    place(R.Where).hex("value", R.Value).nonZero("immediate", R.IsImmediate);
    Out.nonZero("from_trap_handler", R.FromTrapHandler).end();
  }
}

void RecordPrinter::onCounters(Batch<CounterSample> Records) {
  for (const CounterSample &R : ifShown(Records)) {
    Out.begin("counters")
        .number("time", R.Time)
        .number("cu", R.Cu)
        .number("bank", R.Bank);
    for (auto [Index, Value] : enumerate(R.Values))
      Out.number("counter" + std::to_string(Index), Value);
    Out.end();
  }
}

void RecordPrinter::onClockPairs(Batch<ClockPair> Records) {
  for (const ClockPair &R : ifShown(Records))
    Out.begin("clock_pair")
        .number("time", R.Time)
        .number("reference", R.Reference)
        .end();
}

void RecordPrinter::onOtherSimd(Batch<OtherSimdInstruction> Records) {
  for (const OtherSimdInstruction &R : ifShown(Records)) {
    Out.begin("other_simd").number("time", R.Time).number("cu", R.Cu);
    Out.word("category", nameOf(R.Kind)).number("cycles", R.Cycles).end();
  }
}

void RecordPrinter::onDispatch(const Dispatch &R) {
  if (!Options.ShowOthers || !Options.hasTime(R.Time))
    return;
  Out.begin("dispatch").number("time", R.Time).number("offset", R.Offset);
  pc("entry", R.Entry).nonZero("me", R.Me).nonZero("pipe", R.Pipe);
  Out.number("x", R.WorkgroupSize[0])
      .number("y", R.WorkgroupSize[1])
      .number("z", R.WorkgroupSize[2]);
  Out.number("vgprs", R.Vgprs)
      .number("sgprs", R.Sgprs)
      .number("user_sgprs", R.UserSgprs);
  Out.number("lds_bytes", R.LdsBytes).hex("flags", R.flags()).end();
}

void RecordPrinter::onEvent(const Event &R) {
  if (!Options.ShowOthers || !Options.hasTime(R.Time))
    return;
  Out.begin("event")
      .number("time", R.Time)
      .number("offset", R.Offset)
      .word("kind", nameOf(R.Kind));
  Out.nonZero("me", R.Me).nonZero("pipe", R.Pipe).nonZero("flags", R.flags());
  if (R.Kind == EventKind::CodeObjectLoad ||
      R.Kind == EventKind::CodeObjectUnload)
    Out.number("id", R.Object.Id)
        .hex("address", R.Object.Address)
        .hex("size", R.Object.Size);
  Out.end();
}

void RecordPrinter::finish(const EngineInfo &Result, const CodeTable *) {
  if (!Options.ShowOthers || !Result.Trace.Header)
    return;
  const TraceSummary &Trace = Result.Trace;
  for (const auto &[Kind, First] : Trace.Found.all()) {
    Out.begin("anomaly")
        .word("kind", nameOf(Kind))
        .number("count", First.Count);
    Out.number("time", First.Time).number("offset", First.Offset).end();
  }
  Out.begin("summary")
      .number("bytes", Trace.Bytes)
      .number("end_time", Trace.EndTime);
  if (Trace.ClockBase)
    Out.number("clock_base", *Trace.ClockBase);
  Out.nonZero("reference_hz", Trace.ReferenceHz)
      .nonZero("counter_interval", Trace.CounterInterval)
      .end();
}

std::pair<DispatchInfo, uint64_t>
sqtt::dumpRecords(raw_ostream &OS, Capture &TheCapture, DumpOptions Options) {
  std::vector<WaveFinder> Finders(TheCapture.files().Engines.size());
  if (!Options.WaveNumbers.empty() &&
      (Options.ShowInstructions || Options.ShowStates))
    decodeDispatch(TheCapture, Options.Waves,
                   [&](size_t Engine) -> EngineConsumer & {
                     Finders[Engine].Options = &Options;
                     return Finders[Engine];
                   });
  Options.Waves.IsSequential = true;
  Options.Waves.KeepTimelines = Options.ShowStates;
  RecordWriter Out(OS, Options.AsJson);
  RecordPrinter Printer(Out, TheCapture, Options);
  DispatchInfo Info = decodeDispatch(
      TheCapture, Options.Waves, [&](size_t Engine) -> EngineConsumer & {
        Printer.Engine = &TheCapture.files().Engines[Engine];
        Printer.ChosenWaves = &Finders[Engine].Offsets;
        return Printer;
      });
  Out.finish(json::Object{{"lower_bound", Info.IsIncomplete},
                          {"findings", toJson(Info.Diagnostics)}});
  return {std::move(Info), Printer.WavesShown};
}

//===- InstructionTable.cpp - A row for each executed instruction ---------===//
//
// Decoding only keeps the decoder's records, of 16 bytes each. A column, the
// text of the code and its source lines cost nothing until they are asked for.
//
//===----------------------------------------------------------------------===//

#include "Capture/UserFrames.h"
#include "TraceAnalysis/Rows/TableReaders.h"

using namespace llvm;
using namespace sqtt;

namespace {

/// A dispatch that stays open for as long as any batch of its rows lives.
class OpenDispatch {
public:
  OpenDispatch(const DispatchFiles &Files, const CaptureOptions &Options)
      : TheCapture(Files, Options) {}

  /// Returns the text of the instruction at \p Inst, or its source line.
  const std::string &describe(Pc Inst, bool WantsSource) {
    std::scoped_lock Guard(Lock);
    auto [Entry, IsNew] = Descriptions.try_emplace({Inst, WantsSource});
    if (!IsNew || !Inst.isKnown())
      return Entry->second;
    if (!WantsSource)
      Entry->second = TheCapture.code().text(Inst);
    else if (std::vector<SourceFrame> Frames = TheCapture.code().frames(Inst);
             !Frames.empty())
      Entry->second = userFrames(Frames).front().location();
    return Entry->second;
  }

  Capture TheCapture;

private:
  std::mutex Lock;
  std::map<std::pair<Pc, bool>, std::string> Descriptions;
};

/// Consecutive records of one wave.
struct WaveSpan {
  uint64_t Number = 0;
  int64_t Begin = 0;
  size_t Records = 0;
};

/// The waves of one engine within a batch.
struct EngineSpan {
  const DispatchFiles &files() const { return Dispatch->TheCapture.files(); }

  std::shared_ptr<OpenDispatch> Dispatch;
  uint32_t Number = 0;
  /// Instruction::code() indexes these.
  std::vector<Pc> Pcs;
  std::vector<WaveSpan> Waves;
};

/// The columns, in the order of the schema.
enum class ColumnId : uint8_t {
  Process,
  Agent,
  Dispatch,
  Engine,
  Wave,
  Time,
  Stall,
  Duration,
  Category,
  CodeObject,
  Address,
  Text,
  Source,
};

class InstructionRows final : public Rows {
public:
  InstructionRows() : Rows(instructionTable().Schema) {}

  /// Adds the records of \p W, which belongs to the last of Engines.
  void addWave(const TracedWave &W, const Buffer<Instruction> &Added);

  std::vector<EngineSpan> Engines;

private:
  void fill(size_t Index, Column &Out) override;
  void fillDescriptions(Column &Out, bool WantsSource);

  /// \p GetterFor takes each engine's span, and returns the function that gives
  /// the value for a wave and a record in it.
  template <typename T, typename Factory>
  void fillByEngine(Column &Out, Factory GetterFor) {
    T *__restrict Value = Out.allocate<T>(size());
    const Instruction *Record = Records.data();
    for (const EngineSpan &Engine : Engines) {
      auto Get = GetterFor(Engine);
      for (WaveSpan Wave : Engine.Waves)
        for (const auto *End = Record + Wave.Records; Record != End; ++Record)
          *Value++ = Get(Wave, *Record);
    }
  }

  Buffer<Instruction> Records;
};

class InstructionCollector final : public EngineConsumer {
public:
  explicit InstructionCollector(const RowSink &Sink) : Sink(Sink) {}

  void beginEngine(const std::shared_ptr<OpenDispatch> &Dispatch,
                   size_t Engine) {
    Batch->Engines.push_back(
        {Dispatch,
         Dispatch->TheCapture.files().Engines[Engine].Number,
         {},
         {}});
  }

  const RowSink &Sink;
  std::shared_ptr<InstructionRows> Batch = std::make_shared<InstructionRows>();

private:
  // A batch holds whole waves.
  void onChunk(const WaveChunk &Chunk) override {
    Buffer<Instruction> &Records = Running[Chunk.Index];
    Records.append(Chunk.Instructions.data(), Chunk.Instructions.size());
  }
  void onTracedWave(const TracedWave &W) override {
    if (!W.Instructions)
      return;
    Batch->addWave(W, Running[W.Index]);
    Running[W.Index].clear();
    if (Batch->size() < Sink.BatchRows)
      return;
    auto Next = std::make_shared<InstructionRows>();
    const EngineSpan &Engine = Batch->Engines.back();
    Next->Engines.push_back({Engine.Dispatch, Engine.Number, {}, {}});
    Sink.OnBatch(std::exchange(Batch, std::move(Next)));
  }
  /// An engine without rows must not keep its dispatch open.
  void finish(const EngineInfo &, const CodeTable *) override {
    if (Batch->Engines.back().Waves.empty())
      Batch->Engines.pop_back();
  }

  std::array<Buffer<Instruction>, WaveChunk::MaxInFlight> Running;
};

} // namespace

void InstructionRows::addWave(const TracedWave &W,
                              const Buffer<Instruction> &Added) {
  EngineSpan &Engine = Engines.back();
  // Index 0 stands for an unknown pc.
  if (Engine.Pcs.empty())
    Engine.Pcs.emplace_back();
  while (W.Code && Engine.Pcs.size() < W.Code->size())
    Engine.Pcs.push_back(W.Code->pc(Engine.Pcs.size()));
  Engine.Waves.push_back({W.Number, W.Begin, Added.size()});
  Records.append(Added.data(), Added.size());
  setSize(Records.size());
}

void InstructionRows::fillDescriptions(Column &Out, bool WantsSource) {
  fillByEngine<int32_t>(Out, [&](const EngineSpan &Engine) {
    // Pcs also has code that never ran, which must not be described.
    return [&, Numbers = std::vector<int32_t>(Engine.Pcs.size(), -1)](
               const WaveSpan &, Instruction Record) mutable {
      int32_t &Number = Numbers[Record.code()];
      if (Number < 0)
        Number = Out.Texts.numberOf(
            Engine.Dispatch->describe(Engine.Pcs[Record.code()], WantsSource));
      return Number;
    };
  });
}

void InstructionRows::fill(size_t Index, Column &Out) {
#define BY_ENGINE(Type, Expression)                                            \
  fillByEngine<Type>(Out, [&](const EngineSpan &Engine) {                      \
    return [Value = Type(Expression)](const WaveSpan &, Instruction) {         \
      return Value;                                                            \
    };                                                                         \
  })
#define BY_RECORD(Type, Expression)                                            \
  fillByEngine<Type>(Out, []([[maybe_unused]] const EngineSpan &Engine) {      \
    return [&]([[maybe_unused]] const WaveSpan &Wave,                          \
               [[maybe_unused]] Instruction Record) { return Expression; };    \
  })
  switch (static_cast<ColumnId>(Index)) {
  case ColumnId::Process:
    return BY_ENGINE(int32_t, Out.Texts.numberOf(Engine.files().Process));
  case ColumnId::Agent:
    return BY_ENGINE(uint64_t, Engine.files().Agent.value_or(0));
  case ColumnId::Dispatch:
    return BY_ENGINE(uint32_t, Engine.files().Number);
  case ColumnId::Engine:
    return BY_ENGINE(uint8_t, Engine.Number);
  case ColumnId::Wave:
    return BY_RECORD(uint32_t, Wave.Number);
  case ColumnId::Time:
    return BY_RECORD(int64_t, Wave.Begin + Record.start());
  case ColumnId::Stall:
    return BY_RECORD(int32_t, Record.stall());
  case ColumnId::Duration:
    return BY_RECORD(int32_t, Record.duration());
  case ColumnId::Category:
    for (unsigned Kind : seq<unsigned>(CategoryCount))
      Out.Texts.numberOf(nameOf(static_cast<Category>(Kind)));
    return BY_RECORD(int32_t, static_cast<int32_t>(Record.category()));
  case ColumnId::CodeObject:
    return BY_RECORD(uint64_t, Engine.Pcs[Record.code()].Object);
  case ColumnId::Address:
    return BY_RECORD(uint64_t, Engine.Pcs[Record.code()].originalAddress());
  case ColumnId::Text:
    return fillDescriptions(Out, /*WantsSource=*/false);
  case ColumnId::Source:
    return fillDescriptions(Out, /*WantsSource=*/true);
  }
#undef BY_ENGINE
#undef BY_RECORD
}

static void readInstructions(const DispatchSelection &Selection,
                             const RowSink &Sink) {
  InstructionCollector Collector(Sink);
  for (const DispatchFiles &Files : Selection.Dispatches) {
    auto Dispatch = std::make_shared<OpenDispatch>(Files, Selection.Options);
    Sink.OnDispatch(decodeDispatch(Dispatch->TheCapture,
                                   sequentialOptions(Selection),
                                   [&](size_t Engine) -> EngineConsumer & {
                                     Collector.beginEngine(Dispatch, Engine);
                                     return Collector;
                                   }));
  }
  Sink.OnBatch(std::move(Collector.Batch));
}

const TraceTable &sqtt::instructionTable() {
  static const TraceTable Instructions{
      schemaWithWaveKey(
          {"instructions", FieldType::Record, Unit::None,
           "One execution of an instruction by a traced wave."},
          TracedWaveMeaning,
          {{"time", FieldType::Int64, Unit::Cycles,
            "When the wave first tried to issue it."},
           {"stall", FieldType::Int32, Unit::Cycles,
            "How long it waited before it was issued."},
           {"duration", FieldType::Int32, Unit::Cycles,
            "How long it took, including the stall."},
           {"category", FieldType::Text, Unit::None,
            "Its kind in the trace, such as `valu` or `lds`."},
           {"pc_code_object", FieldType::UInt64, Unit::None,
            "The id of its code object, or 0 if its pc is unknown."},
           {"pc_address", FieldType::UInt64, Unit::Address,
            "Its address in that object, or 0 if its pc is unknown."},
           {"instruction", FieldType::Text, Unit::None,
            "Its disassembly, or empty text if its pc is unknown."},
           {"source", FieldType::Text, Unit::None,
            "Its `FILE:LINE`, or empty text if that is unknown."}}),
      readInstructions};
  return Instructions;
}

//===- InstructionTable.cpp - A row for each executed instruction ---------===//
//
// Decoding only keeps the decoder's records, of 16 bytes. Columns, the text of
// the code and its lines cost nothing until they are asked for.
//
//===----------------------------------------------------------------------===//

#include "Capture/UserFrames.h"
#include "Python/Tables.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::python;

namespace {

/// Remembers its answers for all batches of a dispatch.
class CodeLabels {
public:
  CodeLabels(const DispatchFiles &Files, const CaptureOptions &Options)
      : TheCapture(Files, Options) {}

  const std::string &of(Pc Where, bool WantsSource) {
    std::scoped_lock Guard(Lock);
    auto [It, IsNew] = Known.try_emplace({Where, WantsSource});
    if (!IsNew || !Where.isKnown())
      return It->second;
    if (!WantsSource)
      It->second = TheCapture.code().text(Where);
    else if (std::vector<SourceFrame> Frames = TheCapture.code().frames(Where);
             !Frames.empty())
      It->second = userFrames(Frames).front().location();
    return It->second;
  }

  Capture TheCapture;

private:
  std::mutex Lock;
  std::map<std::pair<Pc, bool>, std::string> Known;
};

/// The waves of one engine within a batch.
struct Stretch {
  struct WaveRun {
    uint64_t Number = 0;
    int64_t Begin = 0;
    size_t Count = 0;
  };

  std::shared_ptr<CodeLabels> Code;
  uint32_t Engine = 0;
  /// By Instruction::code().
  std::vector<Pc> Pcs;
  std::vector<WaveRun> Waves;
};

enum ColumnName : uint8_t {
  ProcessColumn,
  AgentColumn,
  DispatchColumn,
  EngineColumn,
  WaveColumn,
  TimeColumn,
  StallColumn,
  DurationColumn,
  CategoryColumn,
  ObjectColumn,
  AddressColumn,
  TextColumn,
  SourceColumn,
};

class InstructionRows final : public Rows {
public:
  InstructionRows() : Rows(instructionTable().Fields) {}
  size_t size() const override { return Records.size(); }

  Buffer<Instruction> Records;
  std::vector<Stretch> Stretches;

private:
  void fill(size_t Index, Column &Out) override;

  /// \p Prepare gets each stretch, and gives the function of its records.
  template <typename T, typename Maker> void map(Column &Out, Maker Prepare) {
    T *__restrict To = Out.allocate<T>(size());
    const Instruction *From = Records.data();
    for (const Stretch &Own : Stretches) {
      auto ValueOf = Prepare(Own);
      for (Stretch::WaveRun Wave : Own.Waves)
        for (const Instruction *End = From + Wave.Count; From != End; ++From)
          *To++ = ValueOf(Wave, *From);
    }
  }
  template <typename T, typename Function>
  void byRecord(Column &Out, Function ValueOf) {
    map<T>(Out, [&](const Stretch &Own) {
      return [&ValueOf, In = &Own](const Stretch::WaveRun &Wave,
                                   Instruction Record) {
        return ValueOf(*In, Wave, Record);
      };
    });
  }
  void fillLabels(Column &Out, bool WantsSource);
};

class InstructionCollector final : public EngineConsumer {
public:
  explicit InstructionCollector(const RowSink &Sink) : Sink(Sink) {}

  EngineConsumer &begin(std::shared_ptr<CodeLabels> Of, size_t Index) {
    Code = std::move(Of);
    Engine = Code->TheCapture.files().Engines[Index].Number;
    IsNew = true;
    return *this;
  }
  void flush() {
    Sink.Take(std::exchange(Batch, std::make_shared<InstructionRows>()));
    IsNew = true;
  }

private:
  void onNumberedWave(Wave &W, uint64_t Number) override;

  const RowSink &Sink;
  std::shared_ptr<InstructionRows> Batch = std::make_shared<InstructionRows>();
  std::shared_ptr<CodeLabels> Code;
  uint32_t Engine = 0;
  bool IsNew = true;
};

} // namespace

void InstructionRows::fillLabels(Column &Out, bool WantsSource) {
  map<int32_t>(Out, [&](const Stretch &Own) {
    // The table also has code that did not run.
    return [&, Numbers = std::vector<int32_t>(Own.Pcs.size(), -1)](
               const Stretch::WaveRun &, Instruction Record) mutable {
      int32_t &Number = Numbers[Record.code()];
      if (Number < 0)
        Number = Out.Texts.numberOf(
            Own.Code->of(Own.Pcs[Record.code()], WantsSource));
      return Number;
    };
  });
}

void InstructionRows::fill(size_t Index, Column &Out) {
#define BY_RECORD(Type, Value)                                                 \
  byRecord<Type>(Out,                                                          \
                 []([[maybe_unused]] const Stretch &In,                        \
                    [[maybe_unused]] const Stretch::WaveRun &Wave,             \
                    [[maybe_unused]] Instruction Record) { return Value; })
  switch (static_cast<ColumnName>(Index)) {
  case ProcessColumn:
    return map<int32_t>(Out, [&](const Stretch &Own) {
      int32_t Number = Out.Texts.numberOf(Own.Code->TheCapture.files().Process);
      return [Number](const Stretch::WaveRun &, Instruction) { return Number; };
    });
  case AgentColumn:
    return BY_RECORD(uint64_t, In.Code->TheCapture.files().Agent.value_or(0));
  case DispatchColumn:
    return BY_RECORD(uint32_t, In.Code->TheCapture.files().Number);
  case EngineColumn:
    return BY_RECORD(uint8_t, In.Engine);
  case WaveColumn:
    return BY_RECORD(uint32_t, Wave.Number);
  case TimeColumn:
    return BY_RECORD(int64_t, Wave.Begin + Record.start());
  case StallColumn:
    return BY_RECORD(int32_t, Record.stall());
  case DurationColumn:
    return BY_RECORD(int32_t, Record.duration());
  case CategoryColumn:
    for (unsigned Kind = 0; Kind < CategoryCount; ++Kind)
      Out.Texts.numberOf(nameOf(static_cast<Category>(Kind)));
    return BY_RECORD(int32_t, static_cast<int32_t>(Record.category()));
  case ObjectColumn:
    return BY_RECORD(uint64_t, In.Pcs[Record.code()].Object);
  case AddressColumn:
    return BY_RECORD(uint64_t, In.Pcs[Record.code()].Address);
  case TextColumn:
  case SourceColumn:
    return fillLabels(Out, Index == SourceColumn);
  }
#undef BY_RECORD
}

void InstructionCollector::onNumberedWave(Wave &W, uint64_t Number) {
  size_t Count = W.Instructions.size(), Before = Batch->size();
  if (!Count)
    return;
  if (std::exchange(IsNew, false))
    Batch->Stretches.push_back({Code, Engine, {Pc()}, {}});
  Stretch &Own = Batch->Stretches.back();
  while (W.Code && Own.Pcs.size() < W.Code->size())
    Own.Pcs.push_back(W.Code->pc(Own.Pcs.size()));
  Own.Waves.push_back({Number, W.Begin, Count});
  Batch->Records.resize(Before + Count);
  copy(W.Instructions, Batch->Records.begin() + Before);
  if (Batch->size() >= Sink.BatchRows)
    flush();
}

static void readInstructions(const DispatchSelection &Chosen,
                             const RowSink &Sink) {
  InstructionCollector Collector(Sink);
  for (const DispatchFiles &Files : Chosen.Dispatches) {
    auto Code = std::make_shared<CodeLabels>(Files, Chosen.Options);
    Sink.Finish(decodeDispatch(Code->TheCapture, Chosen.Decode,
                               [&](size_t Engine) -> EngineConsumer & {
                                 return Collector.begin(Code, Engine);
                               }));
  }
  Collector.flush();
}

const TraceTable &sqtt::python::instructionTable() {
  using T = ColumnType;
  static const TraceTable Own{afterWaveKey({{"time", T::I64},
                                            {"stall", T::I32},
                                            {"duration", T::I32},
                                            {"category", T::Text},
                                            {"pc_code_object", T::U64},
                                            {"pc_address", T::U64},
                                            {"instruction", T::Text},
                                            {"source", T::Text}}),
                              readInstructions};
  return Own;
}

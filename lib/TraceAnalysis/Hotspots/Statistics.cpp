//===- Statistics.cpp - rocprofv3's sums for each instruction -------------===//

#include "TraceAnalysis/Hotspots/Statistics.h"
#include "TraceAnalysis/Core/CaptureHealth.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

namespace {

struct InstructionSums {
  uint64_t Hits = 0, Latency = 0, Stall = 0, Idle = 0;
  int64_t FirstTime = INT64_MAX;
};

class InstructionSummer final : public EngineConsumer {
public:
  /// The instructions are in the order in which waves first reached them.
  std::vector<std::pair<Pc, InstructionSums>> Executed;

private:
  // A record without a pc is passed over, so its time is the next one's idle
  // time.
  void onChunk(const WaveChunk &Chunk) override {
    SumsByCode.resize(Chunk.Code->size());
    int64_t PreviousEnd = Chunk.isFirst() ? 0 : PreviousEnds[Chunk.Index];
    for (Instruction Record : Chunk.Instructions) {
      if (!Record.code())
        continue;
      InstructionSums &Sum = SumsByCode[Record.code()];
      ++Sum.Hits;
      Sum.Latency += Record.duration();
      Sum.Stall += Record.stall();
      Sum.Idle += std::max<int64_t>(Record.start() - PreviousEnd, 0);
      Sum.FirstTime = std::min(Sum.FirstTime, Chunk.timeOf(Record));
      PreviousEnd = std::max(PreviousEnd, Record.end());
    }
    PreviousEnds[Chunk.Index] = PreviousEnd;
  }
  void finish(const EngineInfo &, const CodeTable *Code) override {
    for (auto [Index, Sum] : enumerate(SumsByCode))
      if (Sum.Hits)
        Executed.emplace_back(Code->pc(Index), Sum);
    sort(Executed, [](const auto &A, const auto &B) {
      return std::tie(A.second.FirstTime, A.first) <
             std::tie(B.second.FirstTime, B.first);
    });
  }

  std::vector<InstructionSums> SumsByCode;
  std::array<int64_t, WaveChunk::MaxInFlight> PreviousEnds = {};
};

} // namespace

static StatisticsRow instructionRow(Program &Code, Pc PC,
                                    const StatisticsRow &Previous) {
  StatisticsRow Row;
  Row.PC = PC;
  Row.Text = Code.text(PC);
  Row.Frames = Code.frames(PC);
  // As in rocprofv3's files, code that has no line goes with the line before.
  if (!Row.Frames.empty() && !Row.Frames.front().Line)
    Row.Frames = Previous.Frames;
  for (const SourceFrame &Frame : Row.Frames)
    Row.Source.append(Row.Source.empty() ? "" : " -> ")
        .append(Frame.File + ":" + std::to_string(Frame.Line));
  return Row;
}

/// Adds a row for each instruction of a function. Data within the function can
/// misalign a linear sweep, so the sweep never steps over a pc that ran.
static void addFunction(Program &Code, TraceFormat Format, Pc Begin,
                        const FunctionRange &Function,
                        const std::map<Pc, InstructionSums> &Executed,
                        std::vector<StatisticsRow> &Rows) {
  StatisticsRow &Label = Rows.emplace_back();
  Label.PC = Begin;
  Label.IsLabel = true;
  Label.Text = "; " + (Function.Name.empty()
                           ? formatv("_code_at_{0:x}", Begin.Address).str()
                           : Function.Name);
  if (std::string Name = demangled(Function.Name); Name != Function.Name)
    Label.Source = Name;

  for (uint64_t Offset = 0; Offset < Function.Size;) {
    Pc PC = Begin + Offset;
    std::optional<CodeInfo> Info = Code.describe(Format, PC);
    if (Info && (Info->Class != InstClass::Padding || !Function.Name.empty()))
      Rows.push_back(instructionRow(Code, PC, Rows.back()));
    if (auto It = Executed.find(PC); It != Executed.end()) {
      StatisticsRow &Row = Rows.back();
      std::tie(Row.Hits, Row.Latency, Row.Stall, Row.Idle) =
          std::tie(It->second.Hits, It->second.Latency, It->second.Stall,
                   It->second.Idle);
    }
    uint64_t Size = Info ? std::max<uint64_t>(Info->Size, 4) : 4;
    if (auto Next = Executed.upper_bound(PC);
        Next != Executed.end() && Next->first.Object == PC.Object)
      Size = std::min(Size, Next->first.Address - PC.Address);
    Offset += Size;
  }
}

Statistics sqtt::gatherStatistics(Capture &TheCapture,
                                  const DecodeOptions &Options) {
  std::vector<InstructionSummer> Engines(TheCapture.files().Engines.size());
  Statistics Result;
  Result.Info = decodeDispatch(
      TheCapture, Options,
      [&](size_t Engine) -> EngineConsumer & { return Engines[Engine]; });

  std::map<Pc, InstructionSums> Executed;
  MapVector<Pc, FunctionRange, std::map<Pc, unsigned>> Functions;
  for (const InstructionSummer &Engine : Engines)
    for (const auto &[PC, EngineSum] : Engine.Executed) {
      InstructionSums &Sum = Executed[PC];
      if (!Sum.Hits)
        if (std::optional<FunctionRange> Function =
                TheCapture.code().functionAt(PC))
          Functions.insert({{Function->Address, PC.Object}, *Function});
      Sum = {Sum.Hits + EngineSum.Hits, Sum.Latency + EngineSum.Latency,
             Sum.Stall + EngineSum.Stall, Sum.Idle + EngineSum.Idle};
    }
  for (const auto &[Begin, Function] : Functions)
    addFunction(TheCapture.code(),
                TheCapture.format().value_or(TraceFormat::Gfx9), Begin,
                Function, Executed, Result.Rows);
  diagnoseDamagedDebugInfo(TheCapture, Result.Info);
  for (auto [Number, Row] : enumerate(Result.Rows))
    Row.LineNumber = Number;
  sort(Result.Rows, [](const StatisticsRow &A, const StatisticsRow &B) {
    return std::tie(A.PC, A.LineNumber) < std::tie(B.PC, B.LineNumber);
  });
  return Result;
}

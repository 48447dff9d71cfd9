//===- Statistics.cpp - rocprofv3's sums for each instruction -------------===//

#include "TraceAnalysis/Hotspots/Statistics.h"
#include "TraceAnalysis/Core/CaptureHealth.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

namespace {

struct Sums {
  uint64_t Hits = 0, Latency = 0, Stall = 0, Idle = 0;
};

class Summer final : public EngineConsumer {
public:
  /// In the order in which waves first came to them.
  std::vector<std::pair<Pc, Sums>> Executed;

private:
  // A record without a pc is passed over, so its time is the next one's idle
  // time.
  void onWave(Wave &W) override {
    ByCode.resize(W.Code->size());
    int64_t Done = 0;
    for (const Instruction &Record : W.Instructions) {
      if (!Record.code())
        continue;
      Sums &Own = ByCode[Record.code()];
      ++Own.Hits;
      Own.Latency += Record.duration();
      Own.Stall += Record.stall();
      Own.Idle += std::max<int64_t>(Record.start() - Done, 0);
      Done = std::max(Done, Record.end());
    }
  }
  void finish(const EngineInfo &, const CodeTable *Code) override {
    for (auto [Index, Own] : enumerate(ByCode))
      if (Own.Hits)
        Executed.emplace_back(Code->pc(Index), Own);
  }

  std::vector<Sums> ByCode;
};

} // namespace

static StatisticsRow instructionRow(Program &Code, Pc Where,
                                    const StatisticsRow &Before) {
  StatisticsRow Row;
  Row.Where = Where;
  Row.Text = Code.text(Where);
  Row.Frames = Code.frames(Where);
  // As in rocprofv3's files, code that has no line goes with the line before.
  if (!Row.Frames.empty() && !Row.Frames.front().Line)
    Row.Frames = Before.Frames;
  for (const SourceFrame &Frame : Row.Frames)
    Row.Source.append(Row.Source.empty() ? "" : " -> ")
        .append(Frame.File + ":" + std::to_string(Frame.Line));
  return Row;
}

/// Data within a function may put a sweep out of step, so the pcs that ran are
/// always rows.
static void addFunction(Program &Code, TraceFormat Format, Pc Begin,
                        const FunctionRange &Function,
                        const std::map<Pc, Sums> &Executed,
                        std::vector<StatisticsRow> &Rows) {
  StatisticsRow &Label = Rows.emplace_back();
  Label.Where = Begin;
  Label.IsLabel = true;
  Label.Text = "; " + (Function.Name.empty()
                           ? formatv("_code_at_{0:x}", Begin.Address).str()
                           : Function.Name);
  if (std::string Name = demangled(Function.Name); Name != Function.Name)
    Label.Source = Name;

  for (uint64_t Offset = 0; Offset < Function.Size;) {
    Pc Where = Begin + Offset;
    std::optional<CodeInfo> Info = Code.describe(Format, Where);
    if (Info && (Info->Class != InstClass::Padding || !Function.Name.empty()))
      Rows.push_back(instructionRow(Code, Where, Rows.back()));
    if (auto Ran = Executed.find(Where); Ran != Executed.end()) {
      StatisticsRow &Row = Rows.back();
      std::tie(Row.Hits, Row.Latency, Row.Stall, Row.Idle) =
          std::tie(Ran->second.Hits, Ran->second.Latency, Ran->second.Stall,
                   Ran->second.Idle);
    }
    uint64_t Step = Info ? std::max<uint64_t>(Info->Size, 4) : 4;
    if (auto Next = Executed.upper_bound(Where);
        Next != Executed.end() && Next->first.Object == Where.Object)
      Step = std::min(Step, Next->first.Address - Where.Address);
    Offset += Step;
  }
}

Statistics sqtt::gatherStatistics(Capture &TheCapture,
                                  const DecodeOptions &Options) {
  std::vector<Summer> Engines(TheCapture.files().Engines.size());
  Statistics Result;
  Result.Info = decodeDispatch(
      TheCapture, Options,
      [&](size_t Engine) -> EngineConsumer & { return Engines[Engine]; });

  std::map<Pc, Sums> Executed;
  MapVector<Pc, FunctionRange, std::map<Pc, unsigned>> Functions;
  for (const Summer &Engine : Engines)
    for (const auto &[Where, More] : Engine.Executed) {
      Sums &Own = Executed[Where];
      if (!Own.Hits)
        if (std::optional<FunctionRange> Function =
                TheCapture.code().functionAt(Where))
          Functions.insert({{Function->Address, Where.Object}, *Function});
      Own = {Own.Hits + More.Hits, Own.Latency + More.Latency,
             Own.Stall + More.Stall, Own.Idle + More.Idle};
    }
  for (const auto &[Begin, Function] : Functions)
    addFunction(TheCapture.code(),
                TheCapture.format().value_or(TraceFormat::Gfx9), Begin,
                Function, Executed, Result.Rows);
  noteDamagedLines(TheCapture, Result.Info);
  for (auto [Number, Row] : enumerate(Result.Rows))
    Row.LineNumber = Number;
  sort(Result.Rows, [](const StatisticsRow &A, const StatisticsRow &B) {
    return std::tie(A.Where, A.LineNumber) < std::tie(B.Where, B.LineNumber);
  });
  return Result;
}

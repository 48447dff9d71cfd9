//===- ViewerEngine.cpp - The viewer's files for one engine ---------------===//

#include "Export/Rocprofv3/ViewerEngine.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

void ViewerEngine::printWaits(raw_ostream &OS, const Wave &W) const {
  WaitLists Queues;
  const char *Before = "";
  OS << '[';
  for (const Instruction &Record : W.Instructions) {
    const ViewerLine &Line = *ByCode[Record.code()];
    // What was in flight before a gap is not known after it.
    if (!Record.code() && Record.category() != Category::Context)
      Queues.clear();
    Queues.execute(
        Line.Effect, Line.Number, [&](const std::vector<uint32_t> &Retired) {
          OS << std::exchange(Before, ",") << '[' << Line.Number << ',';
          printRows(OS, Retired,
                    [](uint32_t Other) { return cells(Other, 0); });
          OS << ']';
        });
  }
  OS << ']';
}

void ViewerEngine::printWave(raw_ostream &OS, const Wave &W,
                             size_t Serial) const {
  auto Field = [&](StringRef Name, int64_t Value) {
    OS << '"' << Name << "\":" << Value << ',';
  };
  OS << R"({"name":"SE)" << Number << "\",";
  Field("duration", W.End - W.Begin);
  Field("num_insts", W.Instructions.size());
  Field("num_stitched", W.Instructions.size());
  OS << R"("wave":{)";
  Field("id", Serial);
  Field("begin", W.Begin);
  Field("end", W.End);
  Field("cu", W.Where.Cu);
  Field("simd", W.Where.Simd);
  Field("slot", W.Where.Slot);
  Field("me_id", W.By.Me);
  Field("pipe_id", W.By.Pipe);
  Field("workgroup_id", W.By.Workgroup);
  Field("cluster_id", W.By.Cluster);
  OS << R"("instructions":)";
  printRows(OS, W.Instructions, [&](const Instruction &Record) {
    return cells(W.timeOf(Record), Record.category(), Record.stall(),
                 Record.duration(), ByCode[Record.code()]->Number);
  });
  OS << R"(,"timeline":)";
  printRows(OS, W.Timeline,
            [](StateSpan Span) { return cells(Span.State, Span.Cycles); });
  OS << R"(,"waitcnt":)";
  printWaits(OS, W);
  OS << "}}";
}

static json::Object &objectAt(json::Object &Parent, unsigned Key) {
  return *Parent.try_emplace(std::to_string(Key), json::Object())
              .first->second.getAsObject();
}

void ViewerEngine::onWave(Wave &W) {
  if (W.Instructions.empty() && W.Timeline.size() < 3)
    return;
  static const ViewerLine NoLine;
  while (ByCode.size() < W.Code->size()) {
    auto Line = Lines.find(W.Code->pc(ByCode.size()));
    ByCode.push_back(Line == Lines.end() ? &NoLine : &Line->second);
  }
  json::Object &InSlot =
      objectAt(objectAt(WaveFiles, W.Where.Simd), W.Where.Slot);
  size_t Serial = InSlot.size();
  std::string Name =
      formatv("se{0}_sm{1}_sl{2}_wv{3}.json", Number, unsigned(W.Where.Simd),
              unsigned(W.Where.Slot), Serial);
  InSlot[std::to_string(Serial)] = json::Array{Name, W.Begin, W.End};
  Folder.write(Name, [&](raw_ostream &OS) { printWave(OS, W, Serial); });

  int64_t Time = W.Begin;
  for (StateSpan Span : W.Timeline) {
    std::vector<int64_t> &Changes =
        StateChanges[static_cast<size_t>(Span.State)];
    Changes.push_back(2 * Time + 1);
    Changes.push_back(2 * (Time += Span.Cycles));
  }
}

void ViewerEngine::writeWords(Batch<ShaderData> Records) {
  std::string Name =
      formatv("shaderdata_{0}_{1}.json", Number, ShaderDataFiles.size());
  int64_t Begin = Records.begin()->Time, End = Records.end()[-1].Time;
  ShaderDataFiles.push_back(json::Array{Name, Begin, End});
  Folder.write(Name, [&](raw_ostream &OS) {
    OS << R"({"type":"shaderdata","begin_time":)" << Begin << R"(,"end_time":)"
       << End << R"(,"records_count":)" << Records.Size
       << R"(,"records_schema":["time","value","cu","simd","wave_id","flags"],"records":)";
    printRows(OS, Records, [](const ShaderData &R) {
      return cells(R.Time, R.Value, R.Where.Cu, R.Where.Simd, R.Where.Slot,
                   R.IsImmediate | R.FromTrapHandler << 1);
    });
    OS << '}';
  });
}

void ViewerEngine::onOtherSimd(Batch<OtherSimdInstruction> Records) {
  std::string Name =
      formatv("other_simd_se{0}_{1}.json", Number, OtherSimdFiles.size());
  const OtherSimdInstruction &Last = Records.end()[-1];
  int64_t Begin = Records.begin()->Time, End = Last.Time + Last.Cycles;
  OtherSimdFiles.push_back(json::Array{Name, Begin, End});
  Folder.write(Name, [&](raw_ostream &OS) {
    OS << R"({"type":"OTHER_SIMD_INSTRUCTIONS","begin_time":)" << Begin
       << R"(,"end_time":)" << End << R"(,"wgp":)" << unsigned(Last.Cu)
       << R"(,"instructions_count":)" << Records.Size
       << R"(,"instructions_schema":["time","duration","category"],"instructions":)";
    printRows(OS, Records, [](const OtherSimdInstruction &R) {
      return cells(R.Time, R.Cycles, R.Kind);
    });
    OS << '}';
  });
}

void ViewerEngine::finish(const EngineInfo &Result, const CodeTable *Code) {
  if (Markers)
    Markers->finish(Result, Code);
  if (Samples.empty())
    return;
  Folder.write("se" + Twine(Number) + "_perfcounter.json",
               [&](raw_ostream &OS) {
                 OS << R"({"data":)";
                 printRows(OS, Samples, [&](const CounterSample &R) {
                   CounterBanks = std::max(CounterBanks, R.Bank + 1U);
                   return cells(R.Time, R.Values[0], R.Values[1], R.Values[2],
                                R.Values[3], R.Cu, R.Bank);
                 });
                 OS << '}';
               });
  Samples = {};
}

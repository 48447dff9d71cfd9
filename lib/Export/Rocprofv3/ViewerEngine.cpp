//===- ViewerEngine.cpp - The viewer's files for one engine ---------------===//

#include "Export/Rocprofv3/ViewerEngine.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

void sqtt::writeJsonObject(StagedFolder &Folder, const Twine &Name,
                           function_ref<void(json::OStream &)> Fill) {
  Folder.write(Name, [&](raw_ostream &OS) {
    json::OStream JSON(OS);
    JSON.object([&] { Fill(JSON); });
  });
}

/// Writes, for each wait, its line and the lines of the instructions that it
/// waited for.
void ViewerEngine::printWaits(json::OStream &JSON,
                              const SpooledWave &Records) const {
  WaitLists Queues;
  for (const Instruction &Record : Records.Instructions) {
    const ViewerLine &Line = *LineByCode[Record.code()];
    // What was in flight before a gap is not known after it.
    if (!Record.code() && Record.category() != Category::Context)
      Queues.clear();
    Queues.execute(Line.Effect, Line.Number,
                   [&](const std::vector<uint32_t> &Retired) {
                     JSON.array([&] {
                       JSON.value(Line.Number);
                       JSON.array([&] {
                         for (uint32_t RetiredLine : Retired)
                           printRow(JSON, RetiredLine, 0);
                       });
                     });
                   });
  }
}

void ViewerEngine::printWave(json::OStream &JSON, const TracedWave &W,
                             const SpooledWave &Records, size_t Serial) const {
  JSON.attribute("name", "SE" + std::to_string(Number));
  JSON.attribute("duration", W.End - W.Begin);
  JSON.attribute("num_insts", W.Instructions);
  JSON.attribute("num_stitched", W.Instructions);
  JSON.attributeObject("wave", [&] {
    JSON.attribute("id", Serial);
    JSON.attribute("begin", W.Begin);
    JSON.attribute("end", W.End);
    JSON.attribute("cu", W.Where.Cu);
    JSON.attribute("simd", W.Where.Simd);
    JSON.attribute("slot", W.Where.Slot);
    JSON.attribute("me_id", W.By.Me);
    JSON.attribute("pipe_id", W.By.Pipe);
    JSON.attribute("workgroup_id", W.By.Workgroup);
    JSON.attribute("cluster_id", W.By.Cluster);
    JSON.attributeArray("instructions", [&] {
      for (const Instruction &Record : Records.Instructions)
        printRow(JSON, W.timeOf(Record), Record.category(), Record.stall(),
                 Record.duration(), LineByCode[Record.code()]->Number);
    });
    JSON.attributeArray("timeline", [&] {
      for (StateSpan Span : Records.Timeline)
        printRow(JSON, Span.State, Span.Cycles);
    });
    JSON.attributeArray("waitcnt", [&] { printWaits(JSON, Records); });
  });
}

std::string ViewerEngine::waveFileName(unsigned Simd, unsigned Slot,
                                       size_t Serial) const {
  return formatv("se{0}_sm{1}_sl{2}_wv{3}.json", Number, Simd, Slot, Serial);
}

void ViewerEngine::printWaveFiles(json::OStream &JSON) const {
  auto PrintSlot = [&](unsigned Simd, unsigned Slot,
                       const SpooledArray<Lifetime> &Waves) {
    size_t Serial = 0;
    for (auto [Begin, End] : Waves) {
      JSON.attribute(std::to_string(Serial),
                     json::Array{waveFileName(Simd, Slot, Serial), Begin, End});
      ++Serial;
    }
  };
  if (Written.empty())
    return;
  JSON.attributeObject(std::to_string(Number), [&] {
    for (const auto &Simd : Written)
      JSON.attributeObject(std::to_string(Simd.first), [&] {
        for (const auto &Slot : Simd.second)
          JSON.attributeObject(std::to_string(Slot.first), [&] {
            PrintSlot(Simd.first, Slot.first, Slot.second);
          });
      });
  });
}

void ViewerEngine::onTracedWave(const TracedWave &W) {
  const SpooledWave Records = Unfinished.take(W);
  if (!W.Instructions && Records.Timeline.size() < 3)
    return;
  static const ViewerLine NoLine;
  while (LineByCode.size() < W.Code->size()) {
    auto Line = Lines.find(W.Code->pc(LineByCode.size()));
    LineByCode.push_back(Line == Lines.end() ? &NoLine : &Line->second);
  }
  SpooledArray<Lifetime> &InSlot =
      Written[W.Where.Simd].try_emplace(W.Where.Slot, Storage).first->second;
  size_t Serial = InSlot.size();
  InSlot.push_back({W.Begin, W.End});
  writeJsonObject(
      Folder, waveFileName(W.Where.Simd, W.Where.Slot, Serial),
      [&](json::OStream &JSON) { printWave(JSON, W, Records, Serial); });
  States.addWave(W.Begin, Records.Timeline);
}

void ViewerEngine::writeWords(Batch<ShaderData> Records) {
  std::string Name =
      formatv("shaderdata_{0}_{1}.json", Number, ShaderDataFiles.size());
  int64_t Begin = Records.begin()->Time, End = Records.end()[-1].Time;
  ShaderDataFiles.push_back(json::Array{Name, Begin, End});
  writeJsonObject(Folder, Name, [&](json::OStream &JSON) {
    JSON.attribute("type", "shaderdata");
    JSON.attribute("begin_time", Begin);
    JSON.attribute("end_time", End);
    JSON.attribute("records_count", Records.Size);
    JSON.attribute("records_schema", json::Array{"time", "value", "cu", "simd",
                                                 "wave_id", "flags"});
    JSON.attributeArray("records", [&] {
      for (const ShaderData &R : Records)
        printRow(JSON, R.Time, R.Value, R.Where.Cu, R.Where.Simd, R.Where.Slot,
                 R.IsImmediate | R.FromTrapHandler << 1);
    });
  });
}

void ViewerEngine::onOtherSimd(Batch<OtherSimdInstruction> Records) {
  std::string Name =
      formatv("other_simd_se{0}_{1}.json", Number, OtherSimdFiles.size());
  const OtherSimdInstruction &Last = Records.end()[-1];
  int64_t Begin = Records.begin()->Time, End = Last.Time + Last.Cycles;
  OtherSimdFiles.push_back(json::Array{Name, Begin, End});
  writeJsonObject(Folder, Name, [&](json::OStream &JSON) {
    JSON.attribute("type", "OTHER_SIMD_INSTRUCTIONS");
    JSON.attribute("begin_time", Begin);
    JSON.attribute("end_time", End);
    JSON.attribute("wgp", Last.Cu);
    JSON.attribute("instructions_count", Records.Size);
    JSON.attribute("instructions_schema",
                   json::Array{"time", "duration", "category"});
    JSON.attributeArray("instructions", [&] {
      for (const OtherSimdInstruction &R : Records)
        printRow(JSON, R.Time, R.Cycles, R.Kind);
    });
  });
}

void ViewerEngine::finish(const EngineInfo &Result, const CodeTable *Code) {
  if (Markers)
    Markers->finish(Result, Code);
  States.finish();
  if (Samples.empty())
    return;
  std::string Name = formatv("se{0}_perfcounter.json", Number);
  writeJsonObject(Folder, Name, [&](json::OStream &JSON) {
    JSON.attributeArray("data", [&] {
      for (const CounterSample &R : Samples) {
        CounterBanks = std::max(CounterBanks, R.Bank + 1U);
        printRow(JSON, R.Time, R.Values[0], R.Values[1], R.Values[2],
                 R.Values[3], R.Cu, R.Bank);
      }
    });
  });
}

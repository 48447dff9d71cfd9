//===- Results.cpp - The files that a run leaves --------------------------===//

#include "Emulator/Results.h"
#include "Emulator/Recorder.h"
#include "Support/StagedFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

static void printAccess(json::OStream &Json, const AccessLog &Own) {
  constexpr const char *Kinds[] = {"load", "store", "atomic"};
  Json.attribute("pc", Own.Pc);
  Json.attribute("kind", Kinds[static_cast<size_t>(Own.Kind)]);
  Json.attribute("lds", Own.IsLds);
  Json.attribute("width", Own.Width);
  Json.attribute("lanes", json::Array(make_first_range(Own.Addresses)));
  Json.attribute("addresses", json::Array(make_second_range(Own.Addresses)));
}

void sqtt::emulator::printWave(raw_ostream &OS, const Wave &W) {
  json::OStream Json(OS);
  Json.object([&] {
    Json.attribute("group", json::Array(W.Group.Index));
    Json.attribute("wave", W.Index);
    Json.attribute("cu", W.Where.Cu);
    Json.attribute("simd", W.Where.Simd);
    Json.attribute("slot", W.Where.Slot);
    Json.attribute("group_slot", W.Group.Tag);
    Json.attribute("instructions", W.Instructions);
    Json.attribute("trace_words", W.TraceWords);
    if (W.Log)
      Json.attributeArray("accesses", [&] {
        for (const AccessLog &Own : *W.Log)
          Json.object([&] { printAccess(Json, Own); });
      });
  });
  OS << '\n';
}

Error sqtt::emulator::writeResults(StringRef Folder, KernelLaunch &Of,
                                   StringRef Object, ArrayRef<uint8_t> Trace,
                                   StringRef Waves) {
  // Process, agent and dispatch are all number 1.
  constexpr StringLiteral TraceName = "1_1_shader_engine_0_1.att",
                          WavesName = "waves.jsonl";
  bool IsOurs = sys::fs::exists(Folder + "/" + TraceName) &&
                sys::fs::exists(Folder + "/" + WavesName);
  StagedFolder Files(Folder);
  if (Error Why = Files.open())
    return Why;
  auto Write = [&](const Twine &Name, StringRef Bytes) {
    Files.write(Name, [&](raw_ostream &OS) { OS << Bytes; });
  };
  Write(TraceName, toStringRef(Trace));
  Write("1_" + StringRef(Of.Kernel.Chip->Name) + "_code_object_id_" +
            Twine(Recorder::ObjectId) + ".out",
        Object);
  Write(WavesName, Waves);
  for (auto [Number, Address] : Of.Buffers)
    Write("arg" + Twine(Number) + ".bin",
          toStringRef(Of.Global.at(Address).Bytes));
  std::string Counters;
  for (auto [Address, Size] : Of.Kernel.ProfileBlobs)
    Counters +=
        toStringRef(Of.Global.at(Of.CodeBase).Bytes).substr(Address, Size);
  if (!Counters.empty())
    Write("profile.sqttprof", Counters);
  Regex Written(
      R"(^(arg[0-9]+\.bin|profile\.sqttprof|1_gfx[-0-9a-z]+_code_object_id_1\.out)$)");
  return Files.commit([&](StringRef Name) {
    return IsOurs &&
           (Name == TraceName || Name == WavesName || Written.match(Name));
  });
}

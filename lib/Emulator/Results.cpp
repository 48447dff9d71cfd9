//===- Results.cpp - The files that a run leaves --------------------------===//

#include "Emulator/Results.h"
#include "Emulator/Recorder.h"
#include "Support/StagedFolder.h"
#include "llvm/ADT/StringExtras.h"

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
                                   StringRef Waves,
                                   const OverwriteGuard &Guard) {
  StagedFolder Files(Folder, "run");
  if (Error Why = Files.open())
    return Why;
  auto Write = [&](const Twine &Name, StringRef Bytes) {
    Files.write(Name, [&](raw_ostream &OS) { OS << Bytes; });
  };
  // Process, agent and dispatch are all number 1.
  Write("1_1_shader_engine_0_1.att", toStringRef(Trace));
  Write("1_" + StringRef(Of.Kernel.Chip->Name) + "_code_object_id_" +
            Twine(Recorder::ObjectId) + ".out",
        Object);
  Write("waves.jsonl", Waves);
  for (auto [Number, Address] : Of.Buffers)
    Write("arg" + Twine(Number) + ".bin",
          toStringRef(Of.Global.at(Address).Bytes));
  std::string Counters;
  for (auto [Address, Size] : Of.Kernel.ProfileBlobs)
    Counters +=
        toStringRef(Of.Global.at(Of.CodeBase).Bytes).substr(Address, Size);
  if (!Counters.empty())
    Write("profile.sqttprof", Counters);
  return Files.commit(Guard);
}

//===- Results.cpp - The files that a run leaves --------------------------===//

#include "Emulator/Runtime/Results.h"
#include "Emulator/Machine/Recorder.h"
#include "Support/Files/StagedFolder.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

static void printAccess(json::OStream &Json, const AccessLog &Access) {
  constexpr const char *Kinds[] = {"load", "store", "atomic"};
  Json.attribute("pc", Access.Pc);
  Json.attribute("kind", Kinds[static_cast<size_t>(Access.Kind)]);
  Json.attribute("lds", Access.IsLds);
  Json.attribute("width", Access.Width);
  Json.attribute("lanes", json::Array(make_first_range(Access.Addresses)));
  Json.attribute("addresses", json::Array(make_second_range(Access.Addresses)));
}

void sqtt::emulator::printWave(raw_ostream &OS, const Wave &W) {
  json::OStream Json(OS);
  Json.object([&] {
    Json.attribute("group", json::Array(W.Group.Index));
    Json.attribute("wave", W.Index);
    Json.attribute("cu", W.Position.Cu);
    Json.attribute("simd", W.Position.Simd);
    Json.attribute("slot", W.Position.Slot);
    Json.attribute("group_slot", W.Group.SlotIndex);
    Json.attribute("instructions", W.Instructions);
    Json.attribute("trace_words", W.TraceWords);
    if (W.Log)
      Json.attributeArray("accesses", [&] {
        for (const AccessLog &Access : *W.Log)
          Json.object([&] { printAccess(Json, Access); });
      });
  });
  OS << '\n';
}

Error sqtt::emulator::writeResults(StringRef Folder, KernelLaunch &Launch,
                                   StringRef Object, ArrayRef<uint8_t> Trace,
                                   StringRef Waves,
                                   const OverwriteGuard &Guard) {
  StagedFolder Files(Folder, "run");
  if (Error Err = Files.open())
    return Err;
  auto Write = [&](const Twine &Name, StringRef Bytes) {
    Files.write(Name, [&](raw_ostream &OS) { OS << Bytes; });
  };
  // Process, agent and dispatch are all number 1.
  Write("1_1_shader_engine_0_1.att", toStringRef(Trace));
  Write("1_" + StringRef(Launch.Kernel.Chip->Name) + "_code_object_id_" +
            Twine(Recorder::ObjectId) + ".out",
        Object);
  Write("waves.jsonl", Waves);
  for (auto [Number, Address] : Launch.Buffers)
    Write("arg" + Twine(Number) + ".bin",
          toStringRef(Launch.Global.at(Address).Bytes));
  std::string Counters;
  for (auto [Address, Size] : Launch.Kernel.ProfileBlobs)
    Counters += toStringRef(Launch.Global.at(Launch.CodeBase).Bytes)
                    .substr(Address, Size);
  if (!Counters.empty())
    Write("profile.sqttprof", Counters);
  return Files.commit(Guard);
}

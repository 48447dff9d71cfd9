//===- ViewerMarkers.cpp - Markers as AMD's viewer needs them -------------===//

#include "Export/Rocprofv3/ViewerMarkers.h"
#include "Capture/Code/CodeObject.h"
#include "Decoder/Output.h"
#include "Support/Text.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

void ViewerMarkers::flush() {
  sortByTime(Words);
  if (!Words.empty())
    Write({Words.data(), Words.size()});
  Words.clear();
}

// Sorting by time must not change the order of a slot's enters and exits.
void ViewerMarkers::add(const MarkerWave &W, int64_t Time, uint32_t Id,
                        MarkerAction Action) {
  int64_t &Latest = LastStackChange[unsigned(W.Where.Cu) << 16 |
                                    W.Where.Simd << 8 | W.Where.Slot];
  Time = std::max({Time, W.Begin, Latest});
  if (Action != MarkerAction::Point)
    Latest = Time;
  Words.push_back({Time, markerWord(Id, Action), W.Where});
  if (Words.size() == Output::BatchSize)
    flush();
}

void ViewerMarkers::onMarkers(Batch<DecodedMarker> Markers) {
  constexpr size_t MaxNumericIds = 1 << 16;
  for (const DecodedMarker &Marker : Markers) {
    const MarkerWave &W = *Marker.Wave;
    if (Marker.Action == MarkerAction::Exit) {
      if (Marker.Closes)
        add(W, Marker.Time, 0, MarkerAction::Exit);
      continue;
    }
    add(W, Marker.Time, Marker.Id,
        Marker.opens() && !Marker.Closes ? MarkerAction::Enter : Marker.Action);
    if (!Marker.Row && Numeric.size() < MaxNumericIds)
      Numeric[{W.Entry.Object, Marker.Id}] |= Marker.opens();
  }
}

void ViewerMarkers::onWaveEnd(const MarkerWave &W) {
  int64_t End = W.IsCut ? W.LastWord : W.End.value_or(W.LastWord);
  for (uint64_t Depth = W.OpenScopes; Depth; --Depth)
    add(W, End, 0, MarkerAction::Exit);
}

void ViewerMarkers::finish(const EngineInfo &Result, const CodeTable *Code) {
  MarkerReader::finish(Result, Code);
  flush();
}

// A kernel that preloads its arguments begins past its symbol, so this looks
// for the function that contains the entry.
std::string sqtt::viewerKernelName(Program &Code, Pc Entry) {
  std::string Symbol = Code.functionAt(Entry).value_or(FunctionRange()).Name;
  if (Symbol.empty())
    return formatv("{0} / {1:x}", Entry.Object, Entry.Address);
  return demangled(Symbol);
}

namespace {
struct FuncmapTables {
  json::Array Names, Layouts, Payloads;

  void addKernels(Program &Code, uint64_t Object, const Funcmap &Map,
                  ArrayRef<KernelInfo> Kernels);
  void add(uint64_t Object, const Funcmap &Map, const CodeImage &Image);
};
} // namespace

// The viewer finds the object of a wave that was not traced in detail by the
// row that has its kernel's name, as `occupancy.json` spells it. It keeps one
// row for each id, so all kernels but the first get ids that no word can hold.
void FuncmapTables::addKernels(Program &Code, uint64_t Object,
                               const Funcmap &Map,
                               ArrayRef<KernelInfo> Kernels) {
  std::set<std::string> Listed;
  for (const KernelInfo &Kernel : Kernels) {
    std::string Name = viewerKernelName(Code, Kernel.Entry);
    if (Kernel.Entry.Object != Object || !Listed.insert(Name).second)
      continue;
    auto Row = find_if(Map.Kernels, [&](const FuncmapKernel &Declared) {
      return Declared.Name == Kernel.Symbol;
    });
    Names.push_back(json::Array{
        Object, Listed.size() == 1 ? 0 : MaxMarkerId + Listed.size(), "K",
        jsonText(Name),
        textOrNull(Row == Map.Kernels.end() ? "" : Row->Location),
        Code.functionAt(Kernel.Entry).value_or(FunctionRange()).Address});
  }
}

void FuncmapTables::add(uint64_t Object, const Funcmap &Map,
                        const CodeImage &Image) {
  constexpr StringRef Letters[] = {"F", "U", "P"};
  StringMap<uint64_t> Symbols;
  for (const CodeImage::Function &Function : Image.functions())
    Symbols[Function.Name] = Function.Address;
  for (const auto &[Id, Row] : Map.Markers) {
    Names.push_back(json::Array{
        Object, Id, Letters[static_cast<size_t>(Row.Kind)], jsonText(Row.Name),
        textOrNull(Row.Location),
        Row.Kind == MarkerKind::Function ? Symbols.lookup(Row.Name) : 0});
    if (Row.PayloadWords)
      Payloads.push_back(json::Array{Object, Id, Row.PayloadWords});
  }
  if (Map.Clock.isPacked())
    Layouts.push_back(json::Array{Object, Map.Clock.Bits, Map.Clock.Shift});
}

json::Object sqtt::funcmapTables(Capture &TheCapture, DispatchInfo &Info,
                                 const NumericIds &Numeric) {
  std::map<uint64_t, Pc> Entries;
  for (const KernelInfo &Kernel : Info.Kernels)
    if (const Funcmap *Map = TheCapture.code().funcmapAt(Kernel.Entry);
        Map && !Map->empty())
      Entries.try_emplace(Kernel.Entry.Object, Kernel.Entry);
  if (Entries.erase(0))
    Info.Diagnostics.insert(
        Info.Diagnostics.begin(),
        {Diagnostic::Warning, "markers_without_object_id",
         "the viewer finds markers' names by the id of their code object, and "
         "the trace gives none"});
  FuncmapTables Tables;
  for (auto [Object, Entry] : Entries) {
    const Funcmap &Map = *TheCapture.code().funcmapAt(Entry);
    Tables.addKernels(TheCapture.code(), Object, Map, Info.Kernels);
    Tables.add(Object, Map, TheCapture.code().objectOf(Entry)->image());
  }
  for (auto [Key, IsScope] : Numeric)
    if (auto [Object, Id] = Key; Object)
      Tables.Names.push_back(json::Array{Object, Id, IsScope ? "U" : "P",
                                         markerName(Id, nullptr), nullptr, 0});
  return json::Object{{"sqtt_funcmap", std::move(Tables.Names)},
                      {"sqtt_funcmap_layout", std::move(Tables.Layouts)},
                      {"sqtt_funcmap_payloads", std::move(Tables.Payloads)}};
}

//===- ViewerFolder.cpp - The folder that AMD's viewer opens --------------===//
//
// Wave files name instructions by their lines in `code.json`, so the capture is
// read twice: first for the code, then for the waves.
//
//===----------------------------------------------------------------------===//

#include "Export/Rocprofv3/ViewerFolder.h"
#include "Export/Rocprofv3/ViewerEngine.h"
#include "Export/Rocprofv3/ViewerSources.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/CaptureHealth.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

constexpr const char *ViewerVersion = "3.1.0";

namespace {

class ViewerExport {
public:
  ViewerExport(Capture &TheCapture, StagedFolder &Folder)
      : TheCapture(TheCapture), Folder(Folder) {}
  DispatchInfo run(ViewerJob &Job);

private:
  void writeCode(ArrayRef<StatisticsRow> Rows, json::Object Document);
  json::Object describeMarkers(DispatchInfo &Info);
  void writeOccupancy();
  void printEvents(json::OStream &JSON, const ViewerEngine &Engine);
  void writeRealtime(const DispatchInfo &Info);
  void writeFileNames(const DispatchInfo &Info);
  json::Array counterNames() const;
  size_t kernelNumber(Pc Entry);

  Capture &TheCapture;
  StagedFolder &Folder;
  std::deque<ViewerEngine> Engines;
  /// The kernels' names, by their entry pcs. The first is the unknown kernel.
  MapVector<Pc, std::string, std::map<Pc, unsigned>> Kernels;
};

} // namespace

void ViewerExport::writeCode(ArrayRef<StatisticsRow> Rows,
                             json::Object Document) {
  json::Array Code;
  for (const StatisticsRow &Row : Rows) {
    Code.push_back(json::Array{jsonText(Row.Text), 0, Row.LineNumber,
                               jsonText(Row.Source), Row.PC.Object,
                               Row.PC.Address, Row.Hits, Row.Latency, Row.Stall,
                               Row.Idle});
  }
  // A record without a pc has line 0, which must exist.
  if (Code.empty())
    Code.push_back(json::Array{"; no code", 0, 0, "", 0, 0, 0, 0, 0, 0});
  Document["code"] = std::move(Code);
  Document["header"] =
      "ISA, _, LineNumber, Source, Codeobj, Vaddr, Hit, Latency, Stall, Idle";
  Document["version"] = ViewerVersion;
  Folder.write("code.json", [&](raw_ostream &OS) {
    OS << json::Value(std::move(Document));
  });
}

/// Returns the funcmap's tables for `code.json`, if markers were decoded.
json::Object ViewerExport::describeMarkers(DispatchInfo &Info) {
  MarkerTotals Totals;
  NumericIds Numeric;
  for (const ViewerEngine &Engine : Engines) {
    if (!Engine.Markers)
      return {};
    Totals.add(*Engine.Markers, Engine.Number);
    Numeric.insert(Engine.Markers->Numeric.begin(),
                   Engine.Markers->Numeric.end());
  }
  if (Totals.Markers || !Totals.Faults.empty())
    diagnoseMarkers(TheCapture, Totals, Info, /*UsesDetail=*/true);
  return funcmapTables(TheCapture, Info, Numeric);
}

size_t ViewerExport::kernelNumber(Pc Entry) {
  auto [It, IsNew] = Kernels.insert({Entry, ""});
  if (IsNew)
    It->second = viewerKernelName(TheCapture.code(), Entry);
  return It - Kernels.begin();
}

void ViewerExport::printEvents(json::OStream &JSON,
                               const ViewerEngine &Engine) {
  auto NextEvent = Engine.Events.begin();
  auto PrintEventsUpTo = [&](uint64_t Offset) {
    for (; !NextEvent.atEnd() && (*NextEvent).Offset < Offset; ++NextEvent) {
      const Event &R = *NextEvent;
      JSON.value(json::Object{{"kind", "event"},
                              {"time", R.Time},
                              {"type", int(R.Kind)},
                              {"me_id", R.Me},
                              {"pipe_id", R.Pipe},
                              {"flags", R.flags()},
                              {"payload", R.Object.Id},
                              {"byte_offset", R.Offset}});
    }
  };
  for (const Dispatch &R : Engine.Dispatches) {
    PrintEventsUpTo(R.Offset);
    size_t Kernel = kernelNumber(R.Entry);
    JSON.value(json::Object{
        {"kind", "dispatch"},
        {"time", R.Time},
        {"me_id", R.Me},
        {"pipe_id", R.Pipe},
        {"user_sgprs", R.UserSgprs},
        {"flags", R.flags()},
        {"vgprs", R.Vgprs},
        {"sgprs", R.Sgprs},
        {"lds_size", R.LdsBytes},
        {"thread_dim_x", R.WorkgroupSize[0]},
        {"thread_dim_y", R.WorkgroupSize[1]},
        {"thread_dim_z", R.WorkgroupSize[2]},
        {"dispatch_pkt_addr", 0},
        {"byte_offset", R.Offset},
        {"entry_point", json::Object{{"address", R.Entry.Address},
                                     {"code_object_id", R.Entry.Object}}},
        {"kernel_id", Kernel},
        {"kernel_name", jsonText(Kernels[R.Entry])}});
  }
  PrintEventsUpTo(UINT64_MAX);
}

void ViewerExport::writeOccupancy() {
  kernelNumber({});
  writeJsonObject(Folder, "occupancy.json", [&](json::OStream &JSON) {
    for (const ViewerEngine &Engine : Engines) {
      if (Engine.Occupancies.empty())
        continue;
      JSON.attributeArray(std::to_string(Engine.Number), [&] {
        for (const Occupancy &R : Engine.Occupancies)
          printRow(JSON, R.Time, R.Where.Cu, R.Where.Simd, R.Where.Slot,
                   R.IsStart, kernelNumber(R.Entry), R.By.Me, R.By.Pipe,
                   R.By.HasWorkgroup, R.By.Workgroup, R.By.Cluster);
      });
    }
    JSON.attributeObject("events", [&] {
      for (const ViewerEngine &Engine : Engines)
        JSON.attributeArray(std::to_string(Engine.Number),
                            [&] { printEvents(JSON, Engine); });
    });
    JSON.attributeObject("dispatches", [&] {
      for (auto [Number, Kernel] : enumerate(Kernels))
        JSON.attribute(std::to_string(Number), jsonText(Kernel.second));
    });
    JSON.attribute("occupancy_fields",
                   json::Array{"time", "cu", "simd", "wave_id", "start",
                               "kernel_id", "me_id", "pipe_id", "is_ext",
                               "workgroup_id", "cluster_id"});
    JSON.attribute("version", ViewerVersion);
  });
}

void ViewerExport::writeRealtime(const DispatchInfo &Info) {
  if (all_of(Engines, [](const ViewerEngine &Engine) {
        return Engine.ClockPairs.empty();
      }))
    return;
  uint64_t Hertz = 0;
  for (const EngineInfo &Engine : Info.Engines)
    Hertz = std::max(Hertz, Engine.Trace.ReferenceHz);
  writeJsonObject(Folder, "realtime.json", [&](json::OStream &JSON) {
    for (const ViewerEngine &Engine : Engines)
      if (!Engine.ClockPairs.empty())
        JSON.attributeArray("SE" + std::to_string(Engine.Number), [&] {
          for (const ClockPair &Pair : Engine.ClockPairs)
            printRow(JSON, Pair.Time, Pair.Reference);
        });
    JSON.attribute("metadata",
                   json::Object{{"descriptor", "[gfx_clock, realtime_clock]"},
                                {"frequency", Hertz}});
  });
}

json::Array ViewerExport::counterNames() const {
  json::Array Names(TheCapture.counterNames());
  for (const ViewerEngine &Engine : Engines)
    while (divideCeil(Names.size(), 4) < Engine.CounterBanks)
      for (unsigned I = 0; I < 4; ++I)
        Names.push_back("counter" + std::to_string(Names.size()));
  return Names;
}

void ViewerExport::writeFileNames(const DispatchInfo &Info) {
  json::Object ShaderData, OtherSimd;
  for (ViewerEngine &Engine : Engines) {
    std::string Key = std::to_string(Engine.Number);
    if (!Engine.ShaderDataFiles.empty())
      ShaderData[Key] = std::move(Engine.ShaderDataFiles);
    if (!Engine.OtherSimdFiles.empty())
      OtherSimd[Key] = std::move(Engine.OtherSimdFiles);
  }
  unsigned Major =
      majorVersion(TheCapture.format().value_or(TraceFormat::Gfx9));
  writeJsonObject(Folder, "filenames.json", [&](json::OStream &JSON) {
    JSON.attribute("counter_names", counterNames());
    JSON.attribute("gfxip", Major);
    JSON.attribute("gfxv", Major == 9 ? "vega" : "navi");
    JSON.attribute("global_begin_time", 0);
    JSON.attribute("other_simd_filenames", std::move(OtherSimd));
    JSON.attribute("shaderdata_filenames", std::move(ShaderData));
    JSON.attribute("times_are_made_up", Info.IsEmulated);
    JSON.attribute("version", ViewerVersion);
    JSON.attributeObject("wave_filenames", [&] {
      for (const ViewerEngine &Engine : Engines)
        Engine.printWaveFiles(JSON);
    });
    JSON.attribute("written_by", "sqtt");
  });
}

DispatchInfo ViewerExport::run(ViewerJob &Job) {
  DecodeOptions Options = Job.Waves;
  Statistics Stats = gatherStatistics(TheCapture, Options);
  TraceFormat Format = TheCapture.format().value_or(TraceFormat::Gfx9);
  ViewerLines Lines;
  for (const StatisticsRow &Row : Stats.Rows)
    if (!Row.IsLabel)
      Lines[Row.PC] = {Row.LineNumber,
                       ParsedInstruction(Format, Row.Text).Counters};
  for (const EngineFile &Engine : TheCapture.files().Engines)
    Engines.emplace_back(Folder, TheCapture.spool(), Lines, Engine.Number);
  if (any_of(Stats.Info.Kernels, [&](const KernelInfo &Kernel) {
        const Funcmap *Map = TheCapture.code().funcmapAt(Kernel.Entry);
        return Map && !Map->empty();
      }))
    for (auto [Index, Engine] : enumerate(Engines))
      Engine.decodeMarkers(TheCapture, Index, Options);
  Options.KeepTimelines = true;
  DispatchInfo Info = decodeDispatch(
      TheCapture, Options,
      [&](size_t Engine) -> EngineConsumer & { return Engines[Engine]; });
  writeCode(Stats.Rows, describeMarkers(Info));
  SourceFiles Sources(TheCapture, Job.Sources);
  writeSnapshots(Folder, Stats.Rows, Sources, Job.Embedded);
  for (const std::string &SourcePath : Sources.placesTried())
    Job.Guard.addInput(SourcePath, "the kernel's source");
  diagnoseDamagedDebugInfo(TheCapture, Info);
  writeOccupancy();
  writeRealtime(Info);
  std::vector<const StateChanges *> States;
  States.reserve(Engines.size());
  for (const ViewerEngine &Engine : Engines)
    States.push_back(&Engine.States);
  writeStateCounts(Folder, TheCapture.spool(), States);
  writeFileNames(Info);
  return Info;
}

Expected<DispatchInfo>
sqtt::exportViewerFolder(Capture &TheCapture, ViewerJob &Job, StringRef Path) {
  StagedFolder Folder(Path, "export");
  if (Error Err = Folder.open())
    return Err;
  DispatchInfo Info = ViewerExport(TheCapture, Folder).run(Job);
  if (Error Err = TheCapture.checkNotCutShort())
    return Err;
  if (Error Err = Folder.commit(Job.Guard))
    return Err;
  return Info;
}

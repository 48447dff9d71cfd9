//===- WaveTables.cpp - A row for each wave, and for each marker ----------===//

#include "TraceAnalysis/Markers/MarkerReader.h"
#include "TraceAnalysis/Rows/TableReaders.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>

using namespace llvm;
using namespace sqtt;

namespace {

/// Appends rows to a table, and hands it on whenever it is a full batch.
class RowWriter {
public:
  RowWriter(const TraceTable &Kind, const RowSink &Sink)
      : Schema(Kind.Schema), Sink(Sink), Batch(Schema) {}

  /// Each of \p Values must have the type in which its column is stored.
  template <typename... Types>
  void addRow(const DispatchFiles &Files, size_t Engine, uint32_t Wave,
              const Place &Slot, Types... Values) {
    appendAll(StringRef(Files.Process), Files.Agent.value_or(0),
              uint32_t(Files.Number), uint8_t(Files.Engines[Engine].Number),
              Wave, Slot.Cu, Slot.Simd, Slot.Slot, Values...);
    Batch.rows().endRecord();
    if (Batch.size() >= Sink.BatchRows)
      flush();
  }
  void flush() {
    Sink.OnBatch(std::make_shared<Rows>(std::exchange(Batch, Table(Schema))));
  }

private:
  template <typename... Types> void appendAll(Types... Values) {
    Column *Next = Batch.rows().Children.data();
    (append(*Next++, Values), ...);
  }
  template <typename T> static void append(Column &Out, T Number) {
    Out.append(Number);
  }
  static void append(Column &Out, StringRef Text) { Out.appendText(Text); }

  std::shared_ptr<const FieldSchema> Schema;
  const RowSink &Sink;
  Table Batch;
};

struct WaveLister final : EngineConsumer {
  WaveLister(Capture &TheCapture, RowWriter &Out)
      : TheCapture(TheCapture), Out(Out) {}

  /// From gfx12 on, stitching adds the waits at barriers that left no token.
  WaveDetail detailOf(const WaveInfo &) override {
    return TheCapture.format() >= TraceFormat::Gfx12 ? WaveDetail::Pcs
                                                     : WaveDetail::Totals;
  }
  void onTracedWave(const TracedWave &W) override {
    if (!W.Instructions)
      return;
    auto [Kernel, IsNew] = KernelNames.try_emplace(W.Entry);
    if (IsNew)
      Kernel->second = kernelName(TheCapture, W.Entry);
    Out.addRow(TheCapture.files(), Engine, W.Number, W.Where, W.Begin, W.End,
               uint8_t(W.HasEnd), int64_t(W.Instructions),
               StringRef(Kernel->second));
  }

  Capture &TheCapture;
  RowWriter &Out;
  size_t Engine = 0;
  std::map<Pc, std::string> KernelNames;
};

class MarkerCollector final : public MarkerReader {
public:
  MarkerCollector(Capture &TheCapture, size_t Engine,
                  const DecodeOptions &Options, RowWriter &Out)
      : MarkerReader(TheCapture, Engine, Options), Out(Out) {}

private:
  void onMarkers(Batch<DecodedMarker> Markers) override {
    for (const DecodedMarker &Marker : Markers) {
      auto [Name, IsNew] = Names.try_emplace({Marker.Row, Marker.Id});
      if (IsNew && Marker.Id)
        Name->second = markerName(Marker.Id, Marker.Row);
      Out.addRow(TheCapture.files(), Engine, Marker.Wave->Number,
                 Marker.Wave->Where, Marker.Time, actionName(Marker.Action),
                 StringRef(Name->second), Marker.Id, Marker.Depth,
                 uint32_t(Marker.Payload.Size),
                 Marker.Payload.Size ? *Marker.Payload.Data : 0);
    }
  }

  RowWriter &Out;
  DenseMap<std::pair<const FuncmapMarker *, uint32_t>, std::string> Names;
};

} // namespace

static void readWaves(const DispatchSelection &Selection, const RowSink &Sink) {
  RowWriter Out(waveTable(), Sink);
  for (const DispatchFiles &Files : Selection.Dispatches) {
    Capture TheCapture(Files, Selection.Options);
    WaveLister Lister(TheCapture, Out);
    Sink.OnDispatch(decodeDispatch(TheCapture, sequentialOptions(Selection),
                                   [&](size_t Engine) -> EngineConsumer & {
                                     Lister.Engine = Engine;
                                     return Lister;
                                   }));
  }
  Out.flush();
}

static void readMarkers(const DispatchSelection &Selection,
                        const RowSink &Sink) {
  RowWriter Out(markerTable(), Sink);
  DecodeOptions Options = sequentialOptions(Selection);
  for (const DispatchFiles &Files : Selection.Dispatches) {
    Capture TheCapture(Files, Selection.Options);
    std::deque<MarkerCollector> Collectors;
    for (size_t Engine : seq(Files.Engines.size()))
      Collectors.emplace_back(TheCapture, Engine, Options, Out);
    MarkerTotals Totals;
    Sink.OnDispatch(decodeMarkers(TheCapture, Options, Collectors, Totals));
  }
  Out.flush();
}

/// Returns the columns that say where a wave ran, and then \p Columns.
static std::vector<FieldSchema> withPlace(ArrayRef<FieldSchema> Columns) {
  std::vector<FieldSchema> Joined = {
      {"cu", FieldType::UInt8, Unit::None,
       "The compute unit, or work-group processor, that ran the wave."},
      {"simd", FieldType::UInt8, Unit::None, "The SIMD within that unit."},
      {"slot", FieldType::UInt8, Unit::None, "The wave's slot on that SIMD."}};
  append_range(Joined, Columns);
  return Joined;
}

const TraceTable &sqtt::waveTable() {
  static const TraceTable Waves{
      schemaWithWaveKey(
          {"waves", FieldType::Record, Unit::None,
           "A wave whose instructions were traced."},
          TracedWaveMeaning,
          withPlace(
              {{"begin", FieldType::Int64, Unit::Cycles, "When it began."},
               {"end", FieldType::Int64, Unit::Cycles,
                "When it ended, or when the trace stopped following it."},
               {"finished", FieldType::UInt8, Unit::None,
                "1 if the trace holds its end, and otherwise 0."},
               {"instructions", FieldType::Int64, Unit::Count,
                "The instructions that it executed."},
               {"kernel", FieldType::Text, Unit::None,
                "The demangled name of its kernel."}})),
      readWaves};
  return Waves;
}

const TraceTable &sqtt::markerTable() {
  static const TraceTable Markers{
      schemaWithWaveKey(
          {"markers", FieldType::Record, Unit::None,
           "A marker that a wave sent, whether or not its instructions were "
           "traced."},
          "The wave's number among all waves of its engine.",
          withPlace(
              {{"time", FieldType::Int64, Unit::Cycles, "When it was sent."},
               {"action", FieldType::Text, Unit::None,
                "One of `enter`, `exit`, `transition` and `point`."},
               {"name", FieldType::Text, Unit::None,
                "Its name. An exit has that of the scope that it closes."},
               {"id", FieldType::UInt32, Unit::None,
                "Its id in the funcmap, or the number of a numeric marker."},
               {"depth", FieldType::UInt32, Unit::Count,
                "The scopes around it. An enter and its exit have the same."},
               {"words", FieldType::UInt32, Unit::Count,
                "The 32-bit words of its payload."},
               {"value", FieldType::UInt32, Unit::None,
                "The first word of its payload, or 0 without one."}})),
      readMarkers};
  return Markers;
}

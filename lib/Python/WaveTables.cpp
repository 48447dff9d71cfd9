//===- WaveTables.cpp - A row for each wave, and for each marker ----------===//

#include "Python/Tables.h"
#include "TraceAnalysis/Markers/MarkerReader.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>

using namespace llvm;
using namespace sqtt;
using namespace sqtt::python;

namespace {

/// Appends to all columns at once.
class RowWriter {
public:
  RowWriter(const Schema &Fields, const RowSink &Sink)
      : Fields(Fields), Sink(Sink), Columns(Fields.size()) {}

  /// Each value must have its column's type.
  template <typename... Types>
  void add(const DispatchFiles &Files, uint8_t Engine, uint32_t Wave,
           Types... Values) {
    addAll(StringRef(Files.Process), Files.Agent.value_or(0),
           uint32_t(Files.Number), Engine, Wave, Values...);
  }
  void flush();

private:
  template <typename... Types> void addAll(Types... Values) {
    Column *Next = Columns.data();
    (append(*Next++, Values), ...);
    if (++Count >= Sink.BatchRows)
      flush();
  }
  template <typename T> void append(Column &To, T Value) {
    To.allocate<T>(Count + 1)[Count] = Value;
  }
  void append(Column &To, StringRef Text) {
    append(To, To.Texts.numberOf(Text));
  }

  const Schema &Fields;
  const RowSink &Sink;
  std::vector<Column> Columns;
  size_t Count = 0;
};

struct WaveCollector final : EngineConsumer {
  WaveCollector(Capture &TheCapture, RowWriter &Out)
      : TheCapture(TheCapture), Out(Out) {}

  /// From gfx12 on, stitching adds the waits at barriers that left no token.
  bool wantsPcs() override { return TheCapture.format() >= TraceFormat::Gfx12; }
  void onNumberedWave(Wave &W, uint64_t Number) override {
    if (W.Instructions.empty())
      return;
    auto [Name, IsNew] = Names.try_emplace(W.Entry);
    if (IsNew)
      Name->second = kernelName(TheCapture, W.Entry);
    Out.add(TheCapture.files(), Engine, Number, W.Where.Cu, W.Where.Simd,
            W.Where.Slot, W.Begin, W.End, uint8_t(W.HasEnd),
            int64_t(W.Instructions.size()), StringRef(Name->second));
  }

  Capture &TheCapture;
  RowWriter &Out;
  uint8_t Engine = 0;
  std::map<Pc, std::string> Names;
};

class MarkerCollector final : public MarkerReader {
public:
  MarkerCollector(Capture &TheCapture, size_t Engine,
                  const DecodeOptions &Options, RowWriter &Out)
      : MarkerReader(TheCapture, Engine, Options), Out(Out) {}

private:
  void onMarkers(Batch<DecodedMarker> Markers) override {
    for (const DecodedMarker &Own : Markers) {
      auto [Name, IsNew] = Names.try_emplace({Own.Row, Own.Id});
      if (IsNew && Own.Id)
        Name->second = markerName(Own.Id, Own.Row);
      const Place &Where = Own.Wave->Where;
      Out.add(TheCapture.files(), TheCapture.files().Engines[Engine].Number,
              Own.Wave->Number, Where.Cu, Where.Simd, Where.Slot, Own.Time,
              actionName(Own.Action), StringRef(Name->second), Own.Id,
              Own.Depth, uint32_t(Own.Payload.Size),
              Own.Payload.Size ? *Own.Payload.Data : 0);
    }
  }

  RowWriter &Out;
  DenseMap<std::pair<const FuncmapMarker *, uint32_t>, std::string> Names;
};

} // namespace

void RowWriter::flush() {
  for (Column &Own : Columns)
    Own.Values.reserve(1);
  Sink.Take(std::make_shared<GivenRows>(
      Fields, std::exchange(Count, 0),
      std::exchange(Columns, std::vector<Column>(Fields.size()))));
}

static void readWaves(const DispatchSelection &Chosen, const RowSink &Sink) {
  RowWriter Out(waveTable().Fields, Sink);
  for (const DispatchFiles &Files : Chosen.Dispatches) {
    Capture TheCapture(Files, Chosen.Options);
    WaveCollector Collector(TheCapture, Out);
    Sink.Finish(decodeDispatch(
        TheCapture, Chosen.Decode, [&](size_t Engine) -> EngineConsumer & {
          Collector.Engine = Files.Engines[Engine].Number;
          return Collector;
        }));
  }
  Out.flush();
}

static void readMarkers(const DispatchSelection &Chosen, const RowSink &Sink) {
  RowWriter Out(markerTable().Fields, Sink);
  for (const DispatchFiles &Files : Chosen.Dispatches) {
    Capture TheCapture(Files, Chosen.Options);
    std::deque<MarkerCollector> Collectors;
    for (size_t Engine = 0; Engine < Files.Engines.size(); ++Engine)
      Collectors.emplace_back(TheCapture, Engine, Chosen.Decode, Out);
    MarkerTotals Totals;
    Sink.Finish(decodeMarkers(TheCapture, Chosen.Decode, Collectors, Totals));
  }
  Out.flush();
}

using T = ColumnType;

Schema sqtt::python::afterWaveKey(const Schema &More) {
  Schema All = {{"process", T::Text},
                {"agent", T::U64},
                {"dispatch", T::U32},
                {"engine", T::U8},
                {"wave", T::U32}};
  append_range(All, More);
  return All;
}

const TraceTable &sqtt::python::waveTable() {
  static const TraceTable Own{afterWaveKey({{"cu", T::U8},
                                            {"simd", T::U8},
                                            {"slot", T::U8},
                                            {"begin", T::I64},
                                            {"end", T::I64},
                                            {"finished", T::U8},
                                            {"instructions", T::I64},
                                            {"kernel", T::Text}}),
                              readWaves};
  return Own;
}

const TraceTable &sqtt::python::markerTable() {
  static const TraceTable Own{afterWaveKey({{"cu", T::U8},
                                            {"simd", T::U8},
                                            {"slot", T::U8},
                                            {"time", T::I64},
                                            {"action", T::Text},
                                            {"name", T::Text},
                                            {"id", T::U32},
                                            {"depth", T::U32},
                                            {"words", T::U32},
                                            {"value", T::U32}}),
                              readMarkers};
  return Own;
}

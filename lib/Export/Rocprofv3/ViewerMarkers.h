//===- ViewerMarkers.h - Markers as AMD's viewer needs them -----*- C++ -*-===//
//
// The viewer reads every word of a slot as a header without a clock, and keeps
// one stack for all the waves that use the slot. So it gets no payload, no
// clock bits, and an exit for each enter.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_EXPORT_ROCPROFV3_VIEWERMARKERS_H
#define SQTT_LIB_EXPORT_ROCPROFV3_VIEWERMARKERS_H

#include "TraceAnalysis/Markers/MarkerReader.h"
#include "llvm/Support/JSON.h"

namespace sqtt {

/// The ids that were sent but are not in a funcmap, by code object and id, and
/// whether each opened a scope.
using NumericIds = std::map<std::pair<uint64_t, uint32_t>, bool>;

class ViewerMarkers final : public MarkerReader {
public:
  /// Receives the words in batches, each of which is in order of time.
  using Writer = std::function<void(Batch<ShaderData>)>;

  ViewerMarkers(Capture &TheCapture, size_t Engine,
                const DecodeOptions &Options, Writer Write)
      : MarkerReader(TheCapture, Engine, Options), Write(std::move(Write)) {}

  void finish(const EngineInfo &Result, const CodeTable *Code) override;

  NumericIds Numeric;

private:
  void onMarkers(Batch<DecodedMarker> Markers) override;
  void onWaveEnd(const MarkerWave &W) override;
  void add(const MarkerWave &W, int64_t Time, uint32_t Id, MarkerAction Action);
  void flush();

  Writer Write;
  std::vector<ShaderData> Words;
  /// When the stack of each unit, SIMD and slot last changed.
  llvm::DenseMap<unsigned, int64_t> LastStackChange;
};

/// Returns `sqtt_funcmap` and the tables beside it in `code.json`, for the
/// kernels of \p Info.
llvm::json::Object funcmapTables(Capture &TheCapture, DispatchInfo &Info,
                                 const NumericIds &Numeric);

/// Returns the name that all of the viewer's files give the kernel that begins
/// at \p Entry.
std::string viewerKernelName(Program &Code, Pc Entry);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_ROCPROFV3_VIEWERMARKERS_H

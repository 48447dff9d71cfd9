//===- Capture.h - One dispatch, open for decoding --------------*- C++ -*-===//
//
// To read a capture, find its dispatches with findDispatches(), open one as a
// Capture, and decode the trace of each of its shader engines.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_CAPTURE_CAPTURE_H
#define SQTT_CAPTURE_CAPTURE_H

#include "sqtt/Capture/Program.h"
#include "sqtt/Decoder/Decoder.h"
#include <atomic>
#include <functional>
#include <mutex>

namespace sqtt {

class ObjectMap;
class Spool;

struct CaptureOptions {
  TimingRules Rules = TimingRules::Default;
  /// Assumes that a wave whose trace gives no program address began at the
  /// start of the code. The dispatch must then have exactly one code object.
  bool AssumeEntry = false;
  /// Is told how many more bytes were decoded. Any thread may call it.
  std::function<void(uint64_t)> OnProgress;
  /// Cancels decoding. Once the flag is set, each trace ends within a few
  /// milliseconds, as if its file were cut short.
  std::shared_ptr<const std::atomic<bool>> Stop;
  /// See DecoderOptions.
  size_t ChunkBytes = DecoderOptions().ChunkBytes,
         PatienceBytes = DecoderOptions().PatienceBytes;
};

/// Says how Capture::decode() reads the trace of one engine.
struct EngineDecodeOptions {
  /// Fills in the timeline of states of each wave.
  bool KeepTimelines = false;
  /// Decodes only this many bytes, and reports no progress.
  std::optional<size_t> MaxBytes = {};
  /// Receives the words that the waves sent, from which markers are read.
  WordConsumer *Words = nullptr;
  /// Receives the waves in chunks, in place of TraceConsumer::onWave.
  WaveConsumer *Waves = nullptr;
  /// Finds the pcs of the waves' instructions in Capture::code().
  bool Stitches = false;
};

/// The traces and the code of one dispatch. A parameter `Engine` is an index
/// into `files().Engines`, which need not be the engine's number.
class Capture final : public FuncmapSource {
public:
  /// Opens the traces, and infers where the code objects without an id or an
  /// address ran. This cannot fail: identify() and decode() report a trace that
  /// cannot be read, and code().diagnostics() reports a bad code object.
  explicit Capture(DispatchFiles Files, CaptureOptions Options = {});
  Capture(const Capture &) = delete;
  ~Capture() override;

  const DispatchFiles &files() const { return Files; }
  const CaptureOptions &options() const { return Options; }
  /// Returns the format of the first trace that has a known one.
  std::optional<TraceFormat> format() const { return Format; }
  /// Returns the processor that the code objects or the profiler name, such as
  /// `gfx942`. It is empty if none does.
  const std::string &processor() const { return Processor; }
  Program &code();
  /// Returns \p Entry if it is known, or else the pc that `AssumeEntry` gives.
  Pc entryOrAssumed(Pc Entry) const {
    return Entry.isKnown() ? Entry : AssumedEntry;
  }
  const Funcmap *funcmapAt(Pc Entry) override {
    return code().funcmapAt(entryOrAssumed(Entry));
  }
  /// Returns the total size of the traces.
  uint64_t traceBytes() const;
  /// Returns the names of the performance counters, four to a bank. A trace
  /// does not name them, so there are none without rocprofv3's viewer folder.
  std::vector<std::string> counterNames() const;
  /// Returns whether sqtt-run wrote the traces, so that their times are made
  /// up.
  bool isEmulated() const;
  /// Returns the place for records that must wait until a wave or a trace ends.
  Spool &spool() { return *Overflow; }
  /// Fails once CaptureOptions::Stop holds, or if spool() has lost records,
  /// since results are then cut short.
  llvm::Error checkNotCutShort() const;

  /// Returns the trace of an engine. It is empty if the file cannot be read.
  Bytes bytes(size_t Engine) const {
    return {Traces[Engine].data(), Traces[Engine].size()};
  }
  /// Returns the format of an engine's trace, or the reason why it has none.
  TraceIdentity identify(size_t Engine) const;
  /// Returns whether the engine's buffer begins with nothing but zeros, which
  /// means that the hardware never wrote to it.
  bool isBlank(size_t Engine) const;

  /// Decodes the trace of an engine, and hands its records to \p Consumer.
  /// Several threads may decode at once.
  TraceSummary decode(size_t Engine, TraceConsumer &Consumer,
                      const EngineDecodeOptions &Decode = {}) const;
  /// Returns what MarkerOptions::FindLags must. The first call for an engine
  /// decodes its trace. The lags are measured over all kernels, so that no
  /// selection changes a marker's time.
  const ClockLags &clockLags(size_t Engine);

private:
  void findCode(TraceFormat KnownFormat);
  void suggestProcessor(const std::string &Name);
  void assumeEntry();
  unsigned dispatchedWaveSize() const;

  DispatchFiles Files;
  CaptureOptions Options;
  /// For each engine, the bytes of its trace, and why they cannot be decoded.
  std::vector<llvm::StringRef> Traces;
  std::vector<std::string> ReadErrors;
  std::vector<std::pair<std::once_flag, ClockLags>> Lags;
  std::optional<TraceFormat> Format;
  std::string Processor;
  std::unique_ptr<ObjectMap> Code;
  Pc AssumedEntry;
  std::unique_ptr<Spool> Overflow;
};

} // namespace sqtt

#endif // SQTT_CAPTURE_CAPTURE_H

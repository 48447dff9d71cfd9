//===- Capture.h - One dispatch, open for decoding --------------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_CAPTURE_H
#define SQTT_LIB_CAPTURE_CAPTURE_H

#include "Capture/Program.h"
#include "sqtt/Decoder/Decoder.h"
#include <atomic>

namespace sqtt {

struct CaptureOptions {
  TimingRules Rules = TimingRules::Default;
  /// Whether a wave with no program address begins at the start of the only
  /// code.
  bool AssumeEntry = false;
  /// Hears of each number of bytes decoded, from any thread.
  std::function<void(uint64_t)> OnProgress;
  /// Once this holds, each trace ends within a few milliseconds, as if cut.
  std::shared_ptr<const std::atomic<bool>> Stop;
};

class Capture {
public:
  /// Maps the traces, and works out where objects without an id or address ran.
  Capture(DispatchFiles Found, CaptureOptions Options);
  Capture(const Capture &) = delete;

  const DispatchFiles &files() const { return Files; }
  const CaptureOptions &options() const { return Options; }
  /// That of the first engine that has a trace.
  std::optional<TraceFormat> format() const { return Format; }
  /// What the code objects or the profiler name; may be empty.
  const std::string &processor() const { return Processor; }
  Program &code() { return *Code; }
  /// \p Entry, or where a wave is assumed to begin if that is unknown.
  Pc entryOrAssumed(Pc Entry) const {
    return Entry.isKnown() ? Entry : AssumedEntry;
  }
  uint64_t traceBytes() const;
  /// Four to a bank. The trace does not name its counters, but rocprofv3's own
  /// folder may.
  std::vector<std::string> counterNames() const;

  /// Empty if the file cannot be read.
  Bytes bytes(size_t Engine) const {
    return {Traces[Engine].data(), Traces[Engine].size()};
  }
  TraceIdentity identify(size_t Engine) const;
  /// Whether sqtt-run wrote the trace.
  bool isEmulated() const;
  /// Whether the engine's buffer was never written.
  bool isBlank(size_t Engine) const;

  /// Decodes an engine, by its index, without stitching. Engines may be decoded
  /// at once. With \p Prefix, the trace is cut there and no progress is
  /// reported.
  TraceSummary decode(size_t Engine, TraceConsumer &Consumer,
                      bool KeepTimelines,
                      std::optional<size_t> Prefix = std::nullopt,
                      WordConsumer *Words = nullptr) const;
  std::unique_ptr<Stitcher> makeStitcher(TraceFormat Of);

private:
  void findCode(TraceFormat Known);
  void suggestProcessor(const std::string &Name);
  void assumeEntry();
  /// That of the kernel with most waves at the start of the trace.
  unsigned dispatchedWaveSize() const;

  DispatchFiles Files;
  CaptureOptions Options;
  /// By engine: its bytes, or why there are none.
  std::vector<llvm::StringRef> Traces;
  std::vector<std::string> Unreadable;
  std::optional<TraceFormat> Format;
  std::string Processor;
  std::unique_ptr<Program> Code;
  Pc AssumedEntry;
};

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_CAPTURE_H

//===- Interface.cpp - The functions of AMD's decoder ---------------------===//
//
// This library is loaded into the profiled process. It never throws, aborts or
// prints: every failure is a status.
//
//===----------------------------------------------------------------------===//

#include "Rocprof/CallerCode.h"
#include "Rocprof/MarkerTranslator.h"
#include <cstdlib>

using namespace sqtt;
using namespace sqtt::rocprof;

template <typename Body> static amd::Status guarded(Body Run) noexcept {
  try {
    return Run();
  } catch (const std::bad_alloc &) {
    return amd::OutOfResources;
  } catch (...) {
    return amd::Error;
  }
}

template <typename Change>
static amd::Status updateSettings(amd::Handle Decoder, Change Apply) {
  return guarded([&] {
    return withSettings(Decoder, [&](Settings &Current) {
      return Apply(Current) ? amd::Success : amd::Error;
    });
  });
}

namespace {

/// The state of one call that parses traces.
class ParseCall {
public:
  ParseCall(const Settings &Config, amd::RecordCallback OnRecords, void *User)
      : Config(Config), Code(Config), Records(OnRecords, User, Config.Records),
        Markers(Config, Records) {}

  /// Decodes the buffers from the data callback if there is one, and otherwise
  /// \p OnlyTrace.
  amd::Status run(Bytes OnlyTrace);

private:
  amd::Status decode(Bytes Trace);
  MarkerOptions markerOptions(Bytes Trace);

  const Settings &Config;
  CallerCode Code;
  Translator Records;
  MarkerTranslator Markers;
  DecoderOptions Options;
};

} // namespace

amd::Status ParseCall::run(Bytes OnlyTrace) {
  const char *Compat = std::getenv("SQTT_DECODER_COMPAT");
  std::optional<TimingRules> Rules =
      parseTimingRules(Compat && *Compat ? Compat : "default");
  if (!Rules)
    return amd::InvalidArgument;
  Options.Rules = *Rules;
  Options.Code = Config.Records.wants(amd::WaveRecord) ? &Code : nullptr;
  if (!Config.OnData)
    return OnlyTrace.Size ? decode(OnlyTrace) : amd::Success;

  // Each buffer is a whole trace, with its own header.
  for (;;) {
    uint8_t *Data = nullptr;
    uint64_t Size = 0;
    if (!Config.OnData(&Data, &Size, Config.DataUser) || !Data || !Size)
      return amd::Success;
    if (amd::Status Result = decode({Data, Size}); Result != amd::Success)
      return Result;
  }
}

// Headers that carry a clock make the trace be read twice.
MarkerOptions ParseCall::markerOptions(Bytes Trace) {
  MarkerOptions Corrected;
  Corrected.FindLags = [this, Trace] {
    MarkerConsumer Discard;
    MarkerOptions Measuring;
    Measuring.OnlyMeasure = true;
    return decodeMarkers(Trace, Markers, Discard, Measuring).second.Lags;
  };
  return Corrected;
}

amd::Status ParseCall::decode(Bytes Trace) {
  // The trace is fed in chunks, so that the work ends soon after a callback
  // fails.
  constexpr size_t ChunkBytes = 1 << 22;
  Options.TracedCu =
      identifyTrace(Trace).HasHeader ? std::nullopt : guessTracedCu(Trace);
  std::optional<MarkerDecoder> Words;
  Options.Words = Config.Records.wants(amd::MarkerRecord)
                      ? &Words.emplace(Markers, Markers, markerOptions(Trace))
                      : nullptr;
  WaveConsumer NoWaves;
  Options.Waves = Config.Records.wants(amd::WaveRecord) ? nullptr : &NoWaves;
  Decoder Engine(Records, Options);
  for (size_t Offset = 0;
       Offset < Trace.Size && Records.status() == amd::Success;
       Offset += ChunkBytes)
    Engine.feed(
        {Trace.Data + Offset, std::min(ChunkBytes, Trace.Size - Offset)});
  TraceSummary Summary = Engine.finish();
  if (!Summary.Header)
    return amd::InvalidShaderData;
  if (Words) {
    MarkerSummary MarkerTotals = Words->finish();
    if (MarkerTotals.lostWords() ||
        MarkerTotals.count(MarkerFault::CutPayload) ||
        MarkerTotals.count(MarkerFault::LongPayload))
      Records.notify(amd::MarkerIncomplete);
  }
  Records.finish(Summary, Code.hasCode());
  return Records.status();
}

amd::Status amd::rocprof_trace_decoder_parse_data(DataCallback OnData,
                                                  RecordCallback OnRecords,
                                                  IsaCallback OnIsa,
                                                  void *User) {
  if (!OnData || !OnRecords)
    return InvalidArgument;
  return guarded([&] {
    Settings Config{OnData, User, OnIsa, User, {}};
    return ParseCall(Config, OnRecords, User).run({});
  });
}

amd::Status amd::rocprof_trace_decoder_parse(Handle Decoder, const void *Data,
                                             uint64_t Size,
                                             RecordCallback OnRecords,
                                             void *User) {
  Settings Config;
  Status Lookup = updateSettings(Decoder, [&](Settings &Current) {
    Config = Current;
    return true;
  });
  if (Lookup != Success)
    return Lookup;
  if (!OnRecords || (!Config.OnData && !Data && Size))
    return InvalidArgument;
  return guarded(
      [&] { return ParseCall(Config, OnRecords, User).run({Data, Size}); });
}

amd::Status amd::rocprof_trace_decoder_create_handle(Handle *Out) {
  if (!Out)
    return InvalidArgument;
  return guarded([&] {
    *Out = createHandle();
    return Success;
  });
}

amd::Status amd::rocprof_trace_decoder_destroy_handle(Handle Decoder) {
  return destroyHandle(Decoder) ? Success : InvalidArgument;
}

amd::Status amd::rocprof_trace_decoder_codeobj_load(Handle Decoder, uint64_t Id,
                                                    uint64_t Address,
                                                    uint64_t LoadSize,
                                                    const void *Elf,
                                                    uint64_t Size) {
  if (!Elf)
    return InvalidArgument;
  return guarded([&] {
    const auto *First = static_cast<const uint8_t *>(Elf);
    auto Object = std::make_shared<LoadedCode>(
        LoadedCode{Address, LoadSize, {First, First + Size}, {}});
    std::string Problem;
    std::optional<CodeImage> Image =
        CodeImage::read({Object->File.data(), Size}, Problem);
    if (Image)
      Object->Image = std::move(*Image);
    return updateSettings(Decoder, [&](Settings &Current) {
      if (Problem.empty())
        Current.Objects[Id] = Object;
      return Problem.empty();
    });
  });
}

amd::Status amd::rocprof_trace_decoder_codeobj_unload(Handle Decoder,
                                                      uint64_t Id) {
  return updateSettings(Decoder, [&](Settings &Current) {
    return Current.Objects.erase(Id) != 0;
  });
}

amd::Status amd::rocprof_trace_decoder_set_isa_callback(Handle Decoder,
                                                        IsaCallback OnIsa,
                                                        void *User) {
  return updateSettings(Decoder, [&](Settings &Current) {
    Current.OnIsa = OnIsa;
    Current.IsaUser = User;
    return true;
  });
}

amd::Status amd::rocprof_trace_decoder_set_se_data_callback(Handle Decoder,
                                                            DataCallback OnData,
                                                            void *User) {
  return updateSettings(Decoder, [&](Settings &Current) {
    Current.OnData = OnData;
    Current.DataUser = User;
    return true;
  });
}

amd::Status
amd::rocprof_trace_decoder_set_record_filter(Handle Decoder,
                                             const RecordFilter *Filter) {
  std::optional<RecordChoice> Choice = RecordChoice::from(Filter);
  if (!Choice)
    return InvalidArgument;
  return updateSettings(Decoder, [&](Settings &Current) {
    Current.Records = *Choice;
    return true;
  });
}

// rocprofiler-sdk links these two from a library of this name, and would not
// load without them. AMD's own library returns this status on most processors.
amd::Status amd::rocprof_trace_decoder_quick_scan(Handle, uint64_t,
                                                  const void *, uint64_t,
                                                  RecordCallback, void *) {
  return NotImplemented;
}

amd::Status amd::rocprof_trace_decoder_build_standalone(Handle, uint64_t,
                                                        const void *, uint64_t,
                                                        uint64_t, uint64_t,
                                                        void *, uint64_t *) {
  return NotImplemented;
}

// This is the version of the interface, and not that of this project.
amd::Status amd::rocprof_trace_decoder_get_version(Version *Out) {
  if (!Out)
    return InvalidArgument;
  *Out = {sizeof *Out, 0, 2, 2};
  return Success;
}

// People search their logs for the words before each colon.
const char *amd::rocprof_trace_decoder_get_info_string(int32_t Notice) {
  switch (Notice) {
  case NoInfo:
    return "NONE";
  case DataLost:
    return "Data Lost: tokens are missing from the trace, or damaged. "
           "`sqtt info` says where.";
  case StitchIncomplete:
    return "Stitch Incomplete: some tokens do not fit the code that was given, "
           "so some program counters are unknown or inferred.";
  case WaveIncomplete:
    return "Wave incomplete: the start or the end of some waves is not in the "
           "trace.";
  case MarkerIncomplete:
    return "Marker incomplete: some words could not be read as markers. `sqtt "
           "markers` says why.";
  default:
    return "Unknown notice.";
  }
}

const char *amd::rocprof_trace_decoder_get_status_string(int32_t Code) {
#define STATUS(Name) "ROCPROFILER_THREAD_TRACE_DECODER_STATUS_" Name
  static constexpr const char *Names[] = {STATUS("SUCCESS"),
                                          STATUS("ERROR"),
                                          STATUS("ERROR_OUT_OF_RESOURCES"),
                                          STATUS("ERROR_INVALID_ARGUMENT"),
                                          STATUS("ERROR_INVALID_SHADER_DATA"),
                                          STATUS("ERROR_NOT_IMPLEMENTED")};
#undef STATUS
  return static_cast<uint32_t>(Code) < std::size(Names) ? Names[Code]
                                                        : "STATUS_UNKNOWN";
}

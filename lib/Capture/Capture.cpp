//===- Capture.cpp - One dispatch, open for decoding ----------------------===//

#include "sqtt/Capture/Capture.h"
#include "Capture/Code/Binding.h"
#include "Capture/Files/JsonFile.h"
#include "Decoder/UserData.h"
#include "Support/Files/FileKind.h"
#include "Support/Files/Spool.h"
#include "sqtt/Support/ForkGate.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

Capture::Capture(DispatchFiles Dispatch, CaptureOptions Options)
    : Files(std::move(Dispatch)), Options(std::move(Options)),
      Traces(Files.Engines.size()), ReadErrors(Files.Engines.size()),
      Lags(Files.Engines.size()), Overflow(std::make_unique<Spool>()) {
  for (auto [Index, Engine] : enumerate(Files.Engines)) {
    if (Error Err = Engine.File.open().moveInto(Traces[Index]))
      ReadErrors[Index] = toString(std::move(Err));
    else
      ReadErrors[Index] = explainArchive(Traces[Index]);
    if (!Format)
      Format = identifyTrace(bytes(Index)).Format;
  }
  Code = std::make_unique<ObjectMap>(Files, Format.value_or(TraceFormat::Gfx9),
                                     [this] { return dispatchedWaveSize(); });
  if (std::optional<TraceFormat> KnownFormat = Format)
    findCode(*KnownFormat);
}

Capture::~Capture() = default;

Program &Capture::code() { return *Code; }

Error Capture::checkNotCutShort() const {
  return Options.Stop && *Options.Stop ? createStringError("interrupted")
                                       : Overflow->check();
}

/// A library may hold generic code for a whole family of processors. The
/// process usually has code for the exact processor too, which is preferred.
static bool isExact(StringRef Processor) {
  const Gpu *Chip = findGpu(Processor);
  return Chip && !Chip->isGeneric();
}

void Capture::suggestProcessor(const std::string &Name) {
  if (!isExact(Processor) && !Name.empty() && traceFormatOf(Name) == Format)
    Processor = Name;
}

/// Returns a name for the processor of \p Object if that has no row, or "".
static std::string unknownProcessorOf(InputFile Object) {
  StringRef Contents = expectedToOptional(Object.open()).value_or("");
  std::string Problem;
  std::optional<CodeImage> Image =
      CodeImage::read({Contents.data(), Contents.size()}, Problem);
  if (!Image || !Image->machine() || findGpuByElfMachine(Image->machine()))
    return "";
  return "ELF machine 0x" + utohexstr(Image->machine(), /*LowerCase=*/true);
}

// An object that merely lies beside the trace says nothing of the processor.
void Capture::findCode(TraceFormat KnownFormat) {
  if (Options.AssumeEntry)
    assumeEntry();
  for (const ObjectFile &File : Files.Objects)
    if (!isExact(Processor) && (File.Id || File.Base || AssumedEntry.isKnown()))
      if (auto Object = expectedToOptional(CodeObject::open(File)))
        suggestProcessor((*Object)->processor());
  suggestProcessor(Files.Processor);
  if (!AssumedEntry.isKnown())
    for (const std::string &Name : bindObjects(*this, *Code, KnownFormat))
      suggestProcessor(Name);
  if (!Processor.empty() || findGpu(Files.Processor))
    return;
  // Keep a name that has no row, so that nothing takes it for a known one.
  Processor = Files.Processor;
  for (const ObjectFile &File : Files.Objects)
    if (Processor.empty() && (File.Id || File.Base))
      Processor = unknownProcessorOf(File.File);
}

void Capture::assumeEntry() {
  constexpr uint64_t AnyId = 1;
  std::shared_ptr<CodeObject> Object;
  if (Files.Objects.size() == 1)
    Object = expectedToOptional(CodeObject::open(Files.Objects[0]))
                 .value_or(nullptr);
  if (!Object || Object->image().sections().empty()) {
    Code->addDiagnostic(
        {Diagnostic::Warning, "no_assumed_entry",
         "--assume-entry needs exactly one code object, with code in it"});
    return;
  }
  AssumedEntry = {Object->image().sections()[0].Address,
                  Files.Objects[0].Id.value_or(AnyId)};
  Code->bindId(AssumedEntry.Object, Object);
}

std::vector<std::string> Capture::counterNames() const {
  std::vector<std::string> Names;
  if (Files.ViewerFolder.empty())
    return Names;
  std::optional<json::Object> Index = expectedToOptional(
      readJsonObject(Files.ViewerFolder + "/filenames.json"));
  if (const json::Array *Counters =
          Index ? Index->getArray("counter_names") : nullptr)
    for (const json::Value &Name : *Counters)
      Names.emplace_back(Name.getAsString().value_or(""));
  return Names;
}

uint64_t Capture::traceBytes() const {
  uint64_t Sum = 0;
  for (StringRef Trace : Traces)
    Sum += Trace.size();
  return Sum;
}

TraceIdentity Capture::identify(size_t Engine) const {
  if (!ReadErrors[Engine].empty())
    return {std::nullopt, true, ReadErrors[Engine]};
  return identifyTrace(bytes(Engine));
}

bool Capture::isBlank(size_t Engine) const {
  StringRef Start = Traces[Engine].take_front(IdentityBytes);
  return !Start.empty() && Start.find_first_not_of('\0') == StringRef::npos;
}

TraceSummary Capture::decode(size_t Engine, TraceConsumer &Consumer,
                             const EngineDecodeOptions &Decode) const {
  if (!ReadErrors[Engine].empty()) {
    TraceSummary Summary;
    Summary.Problem = ReadErrors[Engine];
    return Summary;
  }
  const EngineFile &Trace = Files.Engines[Engine];
  DecoderOptions Settings;
  Settings.Rules = Options.Rules;
  Settings.KeepTimelines = Decode.KeepTimelines;
  Settings.Processor = Processor;
  Settings.Words = Decode.Words;
  Settings.Waves = Decode.Waves;
  Settings.Code = Decode.Stitches ? Code.get() : nullptr;
  Settings.Stitching.AssumedEntry = AssumedEntry;
  Settings.ChunkBytes = Options.ChunkBytes;
  Settings.PatienceBytes = Options.PatienceBytes;
  Settings.TracedCu = Trace.TracedCu;
  if (!Settings.TracedCu && !identifyTrace(bytes(Engine)).HasHeader)
    Settings.TracedCu = guessTracedCu(bytes(Engine));

  constexpr size_t SliceBytes = 1 << 20;
  Decoder Reader(Consumer, Settings);
  for (StringRef Rest =
           Traces[Engine].take_front(Decode.MaxBytes.value_or(SIZE_MAX));
       !Rest.empty() && !(Options.Stop && *Options.Stop);
       Rest = Rest.substr(SliceBytes)) {
    StringRef Chunk = Rest.take_front(SliceBytes);
    Reader.feed({Chunk.data(), Chunk.size()});
    Trace.File.release(Chunk);
    if (Options.OnProgress && !Decode.MaxBytes)
      Options.OnProgress(Chunk.size());
    // A short decode may be called with a lock held.
    if (Rest.size() > SliceBytes)
      yieldToFork();
  }
  return Reader.finish();
}

const ClockLags &Capture::clockLags(size_t Engine) {
  std::call_once(Lags[Engine].first, [&] {
    MarkerConsumer NoMarkers;
    TraceConsumer NoRecords;
    WaveConsumer NoWaves;
    MarkerOptions Measuring;
    Measuring.OnlyMeasure = true;
    MarkerDecoder Words(*this, NoMarkers, Measuring);
    decode(Engine, NoRecords,
           {/*KeepTimelines=*/false, /*MaxBytes=*/SIZE_MAX, &Words, &NoWaves});
    Lags[Engine].second = Words.finish().Lags;
  });
  return Lags[Engine].second;
}

/// Returns the wave size of the kernel that starts most waves early in the
/// trace.
unsigned Capture::dispatchedWaveSize() const {
  struct Finder final : TraceConsumer {
    void onDispatch(const Dispatch &Record) override {
      Sizes.try_emplace(Record.Entry, Record.WaveSize);
    }
    void onOccupancy(Batch<Occupancy> Records) override {
      for (const Occupancy &Record : Records)
        Starts[Record.Entry] += Record.IsStart;
    }
    std::map<Pc, unsigned> Sizes, Starts;
  } Seen;
  constexpr size_t MaxBytes = 1 << 16;
  for (size_t Engine = 0; Engine < Traces.size() && Seen.Starts.empty();
       ++Engine)
    decode(Engine, Seen, {/*KeepTimelines=*/false, MaxBytes});
  auto Busiest = max_element(Seen.Sizes, [&](const auto &A, const auto &B) {
    return Seen.Starts[A.first] < Seen.Starts[B.first];
  });
  return Busiest == Seen.Sizes.end() ? 32 : Busiest->second;
}

bool Capture::isEmulated() const {
  struct Finder final : TraceConsumer {
    void onEvent(const Event &Record) override {
      IsFound |= Record.Kind == EventKind::CodeObjectLoad &&
                 Record.Object.Id == user_data::EmulatorObject;
    }
    bool IsFound = false;
  } Marker;
  constexpr size_t MaxBytes = 4096;
  if (!Traces.empty())
    decode(0, Marker, {/*KeepTimelines=*/false, MaxBytes});
  return Marker.IsFound;
}

//===- Capture.cpp - One dispatch, open for decoding ----------------------===//

#include "Capture/Capture.h"
#include "Capture/Binding.h"
#include "Capture/JsonFile.h"
#include "Decoder/UserData.h"
#include "Support/FileKind.h"

using namespace llvm;
using namespace sqtt;

Capture::Capture(DispatchFiles Found, CaptureOptions Options)
    : Files(std::move(Found)), Options(std::move(Options)),
      Traces(Files.Engines.size()), Unreadable(Files.Engines.size()) {
  for (auto [Index, Engine] : enumerate(Files.Engines)) {
    if (Error Why = Engine.File.open().moveInto(Traces[Index]))
      Unreadable[Index] = toString(std::move(Why));
    else
      Unreadable[Index] = explainArchive(Traces[Index]);
    if (!Format)
      Format = identifyTrace(bytes(Index)).Format;
  }
  Code = std::make_unique<Program>(Files, Format.value_or(TraceFormat::Gfx9));
  Code->setWaveSizeFinder([this] { return dispatchedWaveSize(); });
  if (std::optional<TraceFormat> Known = Format)
    findCode(*Known);
}

/// A library may hold code for a whole family, but a process has exact code
/// too.
static bool isExact(StringRef Processor) {
  return !Processor.empty() && !Processor.ends_with("generic");
}

void Capture::suggestProcessor(const std::string &Name) {
  if (!isExact(Processor) && !Name.empty() && traceFormatOf(Name) == Format)
    Processor = Name;
}

// An object that merely lies beside the trace says nothing of the processor.
void Capture::findCode(TraceFormat Known) {
  if (Options.AssumeEntry)
    assumeEntry();
  for (const ObjectFile &Source : Files.Objects)
    if (!isExact(Processor) &&
        (Source.Id || Source.Base || AssumedEntry.isKnown()))
      if (auto Object = expectedToOptional(CodeObject::open(Source)))
        suggestProcessor((*Object)->processor());
  suggestProcessor(Files.Processor);
  if (!AssumedEntry.isKnown())
    for (const std::string &Name : bindObjects(*this, Known))
      suggestProcessor(Name);
}

void Capture::assumeEntry() {
  constexpr uint64_t AnyId = 1;
  std::shared_ptr<CodeObject> Object;
  if (Files.Objects.size() == 1)
    Object = expectedToOptional(CodeObject::open(Files.Objects[0]))
                 .value_or(nullptr);
  if (!Object || Object->image().sections().empty()) {
    Code->add(
        {Diagnostic::Warning, "no_assumed_entry",
         "--assume-entry needs exactly one code object, with code in it"});
    return;
  }
  AssumedEntry = {Object->image().sections()[0].Address,
                  Files.Objects[0].Id.value_or(AnyId)};
  Code->bind(AssumedEntry.Object, Object);
}

std::vector<std::string> Capture::counterNames() const {
  std::vector<std::string> Names;
  if (Files.ViewerFolder.empty())
    return Names;
  std::optional<json::Object> Index = expectedToOptional(
      readJsonObject(Files.ViewerFolder + "/filenames.json"));
  if (const json::Array *Own =
          Index ? Index->getArray("counter_names") : nullptr)
    for (const json::Value &Name : *Own)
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
  if (!Unreadable[Engine].empty())
    return {std::nullopt, true, Unreadable[Engine]};
  return identifyTrace(bytes(Engine));
}

bool Capture::isBlank(size_t Engine) const {
  StringRef Start = Traces[Engine].take_front(IdentityBytes);
  return !Start.empty() && Start.find_first_not_of('\0') == StringRef::npos;
}

TraceSummary Capture::decode(size_t Engine, TraceConsumer &Consumer,
                             bool KeepTimelines, std::optional<size_t> Prefix,
                             WordConsumer *Words) const {
  if (!Unreadable[Engine].empty()) {
    TraceSummary Nothing;
    Nothing.Problem = Unreadable[Engine];
    return Nothing;
  }
  const EngineFile &Source = Files.Engines[Engine];
  DecoderOptions Own;
  Own.Rules = Options.Rules;
  Own.KeepTimelines = KeepTimelines;
  Own.Processor = Processor;
  Own.Words = Words;
  Own.TracedCu = Source.TracedCu;
  if (!Own.TracedCu && !identifyTrace(bytes(Engine)).HasHeader)
    Own.TracedCu = guessTracedCu(bytes(Engine));

  constexpr size_t PieceBytes = 1 << 21;
  Decoder Reader(Consumer, Own);
  for (StringRef Rest = Traces[Engine].take_front(Prefix.value_or(SIZE_MAX));
       !Rest.empty() && !(Options.Stop && *Options.Stop);
       Rest = Rest.substr(PieceBytes)) {
    StringRef Piece = Rest.take_front(PieceBytes);
    Reader.feed({Piece.data(), Piece.size()});

    Source.File.release(Piece);
    if (Options.OnProgress && !Prefix)
      Options.OnProgress(Piece.size());
  }
  return Reader.finish();
}

std::unique_ptr<Stitcher> Capture::makeStitcher(TraceFormat Of) {
  StitchOptions Own;
  Own.AssumedEntry = AssumedEntry;
  return std::make_unique<Stitcher>(Of, Options.Rules, *Code, Own);
}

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
  constexpr size_t Start = 1 << 16;
  for (size_t Engine = 0; Engine < Traces.size() && Seen.Starts.empty();
       ++Engine)
    decode(Engine, Seen, /*KeepTimelines=*/false, Start);
  auto Busiest = max_element(Seen.Sizes, [&](const auto &A, const auto &B) {
    return Seen.Starts[A.first] < Seen.Starts[B.first];
  });
  return Busiest == Seen.Sizes.end() ? 32 : Busiest->second;
}

bool Capture::isEmulated() const {
  struct Finder final : TraceConsumer {
    void onEvent(const Event &Own) override {
      IsFound |= Own.Kind == EventKind::CodeObjectLoad &&
                 Own.Object.Id == user_data::EmulatorObject;
    }
    bool IsFound = false;
  } Own;
  constexpr size_t Start = 4096;
  if (!Traces.empty())
    decode(0, Own, /*KeepTimelines=*/false, Start);
  return Own.IsFound;
}

//===- Binding.cpp - Find where an object without an id ran ---------------===//

#include "Capture/Code/Binding.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;
using namespace sqtt;

namespace {

/// A code object whose place is not known yet.
struct Candidate {
  std::shared_ptr<CodeObject> Object;
  bool IsUserSupplied = false, IsBound = false;
};

/// One candidate at one id or load address, and how well a wave fits it there.
struct Placement final : CodeSource {
  Candidate *Subject = nullptr;
  uint64_t Id = 0, Base = 0;
  bool Fits = false, HasLoadSize = false, AgreesWithListing = false;
  /// The number of instructions before the first that did not fit.
  size_t Matched = 0;

  std::optional<CodeInfo> describe(TraceFormat Format, Pc Inst) override {
    return Inst.Object == Id
               ? Subject->Object->classify(Format, Inst.Address - Base)
               : std::nullopt;
  }
  auto rank() const {
    return std::tuple(Fits, Fits && AgreesWithListing, HasLoadSize,
                      Fits ? 0 : Matched);
  }
  /// An object that nearly fits is bound too, so that it can be reported as
  /// stale.
  bool isPlausible() const {
    constexpr size_t TooManyForChance = 24;
    return Fits || HasLoadSize || Matched >= TooManyForChance;
  }
};

/// The search for the code of the waves that began at one pc.
struct Search {
  /// The waves that were tried, by their start time and their length.
  std::set<std::pair<int64_t, size_t>> TriedWaves;
  std::optional<Placement> Best;
  bool IsOver = false;
};

class Binder final : public TraceConsumer, private WaveConsumer {
public:
  Binder(const Capture &TheCapture, ObjectMap &Code, TraceFormat Format)
      : TheCapture(TheCapture), Code(Code), Format(Format) {}

  std::vector<std::string> run();

private:
  void onEvent(const Event &Record) override {
    if (Record.Kind == EventKind::CodeObjectLoad)
      LoadSizes[Record.Object.Id] = Record.Object.Size;
  }
  void onChunk(WaveChunk &Chunk) override;
  void tryWave(Wave &W);
  std::vector<Placement> placementsFor(Pc Entry);
  void scoreFit(Placement &Place, const Wave &W);
  void bind(const Placement &Best);
  void conclude(Search &State);
  void warnIfAmbiguous(Pc Entry, const Placement &Best,
                       ArrayRef<Placement> Placements);
  bool mayRunElsewhere(const Candidate &Cand) const;
  void bindByLoadSize();
  void readUntilBound(size_t Engine);
  bool allAreBound() const {
    return all_of(Candidates,
                  [](const Candidate &Cand) { return Cand.IsBound; });
  }

  const Capture &TheCapture;
  ObjectMap &Code;
  TraceFormat Format;
  std::vector<Candidate> Candidates;
  std::map<uint64_t, uint64_t> LoadSizes;
  std::map<Pc, Search> Searches;
  /// The first records of the running waves, and whether those were tried.
  WaveCollector Beginnings;
  std::array<bool, WaveChunk::MaxInFlight> WasTried = {};
  bool LacksCode = false, IsWholeTrace = false;
};

} // namespace

/// Returns each place at which a candidate could lie, given that a wave began
/// at \p Entry.
std::vector<Placement> Binder::placementsFor(Pc Entry) {
  // A kernel that preloads its arguments begins this far past its symbol.
  constexpr uint64_t Prologue = 256, Page = 4096;
  std::vector<Placement> Placements;
  for (Candidate &Cand : Candidates) {
    const CodeImage &Image = Cand.Object->image();
    std::set<uint64_t> Starts;
    for (const CodeImage::Section &Section : Image.sections())
      Starts.insert(Section.Address);
    for (const CodeImage::Function &Function : Image.functions())
      Starts.insert({Function.Address, Function.Address + Prologue});
    if (Entry.Object)
      Starts = {Entry.Address};
    for (uint64_t Start : Starts) {
      uint64_t Base = Entry.Address - Start;
      if (Start > Entry.Address || Base % (Image.loadSize() ? Page : Prologue))
        continue;
      Placement &Added = Placements.emplace_back();
      Added.Subject = &Cand;
      Added.Id = Entry.Object;
      Added.Base = Base;
      Added.HasLoadSize =
          Entry.Object && Image.loadSize() == LoadSizes[Entry.Object];
    }
  }
  return Placements;
}

void Binder::scoreFit(Placement &Place, const Wave &W) {
  Wave Copy = W;
  Anomalies Ignored;
  Stitcher(Format, TheCapture.options().Rules, Place).stitch(Copy, Ignored);
  const std::optional<StitchFailure> &Failure = Copy.Stitch.Failure;
  Place.Matched = Failure ? Failure->Index : Copy.Instructions.size();
  // A call into another object, or a loss, says nothing against this one.
  Place.Fits = Place.Matched &&
               (!Failure || Failure->Cause == Anomaly::LostTokens ||
                (Failure->Cause == Anomaly::NoCode && W.Anchors.size() > 1));
  Place.AgreesWithListing =
      Place.Fits && Place.Id &&
      !Code.contradictsListing(Place.Id, *Place.Subject->Object);
}

void Binder::bind(const Placement &Best) {
  Best.Subject->IsBound = true;
  if (Best.Id)
    Code.bindId(Best.Id, Best.Subject->Object);
  else
    Code.bindBase(Best.Base, Best.Subject->Object);
}

/// Only this many records at the beginning of a wave are tried.
constexpr size_t MaxRecords = 1 << 15;

void Binder::onChunk(WaveChunk &Chunk) {
  bool &IsDone = WasTried[Chunk.Index];
  if (IsDone && !Chunk.isFirst())
    return;
  IsDone = Chunk.IsLast |= Chunk.First + Chunk.Instructions.size() > MaxRecords;
  if (Wave *Beginning = Beginnings.add(Chunk))
    tryWave(*Beginning);
}

// The first wave may be damaged, so several are tried before an object that
// does not fit is accepted.
void Binder::tryWave(Wave &W) {
  constexpr size_t MaxEntries = 4096, MinRecords = 1024, MaxTries = 8;
  // A wave that the prefix of the trace cut short is tried only if it is long
  // enough. Telling several objects apart takes as long a wave as possible.
  if (!W.HasEnd && !IsWholeTrace &&
      W.Instructions.size() <
          (Candidates.size() == 1 ? MinRecords : MaxRecords))
    return;
  if (W.Instructions.empty() || !W.Entry.isKnown() ||
      Searches.size() == MaxEntries)
    return;
  if (W.Instructions.size() > MaxRecords) {
    W.Instructions.resize(MaxRecords);
    W.HasEnd = false;
  }
  Search &State = Searches[W.Entry];
  if (State.IsOver || Code.hasObjectFor(W.Entry) ||
      !State.TriedWaves.insert({W.Begin, W.Instructions.size()}).second)
    return;
  std::vector<Placement> Placements = placementsFor(W.Entry);
  for (Placement &Place : Placements) {
    scoreFit(Place, W);
    if (!State.Best || State.Best->rank() < Place.rank())
      State.Best = Place;
  }
  if (State.Best && State.Best->Fits) {
    warnIfAmbiguous(W.Entry, *State.Best, Placements);
    conclude(State);
  } else if (State.TriedWaves.size() == MaxTries) {
    conclude(State);
  }
}

void Binder::conclude(Search &State) {
  State.IsOver = true;
  if (State.Best && State.Best->isPlausible())
    bind(*State.Best);
  else
    LacksCode = true;
}

void Binder::warnIfAmbiguous(Pc Entry, const Placement &Best,
                             ArrayRef<Placement> Placements) {
  const Placement *Other = find_if(Placements, [&](const Placement &Place) {
    return Place.rank() == Best.rank() &&
           (Place.Subject != Best.Subject || Place.Base != Best.Base);
  });
  if (Other != Placements.end())
    Code.addDiagnostic(
        {Diagnostic::Warning, "ambiguous_code_object",
         formatv("the wave that began at {0:x} fits '{1}', which "
                 "is used, but also code in '{2}'",
                 Entry.Address, Best.Subject->Object->name(),
                 Other->Subject->Object->name()),
         "Name the one that ran with --code-object FILE,id=N or "
         "FILE,base=ADDR."});
}

// A folder may hold many objects that the process never loaded, and those are
// no reason to read another engine's trace.
bool Binder::mayRunElsewhere(const Candidate &Cand) const {
  return !Cand.IsBound &&
         (Cand.IsUserSupplied || LoadSizes.empty() ||
          any_of(LoadSizes, [&](const auto &Load) {
            return Load.second == Cand.Object->image().loadSize() &&
                   !Code.hasObjectFor({0, Load.first});
          }));
}

// This binds objects that are only called, or whose waves were not traced in
// detail.
void Binder::bindByLoadSize() {
  for (Candidate &Cand : Candidates) {
    uint64_t Size = Cand.Object->image().loadSize();
    auto Loads = make_filter_range(LoadSizes, [&](const auto &Load) {
      return Load.second == Size && !Code.hasObjectFor({0, Load.first});
    });
    auto SameSizeCount = count_if(Candidates, [&](const Candidate &Other) {
      return Other.Object->image().loadSize() == Size;
    });
    if (!Cand.IsBound && Size && SameSizeCount == 1 &&
        hasSingleElement(Loads)) {
      Cand.IsBound = true;
      Code.bindId(Loads.begin()->first, Cand.Object);
    }
  }
}

// Longer and longer prefixes of the trace are read, since one wave may fill all
// of it.
void Binder::readUntilBound(size_t Engine) {
  constexpr size_t FirstPrefix = 1 << 17, Growth = 16;
  for (size_t Prefix = FirstPrefix;; Prefix *= Growth) {
    IsWholeTrace = Prefix >= TheCapture.bytes(Engine).Size;
    TheCapture.decode(
        Engine, *this,
        {/*KeepTimelines=*/false, Prefix, /*Words=*/nullptr, /*Waves=*/this});
    if (IsWholeTrace || (!Searches.empty() && allAreBound()))
      return;
  }
}

std::vector<std::string> Binder::run() {
  // A problem with an object that merely lies beside the trace is reported only
  // if some wave is left without code.
  std::vector<Diagnostic> Deferred;
  auto Report = [&](bool IsUserSupplied, Diagnostic Diag) {
    if (IsUserSupplied)
      Code.addDiagnostic(std::move(Diag));
    else
      Deferred.push_back(std::move(Diag));
  };
  for (const ObjectFile &Source : TheCapture.files().Objects) {
    if (Source.Id || Source.Base)
      continue;
    Expected<std::shared_ptr<CodeObject>> Object = CodeObject::open(Source);
    if (!Object)
      Report(Source.IsUserSupplied, {Diagnostic::Warning, "bad_code_object",
                                     toString(Object.takeError())});
    else if (!(*Object)->canRunOn(Format))
      Report(Source.IsUserSupplied, wrongProcessor(**Object, Format));
    else
      Candidates.push_back({*Object, Source.IsUserSupplied});
  }
  if (Candidates.empty() && Deferred.empty())
    return {};

  for (size_t Engine = 0; Engine < TheCapture.files().Engines.size(); ++Engine)
    if (Searches.empty() || any_of(Candidates, [&](const Candidate &Cand) {
          return mayRunElsewhere(Cand);
        }))
      readUntilBound(Engine);
  for (auto &[Entry, State] : Searches)
    if (!State.IsOver && !Code.hasObjectFor(Entry))
      conclude(State);
  bindByLoadSize();

  constexpr size_t MaxNamed = 3;
  for (const Candidate &Cand : Candidates)
    if (!Cand.IsBound && !Searches.empty())
      Report(
          Cand.IsUserSupplied,
          {Diagnostic::Warning, "wrong_code_object",
           formatv("'{0}' is the wrong code object, or did not run: no "
                   "traced wave fits it{1}",
                   Cand.Object->name(),
                   LoadSizes.empty() ? ""
                                     : ", and no load record has its size")});
  for (const Diagnostic &Diag :
       ArrayRef(Deferred).take_front(LacksCode ? MaxNamed : 0))
    Code.addDiagnostic(Diag);
  std::vector<std::string> Processors;
  for (const Candidate &Cand : Candidates)
    if (Cand.IsBound || Searches.empty())
      Processors.emplace_back(Cand.Object->processor());
  return Processors;
}

std::vector<std::string> sqtt::bindObjects(const Capture &TheCapture,
                                           ObjectMap &Code,
                                           TraceFormat Format) {
  return Binder(TheCapture, Code, Format).run();
}

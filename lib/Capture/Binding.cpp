//===- Binding.cpp - Find where an object without an id ran ---------------===//

#include "Capture/Binding.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;
using namespace sqtt;

namespace {

struct Candidate {
  std::shared_ptr<CodeObject> Object;
  bool IsGiven = false, IsBound = false;
};

/// One candidate at one place.
struct Trial final : CodeSource {
  Candidate *Of = nullptr;
  uint64_t Id = 0, Base = 0;
  bool Fits = false, HasLoadSize = false, AgreesWithListing = false;
  /// The records before the first that did not fit.
  size_t Matched = 0;

  std::optional<CodeInfo> describe(TraceFormat Format, Pc Where) override {
    return Where.Object == Id
               ? Of->Object->classify(Format, Where.Address - Base)
               : std::nullopt;
  }
  auto rank() const {
    return std::tuple(Fits, Fits && AgreesWithListing, HasLoadSize,
                      Fits ? 0 : Matched);
  }
  /// One that nearly fits is bound too, so that it can be named as stale.
  bool isPlausible() const {
    constexpr size_t TooManyForChance = 24;
    return Fits || HasLoadSize || Matched >= TooManyForChance;
  }
};

/// The search for the code of the waves that began at one pc.
struct Search {
  /// By their start and length.
  std::set<std::pair<int64_t, size_t>> Tried;
  std::optional<Trial> Best;
  bool IsOver = false;
};

class Binder final : public TraceConsumer {
public:
  Binder(Capture &TheCapture, TraceFormat Format)
      : TheCapture(TheCapture), Format(Format) {}

  std::vector<std::string> run();

private:
  void onEvent(const Event &Record) override {
    if (Record.Kind == EventKind::CodeObjectLoad)
      LoadSizes[Record.Object.Id] = Record.Object.Size;
  }
  void onWave(Wave &W) override;
  std::vector<Trial> placesOf(Pc Entry);
  void attempt(Trial &Own, const Wave &W);
  void bind(const Trial &Best);
  void conclude(Search &Own);
  void warnIfAmbiguous(Pc Entry, const Trial &Best, ArrayRef<Trial> Trials);
  bool mayRunElsewhere(const Candidate &Own) const;
  void bindByLoadSize();
  void readUntilBound(size_t Engine);
  bool allAreBound() const {
    return all_of(Candidates, [](const Candidate &Own) { return Own.IsBound; });
  }

  Capture &TheCapture;
  TraceFormat Format;
  std::vector<Candidate> Candidates;
  std::map<uint64_t, uint64_t> LoadSizes;
  std::map<Pc, Search> Searches;
  bool LacksCode = false, IsWholeTrace = false;
};

} // namespace

/// Where an object would lie if the wave that began at \p Entry were its own.
std::vector<Trial> Binder::placesOf(Pc Entry) {
  // A kernel that preloads its arguments begins this far past its symbol.
  constexpr uint64_t Prologue = 256, Page = 4096;
  std::vector<Trial> Trials;
  for (Candidate &Own : Candidates) {
    const CodeImage &Image = Own.Object->image();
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
      Trial &Added = Trials.emplace_back();
      Added.Of = &Own;
      Added.Id = Entry.Object;
      Added.Base = Base;
      Added.HasLoadSize =
          Entry.Object && Image.loadSize() == LoadSizes[Entry.Object];
    }
  }
  return Trials;
}

void Binder::attempt(Trial &Own, const Wave &W) {
  Wave Copy = W;
  Anomalies Found;
  Stitcher(Format, TheCapture.options().Rules, Own).stitch(Copy, Found);
  const std::optional<StitchFailure> &Failure = Copy.Stitch.Failure;
  Own.Matched = Failure ? Failure->Index : Copy.Instructions.size();
  // A call into another object, or a loss, says nothing against this one.
  Own.Fits = Own.Matched &&
             (!Failure || Failure->Cause == Anomaly::LostTokens ||
              (Failure->Cause == Anomaly::NoCode && W.Anchors.size() > 1));
  Own.AgreesWithListing =
      Own.Fits && Own.Id &&
      !TheCapture.code().contradictsListing(Own.Id, *Own.Of->Object);
}

void Binder::bind(const Trial &Best) {
  Best.Of->IsBound = true;
  if (Best.Id)
    TheCapture.code().bind(Best.Id, Best.Of->Object);
  else
    TheCapture.code().bindAt(Best.Base, Best.Of->Object);
}

// The first wave may be damaged, so a few get their turn before an object that
// does not fit is taken.
void Binder::onWave(Wave &W) {
  constexpr size_t MaxRecords = 1 << 16, MaxEntries = 4096, Enough = 1024,
                   MaxTries = 8;
  // Telling several objects apart takes as much of a wave as can be had.
  if (!W.HasEnd && !IsWholeTrace &&
      W.Instructions.size() < (Candidates.size() == 1 ? Enough : MaxRecords))
    return;
  if (W.Instructions.empty() || !W.Entry.isKnown() ||
      Searches.size() == MaxEntries)
    return;
  Search &Own = Searches[W.Entry];
  if (Own.IsOver || TheCapture.code().hasObjectFor(W.Entry) ||
      !Own.Tried.insert({W.Begin, W.Instructions.size()}).second)
    return;
  if (W.Instructions.size() > MaxRecords) {
    W.Instructions.resize(MaxRecords);
    W.HasEnd = false;
  }
  std::vector<Trial> Trials = placesOf(W.Entry);
  for (Trial &Next : Trials) {
    attempt(Next, W);
    if (!Own.Best || Own.Best->rank() < Next.rank())
      Own.Best = Next;
  }
  if (Own.Best && Own.Best->Fits) {
    warnIfAmbiguous(W.Entry, *Own.Best, Trials);
    conclude(Own);
  } else if (Own.Tried.size() == MaxTries) {
    conclude(Own);
  }
}

void Binder::conclude(Search &Own) {
  Own.IsOver = true;
  if (Own.Best && Own.Best->isPlausible())
    bind(*Own.Best);
  else
    LacksCode = true;
}

void Binder::warnIfAmbiguous(Pc Entry, const Trial &Best,
                             ArrayRef<Trial> Trials) {
  const Trial *Other = find_if(Trials, [&](const Trial &Own) {
    return Own.rank() == Best.rank() &&
           (Own.Of != Best.Of || Own.Base != Best.Base);
  });
  if (Other != Trials.end())
    TheCapture.code().add(
        {Diagnostic::Warning, "ambiguous_code_object",
         formatv("the wave that began at {0:x} fits '{1}', which "
                 "is used, but also code in '{2}'",
                 Entry.Address, Best.Of->Object->name(),
                 Other->Of->Object->name()),
         "Name the one that ran with --code-object FILE,id=N or "
         "FILE,base=ADDR."});
}

// A folder may hold many objects that the process never loaded.
bool Binder::mayRunElsewhere(const Candidate &Own) const {
  return !Own.IsBound &&
         (Own.IsGiven || LoadSizes.empty() ||
          any_of(LoadSizes, [&](const auto &Load) {
            return Load.second == Own.Object->image().loadSize() &&
                   !TheCapture.code().hasObjectFor({0, Load.first});
          }));
}

// For objects that are only called, or whose waves were not traced in detail.
void Binder::bindByLoadSize() {
  for (Candidate &Own : Candidates) {
    uint64_t Size = Own.Object->image().loadSize();
    auto Loads = make_filter_range(LoadSizes, [&](const auto &Load) {
      return Load.second == Size &&
             !TheCapture.code().hasObjectFor({0, Load.first});
    });
    auto Twins = count_if(Candidates, [&](const Candidate &Other) {
      return Other.Object->image().loadSize() == Size;
    });
    if (!Own.IsBound && Size && Twins == 1 && hasSingleElement(Loads)) {
      Own.IsBound = true;
      TheCapture.code().bind(Loads.begin()->first, Own.Object);
    }
  }
}

// Ever longer starts of the trace are read, since one wave may fill all of it.
void Binder::readUntilBound(size_t Engine) {
  constexpr size_t FirstPrefix = 1 << 17, Growth = 16;
  for (size_t Prefix = FirstPrefix;; Prefix *= Growth) {
    IsWholeTrace = Prefix >= TheCapture.bytes(Engine).Size;
    TheCapture.decode(Engine, *this, false, Prefix);
    if (IsWholeTrace || (!Searches.empty() && allAreBound()))
      return;
  }
}

std::vector<std::string> Binder::run() {
  std::vector<Diagnostic> IfCodeLacks;
  auto Report = [&](bool IsGiven, Diagnostic What) {
    if (IsGiven)
      TheCapture.code().add(std::move(What));
    else
      IfCodeLacks.push_back(std::move(What));
  };
  for (const ObjectFile &Source : TheCapture.files().Objects) {
    if (Source.Id || Source.Base)
      continue;
    Expected<std::shared_ptr<CodeObject>> Object = CodeObject::open(Source);
    if (!Object)
      Report(Source.IsGiven, {Diagnostic::Warning, "bad_code_object",
                              toString(Object.takeError())});
    else if (!(*Object)->canRunOn(Format))
      Report(Source.IsGiven, wrongProcessor(**Object, Format));
    else
      Candidates.push_back({*Object, Source.IsGiven});
  }
  if (Candidates.empty() && IfCodeLacks.empty())
    return {};

  for (size_t Engine = 0; Engine < TheCapture.files().Engines.size(); ++Engine)
    if (Searches.empty() || any_of(Candidates, [&](const Candidate &Own) {
          return mayRunElsewhere(Own);
        }))
      readUntilBound(Engine);
  for (auto &[Entry, Own] : Searches)
    if (!Own.IsOver && !TheCapture.code().hasObjectFor(Entry))
      conclude(Own);
  bindByLoadSize();

  constexpr size_t MaxNamed = 3;
  for (const Candidate &Own : Candidates)
    if (!Own.IsBound && !Searches.empty())
      Report(
          Own.IsGiven,
          {Diagnostic::Warning, "wrong_code_object",
           formatv("'{0}' is the wrong code object, or did not run: no "
                   "traced wave fits it{1}",
                   Own.Object->name(),
                   LoadSizes.empty() ? ""
                                     : ", and no load record has its size")});
  for (const Diagnostic &Own :
       ArrayRef(IfCodeLacks).take_front(LacksCode ? MaxNamed : 0))
    TheCapture.code().add(Own);
  std::vector<std::string> Processors;
  for (const Candidate &Own : Candidates)
    if (Own.IsBound || Searches.empty())
      Processors.emplace_back(Own.Object->processor());
  return Processors;
}

std::vector<std::string> sqtt::bindObjects(Capture &TheCapture,
                                           TraceFormat Format) {
  return Binder(TheCapture, Format).run();
}

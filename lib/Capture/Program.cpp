//===- Program.cpp - All the code of one dispatch -------------------------===//

#include "Capture/Program.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

Diagnostic sqtt::wrongProcessor(const CodeObject &Object, TraceFormat Format) {
  return {Diagnostic::Warning, "wrong_code_object",
          formatv("'{0}' is the wrong code object: it is for {1}, and the "
                  "trace is from {2}",
                  Object.name(), Object.processor(), nameOf(Format))};
}

Program::Program(const DispatchFiles &Files, TraceFormat Format)
    : Format(Format), Objects(Files.Objects) {
  for (const ObjectFile &Object : Files.Objects) {
    if (Object.Id && Object.IsGiven)
      ById.try_emplace(*Object.Id, Unit{Object, nullptr, nullptr});
    if (Object.Base)
      ByBase.emplace(*Object.Base, Unit{Object, nullptr, nullptr});
  }
  if (std::string Path = Files.ViewerFolder + "/code.json";
      !Files.ViewerFolder.empty() && sys::fs::exists(Path))
    UnreadListings = Path;
}

std::shared_ptr<Listing> Program::listingOf(uint64_t Id) {
  if (std::string Path = std::exchange(UnreadListings, ""); !Path.empty())
    if (Error Why = Listing::read(Path).moveInto(Listings))
      Diagnostics.push_back(
          {Diagnostic::Note, "bad_listing", toString(std::move(Why)), "",
           std::nullopt, std::nullopt, std::nullopt, /*IsAlwaysShown=*/true});
  auto It = Listings.find(Id);
  return It == Listings.end() ? nullptr : It->second;
}

/// Opens the unit's object, and drops it if it cannot be the code that ran.
void Program::settle(Unit &Own, uint64_t Id) {
  if (std::exchange(Own.IsSettled, true))
    return;
  if (Own.Source)
    if (Error Why = CodeObject::open(*Own.Source).moveInto(Own.Object))
      Diagnostics.push_back(
          {Diagnostic::Warning, "bad_code_object", toString(std::move(Why))});
  if (Own.Object && !Own.Object->canRunOn(Format)) {
    Diagnostics.push_back(wrongProcessor(*Own.Object, Format));
    Own.Object.reset();
  }
  Own.Listed = Id ? listingOf(Id) : nullptr;
  if (!Own.Object || !Own.Listed)
    return;
  std::optional<uint64_t> At = Own.Listed->firstDifference(Format, *Own.Object);
  if (!At)
    return;
  std::string Difference =
      formatv("At {0:x} it has `{1}`, and code.json has `{2}`", *At,
              Own.Object->text(Format, *At), Own.Listed->text(Format, *At));
  // An id from the profiler or the user is better evidence than a listing; one
  // that was inferred is not.
  if (Own.Source) {
    Diagnostics.push_back(
        {Diagnostic::Warning, "stale_listing",
         formatv("'{0}' disagrees with code.json, which is not used. {1}",
                 Own.Object->name(), Difference)});
    Own.Listed.reset();
    return;
  }
  Diagnostics.push_back(
      {Diagnostic::Warning, "stale_code_object",
       formatv("'{0}' is stale: it is not the build that ran. "
               "{1}. code.json is used instead",
               Own.Object->name(), Difference)});
  Own.Object.reset();
}

Program::Unit &Program::unitOf(uint64_t Id) {
  auto [It, IsNew] = ById.try_emplace(Id);
  if (IsNew) {
    const ObjectFile *Found = find_if(
        Objects, [&](const ObjectFile &Object) { return Object.Id == Id; });
    if (Found != Objects.end())
      It->second.Source = *Found;
  }
  return It->second;
}

Program::Located Program::locate(Pc Where) {
  if (Where.Object) {
    Unit &Own = unitOf(Where.Object);
    settle(Own, Where.Object);
    Own.IsUsed = true;
    CodeText *Code = Own.Object ? static_cast<CodeText *>(Own.Object.get())
                                : Own.Listed.get();
    return {Code, &Own, Where.Address};
  }
  for (auto It = ByBase.lower_bound(Where.Address);
       Where.isKnown() && It != ByBase.end(); ++It) {
    auto &[Base, Own] = *It;
    settle(Own, 0);
    if (Own.Object && Own.Object->image().codeAt(Where.Address - Base).Size) {
      Own.IsUsed = true;
      return {Own.Object.get(), &Own, Where.Address - Base};
    }
  }
  return {};
}

void Program::bind(uint64_t Id, std::shared_ptr<CodeObject> Code) {
  std::scoped_lock Guard(Lock);
  ById[Id] = {std::nullopt, std::move(Code), nullptr};
}

void Program::bindAt(uint64_t Base, std::shared_ptr<CodeObject> Code) {
  std::scoped_lock Guard(Lock);
  ByBase.emplace(Base, Unit{std::nullopt, std::move(Code), nullptr});
}

bool Program::hasObjectFor(Pc Where) {
  std::scoped_lock Guard(Lock);
  if (!Where.Object)
    return locate(Where).Code;
  const Unit &Found = unitOf(Where.Object);
  return Found.Source || Found.Object;
}

bool Program::contradictsListing(uint64_t Id, CodeObject &Code) {
  std::scoped_lock Guard(Lock);
  std::shared_ptr<Listing> Listed = listingOf(Id);
  return Listed && Listed->firstDifference(Format, Code);
}

std::optional<CodeInfo> Program::describe(TraceFormat TraceIs, Pc Where) {
  std::scoped_lock Guard(Lock);
  Located At = TraceIs == Format ? locate(Where) : Located();
  return At.Code ? At.Code->classify(Format, At.Address) : std::nullopt;
}

const ParsedFuncmap *Program::parsedFuncmapAt(Pc Entry) {
  std::scoped_lock Guard(Lock);
  Located At = locate(Entry);
  return At.In && At.In->Object ? &At.In->Object->funcmap() : nullptr;
}

const Funcmap *Program::funcmapAt(Pc Entry) {
  const ParsedFuncmap *Parsed = parsedFuncmapAt(Entry);
  return Parsed ? &Parsed->Map : nullptr;
}

std::optional<FunctionRange> Program::functionAt(Pc Where) {
  std::scoped_lock Guard(Lock);
  Located At = locate(Where);
  std::optional<FunctionRange> Range =
      At.Code ? At.Code->functionAt(At.Address) : std::nullopt;
  if (Range)
    Range->Address += Where.Address - At.Address;
  return Range;
}

std::string Program::text(Pc Where) {
  std::scoped_lock Guard(Lock);
  Located At = locate(Where);
  CodeObject *Object = At.In ? At.In->Object.get() : nullptr;
  if (!Object || Object->waveSizeAt(Format, At.Address))
    return At.Code ? At.Code->text(Format, At.Address) : "";
  if (FindWaveSize)
    TracedWaveSize = std::exchange(FindWaveSize, nullptr)();
  return Object->text(Format, At.Address, TracedWaveSize);
}

// An object may have been stripped since rocprofv3 listed its lines.
std::vector<SourceFrame> Program::frames(Pc Where) {
  std::scoped_lock Guard(Lock);
  Located At = locate(Where);
  if (!At.Code)
    return {};
  std::vector<SourceFrame> Frames = At.Code->frames(At.Address);
  if (At.In->Object && !is_contained(WithLines, At.In->Object))
    WithLines.push_back(At.In->Object);
  return Frames.empty() && At.In->Listed ? At.In->Listed->frames(At.Address)
                                         : Frames;
}

std::vector<CompiledSource> Program::compiledSources(StringRef Path) {
  std::scoped_lock Guard(Lock);
  std::vector<CompiledSource> All;
  for (const std::shared_ptr<CodeObject> &Object : WithLines)
    append_range(All, Object->debugInfo()->compiledSources(Path));
  return All;
}

std::vector<Diagnostic> Program::debugInfoFindings() {
  std::scoped_lock Guard(Lock);
  std::vector<Diagnostic> All;
  for (const std::shared_ptr<CodeObject> &Object : WithLines)
    if (StringRef Damage = Object->debugInfo()->damage(); !Damage.empty())
      All.push_back({Diagnostic::Warning, "damaged_debug_info",
                     formatv("'{0}' has damaged debug information, so source "
                             "lines may be missing or wrong: {1}",
                             Object->name(), Damage),
                     "Copy or build the file again."});
  sort(All, [](const Diagnostic &A, const Diagnostic &B) {
    return A.Message < B.Message;
  });
  return All;
}

std::string Program::originOf(Pc Where) {
  std::scoped_lock Guard(Lock);
  Located At = locate(Where);
  return At.Code ? At.Code->name() : "";
}

uint64_t Program::baseOf(Pc Where) {
  std::scoped_lock Guard(Lock);
  return Where.Address - locate(Where).Address;
}

const CodeObject *Program::objectOf(Pc Where) {
  std::scoped_lock Guard(Lock);
  Located At = locate(Where);
  return At.In ? At.In->Object.get() : nullptr;
}

std::vector<ObjectFile> Program::givenInVain() {
  std::scoped_lock Guard(Lock);
  std::vector<ObjectFile> Unused;
  auto Gather = [&](const auto &Units) {
    for (const auto &[Key, Own] : Units)
      if (Own.Source && Own.Source->IsGiven && !Own.IsUsed)
        Unused.push_back(*Own.Source);
  };
  Gather(ById);
  Gather(ByBase);
  return Unused;
}

void Program::add(Diagnostic More) {
  std::scoped_lock Guard(Lock);
  Diagnostics.push_back(std::move(More));
}

std::vector<Diagnostic> Program::findings() {
  std::scoped_lock Guard(Lock);
  sort(Diagnostics, [](const Diagnostic &A, const Diagnostic &B) {
    return A.Message < B.Message;
  });
  return Diagnostics;
}

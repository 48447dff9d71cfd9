//===- ObjectMap.cpp - Find the code object that holds a pc ---------------===//

#include "Capture/Code/ObjectMap.h"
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

ObjectMap::ObjectMap(const DispatchFiles &Files, TraceFormat Format,
                     std::function<unsigned()> FindWaveSize)
    : Format(Format), Objects(Files.Objects),
      FindWaveSize(std::move(FindWaveSize)) {
  for (const ObjectFile &Object : Files.Objects) {
    if (Object.Id && Object.IsUserSupplied)
      ById.try_emplace(*Object.Id, Mapping{Object});
    if (Object.Base)
      ByBase.emplace(*Object.Base, Mapping{Object});
  }
  if (std::string Path = Files.ViewerFolder + "/code.json";
      !Files.ViewerFolder.empty() && sys::fs::exists(Path))
    UnreadListingPath = Path;
}

std::shared_ptr<Listing> ObjectMap::listingOf(uint64_t Id) {
  if (std::string Path = std::exchange(UnreadListingPath, ""); !Path.empty())
    if (Error Err = Listing::read(Path).moveInto(Listings)) {
      Diagnostics.push_back(
          {Diagnostic::Note, "bad_listing", toString(std::move(Err))});
      Diagnostics.back().IsAlwaysShown = true;
    }
  auto It = Listings.find(Id);
  return It == Listings.end() ? nullptr : It->second;
}

/// Opens the object and the listing of a mapping, and drops the one that cannot
/// be the code that ran.
void ObjectMap::load(Mapping &Mapped, uint64_t Id) {
  if (std::exchange(Mapped.IsLoaded, true))
    return;
  std::shared_ptr<CodeObject> &Object = Mapped.Object;
  if (Mapped.File)
    if (Error Err = CodeObject::open(*Mapped.File).moveInto(Object))
      Diagnostics.push_back(
          {Diagnostic::Warning, "bad_code_object", toString(std::move(Err))});
  if (Object && !Object->canRunOn(Format)) {
    Diagnostics.push_back(wrongProcessor(*Object, Format));
    Object.reset();
  }
  Mapped.ListedCode = Id ? listingOf(Id) : nullptr;
  if (!Object || !Mapped.ListedCode)
    return;
  std::optional<uint64_t> Address =
      Mapped.ListedCode->firstDifference(Format, *Object);
  if (!Address)
    return;
  std::string Difference =
      formatv("At {0:x} it has `{1}`, and code.json has `{2}`", *Address,
              Object->text(Format, *Address),
              Mapped.ListedCode->text(Format, *Address));
  // An id from the profiler or the user is better evidence than a listing. An
  // id that was inferred is not.
  if (Mapped.File) {
    Diagnostics.push_back(
        {Diagnostic::Warning, "stale_listing",
         formatv("'{0}' disagrees with code.json, which is not used. {1}",
                 Object->name(), Difference)});
    Mapped.ListedCode.reset();
    return;
  }
  Diagnostics.push_back(
      {Diagnostic::Warning, "stale_code_object",
       formatv("'{0}' is stale: it is not the build that ran. "
               "{1}. code.json is used instead",
               Object->name(), Difference)});
  Object.reset();
}

ObjectMap::Mapping &ObjectMap::mappingOf(uint64_t Id) {
  auto [It, Inserted] = ById.try_emplace(Id);
  if (Inserted) {
    const ObjectFile *File = find_if(
        Objects, [&](const ObjectFile &Object) { return Object.Id == Id; });
    if (File != Objects.end())
      It->second.File = *File;
  }
  return It->second;
}

ObjectMap::Location ObjectMap::locate(Pc Inst) {
  if (Inst.Object) {
    Mapping &Mapped = mappingOf(Inst.Object);
    load(Mapped, Inst.Object);
    Mapped.IsUsed = true;
    CodeObject *Object = Mapped.Object.get();
    Listing *ListedCode = Mapped.ListedCode.get();
    return {Object ? static_cast<CodeText *>(Object) : ListedCode, Object,
            ListedCode, Inst.Address};
  }
  for (auto It = ByBase.lower_bound(Inst.Address);
       Inst.isKnown() && It != ByBase.end(); ++It) {
    auto &[Base, Mapped] = *It;
    load(Mapped, /*Id=*/0);
    CodeObject *Object = Mapped.Object.get();
    if (Object && Object->image().codeAt(Inst.Address - Base).Size) {
      Mapped.IsUsed = true;
      return {Object, Object, nullptr, Inst.Address - Base};
    }
  }
  return {};
}

void ObjectMap::bindId(uint64_t Id, std::shared_ptr<CodeObject> Object) {
  std::scoped_lock Lock(Mutex);
  ById[Id] = {std::nullopt, std::move(Object)};
}

void ObjectMap::bindBase(uint64_t Base, std::shared_ptr<CodeObject> Object) {
  std::scoped_lock Lock(Mutex);
  ByBase.emplace(Base, Mapping{std::nullopt, std::move(Object)});
}

bool ObjectMap::hasObjectFor(Pc Inst) {
  std::scoped_lock Lock(Mutex);
  if (!Inst.Object)
    return locate(Inst).Code;
  const Mapping &Mapped = mappingOf(Inst.Object);
  return Mapped.File || Mapped.Object;
}

bool ObjectMap::contradictsListing(uint64_t Id, CodeObject &Object) {
  std::scoped_lock Lock(Mutex);
  std::shared_ptr<Listing> ListedCode = listingOf(Id);
  return ListedCode && ListedCode->firstDifference(Format, Object);
}

std::optional<CodeInfo> ObjectMap::describe(TraceFormat WaveFormat, Pc Inst) {
  std::scoped_lock Lock(Mutex);
  Location Loc = WaveFormat == Format ? locate(Inst) : Location();
  return Loc.Code ? Loc.Code->classify(Format, Loc.Address) : std::nullopt;
}

Pc ObjectMap::withDisplacement(Pc Inst) {
  std::scoped_lock Lock(Mutex);
  Location Loc = locate(Inst);
  const OriginRun *Run =
      Loc.Object ? Loc.Object->origins().find(Loc.Address) : nullptr;
  Inst.IsPlanted = Run && Run->IsPlanted;
  // Planted code has no original, and so keeps its own address.
  Inst.Displacement = Run && !Run->IsPlanted ? Run->Address - Run->Origin : 0;
  return Inst;
}

const ParsedFuncmap *ObjectMap::parsedFuncmapAt(Pc Entry) {
  std::scoped_lock Lock(Mutex);
  CodeObject *Object = locate(Entry).Object;
  return Object ? &Object->funcmap() : nullptr;
}

const Funcmap *ObjectMap::funcmapAt(Pc Entry) {
  const ParsedFuncmap *Parsed = parsedFuncmapAt(Entry);
  return Parsed ? &Parsed->Map : nullptr;
}

std::optional<FunctionRange> ObjectMap::functionAt(Pc Inst) {
  std::scoped_lock Lock(Mutex);
  Location Loc = locate(Inst);
  std::optional<FunctionRange> Range =
      Loc.Code ? Loc.Code->functionAt(Loc.Address) : std::nullopt;
  if (Range)
    Range->Address += Inst.Address - Loc.Address;
  return Range;
}

std::string ObjectMap::text(Pc Inst) {
  std::scoped_lock Lock(Mutex);
  Location Loc = locate(Inst);
  if (!Loc.Object || Loc.Object->waveSizeAt(Format, Loc.Address))
    return Loc.Code ? Loc.Code->text(Format, Loc.Address) : "";
  if (!TracedWaveSize)
    TracedWaveSize = FindWaveSize();
  return Loc.Object->text(Format, Loc.Address, *TracedWaveSize);
}

std::vector<SourceFrame> ObjectMap::frames(Pc Inst) {
  std::scoped_lock Lock(Mutex);
  Location Loc = locate(Inst);
  if (!Loc.Code)
    return {};
  std::vector<SourceFrame> Frames = Loc.Code->frames(Loc.Address);
  if (Loc.Object && !is_contained(ObjectsWithLines, Loc.Object))
    ObjectsWithLines.push_back(Loc.Object);
  // The object may have been stripped since rocprofv3 listed its lines.
  return Frames.empty() && Loc.ListedCode ? Loc.ListedCode->frames(Loc.Address)
                                          : Frames;
}

bool ObjectMap::hasStaticScopes(Pc Inst) {
  std::scoped_lock Lock(Mutex);
  CodeObject *Object = locate(Inst).Object;
  return Object && Object->openDebugInfo().hasStaticScopes();
}

std::vector<CompiledSource> ObjectMap::compiledSources(StringRef Path) {
  std::scoped_lock Lock(Mutex);
  std::vector<CompiledSource> Sources;
  for (const CodeObject *Object : ObjectsWithLines)
    append_range(Sources, Object->debugInfo()->compiledSources(Path));
  return Sources;
}

std::string ObjectMap::originOf(Pc Inst) {
  std::scoped_lock Lock(Mutex);
  CodeText *Code = locate(Inst).Code;
  return Code ? Code->name() : "";
}

uint64_t ObjectMap::baseOf(Pc Inst) {
  std::scoped_lock Lock(Mutex);
  return Inst.Address - locate(Inst).Address;
}

const CodeObject *ObjectMap::objectOf(Pc Inst) {
  std::scoped_lock Lock(Mutex);
  return locate(Inst).Object;
}

std::vector<ObjectFile> ObjectMap::unusedUserObjects() {
  std::scoped_lock Lock(Mutex);
  std::vector<ObjectFile> Unused;
  for (const auto &[Key, Mapped] :
       concat<std::pair<const uint64_t, Mapping>>(ById, ByBase))
    if (Mapped.File && Mapped.File->IsUserSupplied && !Mapped.IsUsed)
      Unused.push_back(*Mapped.File);
  return Unused;
}

void ObjectMap::addDiagnostic(Diagnostic Diag) {
  std::scoped_lock Lock(Mutex);
  Diagnostics.push_back(std::move(Diag));
}

static std::vector<Diagnostic> sortedByMessage(std::vector<Diagnostic> Diags) {
  sort(Diags, [](const Diagnostic &A, const Diagnostic &B) {
    return A.Message < B.Message;
  });
  return Diags;
}

std::vector<Diagnostic> ObjectMap::diagnostics() {
  std::scoped_lock Lock(Mutex);
  return sortedByMessage(Diagnostics);
}

std::vector<Diagnostic> ObjectMap::debugInfoDiagnostics() {
  std::scoped_lock Lock(Mutex);
  std::vector<Diagnostic> Warnings;
  for (const CodeObject *Object : ObjectsWithLines)
    if (StringRef Damage = Object->debugInfo()->damage(); !Damage.empty())
      Warnings.push_back(
          {Diagnostic::Warning, "damaged_debug_info",
           formatv("'{0}' has damaged debug information, so source "
                   "lines may be missing or wrong: {1}",
                   Object->name(), Damage),
           "Copy or build the file again."});
  return sortedByMessage(std::move(Warnings));
}

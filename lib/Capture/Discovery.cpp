//===- Discovery.cpp - Find the dispatches in files and folders -----------===//

#include "Capture/Discovery.h"
#include "Capture/FileNames.h"
#include "Capture/Folder.h"
#include "Capture/Rgp.h"
#include "Support/FileKind.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

using namespace llvm;
using namespace sqtt;
namespace fs = sys::fs;

StringRef sqtt::nameOf(Producer Tool) {
  constexpr const char *Names[] = {"", "rocprofv2", "rocprofv3", "rgp"};
  return Names[static_cast<size_t>(Tool)];
}

namespace {

class Search {
public:
  Error addPath(StringRef Path);
  std::vector<DispatchFiles> Found;

private:
  Error addFolder(StringRef Path, unsigned Depth);
  Error addViewerFolder(StringRef Path, std::pair<uint64_t, uint64_t> Wanted);
  Error addFile(StringRef Path);
  Error addRgp(InputFile File);
  bool isNew(StringRef Path) {
    fs::UniqueID Id;
    return fs::getUniqueID(Path, Id) || Visited.insert(Id).second;
  }

  const Folder &folderOf(StringRef File);

  std::set<fs::UniqueID> Visited;
  /// Those of the files that were named, since a glob names thousands in one.
  std::map<std::string, Folder> Folders;
  /// The first that was met in a folder.
  std::string Archive;
  /// The capture that traces join whose names do not tell which they belong to.
  std::optional<size_t> Loose;
};

} // namespace

Error Search::addRgp(InputFile File) {
  Expected<StringRef> Bytes = File.open();
  Expected<RgpContents> Contents = Bytes ? parseRgp(*Bytes) : Bytes.takeError();
  if (!Contents)
    return createFileError(File.name(), Contents.takeError());
  DispatchFiles &Files = Found.emplace_back();
  Files.Tool = Producer::Rgp;
  Files.Process = File.name();
  for (const RgpContents::Trace &Trace : Contents->Traces)
    Files.Engines.push_back(
        {Trace.Engine, File.part(Trace.Data, "engine " + Twine(Trace.Engine)),
         Trace.TracedUnit});
  std::vector<ObjectFile> Objects;
  for (auto [Index, Object] : enumerate(Contents->Objects)) {
    InputFile Part = File.part(Object.Elf, "object " + Twine(Index));
    for (uint64_t Base : Object.Bases)
      Objects.push_back({Part, std::nullopt, Base});
    if (Object.Bases.empty())
      Objects.push_back({Part});
  }
  Files.Objects = ObjectList(std::move(Objects));
  if (!Contents->Damage.empty())
    Files.Diagnostics.push_back(
        {Diagnostic::Warning, "damaged_container",
         "'" + File.name() + "' is damaged: " + Contents->Damage});
  return Error::success();
}

Error Search::addFolder(StringRef Path, unsigned Depth) {
  if (!isNew(Path))
    return Error::success();
  Expected<Folder> Here = Folder::read(Path);
  if (!Here)
    return Here.takeError();
  append_range(Found, Here->dispatches());
  if (Archive.empty() && !Here->Archives.empty())
    Archive = Here->Archives.front();
  for (const std::string &File : Here->RgpFiles)
    if (Error Why = addRgp(InputFile(File))) {
      // It is listed, and does not hide the captures beside it.
      DispatchFiles &Files = Found.emplace_back();
      Files.Tool = Producer::Rgp;
      Files.Process = File;
      Files.Diagnostics.push_back(
          {Diagnostic::Warning, "not_a_trace", toString(std::move(Why))});
    }
  for (const std::string &Below : Here->Subfolders)
    if (Depth && !parseViewerFolderName(sys::path::filename(Below)))
      consumeError(addFolder(Below, Depth - 1));
  return Error::success();
}

// The viewer's folder stands for its dispatch, whose traces lie outside it.
Error Search::addViewerFolder(StringRef Path,
                              std::pair<uint64_t, uint64_t> Wanted) {
  Search Above;
  if (Error Why = Above.addFolder(sys::path::parent_path(Path), 1))
    return Why;
  size_t Before = Found.size();
  for (DispatchFiles &Files : Above.Found)
    if (Files.Agent == Wanted.first && Files.Number == Wanted.second)
      Found.push_back(std::move(Files));
  if (Found.size() == Before)
    return createFileError(
        Path, createStringError("this is the viewer's JSON, and the "
                                ".att files of its dispatch are not "
                                "beside it"));
  return Error::success();
}

const Folder &Search::folderOf(StringRef File) {
  auto [It, IsNew] = Folders.try_emplace(sys::path::parent_path(File).str());
  if (IsNew)
    consumeError(Folder::read(It->first).moveInto(It->second));
  return It->second;
}

Error Search::addFile(StringRef Path) {
  InputFile File(Path.str());
  Expected<StringRef> Bytes = File.open();
  if (!Bytes)
    return createFileError(Path, Bytes.takeError());
  if (!isNew(Path))
    return Error::success();
  if (std::string Advice = explainArchive(*Bytes); !Advice.empty())
    return createFileError(Path, createStringError(Twine(Advice)));
  if (isRgp(*Bytes) || Path.ends_with_insensitive(".rgp"))
    return addRgp(File);

  StringRef Name = sys::path::filename(Path);
  DispatchFiles Files;
  Files.Process = Path;
  if (Path != "-")
    Files = folderOf(Path).surroundingsOf(Name);
  auto Same = find_if(Found, [&](const DispatchFiles &Other) {
    return Files.Tool != Producer::Unknown && Other.Number == Files.Number &&
           Other.Agent == Files.Agent && Other.Process == Files.Process;
  });
  size_t Index = Same - Found.begin();
  if (Files.Tool == Producer::Unknown)
    Loose = Index = Loose.value_or(Index);
  if (Index == Found.size())
    Found.push_back(std::move(Files));
  // A pipe can be read only once, but a glob's files must not all stay open.
  if (Path != "-" && fs::is_regular_file(Path))
    File = InputFile(Path.str());
  Found[Index].Engines.push_back(
      {parseTraceName(Name).Engine.value_or(0), File});
  return Error::success();
}

Error Search::addPath(StringRef Path) {
  constexpr unsigned MaxDepth = 16;
  if (!fs::is_directory(Path))
    return addFile(Path);
  SmallString<256> Real;
  if (!fs::real_path(Path, Real))
    if (auto Wanted = parseViewerFolderName(sys::path::filename(Real)))
      return addViewerFolder(Real, *Wanted);
  if (Error Why = addFolder(Path, MaxDepth))
    return Why;
  if (Found.empty() && !Archive.empty())
    return createFileError(
        Path, createStringError("there is no .att or .rgp file in it or below "
                                "it, but there is '" +
                                Archive + "'; unpack that first"));
  if (Found.empty())
    return createFileError(
        Path, createStringError("there is no .att or .rgp file in it or "
                                "below it; was rocprofv3 given --att?"));
  return Error::success();
}

/// A trace's folder and its name there. Links to one file stay apart.
using TraceKey = std::pair<fs::UniqueID, std::string>;

static TraceKey keyOf(const InputFile &File) {
  StringRef Above = sys::path::parent_path(File.path());
  TraceKey Key{{0, 0}, File.name()};
  if (!fs::getUniqueID(Above.empty() ? "." : Above, Key.first))
    Key.second = sys::path::filename(File.name());
  return Key;
}

/// Paths may overlap, as a folder and a file in it do. Captures that share a
/// trace are one, and count it once.
static void mergeOverlapping(std::vector<DispatchFiles> &Found) {
  std::map<TraceKey, size_t> Owners;
  std::vector<DispatchFiles> Merged;
  for (DispatchFiles &Files : Found) {
    size_t Owner = Merged.size();
    std::vector<EngineFile> Unseen;
    std::set<TraceKey> Keys;
    for (EngineFile &Engine : std::exchange(Files.Engines, {})) {
      TraceKey Key = keyOf(Engine.File);
      if (auto Known = Owners.find(Key); Known != Owners.end())
        Owner = Known->second;
      else if (Keys.insert(Key).second || Files.Tool == Producer::Rgp)
        Unseen.push_back(std::move(Engine));
    }
    if (Owner == Merged.size())
      Merged.push_back(std::move(Files));
    append_range(Merged[Owner].Engines, Unseen);
    for (const TraceKey &Key : Keys)
      Owners[Key] = Owner;
  }
  Found = std::move(Merged);
}

static StringRef contentsOf(InputFile &File) {
  return expectedToOptional(File.open()).value_or("");
}

/// Whether each trace of \p Loose has the bytes of one in \p Container.
static bool isUnpackedFrom(const DispatchFiles &Loose,
                           DispatchFiles &Container) {
  return all_of(Loose.Engines, [&](const EngineFile &Engine) {
    InputFile File = Engine.File;
    return any_of(Container.Engines, [&](EngineFile &Packed) {
      return contentsOf(Packed.File) == contentsOf(File);
    });
  });
}

/// An .rgp file and the traces that were taken out of it are one dispatch. The
/// container is kept, because it says where its code was loaded.
static void dropUnpacked(std::vector<DispatchFiles> &Found) {
  for (DispatchFiles &Container : Found) {
    if (Container.Tool != Producer::Rgp)
      continue;
    for (DispatchFiles &Loose : Found)
      if (Loose.Tool == Producer::Unknown && !Loose.Engines.empty() &&
          isUnpackedFrom(Loose, Container)) {
        Loose.Engines.clear();
        if (!Container.Objects.size())
          Container.Objects = Loose.Objects;
      }
  }
  erase_if(Found, [](const DispatchFiles &Files) {
    return Files.Tool == Producer::Unknown && Files.Engines.empty();
  });
}

/// The \p Given objects, and those of \p Found that they do not replace.
static ObjectList withGiven(const ObjectList &Found,
                            ArrayRef<ObjectFile> Given) {
  std::vector<ObjectFile> All = Given;
  copy_if(Found, std::back_inserter(All), [&](const ObjectFile &Object) {
    return none_of(Given, [&](const ObjectFile &Other) {
      return Object.Id ? Other.Id == Object.Id
                       : !Object.Base || Other.Base == Object.Base;
    });
  });
  return ObjectList(std::move(All));
}

/// Sorts the engines, and numbers them anew if their names did not tell them
/// apart.
static void orderEngines(std::vector<EngineFile> &Engines) {
  std::set<unsigned> Numbers;
  for (const EngineFile &Engine : Engines)
    Numbers.insert(Engine.Number);
  if (Numbers.size() != Engines.size())
    for (auto [Index, Engine] : enumerate(Engines))
      Engine.Number = Index;
  sort(Engines, [](const EngineFile &A, const EngineFile &B) {
    return A.Number < B.Number;
  });
}

Expected<std::vector<DispatchFiles>>
sqtt::findDispatches(ArrayRef<std::string> Paths, ArrayRef<ObjectFile> Given) {
  Search All;
  for (const std::string &Path : Paths)
    if (Error Why = All.addPath(Path))
      return Why;
  mergeOverlapping(All.Found);
  dropUnpacked(All.Found);
  // Each list that was found is kept beside its result, so that its address
  // stays its own.
  std::map<const ObjectFile *, std::pair<ObjectList, ObjectList>> Lists;
  for (auto [Index, Files] : enumerate(All.Found)) {
    if (Files.Tool != Producer::Rocprofv3)
      Files.Number = Index;
    orderEngines(Files.Engines);
    auto [It, IsNew] = Lists.try_emplace(Files.Objects.begin());
    if (IsNew)
      It->second = {Files.Objects, withGiven(Files.Objects, Given)};
    Files.Objects = It->second.second;
  }
  return std::move(All.Found);
}

//===- Discovery.cpp - Find the dispatches in files and folders -----------===//

#include "sqtt/Capture/Discovery.h"
#include "Capture/Files/FileNames.h"
#include "Capture/Files/Folder.h"
#include "Capture/Files/Rgp.h"
#include "Support/Files/FileKind.h"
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

class DispatchFinder {
public:
  Error addPath(StringRef Path);
  std::vector<DispatchFiles> Dispatches;

private:
  Error addFolder(StringRef Path, unsigned Depth);
  Error addViewerFolder(StringRef Path,
                        std::pair<uint64_t, uint64_t> AgentAndDispatch);
  Error addFile(StringRef Path);
  Error addRgp(InputFile File);
  /// Returns false if the file or folder was visited before, by any path.
  bool markVisited(StringRef Path) {
    fs::UniqueID Id;
    return fs::getUniqueID(Path, Id) || Visited.insert(Id).second;
  }

  const Folder &folderOf(StringRef File);

  std::set<fs::UniqueID> Visited;
  /// The folders of the files that were named. They are read once each, since a
  /// glob may name thousands of files in one folder.
  std::map<std::string, Folder> Folders;
  /// The first archive that was seen in a folder, for the error message.
  std::string FirstArchive;
  /// The index of the dispatch that collects the traces whose names do not say
  /// where they belong.
  std::optional<size_t> LooseIndex;
};

} // namespace

Error DispatchFinder::addRgp(InputFile File) {
  Expected<StringRef> Bytes = File.open();
  Expected<RgpContents> Contents = Bytes ? parseRgp(*Bytes) : Bytes.takeError();
  if (!Contents)
    return createFileError(File.name(), Contents.takeError());
  DispatchFiles &Files = Dispatches.emplace_back();
  Files.Tool = Producer::Rgp;
  Files.Process = File.name();
  for (const RgpContents::Trace &Trace : Contents->Traces)
    Files.Engines.push_back(
        {Trace.Engine, File.slice(Trace.Data, "engine " + Twine(Trace.Engine)),
         Trace.TracedUnit});
  std::vector<ObjectFile> Objects;
  for (auto [Index, Object] : enumerate(Contents->Objects)) {
    InputFile ObjectBytes = File.slice(Object.Elf, "object " + Twine(Index));
    for (uint64_t Base : Object.Bases)
      Objects.push_back({ObjectBytes, std::nullopt, Base});
    if (Object.Bases.empty())
      Objects.push_back({ObjectBytes});
  }
  Files.Objects = ObjectList(std::move(Objects));
  if (!Contents->Damage.empty())
    Files.Diagnostics.push_back(
        {Diagnostic::Warning, "damaged_container",
         "'" + File.name() + "' is damaged: " + Contents->Damage});
  return Error::success();
}

Error DispatchFinder::addFolder(StringRef Path, unsigned Depth) {
  if (!markVisited(Path))
    return Error::success();
  Expected<Folder> Contents = Folder::read(Path);
  if (!Contents)
    return Contents.takeError();
  append_range(Dispatches, Contents->dispatches());
  if (FirstArchive.empty() && !Contents->Archives.empty())
    FirstArchive = Contents->Archives.front();
  for (const std::string &File : Contents->RgpFiles)
    if (Error Err = addRgp(InputFile(File))) {
      // A bad file is listed as a dispatch, so that it does not hide the
      // captures beside it.
      DispatchFiles &Files = Dispatches.emplace_back();
      Files.Tool = Producer::Rgp;
      Files.Process = File;
      Files.Diagnostics.push_back(
          {Diagnostic::Warning, "not_a_trace", toString(std::move(Err))});
    }
  for (const std::string &Subfolder : Contents->Subfolders)
    if (Depth && !parseViewerFolderName(sys::path::filename(Subfolder)))
      consumeError(addFolder(Subfolder, Depth - 1));
  return Error::success();
}

// rocprofv3's viewer folder stands for its dispatch, whose traces lie outside
// it.
Error DispatchFinder::addViewerFolder(
    StringRef Path, std::pair<uint64_t, uint64_t> AgentAndDispatch) {
  DispatchFinder Parent;
  if (Error Err = Parent.addFolder(sys::path::parent_path(Path), 1))
    return Err;
  size_t Before = Dispatches.size();
  for (DispatchFiles &Files : Parent.Dispatches)
    if (Files.Agent == AgentAndDispatch.first &&
        Files.Number == AgentAndDispatch.second)
      Dispatches.push_back(std::move(Files));
  if (Dispatches.size() == Before)
    return createFileError(
        Path, createStringError("this is the viewer's JSON, and the "
                                ".att files of its dispatch are not "
                                "beside it"));
  return Error::success();
}

const Folder &DispatchFinder::folderOf(StringRef File) {
  auto [It, IsNew] = Folders.try_emplace(sys::path::parent_path(File).str());
  if (IsNew)
    consumeError(Folder::read(It->first).moveInto(It->second));
  return It->second;
}

Error DispatchFinder::addFile(StringRef Path) {
  InputFile File(Path.str());
  Expected<StringRef> Bytes = File.open();
  if (!Bytes)
    return createFileError(Path, Bytes.takeError());
  if (!markVisited(Path))
    return Error::success();
  if (std::string Advice = explainArchive(*Bytes); !Advice.empty())
    return createFileError(Path, createStringError(Twine(Advice)));
  if (isRgp(*Bytes) || Path.ends_with_insensitive(".rgp"))
    return addRgp(File);

  StringRef Name = sys::path::filename(Path);
  DispatchFiles Files;
  Files.Process = Path;
  if (Path != "-")
    Files = folderOf(Path).dispatchFor(Name);
  auto Existing = find_if(Dispatches, [&](const DispatchFiles &Other) {
    return Files.Tool != Producer::Unknown && Other.Number == Files.Number &&
           Other.Agent == Files.Agent && Other.Process == Files.Process;
  });
  size_t Index = Existing - Dispatches.begin();
  if (Files.Tool == Producer::Unknown)
    LooseIndex = Index = LooseIndex.value_or(Index);
  if (Index == Dispatches.size())
    Dispatches.push_back(std::move(Files));
  // A pipe can be read only once, but a glob's files must not all stay open.
  if (Path != "-" && fs::is_regular_file(Path))
    File = InputFile(Path.str());
  Dispatches[Index].Engines.push_back(
      {parseTraceName(Name).Engine.value_or(0), File});
  return Error::success();
}

Error DispatchFinder::addPath(StringRef Path) {
  constexpr unsigned MaxDepth = 16;
  if (!fs::is_directory(Path))
    return addFile(Path);
  SmallString<256> Real;
  if (!fs::real_path(Path, Real))
    if (auto AgentAndDispatch =
            parseViewerFolderName(sys::path::filename(Real)))
      return addViewerFolder(Real, *AgentAndDispatch);
  if (Error Err = addFolder(Path, MaxDepth))
    return Err;
  if (Dispatches.empty() && !FirstArchive.empty())
    return createFileError(
        Path, createStringError("there is no .att or .rgp file in it or below "
                                "it, but there is '" +
                                FirstArchive + "'; unpack that first"));
  if (Dispatches.empty())
    return createFileError(
        Path, createStringError("there is no .att or .rgp file in it or "
                                "below it; was rocprofv3 given --att?"));
  return Error::success();
}

/// Identifies a trace by its folder and its name there. Two links to one file
/// count as two traces.
using TraceKey = std::pair<fs::UniqueID, std::string>;

static TraceKey keyOf(const InputFile &File) {
  StringRef Parent = sys::path::parent_path(File.path());
  TraceKey Key{{0, 0}, File.name()};
  if (!fs::getUniqueID(Parent.empty() ? "." : Parent, Key.first))
    Key.second = sys::path::filename(File.name());
  return Key;
}

/// Paths may overlap, as a folder and a file in it do. This merges dispatches
/// that share a trace, and keeps that trace once.
static void mergeOverlapping(std::vector<DispatchFiles> &Dispatches) {
  std::map<TraceKey, size_t> Owners;
  std::vector<DispatchFiles> Merged;
  for (DispatchFiles &Files : Dispatches) {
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
  Dispatches = std::move(Merged);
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
static void dropUnpacked(std::vector<DispatchFiles> &Dispatches) {
  for (DispatchFiles &Container : Dispatches) {
    if (Container.Tool != Producer::Rgp)
      continue;
    for (DispatchFiles &Loose : Dispatches)
      if (Loose.Tool == Producer::Unknown && !Loose.Engines.empty() &&
          isUnpackedFrom(Loose, Container)) {
        Loose.Engines.clear();
        if (!Container.Objects.size())
          Container.Objects = Loose.Objects;
      }
  }
  erase_if(Dispatches, [](const DispatchFiles &Files) {
    return Files.Tool == Producer::Unknown && Files.Engines.empty();
  });
}

/// Returns \p UserObjects, and the objects of \p Nearby that they do not
/// replace.
static ObjectList withUserObjects(const ObjectList &Nearby,
                                  ArrayRef<ObjectFile> UserObjects) {
  std::vector<ObjectFile> Objects = UserObjects;
  copy_if(Nearby, std::back_inserter(Objects), [&](const ObjectFile &Object) {
    return none_of(UserObjects, [&](const ObjectFile &Other) {
      return Object.Id ? Other.Id == Object.Id
                       : !Object.Base || Other.Base == Object.Base;
    });
  });
  return ObjectList(std::move(Objects));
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
sqtt::findDispatches(ArrayRef<std::string> Paths,
                     ArrayRef<ObjectFile> UserObjects) {
  DispatchFinder Finder;
  for (const std::string &Path : Paths)
    if (Error Err = Finder.addPath(Path))
      return Err;
  mergeOverlapping(Finder.Dispatches);
  dropUnpacked(Finder.Dispatches);
  // Dispatches that shared a list go on sharing one. The old list is kept alive
  // beside the new one, because its address is the key.
  std::map<const ObjectFile *, std::pair<ObjectList, ObjectList>> Lists;
  for (auto [Index, Files] : enumerate(Finder.Dispatches)) {
    if (Files.Tool != Producer::Rocprofv3)
      Files.Number = Index;
    orderEngines(Files.Engines);
    auto [It, IsNew] = Lists.try_emplace(Files.Objects.begin());
    if (IsNew)
      It->second = {Files.Objects, withUserObjects(Files.Objects, UserObjects)};
    Files.Objects = It->second.second;
  }
  return std::move(Finder.Dispatches);
}

//===- SourceFiles.cpp - The files that line tables name ------------------===//

#include "Export/SourceFiles.h"
#include "Capture/JsonFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

SourceFiles::SourceFiles(StringRef ViewerFolder, SourceOptions Options)
    : Folder(ViewerFolder), Options(std::move(Options)) {
  if (!Folder.empty())
    Copies = expectedToOptional(readJsonObject(Folder + "/snapshots.json"))
                 .value_or(json::Object());
}

SmallVector<StringRef> SourceFiles::keysOf(StringRef Path) {
  SmallVector<StringRef> Keys;
  if (Path.starts_with("/"))
    Keys.push_back("/");
  Path.split(Keys, '/', -1, false);
  return Keys;
}

std::vector<std::string> SourceFiles::placesOf(const std::string &Path) const {
  std::vector<std::string> Places;
  if (Options.IsOff || Path.empty())
    return Places;
  for (const auto &[Old, New] : Options.Moves)
    if (StringRef Rest = Path; Rest.consume_front(StringRef(Old).rtrim('/')) &&
                               (Rest.empty() || Rest.starts_with("/")))
      Places.push_back(New + Rest.str());
  SmallVector<StringRef> Keys = keysOf(Path);
  const json::Object *Node = &Copies;
  for (StringRef Key : drop_end(Keys))
    Node = Node ? Node->getObject(Key) : nullptr;
  if (auto Name = Node ? Node->getString(Keys.back()) : std::nullopt)
    Places.push_back(Folder + "/" + sys::path::filename(*Name).str());
  Places.push_back(Path);
  return Places;
}

StringRef SourceFiles::text(const std::string &Path) {
  auto [It, IsNew] = Files.try_emplace(Path);
  File &Own = It->second;
  for (const std::string &Place :
       IsNew ? placesOf(Path) : std::vector<std::string>()) {
    uint64_t Size = 0;
    if (!sys::fs::is_regular_file(Place) || sys::fs::file_size(Place, Size) ||
        !Size)
      continue;
    Own.IsTooLarge = Size > MaxBytes;
    if (Own.IsTooLarge)
      continue;
    if (auto Read = MemoryBuffer::getFile(Place)) {
      Own.Buffer = std::move(*Read);
      Own.Place = Place;
      Own.Buffer->getBuffer().split(Own.Lines, '\n');
      break;
    }
  }
  return Own.Buffer ? Own.Buffer->getBuffer() : "";
}

StringRef SourceFiles::line(const std::string &Path, unsigned Number) {
  text(Path);
  ArrayRef<StringRef> Lines = Files[Path].Lines;
  return Number - 1 < Lines.size() ? Lines[Number - 1].trim() : "";
}

std::vector<std::string> SourceFiles::missing() const {
  std::vector<std::string> Paths;
  for (const auto &[Path, Own] : Files)
    if (!Own.Buffer && !Path.empty() && !Options.IsOff)
      Paths.push_back(Path);
  return Paths;
}

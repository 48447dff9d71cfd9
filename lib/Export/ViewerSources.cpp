//===- ViewerSources.cpp - Source files for the viewer --------------------===//

#include "Export/ViewerSources.h"
#include "Capture/JsonFile.h"
#include "Export/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

/// The keys that lead to a file in the tree. They must spell its path exactly.
static SmallVector<StringRef> keysOf(StringRef Path) {
  SmallVector<StringRef> Keys;
  if (Path.starts_with("/"))
    Keys.push_back("/");
  Path.split(Keys, '/', -1, false);
  return Keys;
}

static std::string findCopy(const json::Object &Tree, StringRef Folder,
                            StringRef Path) {
  SmallVector<StringRef> Keys = keysOf(Path);
  const json::Object *Node = &Tree;
  for (StringRef Key : drop_end(Keys))
    Node = Node ? Node->getObject(Key) : nullptr;
  StringRef Name = Node ? Node->getString(Keys.back()).value_or("") : "";
  return Name.empty() ? Path.str()
                      : (Folder + "/" + sys::path::filename(Name)).str();
}

void sqtt::writeSnapshots(StagedFolder &Folder, ArrayRef<StatisticsRow> Rows,
                          StringRef Original) {
  constexpr uint64_t MaxBytes = 64 << 20;
  constexpr size_t MaxDepth = 128, MaxName = 200;
  std::set<std::string> Paths;
  for (const StatisticsRow &Row : Rows)
    for (const SourceFrame &Frame : Row.Frames)
      if (json::isUTF8(Frame.File) && keysOf(Frame.File).size() - 1 < MaxDepth)
        Paths.insert(Frame.File);
  json::Object Copies, Tree;
  if (!Original.empty())
    Copies =
        expectedToOptional(readJsonObject((Original + "/snapshots.json").str()))
            .value_or(json::Object());

  unsigned Count = 0;
  for (const std::string &Path : Paths) {
    std::string From = findCopy(Copies, Original, Path);
    uint64_t Size = 0;
    if (!sys::fs::is_regular_file(From) || sys::fs::file_size(From, Size) ||
        !Size || Size > MaxBytes)
      continue;
    auto File = MemoryBuffer::getFile(From);
    SmallVector<StringRef> Keys = keysOf(Path);
    json::Object *Node = &Tree;
    for (StringRef Key : drop_end(Keys))
      Node = Node ? Node->try_emplace(Key.str(), json::Object())
                        .first->second.getAsObject()
                  : nullptr;
    if (!File || !Node)
      continue;
    std::string Name = "source_" + utostr(Count++) + "_";
    Name += printable(Keys.back().take_back(MaxName));
    Folder.write(Name, [&](raw_ostream &OS) { OS << (*File)->getBuffer(); });
    (*Node)[Keys.back().str()] = Name;
  }
  if (Count)
    Folder.write("snapshots.json",
                 [&](raw_ostream &OS) { OS << json::Value(std::move(Tree)); });
}

//===- ViewerSources.cpp - Source files for the viewer --------------------===//

#include "Export/ViewerSources.h"
#include "Export/SourceFiles.h"
#include "Export/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

void sqtt::writeSnapshots(StagedFolder &Folder, ArrayRef<StatisticsRow> Rows,
                          StringRef Original) {

  constexpr size_t MaxDepth = 128, MaxName = 200;
  std::set<std::string> Paths;
  for (const StatisticsRow &Row : Rows)
    for (const SourceFrame &Frame : Row.Frames)
      if (json::isUTF8(Frame.File) &&
          SourceFiles::keysOf(Frame.File).size() - 1 < MaxDepth)
        Paths.insert(Frame.File);
  SourceFiles Sources(Original);
  json::Object Tree;
  unsigned Count = 0;
  for (const std::string &Path : Paths) {
    StringRef Text = Sources.text(Path);
    if (Text.empty())
      continue;
    SmallVector<StringRef> Keys = SourceFiles::keysOf(Path);
    json::Object *Node = &Tree;
    for (StringRef Key : drop_end(Keys))
      Node = Node ? Node->try_emplace(Key.str(), json::Object())
                        .first->second.getAsObject()
                  : nullptr;
    if (!Node)
      continue;
    std::string Name = "source_" + utostr(Count++) + "_";
    Name += printable(Keys.back().take_back(MaxName));
    Folder.write(Name, [&](raw_ostream &OS) { OS << Text; });
    (*Node)[Keys.back().str()] = Name;
  }
  if (Count)
    Folder.write("snapshots.json",
                 [&](raw_ostream &OS) { OS << json::Value(std::move(Tree)); });
}

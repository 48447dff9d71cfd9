//===- ViewerSources.cpp - Source files for the viewer --------------------===//

#include "Export/Rocprofv3/ViewerSources.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

void sqtt::writeSnapshots(StagedFolder &Folder, ArrayRef<StatisticsRow> Rows,
                          SourceFiles &Sources, EmbeddedSources &Embedded) {
  constexpr size_t MaxDepth = 128, MaxName = 200;
  std::set<std::string> Paths;
  for (const StatisticsRow &Row : Rows)
    for (const SourceFrame &Frame : Row.Frames)
      if (json::isUTF8(Frame.File) &&
          SourceFiles::keysOf(Frame.File).size() - 1 < MaxDepth)
        Paths.insert(Frame.File);
  json::Object Tree;
  unsigned Count = 0;
  for (const std::string &Path : Paths) {
    const SourceFile &File = Sources.find(Path);
    if (File.Absence)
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
    Folder.write(Name, [&](raw_ostream &OS) { OS << File.Text; });
    Embedded.add(Path, File);
    (*Node)[Keys.back().str()] = Name;
  }
  Embedded.finish(Sources);
  if (Count)
    Folder.write("snapshots.json",
                 [&](raw_ostream &OS) { OS << json::Value(std::move(Tree)); });
}

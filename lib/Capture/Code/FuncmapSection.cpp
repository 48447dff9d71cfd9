//===- FuncmapSection.cpp - The funcmap of a code object ------------------===//

#include "Capture/Code/FuncmapSection.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace sqtt;

Expected<std::optional<ParsedFuncmap>>
sqtt::readFuncmapSection(MemoryBufferRef Buffer) {
  auto Object = object::ObjectFile::createObjectFile(Buffer);
  if (!Object)
    return Object.takeError();

  // An object that is not linked yet may have several.
  std::optional<std::string> Text;
  for (const object::SectionRef &Section : (*Object)->sections()) {
    Expected<StringRef> Name = Section.getName();
    if (!Name)
      return Name.takeError();
    if (*Name != StringRef(FuncmapSection))
      continue;
    Expected<StringRef> Rows = Section.getContents();
    if (!Rows)
      return Rows.takeError();
    Text = Text.value_or("") + Rows->str() + '\0';
  }
  if (!Text)
    return std::nullopt;
  return parseFuncmap(*Text);
}

//===- FuncmapSection.cpp - The funcmap of a code object ------------------===//

#include "Capture/FuncmapSection.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace sqtt;

Expected<ParsedFuncmap> sqtt::readFuncmapSection(MemoryBufferRef Buffer) {
  if (identify_magic(Buffer.getBuffer()) == file_magic::offload_bundle ||
      identify_magic(Buffer.getBuffer()) ==
          file_magic::offload_bundle_compressed)
    return createStringError("this is an offload bundle, not a code object; "
                             "unpack it with clang-offload-bundler, or compile "
                             "with --no-gpu-bundle-output");
  auto Object = object::ObjectFile::createObjectFile(Buffer);
  if (!Object)
    return Object.takeError();
  if ((*Object)->getArch() != Triple::amdgcn)
    return createStringError("this is not an AMDGPU code object, but for " +
                             Triple::getArchTypeName((*Object)->getArch()));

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
    return createStringError("there is no " + StringRef(FuncmapSection) +
                             " section: the code was not instrumented");
  return parseFuncmap(*Text);
}

Expected<ParsedFuncmap> sqtt::readFuncmapSection(StringRef Path) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path);
  if (!File)
    return createFileError(Path, File.getError());
  Expected<ParsedFuncmap> Parsed = readFuncmapSection(**File);
  if (!Parsed)
    return createFileError(Path, Parsed.takeError());
  return Parsed;
}

//===- JsonFile.cpp - Read a JSON file that a profiler wrote --------------===//

#include "Capture/Files/JsonFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

/// LLVM's parser recurses without a limit.
static bool isTooDeep(StringRef Text) {
  constexpr int MaxDepth = 256;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Depth <= MaxDepth; ++I) {
    char C = Text[I];
    if (C == '"')
      InString = !InString;
    else if (InString)
      I += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > MaxDepth;
}

static Expected<json::Object> read(StringRef Path) {
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return createStringError("it is not a regular file");
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return errorCodeToError(File.getError());
  StringRef Text = (*File)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  if (isTooDeep(Text))
    return createStringError("it is nested more than 256 deep");
  Expected<json::Value> Value = json::parse(Text);
  if (!Value)
    return createStringError("it is not valid JSON: " +
                             toString(Value.takeError()));
  if (!Value->getAsObject())
    return createStringError("it is not a JSON object");
  return std::move(*Value->getAsObject());
}

Expected<json::Object> sqtt::readJsonObject(StringRef Path) {
  Expected<json::Object> Result = read(Path);
  if (!Result)
    return createFileError(Path, Result.takeError());
  return Result;
}

//===- Region.cpp - A stretch of code that a user names -------------------===//

#include "sqtt/TraceAnalysis/Region.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

std::optional<CodePlace> CodePlace::parse(StringRef Text) {
  auto [Left, Right] =
      Text.contains(':') ? Text.rsplit(':') : std::pair(StringRef(), Text);
  Left = Left.trim();
  Right = Right.trim();
  CodePlace Place;
  uint64_t Number = 0;
  if (!Left.empty() && !to_integer(Left, Number, 10)) {
    Place.File = sys::path::remove_leading_dotslash(Left);
    if (!to_integer(Right, Place.Line, 10) || !Place.Line)
      return std::nullopt;
    return Place;
  }
  if (!Left.empty())
    Place.Object = Number;
  bool IsHex = Right.consume_front_insensitive("0x");
  if (!to_integer(Right, Number, IsHex ? 16 : 10))
    return std::nullopt;
  Place.Address = Number;
  return Place;
}

std::string CodePlace::str() const {
  if (!Address)
    return File + ":" + utostr(Line);
  return formatv("{0}{1:x}", Object && *Object ? utostr(*Object) + ":" : "",
                 *Address);
}

bool CodePlace::isInFileOf(const SourceFrame &Frame) const {
  StringRef Path = Frame.File;
  return !Address && Path.consume_back(File) &&
         (Path.empty() || sys::path::is_separator(Path.back()));
}

Expected<CodeRegion> CodeRegion::parse(StringRef Text) {
  auto [Name, Ends] = Text.split('=');
  auto [FromText, ToText] = Ends.split(',');
  if (Name.trim().empty() || !Ends.contains(','))
    return createStringError("a region is NAME=FROM,TO, such as "
                             "load=gemm.py:96,gemm.py:99 or mma=0x2370,0x24c4");
  std::optional<CodePlace> From = CodePlace::parse(FromText),
                           To = CodePlace::parse(ToText);
  // After a line, a bare number is another line of that file.
  if (unsigned Line = 0;
      From && !From->Address && to_integer(ToText.trim(), Line, 10) && Line)
    To = {std::nullopt, std::nullopt, From->File, Line};
  if (!From || !To)
    return createStringError("'" + (From ? ToText : FromText).trim() +
                             "' is neither a pc, such as 0x2370, nor a line, "
                             "such as gemm.py:96");
  return CodeRegion{Name.trim().str(), *From, *To};
}

Expected<std::vector<CodeRegion>> sqtt::readRegionFile(StringRef Path) {
  constexpr uint64_t MaxBytes = 1 << 20;
  auto Fail = [&](const Twine &Cause) {
    return createFileError(Path, createStringError(Cause));
  };
  if (uint64_t Size = 0; sys::fs::exists(Path) &&
                         (!sys::fs::is_regular_file(Path) ||
                          sys::fs::file_size(Path, Size) || Size > MaxBytes))
    return Fail("regions are read from a regular file of at most 1 MiB");
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  StringRef Text = (*File)->getBuffer();
  if (Text.contains('\0'))
    return Fail("it is not text in UTF-8");
  Text.consume_front("\xEF\xBB\xBF");
  std::vector<CodeRegion> Regions;
  size_t Number = 0;
  for (StringRef Line : split(Text, Text.contains('\n') ? '\n' : '\r')) {
    ++Number;
    Line = Line.split(" #").first.trim();
    if (Line.empty() || Line.starts_with("#"))
      continue;
    if (Error Err = CodeRegion::parse(Line).moveInto(Regions.emplace_back()))
      return createFileError(Path, Number, std::move(Err));
  }
  if (Regions.empty())
    return Fail("it has no region");
  return Regions;
}

//===- CellShortener.cpp - What a narrow column may leave out -------------===//

#include "Table/CellShortener.h"
#include "Support/ShortNames.h"
#include "Support/Text.h"
#include "sqtt/Table/TextWriter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"
#include <set>

using namespace llvm;
using namespace sqtt;

constexpr StringRef Ellipsis = "...";

unsigned sqtt::widthOf(StringRef Text) {
  int Width = sys::unicode::columnWidthUTF8(Text);
  return Width < 0 ? Text.size() : Width;
}

std::string sqtt::shortened(StringRef Text, unsigned Width, bool KeepsEnd) {
  std::string Safe = printable(Text);
  if (widthOf(Safe) <= Width)
    return Safe;
  // No character is wider than it is long, so cutting bytes is enough.
  size_t Room = Width - std::min<size_t>(Width, Ellipsis.size());
  StringRef Kept = KeepsEnd ? StringRef(Safe).take_back(Room)
                            : StringRef(Safe).take_front(Room);
  while (!json::isUTF8(Kept))
    Kept = KeepsEnd ? Kept.drop_front() : Kept.drop_back();
  return (KeepsEnd ? Ellipsis + Kept : Kept + Ellipsis).str();
}

/// Returns for each text the longest prefix that it shares with a different
/// one.
static std::vector<size_t> sharedLengths(ArrayRef<std::string> Texts) {
  std::set<StringRef> Sorted(Texts.begin(), Texts.end());
  std::vector<size_t> Lengths;
  for (StringRef Text : Texts) {
    auto Found = Sorted.find(Text), Next = std::next(Found);
    Lengths.push_back(std::max(
        Found == Sorted.begin() ? 0 : commonLength(Text, *std::prev(Found)),
        Next == Sorted.end() ? 0 : commonLength(Text, *Next)));
  }
  return Lengths;
}

/// Returns the length of the start of \p Text that must stay, if another cell
/// begins with the same \p Shared bytes.
static size_t keptStart(StringRef Text, size_t Shared) {
  constexpr size_t LongestCharacter = 4, LeastOfName = 9;
  if (!Text.contains(' '))
    return std::max(Shared + LongestCharacter, LeastOfName);
  if (!Text.contains(", "))
    return Text.size();
  // Marks may stand before the mnemonic.
  size_t Mnemonic = Text.take_until(isAlnum).size();
  return std::min(Text.find(' ', std::max(Shared, Mnemonic) + 1),
                  Text.size() - 1) +
         1;
}

/// The same for the end of a path of folders, or of scopes.
static size_t keptEnd(StringRef Path, size_t Shared) {
  StringRef Start = Path.drop_back(std::min(Shared + 1, Path.size()));
  while (!Start.empty() && !Path.substr(Start.size()).starts_with("/") &&
         !Path.substr(Start.size()).starts_with(" > "))
    Start = Start.drop_back();
  // A separator is not what differs, so the name before it must stay too.
  if (!Start.empty() && Path.size() - Start.size() == Shared + 1)
    return keptEnd(Path, Shared + 1);
  return Path.size() - Start.size();
}

CellShortener::CellShortener(std::vector<std::string> Texts, bool ArePaths)
    : Cells(Texts), ArePaths(ArePaths) {
  if (ArePaths)
    for (std::string &Path : Texts)
      std::reverse(Path.begin(), Path.end());
  for (auto [Row, Text, Shared] : enumerate(Cells, sharedLengths(Texts))) {
    KeptLengths.push_back(ArePaths ? keptEnd(Text, Shared)
                                   : keptStart(Text, Shared));
    std::string Short = shortest(Row);
    UnwrappedWidth = std::max(UnwrappedWidth, widthOf(Short));
    for (StringRef Word : split(Short, ' '))
      UnbrokenWidth = std::max(UnbrokenWidth, widthOf(Word));
  }
}

std::string CellShortener::shortest(size_t Row) const {
  return shortened(Cells[Row], KeptLengths[Row] + Ellipsis.size(), ArePaths);
}

std::string CellShortener::fit(size_t Row, unsigned Room) const {
  StringRef Text = Cells[Row];
  if (widthOf(Text) <= Room)
    return Text.str();
  if (KeptLengths[Row] + Ellipsis.size() > Room)
    return ArePaths ? shortest(Row) : Text.str();
  if (ArePaths || !Text.contains(' '))
    return shortened(Text, Room, ArePaths);
  // A part of an operand would look like another operand.
  return (Text.take_front(Text.rfind(' ', Room - Ellipsis.size()) + 1) +
          Ellipsis)
      .str();
}

//===- ShortNames.cpp - Long names of functions, made to fit --------------===//

#include "Support/ShortNames.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral Dots = "...";

static bool isWordByte(char Byte) {
  return isAlnum(Byte) || Byte == '_' || !isASCII(Byte);
}

namespace {

/// A part of a name that may be left out. Cuts that compare less are made
/// first.
struct Cut {
  enum Kinds : uint8_t {
    Result,
    Parameters,
    Namespace,
    Argument,
    Wrapper,
    Class
  } Kind;
  size_t Depth, Begin, End;

  bool leavesDots() const {
    return Kind == Parameters || Kind == Argument || Kind == Wrapper;
  }
  /// Among arguments, the deepest are cut first, and then the longest. Among
  /// the names of the templates around an argument that is kept, the nearest
  /// says most, and is cut last.
  bool operator<(const Cut &Other) const {
    if (Kind == Wrapper && Other.Kind == Wrapper)
      return std::tie(Depth, Begin) < std::tie(Other.Depth, Other.Begin);
    return std::tuple(Kind, Other.Depth, Other.End - Other.Begin, Other.Begin) <
           std::tuple(Other.Kind, Depth, End - Begin, Begin);
  }
};

/// A name as a demangler writes it. Any other text is one long word.
class ParsedName {
public:
  explicit ParsedName(StringRef Text);

  /// Returns the function's name without its scope and arguments, or "" if the
  /// text does not name a function.
  StringRef baseName() const { return Text.slice(BaseBegin, BaseEnd); }
  /// Returns the whole name without the type of its result.
  StringRef signature() const { return Text.substr(ResultEnd); }
  /// Marks the text at \p Offset in the signature as one that must be kept.
  void keep(size_t Offset) { Kept.push_back(ResultEnd + Offset); }
  std::string shortenTo(size_t Width);

private:
  struct Bracket {
    char Opener;
    size_t ArgumentBegin;
  };
  size_t readWord(size_t Begin, size_t Depth);
  void readPunctuation(size_t Position, std::vector<Bracket> &OpenBrackets);
  std::string without(ArrayRef<Cut> Chosen) const;
  std::string essentials(size_t Width) const;

  StringRef Text;
  size_t ResultEnd = 0, BaseBegin = 0, BaseEnd = 0;
  /// The latest word outside all brackets, and the blank before its scope.
  size_t WordBegin = 0, WordEnd = 0, AfterBlank = 0;
  std::vector<Cut> Cuts;
  std::vector<size_t> Kept;
};

} // namespace

/// Returns where the word ends, with the `::` that may follow it.
size_t ParsedName::readWord(size_t Begin, size_t Depth) {
  constexpr StringLiteral Anonymous = "(anonymous namespace)";
  StringRef Rest = Text.substr(Begin);
  if (!Rest.consume_front(Anonymous))
    Rest = Rest.drop_while(isWordByte);
  if (Text.slice(Begin, Text.size() - Rest.size()) == "operator" &&
      !Rest.consume_front("()"))
    Rest = Rest.ltrim("+-*/%^&|~!=<>[],");
  size_t End = Text.size() - Rest.size();
  if (!Rest.starts_with("::")) {
    if (!Depth)
      std::tie(WordBegin, WordEnd) = std::pair(Begin, End);
    else if (Rest.starts_with("<") && End - Begin > Dots.size())
      Cuts.push_back({Cut::Wrapper, Depth, Begin, End});
    return End;
  }
  Cuts.push_back({Cut::Namespace, Depth, Begin, End + 2});
  return End + 2;
}

void ParsedName::readPunctuation(size_t Position,
                                 std::vector<Bracket> &OpenBrackets) {
  char Byte = Text[Position];
  if (StringRef("<({[").contains(Byte)) {
    // A lambda comes after the parameters of its function, whose name is the
    // one to keep.
    if (OpenBrackets.empty() && Byte == '(' && !BaseEnd) {
      std::tie(BaseBegin, BaseEnd) = std::pair(WordBegin, WordEnd);
      // Only a template's name begins with its result.
      ResultEnd = Position && Text[Position - 1] == '>' ? AfterBlank : 0;
    }
    OpenBrackets.push_back({Byte, Position + 1});
  } else if (OpenBrackets.empty()) {
    if (Byte == ' ' && !Text.substr(Position + 1).starts_with("<"))
      AfterBlank = Position + 1;
  } else if (StringRef(",>)}]").contains(Byte)) {
    Bracket &Inner = OpenBrackets.back();
    if (Position > Inner.ArgumentBegin)
      Cuts.push_back({Inner.Opener == '(' && OpenBrackets.size() == 1
                          ? Cut::Parameters
                          : Cut::Argument,
                      OpenBrackets.size(), Inner.ArgumentBegin, Position});
    Inner.ArgumentBegin =
        Position + (Text.substr(Position).starts_with(", ") ? 2 : 1);
    if (Byte != ',')
      OpenBrackets.pop_back();
  }
}

ParsedName::ParsedName(StringRef Text) : Text(Text) {
  std::vector<Bracket> OpenBrackets;
  for (size_t Position = 0; Position < Text.size();)
    if (isWordByte(Text[Position]) ||
        Text.substr(Position).starts_with("(anonymous n"))
      Position =
          std::max(readWord(Position, OpenBrackets.size()), Position + 1);
    else
      readPunctuation(Position++, OpenBrackets);
  // Debug information names a function without its parameters.
  if (!BaseEnd && !Cuts.empty())
    std::tie(BaseBegin, BaseEnd) = std::pair(WordBegin, WordEnd);
  for (Cut &Omission : Cuts)
    if (Omission.Kind == Cut::Namespace && Omission.End == BaseBegin)
      Omission.Kind = Cut::Class;
  if (ResultEnd)
    Cuts.push_back({Cut::Result, 0, 0, ResultEnd});
}

std::string ParsedName::without(ArrayRef<Cut> Chosen) const {
  std::vector<Cut> InOrder = Chosen;
  sort(InOrder, [](const Cut &A, const Cut &B) {
    return std::tie(A.Begin, B.End) < std::tie(B.Begin, A.End);
  });
  std::string Short;
  size_t Copied = 0;
  for (const Cut &Omission : InOrder) {
    if (Omission.Begin < Copied)
      continue;
    StringRef Between =
        Text.slice(std::exchange(Copied, Omission.End), Omission.Begin);
    // Neighbours share their dots.
    if (Omission.leavesDots() && Omission.Kind != Cut::Wrapper &&
        Between == ", " && StringRef(Short).ends_with(Dots))
      continue;
    Short += Between;
    Short += Omission.leavesDots() ? Dots : "";
  }
  return Short + Text.substr(Copied).str();
}

/// Returns the start of the function's own name, and the words that must be
/// kept.
std::string ParsedName::essentials(size_t Width) const {
  auto IsInWord = [&](size_t Position) {
    return Position < Text.size() && isWordByte(Text[Position]) &&
           Text[Position] != '_';
  };
  auto IsInCharacter = [&](size_t Position) {
    return Position < Text.size() && (Text[Position] & 0xC0) == 0x80;
  };
  size_t HeadEnd = BaseEnd ? BaseEnd : Text.size();
  size_t LeastHead = std::min(HeadEnd - BaseBegin, Width / (BaseEnd ? 2 : 3));
  // However long the word that differs is, some of it fits.
  size_t LongestWord = Width - std::min(Width, LeastHead + 2 * Dots.size());
  std::string Tail;
  size_t TailBegin = Text.size(), Copied = BaseBegin + LeastHead;
  for (size_t Position : Kept) {
    size_t Begin = Position, End = std::min(Position + 1, Text.size());
    while (Begin &&
           ((IsInWord(Begin - 1) && Position - Begin < LongestWord / 3) ||
            IsInCharacter(Begin)))
      --Begin;
    while ((IsInWord(End) && End - Begin < LongestWord) || IsInCharacter(End))
      ++End;
    if (Begin < Copied ||
        LeastHead + Tail.size() + End - Begin + 2 * Dots.size() > Width)
      continue;
    Tail += (Dots + Text.slice(Begin, End)).str();
    TailBegin = std::min(TailBegin, Begin);
    Copied = End;
  }
  if (Tail.empty() || Copied < Text.size())
    Tail += Dots;
  if (BaseEnd && Text.substr(BaseEnd).starts_with("<") &&
      BaseEnd - BaseBegin + Tail.size() + 2 <= Width)
    Tail = "<" + Tail + ">";
  HeadEnd = std::min(
      {HeadEnd, TailBegin, BaseBegin + Width - std::min(Width, Tail.size())});
  while (HeadEnd > BaseBegin && IsInCharacter(HeadEnd))
    --HeadEnd;
  return Text.slice(BaseBegin, HeadEnd).str() + Tail;
}

std::string ParsedName::shortenTo(size_t Width) {
  sort(Kept);
  erase_if(Cuts, [&](const Cut &Omission) {
    auto Next = lower_bound(Kept, Omission.Begin);
    return Next != Kept.end() && *Next < Omission.End;
  });
  // Dots in place of a lone number would save nothing.
  erase_if(Cuts, [&](const Cut &Omission) {
    return Omission.leavesDots() &&
           Omission.End - Omission.Begin < Dots.size() &&
           Text[Omission.Begin - 1] == '<' && Text[Omission.End] == '>';
  });
  sort(Cuts);
  auto Counts = seq<size_t>(0, Cuts.size() + 1);
  auto Enough = partition_point(Counts, [&](size_t Count) {
    return without(ArrayRef(Cuts).take_front(Count)).size() > Width;
  });
  return Enough == Counts.end() ? essentials(Width)
                                : without(ArrayRef(Cuts).take_front(*Enough));
}

size_t sqtt::commonLength(StringRef A, StringRef B) {
  size_t Length = 0;
  while (Length < std::min(A.size(), B.size()) && A[Length] == B[Length])
    ++Length;
  return Length;
}

/// Marks, in each of \p Namesakes, the offsets at which it differs from
/// another.
static void keepDifferences(std::vector<ParsedName *> &Namesakes) {
  sort(Namesakes, [](const ParsedName *A, const ParsedName *B) {
    return A->signature() < B->signature();
  });
  // In sorted order, the prefix that two names share is the shortest that any
  // two neighbours between them share.
  for (unsigned Direction = 0; Direction < 2; ++Direction) {
    std::vector<size_t> Shared;
    for (auto [Before, Name] : zip(Namesakes, drop_begin(Namesakes))) {
      StringRef A = Before->signature(), B = Name->signature();
      size_t Length = commonLength(A, B);
      while (!Shared.empty() && Shared.back() >= Length)
        Shared.pop_back();
      Shared.push_back(Length);
      for (size_t Offset : Shared)
        if (Offset < B.size())
          Name->keep(Offset);
    }
    std::reverse(Namesakes.begin(), Namesakes.end());
  }
}

std::vector<std::string> sqtt::abbreviateNames(ArrayRef<std::string> Names,
                                               size_t Width) {
  auto Fits = [&](StringRef Name) {
    return Name.size() <= Width ||
           size_t(sys::unicode::columnWidthUTF8(Name)) <= Width;
  };
  if (all_of(Names, Fits))
    return Names;
  StringMap<ParsedName> Parsed;
  StringMap<std::vector<ParsedName *>> ByBaseName;
  for (StringRef Name : Names)
    if (auto [Entry, IsNew] = Parsed.try_emplace(Name, Name); IsNew)
      ByBaseName[Entry->second.baseName()].push_back(&Entry->second);
  for (auto &Namesakes : ByBaseName)
    keepDifferences(Namesakes.second);
  std::vector<std::string> Short;
  for (const std::string &Name : Names)
    Short.push_back(Name.size() <= Width
                        ? Name
                        : Parsed.find(Name)->second.shortenTo(Width));
  return Short;
}

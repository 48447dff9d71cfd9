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

/// A part of a name that may be left out. Those that compare less go first.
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
  /// Of arguments, the deepest go first, and then the longest. Of the names of
  /// the templates round an argument that is kept, the nearest says most.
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

  /// The function's name, without its scope and arguments; empty if the text
  /// is not that of a function.
  StringRef baseName() const { return Text.slice(BaseBegin, BaseEnd); }
  /// All but the type of its result.
  StringRef signature() const { return Text.substr(ResultEnd); }
  /// Keeps what is at \p Offset in the signature.
  void keep(size_t Offset) { Kept.push_back(ResultEnd + Offset); }
  std::string within(size_t Width);

private:
  struct Bracket {
    char Opener;
    size_t ArgumentBegin;
  };
  size_t readWord(size_t Begin, size_t Depth);
  void readPunctuation(size_t At, std::vector<Bracket> &Nest);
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

void ParsedName::readPunctuation(size_t At, std::vector<Bracket> &Nest) {
  char Byte = Text[At];
  if (StringRef("<({[").contains(Byte)) {
    // A lambda comes after the parameters of its function, whose name is the
    // one to keep.
    if (Nest.empty() && Byte == '(' && !BaseEnd) {
      std::tie(BaseBegin, BaseEnd) = std::pair(WordBegin, WordEnd);
      // Only a template's name begins with its result.
      ResultEnd = At && Text[At - 1] == '>' ? AfterBlank : 0;
    }
    Nest.push_back({Byte, At + 1});
  } else if (Nest.empty()) {
    if (Byte == ' ' && !Text.substr(At + 1).starts_with("<"))
      AfterBlank = At + 1;
  } else if (StringRef(",>)}]").contains(Byte)) {
    Bracket &Inner = Nest.back();
    if (At > Inner.ArgumentBegin)
      Cuts.push_back({Inner.Opener == '(' && Nest.size() == 1 ? Cut::Parameters
                                                              : Cut::Argument,
                      Nest.size(), Inner.ArgumentBegin, At});
    Inner.ArgumentBegin = At + (Text.substr(At).starts_with(", ") ? 2 : 1);
    if (Byte != ',')
      Nest.pop_back();
  }
}

ParsedName::ParsedName(StringRef Text) : Text(Text) {
  std::vector<Bracket> Nest;
  for (size_t At = 0; At < Text.size();)
    if (isWordByte(Text[At]) || Text.substr(At).starts_with("(anonymous n"))
      At = std::max(readWord(At, Nest.size()), At + 1);
    else
      readPunctuation(At++, Nest);
  // Debug information names a function without its parameters.
  if (!BaseEnd && !Cuts.empty())
    std::tie(BaseBegin, BaseEnd) = std::pair(WordBegin, WordEnd);
  for (Cut &Each : Cuts)
    if (Each.Kind == Cut::Namespace && Each.End == BaseBegin)
      Each.Kind = Cut::Class;
  if (ResultEnd)
    Cuts.push_back({Cut::Result, 0, 0, ResultEnd});
}

std::string ParsedName::without(ArrayRef<Cut> Chosen) const {
  std::vector<Cut> InOrder = Chosen;
  sort(InOrder, [](const Cut &A, const Cut &B) {
    return std::tie(A.Begin, B.End) < std::tie(B.Begin, A.End);
  });
  std::string Short;
  size_t Done = 0;
  for (const Cut &Each : InOrder) {
    if (Each.Begin < Done)
      continue;
    StringRef Between = Text.slice(std::exchange(Done, Each.End), Each.Begin);
    // Neighbours share their dots.
    if (Each.leavesDots() && Each.Kind != Cut::Wrapper && Between == ", " &&
        StringRef(Short).ends_with(Dots))
      continue;
    Short += Between;
    Short += Each.leavesDots() ? Dots : "";
  }
  return Short + Text.substr(Done).str();
}

/// The start of the function's own name, and the words that must be kept.
std::string ParsedName::essentials(size_t Width) const {
  auto IsInWord = [&](size_t At) {
    return At < Text.size() && isWordByte(Text[At]) && Text[At] != '_';
  };
  auto IsInCharacter = [&](size_t At) {
    return At < Text.size() && (Text[At] & 0xC0) == 0x80;
  };
  size_t HeadEnd = BaseEnd ? BaseEnd : Text.size();
  size_t LeastHead = std::min(HeadEnd - BaseBegin, Width / (BaseEnd ? 2 : 3));
  // However long the word that differs is, some of it fits.
  size_t LongestWord = Width - std::min(Width, LeastHead + 2 * Dots.size());
  std::string Tail;
  size_t TailBegin = Text.size(), Done = BaseBegin + LeastHead;
  for (size_t At : Kept) {
    size_t Begin = At, End = std::min(At + 1, Text.size());
    while (Begin && ((IsInWord(Begin - 1) && At - Begin < LongestWord / 3) ||
                     IsInCharacter(Begin)))
      --Begin;
    while ((IsInWord(End) && End - Begin < LongestWord) || IsInCharacter(End))
      ++End;
    if (Begin < Done ||
        LeastHead + Tail.size() + End - Begin + 2 * Dots.size() > Width)
      continue;
    Tail += (Dots + Text.slice(Begin, End)).str();
    TailBegin = std::min(TailBegin, Begin);
    Done = End;
  }
  if (Tail.empty() || Done < Text.size())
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

std::string ParsedName::within(size_t Width) {
  sort(Kept);
  erase_if(Cuts, [&](const Cut &Each) {
    auto Next = lower_bound(Kept, Each.Begin);
    return Next != Kept.end() && *Next < Each.End;
  });
  // Dots save nothing in the place of a lone number.
  erase_if(Cuts, [&](const Cut &Each) {
    return Each.leavesDots() && Each.End - Each.Begin < Dots.size() &&
           Text[Each.Begin - 1] == '<' && Text[Each.End] == '>';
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

/// Keeps in each of \p Namesakes the places at which it parts from another.
static void keepDifferences(std::vector<ParsedName *> &Namesakes) {
  sort(Namesakes, [](const ParsedName *A, const ParsedName *B) {
    return A->signature() < B->signature();
  });
  // In sorted order, two names share the least of what the neighbours between
  // them share.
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
    Short.push_back(
        Name.size() <= Width ? Name : Parsed.find(Name)->second.within(Width));
  return Short;
}

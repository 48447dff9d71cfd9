//===- Listing.cpp - Code from rocprofv3's code.json ----------------------===//

#include "Capture/Listing.h"
#include "Capture/JsonFile.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

/// The longest encoding. A wider gap between two rows lies between functions.
constexpr uint64_t MaxInstructionBytes = 20;

Expected<Listing::ById> Listing::read(StringRef Path) {
  enum Column : uint8_t { Text = 0, Source = 3, Id = 4, Address = 5 };
  Expected<json::Object> File = readJsonObject(Path);
  if (!File)
    return File.takeError();
  ById All;
  const json::Array *Code = File->getArray("code");
  if (!Code)
    return All;
  for (const json::Value &Entry : *Code) {
    const json::Array *Row = Entry.getAsArray();
    if (!Row || Row->size() <= Address)
      continue;
    std::optional<StringRef> Line = (*Row)[Text].getAsString();
    std::optional<uint64_t> Object = (*Row)[Id].getAsUINT64();
    std::optional<uint64_t> At = (*Row)[Address].getAsUINT64();
    if (!Line || !Object || !At)
      continue;
    std::shared_ptr<Listing> &Own = All[*Object];
    if (!Own) {
      Own = std::make_shared<Listing>();
      Own->Path = Path;
    }
    if (Line->consume_front(";"))
      Own->Labels.try_emplace(*At, Line->trim());
    else
      Own->Rows[*At] = {Line->trim().str(),
                        (*Row)[Source].getAsString().value_or("").str()};
  }
  return All;
}

std::optional<CodeInfo> Listing::classify(TraceFormat Format,
                                          uint64_t Address) const {
  auto Own = Rows.find(Address);
  if (Own == Rows.end())
    return std::nullopt;
  auto Next = std::next(Own);
  bool IsLast = Next == Rows.end() ||
                Next->first - Address > MaxInstructionBytes ||
                Labels.count(Next->first);
  return classifyText(Format, Own->second.Text,
                      IsLast ? 0 : Next->first - Address);
}

std::optional<FunctionRange> Listing::functionAt(uint64_t Address) const {
  if (!Rows.count(Address))
    return std::nullopt;
  auto After = Labels.upper_bound(Address);
  auto End =
      After == Labels.end() ? Rows.end() : Rows.lower_bound(After->first);
  FunctionRange Range{"", Rows.begin()->first, 0};
  if (After != Labels.begin())
    Range = {std::prev(After)->second, std::prev(After)->first, 0};
  Range.Size = std::prev(End)->first + 4 - Range.Address;
  return Range;
}

std::string Listing::text(TraceFormat, uint64_t Address) {
  auto Own = Rows.find(Address);
  return Own == Rows.end() ? "" : Own->second.Text;
}

std::vector<SourceFrame> Listing::frames(uint64_t Address) {
  std::vector<SourceFrame> Frames;
  auto Own = Rows.find(Address);
  if (Own == Rows.end())
    return Frames;
  for (StringRef Frame : split(Own->second.Source, " -> ")) {
    auto [File, Line] = Frame.rsplit(':');
    unsigned Number = 0;
    if (!File.empty())
      Frames.push_back(
          {"", File.str(), to_integer(Line, Number, 10) ? Number : 0});
  }
  return Frames;
}

/// The numbered registers that an instruction names. Versions of LLVM agree on
/// these, though they spell some mnemonics and modifiers differently. Of scalar
/// registers only the first counts, since rocprofv3 lists all code as wave32.
static SmallVector<std::string> registersOf(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " \t,|-()");
  erase_if(Words, [](StringRef Word) {
    return Word.size() < 2 || !StringRef("asv").contains(Word[0]) ||
           !(isDigit(Word[1]) || Word[1] == '[');
  });
  return map_to_vector(Words, [](StringRef Word) {
    return Word.consume_front("s[") ? "s" + Word.split(':').first.str()
                                    : Word.str();
  });
}

std::optional<uint64_t> Listing::firstDifference(TraceFormat Format,
                                                 CodeText &Other) const {
  for (const auto &[Address, Own] : Rows) {
    CodeInfo Listed = classify(Format, Address).value_or(CodeInfo());
    if (Listed.Class == InstClass::Unknown)
      continue;
    std::optional<CodeInfo> Found = Other.classify(Format, Address);
    if (!Found || Found->Class != Listed.Class ||
        (Listed.Size &&
         (Found->Size != Listed.Size || Found->Operand != Listed.Operand)))
      return Address;
    std::string Text = Other.text(Format, Address);
    if (!StringRef(Text).starts_with(".long") &&
        registersOf(Text) != registersOf(Own.Text))
      return Address;
  }
  return std::nullopt;
}

//===- Listing.cpp - Code from rocprofv3's code.json ----------------------===//

#include "Capture/Code/Listing.h"
#include "Capture/Files/JsonFile.h"
#include "sqtt/ISA/Operation.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

/// The size of the longest encoding. A wider gap between two rows lies between
/// functions.
constexpr uint64_t MaxInstructionBytes = 20;

Expected<Listing::ById> Listing::read(StringRef Path) {
  enum Column : uint8_t { Text = 0, Source = 3, Id = 4, Address = 5 };
  Expected<json::Object> File = readJsonObject(Path);
  if (!File)
    return File.takeError();
  ById Listings;
  const json::Array *Code = File->getArray("code");
  if (!Code)
    return Listings;
  for (const json::Value &Entry : *Code) {
    const json::Array *Row = Entry.getAsArray();
    if (!Row || Row->size() <= Address)
      continue;
    std::optional<StringRef> Line = (*Row)[Text].getAsString();
    std::optional<uint64_t> Object = (*Row)[Id].getAsUINT64();
    std::optional<uint64_t> RowAddress = (*Row)[Address].getAsUINT64();
    if (!Line || !Object || !RowAddress)
      continue;
    std::shared_ptr<Listing> &Listed = Listings[*Object];
    if (!Listed) {
      Listed = std::make_shared<Listing>();
      Listed->Path = Path;
    }
    if (Line->consume_front(";"))
      Listed->Labels.try_emplace(*RowAddress, Line->trim());
    else
      Listed->Rows[*RowAddress] = {
          Line->trim().str(), (*Row)[Source].getAsString().value_or("").str()};
  }
  return Listings;
}

std::optional<CodeInfo> Listing::classify(TraceFormat Format,
                                          uint64_t Address) const {
  auto It = Rows.find(Address);
  if (It == Rows.end())
    return std::nullopt;
  auto Next = std::next(It);
  bool IsLast = Next == Rows.end() ||
                Next->first - Address > MaxInstructionBytes ||
                Labels.count(Next->first);
  return classifyText(Format, It->second.Text,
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
  auto It = Rows.find(Address);
  return It == Rows.end() ? "" : It->second.Text;
}

std::vector<SourceFrame> Listing::frames(uint64_t Address) {
  std::vector<SourceFrame> Frames;
  auto It = Rows.find(Address);
  if (It == Rows.end())
    return Frames;
  for (StringRef Frame : split(It->second.Source, " -> ")) {
    auto [File, Line] = Frame.rsplit(':');
    unsigned Number = 0;
    if (!File.empty())
      Frames.push_back(
          {"", File.str(), to_integer(Line, Number, 10) ? Number : 0});
  }
  return Frames;
}

/// Returns the numbered registers that an instruction names. Versions of LLVM
/// agree on these, though they spell some mnemonics and modifiers differently.
/// Of a range of scalar registers only the first counts, since rocprofv3 lists
/// all code as wave32.
static SmallVector<std::pair<unsigned, unsigned>> registersOf(StringRef Text) {
  SmallVector<std::pair<unsigned, unsigned>> Ranges;
  for (const AsmOperation &Operation : AsmOperation::parse(Text))
    for (const AsmOperand &Operand : Operation.Operands)
      if (Operand.isRegister() && reg::isNumbered(Operand.Register))
        Ranges.emplace_back(Operand.Register, Operand.Kind == AsmOperand::Scalar
                                                  ? 1
                                                  : Operand.Count);
  return Ranges;
}

std::optional<uint64_t> Listing::firstDifference(TraceFormat Format,
                                                 CodeText &Other) const {
  for (const auto &[Address, ListedRow] : Rows) {
    CodeInfo Listed = classify(Format, Address).value_or(CodeInfo());
    if (Listed.Class == InstClass::Unknown)
      continue;
    std::optional<CodeInfo> Actual = Other.classify(Format, Address);
    if (!Actual || Actual->Class != Listed.Class ||
        (Listed.Size &&
         (Actual->Size != Listed.Size || Actual->Operand != Listed.Operand)))
      return Address;
    std::string Text = Other.text(Format, Address);
    if (!StringRef(Text).starts_with(".long") &&
        registersOf(Text) != registersOf(ListedRow.Text))
      return Address;
  }
  return std::nullopt;
}

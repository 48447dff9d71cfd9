//===- Assembler.cpp - Text to a trace ------------------------------------===//
//
// Each line is parsed once, into an action that writes its tokens. So the size
// of the trace is known, and can be refused, before any of it is written.
//
//===----------------------------------------------------------------------===//

#include "Decoder/Tokens/Opcodes.h"
#include "Decoder/UserData.h"
#include "Encoder/ValueNames.h"
#include "sqtt/Encoder/TraceText.h"
#include "sqtt/Encoder/TraceWriter.h"
#include <cctype>
#include <charconv>

using namespace sqtt;

namespace {

using Action = std::function<void(TraceWriter &)>;

/// The lines between `.repeat` and `.end`, or those of the whole text.
struct Block {
  /// How often the block repeats, and that count times those of the blocks
  /// around it.
  uint64_t Count = 1, TotalCount = 1;
  std::vector<Action> Actions;

  void operator()(TraceWriter &Writer) const {
    for (uint64_t I = 0; I < Count; ++I)
      for (const Action &Write : Actions)
        Write(Writer);
  }
};

/// The words of a line after its first: `name=value` pairs, and plain words.
struct Arguments {
  std::vector<std::pair<std::string_view, std::string_view>> Named;
  std::vector<std::string_view> Plain;
};

class Assembler {
public:
  explicit Assembler(uint64_t MaxTokens) : MaxTokens(MaxTokens) {}

  AssembledTrace run(std::string_view Text);

private:
  void parseLine(std::string_view Line);
  void parseFormat();
  void parseToken(std::string_view Name);
  void setField(Token &T, std::string_view Name, std::string_view Value);
  void parseDirective(std::string_view Name);
  void parseRun();
  void beginBlock(uint64_t Count);
  void endBlock();
  void add(uint64_t Tokens, Action Write);

  uint64_t number(std::string_view Word, uint64_t Max = UINT64_MAX);
  /// Takes the next plain argument, or a named one.
  uint64_t take(uint64_t Max = UINT64_MAX);
  uint64_t take(std::string_view Name,
                std::optional<uint64_t> Default = std::nullopt,
                uint64_t Max = UINT64_MAX);
  void fail(std::string_view Before, std::string_view Quoted = "",
            std::string_view After = "");

  const uint64_t MaxTokens;
  uint64_t TokenCount = 0;
  const TokenSet *Set = nullptr;
  std::vector<Block> Blocks = std::vector<Block>(1);
  Arguments Args;
  AssembledTrace Result;
};

} // namespace

void Assembler::fail(std::string_view Before, std::string_view Quoted,
                     std::string_view After) {
  constexpr size_t MaxQuoted = 40;
  if (!Result.Error.empty())
    return;
  std::string Shown(Quoted.substr(0, MaxQuoted));
  std::replace_if(
      Shown.begin(), Shown.end(),
      [](unsigned char C) { return C < ' ' || C > '~'; }, '?');
  Result.Error = Before;
  if (!Shown.empty())
    Result.Error += "'" + Shown + "'";
  Result.Error += After;
}

uint64_t Assembler::number(std::string_view Word, uint64_t Max) {
  bool IsHex = Word.substr(0, 2) == "0x";
  const char *First = Word.data() + (IsHex ? 2 : 0),
             *Last = Word.data() + Word.size();
  uint64_t Value = 0;
  auto [End, Error] = std::from_chars(First, Last, Value, IsHex ? 16 : 10);
  if (Error == std::errc::invalid_argument || End != Last)
    fail(Word.empty() ? "a number is missing" : "expected a number, not ",
         Word);
  else if (Error != std::errc() || Value > Max)
    fail("", Word, " is too large: the most is " + std::to_string(Max));
  return Result.Error.empty() ? Value : 0;
}

uint64_t Assembler::take(uint64_t Max) {
  if (Args.Plain.empty())
    return number("");
  uint64_t Value = number(Args.Plain.front(), Max);
  Args.Plain.erase(Args.Plain.begin());
  return Value;
}

uint64_t Assembler::take(std::string_view Name, std::optional<uint64_t> Default,
                         uint64_t Max) {
  auto It = std::find_if(Args.Named.begin(), Args.Named.end(),
                         [&](const auto &Pair) { return Pair.first == Name; });
  if (It == Args.Named.end()) {
    if (!Default)
      fail("the argument ", Name, " is missing");
    return Default.value_or(0);
  }
  uint64_t Value = number(It->second, Max);
  Args.Named.erase(It);
  return Value;
}

void Assembler::add(uint64_t Tokens, Action Write) {
  uint64_t Total = 0;
  if (__builtin_mul_overflow(Tokens, Blocks.back().TotalCount, &Total) ||
      Total > MaxTokens - TokenCount)
    fail("the trace would have more than " + std::to_string(MaxTokens) +
         " tokens");
  else
    TokenCount += Total;
  Blocks.back().Actions.push_back(std::move(Write));
}

void Assembler::beginBlock(uint64_t Count) {
  constexpr size_t MaxDepth = 64;
  // Even a block with nothing in it takes time.
  add(Count, [](TraceWriter &) {});
  if (Blocks.size() > MaxDepth)
    fail("repeats are nested more than " + std::to_string(MaxDepth) + " deep");
  Blocks.push_back({Count, Count * Blocks.back().TotalCount, {}});
}

void Assembler::endBlock() {
  if (Blocks.size() == 1)
    return fail("there is no .repeat to end");
  Block Ended = std::move(Blocks.back());
  Blocks.pop_back();
  add(1, std::move(Ended));
}

void Assembler::parseFormat() {
  std::string Name(Args.Plain.empty() ? "" : Args.Plain.back());
  for (char &Letter : Name)
    Letter = static_cast<char>(std::tolower(static_cast<uint8_t>(Letter)));
  std::optional<TraceFormat> Format = traceFormatOf(Name);
  for (const TokenSet &Tokens : TokenSets)
    if (nameOf(Tokens.format()) == Name)
      Format = Tokens.format();
  if (Set)
    return fail("the format was given already; a text holds one engine, which "
                "sqtt dump --engine chooses");
  if (!Format)
    return fail("unknown format ", Name,
                "; give gfx9, gfx10, gfx11, gfx12, gfx1250 or a processor");
  Args.Plain.pop_back();
  Set = &TokenSet::of(*Format);
}

void Assembler::setField(Token &T, std::string_view Name,
                         std::string_view Value) {
  if (Name == "rest" || Name == "rest_high") {
    bool IsHigh = Name != "rest";
    int Width = std::clamp(T.Layout->Bits - (IsHigh ? 64 : 0), 0, 64);
    Token Extra{T.Layout};
    (IsHigh ? Extra.High : Extra.Low) =
        number(Value, Width == 64 ? UINT64_MAX : (uint64_t(1) << Width) - 1);
    if (Token Unnamed = unnamedBits(Extra);
        Unnamed.Low != Extra.Low || Unnamed.High != Extra.High)
      fail("", Name, " has bits that belong to a field or to the prefix");
    T.Low |= Extra.Low;
    T.High |= Extra.High;
    return;
  }
  std::string FieldNames;
  for (const Field *FieldId = T.Layout->Fields; *FieldId != Field::None;
       ++FieldId) {
    if (nameOf(*FieldId) == Name) {
      std::optional<uint64_t> Named =
          parseValueName(Set->format(), T, *FieldId, Value);
      T.set(*FieldId,
            Named ? *Named : number(Value, (*T.Layout)[*FieldId].mask()));
      return;
    }
    FieldNames.append(" ").append(nameOf(*FieldId));
  }
  fail("this token has no field ", Name,
       FieldNames.empty() ? "" : "; it has:" + FieldNames);
}

void Assembler::parseToken(std::string_view Name) {
  const TokenLayout *Layout = Set->find(Name);
  if (!Layout)
    return fail(std::string(nameOf(Set->format())) + " has no token ", Name);
  Token T = Set->blank(*Layout);
  for (auto [Key, Value] : std::exchange(Args.Named, {}))
    setField(T, Key, Value);
  uint64_t Count = 1;
  if (!Args.Plain.empty() && Args.Plain.front()[0] == '*') {
    Args.Plain.front().remove_prefix(1);
    Count = take();
  }
  if (T.kind() == TokenKind::Header)
    Set = &Set->after(T);
  add(std::max<uint64_t>(Count, 1), [T, Count](TraceWriter &Writer) {
    for (uint64_t I = 0; I < Count; ++I)
      Writer.write(T);
  });
}

void Assembler::parseRun() {
  bool IsGfx9 = Set->format() == TraceFormat::Gfx9;
  Place Slot{
      0, static_cast<uint8_t>(IsGfx9 ? take("simd", 0, 3) : 0),
      static_cast<uint8_t>(take("slot", 0, IsGfx9 ? Gfx9Slots - 1 : 31))};
  uint64_t MaxOpcode = (*Set->find(TokenKind::Inst))[Field::Op].mask() & 0xFF;
  for (std::string_view Word : std::exchange(Args.Plain, {})) {
    std::optional<uint8_t> Opcode = findOpcode(Set->format(), Word);
    if (!Opcode && Word[0] >= '0' && Word[0] <= '9')
      Opcode = number(Word, MaxOpcode);
    else if (!Opcode && Word != "immed")
      fail(std::string(nameOf(Set->format())) + " has no opcode ", Word);
    add(3, [=](TraceWriter &Writer) { Writer.instruction(Slot, Opcode); });
  }
}

void Assembler::parseDirective(std::string_view Name) {
  constexpr uint64_t PacketTokens = 16, LongestTimeToken = 1020;
  if (Name == ".repeat") {
    beginBlock(take());
  } else if (Name == ".end") {
    endBlock();
  } else if (Name == ".run") {
    parseRun();
  } else if (Name == ".wait") {
    uint64_t Cycles = take(uint64_t(1) << 40);
    bool IsGfx9 = Set->format() == TraceFormat::Gfx9;
    if (IsGfx9 && Cycles % 4)
      fail("gfx9 counts time in steps of 4 cycles");
    add(1 + Cycles / (IsGfx9 ? LongestTimeToken : UINT32_MAX),
        [=](TraceWriter &Writer) { Writer.wait(Cycles); });
  } else if (Name == ".kernel") {
    uint64_t Address = take(), Pipe = take("pipe", 0, 3);
    if (Address % 256)
      fail("a kernel's address is a multiple of 256");
    add(2, [=](TraceWriter &Writer) { Writer.setKernel(Address, Pipe); });
  } else if (Name == ".enable") {
    add(1, [](TraceWriter &Writer) { Writer.userData(user_data::EnableWord); });
  } else if (Name == ".userdata") {
    for (std::string_view Word : std::exchange(Args.Plain, {}))
      add(1, [Value = number(Word, UINT32_MAX)](TraceWriter &Writer) {
        Writer.userData(Value);
      });
  } else if (Name == ".load") {
    LoadedObject Object{take("id"), take("address"), take("size")};
    bool BeforeTrace = take("before_trace", 1, 1);
    add(PacketTokens,
        [=](TraceWriter &Writer) { Writer.load(Object, BeforeTrace); });
  } else if (Name == ".unload") {
    add(PacketTokens,
        [Id = take("id")](TraceWriter &Writer) { Writer.unload(Id); });
  } else if (Name == ".bits") {
    uint64_t Count = take(64);
    uint64_t Value =
        take(Count == 64 ? UINT64_MAX : (uint64_t(1) << Count) - 1);
    if (Count % 4)
      fail("bits come in groups of 4");
    add(1, [=](TraceWriter &Writer) { Writer.writeBits(Value, Count); });
  } else if (Name == ".pad") {
    add(PacketTokens, [](TraceWriter &Writer) { Writer.pad(); });
  } else {
    fail("unknown directive ", Name);
  }
}

void Assembler::parseLine(std::string_view Line) {
  constexpr std::string_view Blanks = " \t\r";
  Line = Line.substr(0, Line.find('#'));
  std::string_view Name;
  Args = {};
  for (size_t Position = Line.find_first_not_of(Blanks);
       Position != std::string_view::npos;) {
    std::string_view Word =
        Line.substr(Position, Line.find_first_of(Blanks, Position) - Position);
    Position = Line.find_first_not_of(Blanks, Position + Word.size());
    if (size_t Equals = Word.find('='); Name.empty())
      Name = Word;
    else if (Equals == std::string_view::npos)
      Args.Plain.push_back(Word);
    else
      Args.Named.emplace_back(Word.substr(0, Equals), Word.substr(Equals + 1));
  }
  if (Name.empty())
    return;
  if (Name == ".format")
    parseFormat();
  else if (!Set)
    fail("the text must begin with .format, not with ", Name);
  else if (Name[0] == '.')
    parseDirective(Name);
  else
    parseToken(Name);
  if (!Args.Plain.empty())
    fail("unexpected ", Args.Plain.front());
  if (!Args.Named.empty())
    fail("unexpected argument ", Args.Named.front().first);
}

AssembledTrace Assembler::run(std::string_view Text) {
  if (Text.substr(0, 3) == "\xEF\xBB\xBF")
    Text.remove_prefix(3);
  while (!Text.empty() && Result.Error.empty()) {
    size_t Length = std::min(Text.find('\n'), Text.size());
    ++Result.Line;
    parseLine(Text.substr(0, Length));
    Text.remove_prefix(std::min(Length + 1, Text.size()));
  }
  if (!Set)
    fail("the text has no .format");
  if (Blocks.size() > 1)
    fail("a .repeat has no .end");
  if (Set && Result.Error.empty()) {
    TraceWriter Writer(Set->format());
    Blocks.front()(Writer);
    Result.Bytes = Writer.bytes();
  }
  return std::move(Result);
}

AssembledTrace sqtt::assembleTrace(std::string_view Text, uint64_t MaxTokens) {
  return Assembler(MaxTokens).run(Text);
}

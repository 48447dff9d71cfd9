//===- Printf.cpp - Format what a kernel prints ---------------------------===//

#include "Emulator/Runtime/Printf.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

static StringRef takeString(StringRef &Message) {
  StringRef Text = Message.split('\0').first;
  Message = Message.substr(alignTo(Text.size() + 1, 8));
  return Text;
}

static uint64_t takeWord(StringRef &Message) {
  uint64_t Word =
      Message.size() < 8 ? 0 : support::endian::read64le(Message.data());
  Message = Message.substr(8);
  return Word;
}

/// A width or a precision, which \p Field spells or leaves to an argument.
static int takeAmount(StringRef Field, StringRef &Message) {
  constexpr int64_t Largest = 4096;
  int64_t Amount = 0;
  if (Field == "*")
    Amount = static_cast<int32_t>(takeWord(Message));
  else if (!Field.empty() && Field.getAsInteger(10, Amount))
    Amount = Largest;
  return static_cast<int>(std::clamp(Amount, -Largest, Largest));
}

/// \p Fields are the flags, the width, the precision with its point, the length
/// and the letter. The host's printf gets only a format that is rebuilt from
/// these, with arguments of the right types.
static void convert(raw_ostream &OS, ArrayRef<StringRef> Fields,
                    StringRef &Message) {
  int Width = takeAmount(Fields[1], Message);
  int Precision =
      Fields[2].empty() ? -1 : takeAmount(Fields[2].drop_front(), Message);
  char Letter = Fields[4].front();
  auto Print = [&](StringRef Length, auto Value) {
    std::string Format =
        ("%" + Fields[0] + "*.*" + Length + Twine(Letter)).str();
    OS << format(Format.c_str(), Width, Precision, Value);
  };
  if (Letter == 's')
    return Print("", takeString(Message).str().c_str());
  uint64_t Word = takeWord(Message);
  unsigned Bits = Fields[3].empty()   ? 32
                  : Fields[3] == "hh" ? 8
                  : Fields[3] == "h"  ? 16
                                      : 64;
  if (Letter == 'c')
    Print("", static_cast<int>(Word));
  else if (Letter == 'p')
    Print("", bit_cast<void *>(Word));
  else if (StringRef("di").contains(Letter))
    Print("ll", static_cast<long long>(SignExtend64(Word, Bits)));
  else if (StringRef("ouxX").contains(Letter))
    Print("ll", static_cast<unsigned long long>(Word & maxUIntN(Bits)));
  else if (Letter != 'n')
    Print("", bit_cast<double>(Word));
}

std::string sqtt::emulator::formatPrintf(StringRef Message) {
  static const Regex Conversion(R"(^([-+ #0]*)(\*|[0-9]*)(\.\*|\.[0-9]*)?)"
                                R"((hh|ll|[hljztL])?([diouxXfFeEgGaAcspn]))");
  std::string Text;
  raw_string_ostream OS(Text);
  for (StringRef Format = takeString(Message); !Format.empty();) {
    auto [Literal, Rest] = Format.split('%');
    OS << Literal;
    SmallVector<StringRef, 6> Fields;
    if (Rest.consume_front("%")) {
      OS << '%';
      Format = Rest;
    } else if (!Message.empty() && Conversion.match(Rest, &Fields)) {
      convert(OS, ArrayRef(Fields).drop_front(), Message);
      Format = Rest.drop_front(Fields.front().size());
    } else {
      break;
    }
  }
  return Text;
}

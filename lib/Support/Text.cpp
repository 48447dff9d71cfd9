//===- Text.cpp - Users' text and numbers, safe to print ------------------===//

#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

/// The bytes of the character that \p Text begins with, if that commands a
/// terminal or reorders a line; else 0.
static size_t controlLength(StringRef Text) {
  constexpr std::pair<UTF32, UTF32> Ranges[] = {
      {0, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}};
  const UTF8 *Next = Text.bytes_begin();
  UTF32 Code = 0;
  if (convertUTF8Sequence(&Next, Text.bytes_end(), &Code, strictConversion) ==
      conversionOK)
    for (auto [First, Last] : Ranges)
      if (First <= Code && Code <= Last)
        return Next - Text.bytes_begin();
  return 0;
}

std::string sqtt::printable(StringRef Text) {
  std::string Out;
  while (!Text.empty()) {
    size_t Length = controlLength(Text);
    for (const char &C : Text.take_front(Length))
      Out.append("\\x").append(toHex(StringRef(&C, 1)));
    if (!Length)
      Out += Text.front();
    Text = Text.drop_front(std::max<size_t>(Length, 1));
  }
  return json::isUTF8(Out) ? Out : json::fixUTF8(Out);
}

json::Value sqtt::jsonText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

json::Value sqtt::textOrNull(StringRef Text) {
  return Text.empty() ? nullptr : jsonText(Text);
}

std::string sqtt::grouped(uint64_t Number) { return formatv("{0:N}", Number); }

std::string sqtt::percentage(uint64_t Part, uint64_t Whole) {
  if (Whole == 0)
    return "-";
  if (Part == 0 || Part == Whole)
    return Part ? "100%" : "0%";
  double Share = 100 * double(Part) / double(Whole);
  return Share < 0.05 ? "<0.1%"
                      : formatv("{0:f1}%", std::min(Share, 99.9)).str();
}

std::string sqtt::counted(uint64_t Number, StringRef Noun) {
  return grouped(Number) + " " + Noun.str() + (Number == 1 ? "" : "s");
}

void sqtt::printWrapped(raw_ostream &OS, StringRef Lead, StringRef Text,
                        unsigned Width) {
  std::string Safe = printable(Text);
  size_t Column = Lead.size();
  OS << Lead;
  for (StringRef Word : split(Safe, ' ')) {
    if (Column > Lead.size() && Column + 1 + Word.size() > Width) {
      (OS << '\n').indent(Lead.size());
      Column = Lead.size();
    } else if (Column > Lead.size()) {
      OS << ' ';
      ++Column;
    }
    OS << Word;
    Column += Word.size();
  }
  OS << '\n';
}

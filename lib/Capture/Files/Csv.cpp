//===- Csv.cpp - Split comma-separated values -----------------------------===//

#include "Capture/Files/Csv.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral Blanks = " \t", Separators = ",\r\n";

/// Removes one field from the start of \p Text, and leaves its separator.
static std::optional<std::string> takeField(StringRef &Text) {
  Text = Text.ltrim(Blanks);
  if (!Text.starts_with("\"")) {
    StringRef Field = Text.take_front(Text.find_first_of(Separators));
    Text = Text.drop_front(Field.size());
    return Field.rtrim(Blanks).str();
  }
  // A doubled quote ends one quoted run and begins the next.
  std::string Field;
  while (Text.consume_front("\"")) {
    size_t Length = Text.find('"');
    if (Length == StringRef::npos)
      return std::nullopt;
    Field += Text.take_front(Length + Text.substr(Length).starts_with("\"\""));
    Text = Text.drop_front(Length + 1);
  }
  Text = Text.ltrim(Blanks);
  if (!Text.empty() && !Separators.contains(Text.front()))
    return std::nullopt;
  return Field;
}

std::optional<std::vector<CsvRow>> sqtt::parseCsv(StringRef Text) {
  std::vector<CsvRow> Rows;
  for (; !Text.empty(); Text = Text.ltrim("\r\n")) {
    CsvRow Row;
    do {
      std::optional<std::string> Field = takeField(Text);
      if (!Field)
        return std::nullopt;
      Row.push_back(std::move(*Field));
    } while (Text.consume_front(","));
    if (any_of(Row, [](StringRef Field) { return !Field.empty(); }))
      Rows.push_back(std::move(Row));
  }
  return Rows;
}

//===- TextWriter.cpp - Tables as text for a terminal ---------------------===//

#include "sqtt/Table/TextWriter.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

std::string sqtt::formatCell(Cell Value) {
  const FieldSchema &Schema = Value.field();
  if (Schema.AsText)
    return Schema.AsText(Value);
  if (Schema.Type == FieldType::Text)
    return Value.text().str();
  if (Value.isNull())
    return "-";
  if (!Schema.Children.empty())
    return join(map_range(Value.items(), formatCell), ", ");
  if (Schema.Type == FieldType::Boolean)
    return Value.boolean() ? "yes" : "no";
  if (Schema.Type == FieldType::Double)
    return formatv(Schema.Unit == Unit::Share ? "{0:P1}" : "{0:f1}",
                   Value.real());
  if (Schema.Unit == Unit::Address)
    return formatv("{0:x}", Value.count());
  const char *Style = Schema.Unit == Unit::None ? "{0}" : "{0:N}";
  return Schema.Type == FieldType::UInt64
             ? formatv(Style, Value.count()).str()
             : formatv(Style, Value.integer()).str();
}

TextColumn::TextColumn(std::string Title, StringRef FieldPath,
                       Alignment Aligned, unsigned UsefulWidth)
    : TextColumn(
          std::move(Title),
          [Path = FieldPath.str()](Cell Row) { return formatCell(Row[Path]); },
          Aligned, UsefulWidth) {}

TextColumn TextColumn::share(std::string Title, StringRef FieldPath,
                             uint64_t Whole) {
  return {std::move(Title), [Path = FieldPath.str(), Whole](Cell Row) {
            return Row[Path].isNull() ? ""
                                      : percentage(Row[Path].count(), Whole);
          }};
}

TextColumn TextColumn::optional() const {
  TextColumn Copy = *this;
  Copy.IsOptional = true;
  return Copy;
}

void TextWriter::paragraph(const Twine &Text, StringRef Lead) {
  printWrapped(OS, Lead, Text.str(), Width);
}

void TextWriter::labelled(StringRef Label, const Twine &Text) {
  paragraph(Text, formatv("  {0,-10} ", Label).str());
}

TextWriter &TextWriter::blankLine() {
  OS << '\n';
  return *this;
}

std::vector<std::string> TextWriter::lineOf(Cell Row,
                                            ArrayRef<TextColumn> Columns) {
  std::vector<std::string> Line;
  for (const TextColumn &Shown : Columns)
    Line.push_back(Shown.Format(Row));
  return Line;
}

void TextWriter::table(ArrayRef<Cell> Rows, ArrayRef<TextColumn> Columns,
                       bool IsAttached) {
  std::vector<std::vector<std::string>> Lines;
  for (Cell Row : Rows)
    Lines.push_back(lineOf(Row, Columns));
  lines(Lines, Columns, IsAttached);
}

/// A column for each field of \p Record that fits in one cell.
static void addUsualColumns(const FieldSchema &Record,
                            const std::string &Prefix,
                            std::vector<TextColumn> &Columns) {
  for (const FieldSchema &Child : Record.Children) {
    std::string Path = Prefix + Child.Name;
    if (Child.IsInternal || Child.isTable())
      continue;
    if (Child.Type == FieldType::Record && !Child.AsText)
      addUsualColumns(Child, Path + ".", Columns);
    else
      Columns.emplace_back(Path, Path,
                           Child.Type >= FieldType::Text ? TextColumn::Text
                                                         : TextColumn::Number);
  }
}

void TextWriter::record(Cell Record) {
  FieldSchema Declared = Record.field();
  erase_if(Declared.Children, std::mem_fn(&FieldSchema::IsInherited));
  std::vector<TextColumn> Columns;
  addUsualColumns(Declared, "", Columns);
  if (!Columns.empty())
    table(Record, Columns);
  for (const FieldSchema &Child : Declared.Children) {
    if (!Child.isTable() || Child.IsInternal)
      continue;
    Columns.clear();
    addUsualColumns(Child.Children[0], "", Columns);
    Cell Rows = Record[Child.Name];
    blankLine().paragraph(Child.Meaning + (Rows.empty() ? " None." : ""));
    table(Rows.items(), Columns, /*IsAttached=*/true);
  }
}

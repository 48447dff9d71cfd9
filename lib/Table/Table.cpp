//===- Table.cpp - Typed columns, and how to read them --------------------===//

#include "sqtt/Table/Table.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace sqtt;

int32_t Dictionary::numberOf(StringRef Text) {
  if (auto Known = Numbers.find(Text); Known != Numbers.end())
    return Known->second;
  if (!json::isUTF8(Text))
    return numberOf(json::fixUTF8(Text));
  Bytes += Text;
  Offsets.push_back(Bytes.size());
  return Numbers.try_emplace(Text, Numbers.size()).first->second;
}

static size_t storedBytes(FieldType Type) {
  switch (Type) {
  case FieldType::Record:
    return 0;
  case FieldType::Boolean:
  case FieldType::UInt8:
    return 1;
  case FieldType::UInt32:
  case FieldType::Int32:
  case FieldType::Text:
    return 4;
  default:
    return 8;
  }
}

Column::Column(const FieldSchema &Schema)
    : Children(Schema.Children.begin(), Schema.Children.end()),
      Schema(&Schema) {}

void Column::appendNull() {
  if (Schema->Type == FieldType::List) {
    endList();
  } else if (Schema->Type == FieldType::Text) {
    appendText("");
  } else {
    for (Column &Child : Children)
      Child.appendNull();
    size_t Bytes = storedBytes(Schema->Type);
    Values.resize(Values.size() + Bytes);
    std::fill_n(Values.end() - Bytes, Bytes, 0);
    endRecord();
  }
  Valid.reset(Size - 1);
}

void Column::appendCopy(Cell Source) {
  if (Source.isNull())
    return appendNull();
  if (Schema->Type == FieldType::Text)
    return appendText(Source.text());
  if (Schema->Type == FieldType::Double)
    return append(Source.real());
  appendInteger(Source.integer());
}

void Column::appendInteger(int64_t Number) {
  size_t Bytes = storedBytes(Schema->Type);
  if (Bytes == 1)
    return append<uint8_t>(Number);
  return Bytes == 4 ? append<uint32_t>(Number) : append(Number);
}

int64_t Cell::integer() const {
  switch (field().Type) {
  case FieldType::Boolean:
  case FieldType::UInt8:
    return Values->values<uint8_t>()[Row];
  case FieldType::UInt32:
    return Values->values<uint32_t>()[Row];
  case FieldType::Int32:
    return Values->values<int32_t>()[Row];
  case FieldType::UInt64:
  case FieldType::Int64:
    return Values->values<int64_t>()[Row];
  default:
    report_fatal_error(Twine(field().Name) + " is not an integer");
  }
}

double Cell::real() const {
  if (field().Type == FieldType::Double)
    return Values->values<double>()[Row];
  return field().Type == FieldType::UInt64 ? double(count())
                                           : double(integer());
}

StringRef Cell::text() const {
  if (field().Type != FieldType::Text)
    report_fatal_error(Twine(field().Name) + " is not text");
  return Values->Texts[Values->values<int32_t>()[Row]];
}

Cell Cell::operator[](StringRef Path) const {
  auto [Name, Rest] = Path.split('.');
  for (const Column &Child : Values->Children)
    if (Child.field().Name == Name)
      return Rest.empty() ? Cell(Child, Row) : Cell(Child, Row)[Rest];
  report_fatal_error(Twine(field().Name) + " has no field called " + Name);
}

size_t Cell::firstElement() const {
  return Row ? Values->values<int64_t>()[Row - 1] : 0;
}

Cell Cell::at(size_t Index) const {
  if (field().Type == FieldType::List)
    return {Values->Children[0], firstElement() + Index};
  return {Values->Children[Index], Row};
}

size_t Cell::size() const {
  if (field().Type == FieldType::List)
    return Values->values<int64_t>()[Row] - firstElement();
  return Values->Children.size();
}

std::vector<Cell> Cell::items(size_t Limit) const {
  std::vector<Cell> Items;
  Items.reserve(std::min(size(), Limit));
  for (size_t Index : seq(std::min(size(), Limit)))
    Items.push_back(at(Index));
  return Items;
}

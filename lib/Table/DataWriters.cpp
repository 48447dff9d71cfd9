//===- DataWriters.cpp - Tables as JSON and as CSV ------------------------===//

#include "sqtt/Table/Writers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include <cmath>

using namespace llvm;
using namespace sqtt;

static json::Value scalarJson(Cell Value) {
  if (Value.isNull())
    return nullptr;
  switch (Value.field().Type) {
  case FieldType::Boolean:
    return Value.boolean();
  case FieldType::UInt64:
    return Value.count();
  case FieldType::Double:
    return std::isfinite(Value.real()) ? json::Value(Value.real()) : nullptr;
  case FieldType::Text:
    return Value.text();
  default:
    return Value.integer();
  }
}

static void writeValue(json::OStream &Out, Cell Value);

static void writeObject(json::OStream &Out, std::vector<Cell> Members) {
  sort(Members, [](Cell Left, Cell Right) {
    return Left.field().Name < Right.field().Name;
  });
  Out.object([&] {
    for (Cell Member : Members) {
      const FieldSchema &Schema = Member.field();
      if (Schema.IsInternal || (Schema.IsOmittedIfNull && Member.isNull()))
        continue;
      Out.attributeBegin(Schema.Name);
      writeValue(Out, Member);
      Out.attributeEnd();
    }
  });
}

static void writeValue(json::OStream &Out, Cell Value) {
  if (Value.isNull() || Value.field().Children.empty())
    return Out.value(scalarJson(Value));
  if (Value.field().Type != FieldType::List)
    return writeObject(Out, Value.items());
  Out.array([&] {
    for (Cell Element : Value.items())
      writeValue(Out, Element);
  });
}

void sqtt::writeJson(raw_ostream &OS, Cell Value, unsigned Indent) {
  json::OStream Out(OS, Indent);
  writeValue(Out, Value);
}

void sqtt::writeJsonObject(raw_ostream &OS, ArrayRef<Cell> Records) {
  std::vector<Cell> Members;
  StringSet<> Names;
  for (Cell Record : Records)
    for (Cell Member : Record.items())
      if (Names.insert(Member.field().Name).second)
        Members.push_back(Member);
  json::OStream Out(OS, /*IndentSize=*/2);
  writeObject(Out, std::move(Members));
}

json::Value sqtt::toJson(Cell Value) {
  std::string Text;
  raw_string_ostream OS(Text);
  writeJson(OS, Value, /*Indent=*/0);
  return cantFail(json::parse(Text));
}

static void writeCsvCell(raw_ostream &OS, Cell Value) {
  if (Value.isNull())
    return;
  if (Value.field().Type != FieldType::Text) {
    OS << scalarJson(Value);
    return;
  }
  StringRef Text = Value.text();
  OS << (Text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"");
  interleave(split(Text, '"'), OS, "\"\"");
  OS << '"';
}

void sqtt::writeCsv(raw_ostream &OS, const Table &Flat) {
  interleave(map_range(Flat.schema().Children, std::mem_fn(&FieldSchema::Name)),
             OS, ",");
  OS << '\n';
  for (size_t Row : seq(Flat.size())) {
    interleave(
        Flat[Row].items(), OS, [&](Cell Value) { writeCsvCell(OS, Value); },
        ",");
    OS << '\n';
  }
}

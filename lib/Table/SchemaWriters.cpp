//===- SchemaWriters.cpp - Schemas for programs and for people ------------===//

#include "sqtt/Table/Writers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace sqtt;

using NamedRecords = MapVector<StringRef, const FieldSchema *>;

static void findNamedRecords(ArrayRef<FieldSchema> Schemas,
                             NamedRecords &Records) {
  for (const FieldSchema &Schema : Schemas) {
    if (Schema.IsInternal)
      continue;
    if (!Schema.RecordName.empty())
      Records.try_emplace(Schema.RecordName, &Schema);
    findNamedRecords(Schema.Bases, Records);
    findNamedRecords(Schema.Children, Records);
  }
}

static NamedRecords namedRecords(ArrayRef<FieldSchema> Documents) {
  NamedRecords Records;
  for (const FieldSchema &Document : Documents)
    Records.try_emplace(Document.RecordName, &Document);
  findNamedRecords(Documents, Records);
  return Records;
}

/// Those that a record declares itself, and that JSON has.
static auto declaredFields(const FieldSchema &Record) {
  return make_filter_range(Record.Children, [](const FieldSchema &Child) {
    return !Child.IsInternal && !Child.IsInherited;
  });
}

static bool isWrittenAsNull(const FieldSchema &Schema) {
  return Schema.IsNullable && !Schema.IsOmittedIfNull;
}

ArrayRef<StringRef> sqtt::unitNames() {
  static constexpr StringRef Names[] = {
      "",        "count",      "cycles",       "bytes",
      "address", "share of 1", "waves a SIMD", "per cycle",
      "hertz",   "seconds",    "per second"};
  return Names;
}

/// As JSON Schema calls it.
static StringRef typeName(FieldType Type) {
  switch (Type) {
  case FieldType::Boolean:
    return "boolean";
  case FieldType::Double:
    return "number";
  case FieldType::Text:
    return "string";
  case FieldType::Record:
    return "object";
  case FieldType::List:
    return "array";
  default:
    return "integer";
  }
}

static json::Object referenceTo(const FieldSchema &Record) {
  return json::Object{{"$ref", "#/$defs/" + Record.RecordName}};
}

static json::Array referencesTo(ArrayRef<FieldSchema> Records) {
  json::Array References;
  for (const FieldSchema &Record : Records)
    References.push_back(referenceTo(Record));
  return References;
}

static json::Object recordSchema(const FieldSchema &Record);

static json::Object valueSchema(const FieldSchema &Schema) {
  json::Object Result{{"type", typeName(Schema.Type)}};
  if (Schema.Type == FieldType::List)
    Result["items"] = valueSchema(Schema.Children[0]);
  else if (Schema.Type == FieldType::Record)
    Result =
        Schema.RecordName.empty() ? recordSchema(Schema) : referenceTo(Schema);
  if (!isWrittenAsNull(Schema))
    return Result;
  return json::Object{{"anyOf", json::Array{std::move(Result),
                                            json::Object{{"type", "null"}}}}};
}

// Further properties are allowed, since a later version may add fields.
static json::Object recordSchema(const FieldSchema &Record) {
  json::Object Properties;
  json::Array Required;
  for (const FieldSchema &Child : declaredFields(Record)) {
    json::Object Property = valueSchema(Child);
    Property["description"] = Child.Meaning;
    if (Child.Unit != Unit::None)
      Property["x-unit"] = unitName(Child.Unit);
    Properties[Child.Name] = std::move(Property);
    if (!Child.IsOmittedIfNull)
      Required.push_back(Child.Name);
  }
  json::Object Result{{"type", "object"},
                      {"properties", std::move(Properties)},
                      {"required", std::move(Required)}};
  if (!Record.Bases.empty())
    Result["allOf"] = referencesTo(Record.Bases);
  return Result;
}

void sqtt::writeJsonSchema(raw_ostream &OS, ArrayRef<FieldSchema> Documents) {
  json::Object Definitions;
  for (auto [Name, Record] : namedRecords(Documents))
    Definitions[Name] = recordSchema(*Record);
  OS << formatv("{0:2}\n",
                json::Value(json::Object{
                    {"$schema", "https://json-schema.org/draft/2020-12/schema"},
                    {"anyOf", referencesTo(Documents)},
                    {"$defs", std::move(Definitions)}}));
}

static std::string typeScriptMembers(const FieldSchema &Record,
                                     unsigned Indent);

static std::string typeScriptType(const FieldSchema &Schema, unsigned Indent) {
  std::string Type = typeName(Schema.Type).str();
  if (Type == "integer")
    Type = "number";
  else if (Schema.Type == FieldType::List)
    Type = "Array<" + typeScriptType(Schema.Children[0], Indent) + ">";
  else if (Schema.Type == FieldType::Record)
    Type = Schema.RecordName.empty() ? typeScriptMembers(Schema, Indent)
                                     : Schema.RecordName;
  return isWrittenAsNull(Schema) ? Type + " | null" : Type;
}

static std::string typeScriptMembers(const FieldSchema &Record,
                                     unsigned Indent) {
  std::string Text, Margin(Indent, ' ');
  for (const FieldSchema &Base : Record.Bases)
    Text += Base.RecordName + " & ";
  Text += "{\n";
  for (const FieldSchema &Child : declaredFields(Record))
    Text +=
        formatv("{0}  /** {1} */\n{0}  {2}{3}: {4};\n", Margin, Child.Meaning,
                json::Value(Child.Name), Child.IsOmittedIfNull ? "?" : "",
                typeScriptType(Child, Indent + 2));
  return Text + Margin + "}";
}

void sqtt::writeTypeScript(raw_ostream &OS, ArrayRef<FieldSchema> Documents) {
  for (auto [Name, Record] : namedRecords(Documents))
    OS << "type " << Name << " = " << typeScriptMembers(*Record, 0) << ";\n";
}

static std::string linkTo(const FieldSchema &Record) {
  return formatv("[{0}](#{1})", Record.RecordName,
                 StringRef(Record.RecordName).lower());
}

static std::string markdownType(const FieldSchema &Schema) {
  std::string Type = typeName(Schema.Type).str();
  if (Schema.Type == FieldType::List)
    Type = "list of " + markdownType(Schema.Children[0]);
  else if (!Schema.RecordName.empty())
    Type = linkTo(Schema);
  else
    for (const FieldSchema &Base : Schema.Bases)
      Type += ", with the fields of " + linkTo(Base);
  if (Schema.IsNullable)
    Type += Schema.IsOmittedIfNull ? ", or absent" : ", or null";
  return Type;
}

/// The fields of a record without a name follow it, as `outer.inner`.
static void writeMarkdownRows(raw_ostream &OS, const FieldSchema &Record,
                              const std::string &Prefix) {
  for (const FieldSchema &Child : declaredFields(Record)) {
    OS << formatv("| `{0}{1}` | {2} | {3} | {4} |\n", Prefix, Child.Name,
                  markdownType(Child), unitName(Child.Unit), Child.Meaning);
    const FieldSchema &Inner = Child.isTable() ? Child.Children[0] : Child;
    if (Inner.Type == FieldType::Record && Inner.RecordName.empty())
      writeMarkdownRows(OS, Inner, Prefix + Child.Name + ".");
  }
}

void sqtt::writeMarkdown(raw_ostream &OS, ArrayRef<FieldSchema> Documents) {
  for (auto [Name, Record] : namedRecords(Documents)) {
    OS << "\n## " << Name << "\n\n";
    if (Record >= Documents.begin() && Record < Documents.end())
      OS << Record->Meaning << "\n\n";
    for (const FieldSchema &Base : Record->Bases)
      OS << "It includes the fields of " << linkTo(Base) << ".\n\n";
    OS << "| Field | Type | Unit | Meaning |\n|---|---|---|---|\n";
    writeMarkdownRows(OS, *Record, "");
  }
}

//===- RecordWriter.cpp - Records, as lines or as JSON --------------------===//

#include "Export/Dump/RecordWriter.h"
#include "Support/Text.h"
#include "sqtt/Table/Writers.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace sqtt;

RecordWriter::RecordWriter(raw_ostream &OS, bool AsJson) : OS(OS) {
  if (!AsJson)
    return;
  Json.emplace(OS);
  Json->objectBegin();
  Json->attribute("schema_version", SchemaVersion);
  Json->attributeBegin("records");
  Json->arrayBegin();
}

RecordWriter &RecordWriter::begin(StringRef Kind, bool Indent) {
  if (Json) {
    OS << '\n';
    Json->objectBegin();
    Json->attribute("record", Kind);
  } else {
    OS << (Indent ? "  " : "") << Kind;
  }
  return *this;
}

RecordWriter &RecordWriter::number(StringRef Name, int64_t Value) {
  if (Json)
    Json->attribute(Name, Value);
  else
    OS << ' ' << Name << '=' << Value;
  return *this;
}

RecordWriter &RecordWriter::nonZero(StringRef Name, int64_t Value) {
  return Json || Value ? number(Name, Value) : *this;
}

RecordWriter &RecordWriter::hex(StringRef Name, uint64_t Value) {
  if (Json)
    Json->attribute(Name, Value);
  else
    OS << ' ' << Name << '=' << format_hex(Value, 0);
  return *this;
}

RecordWriter &RecordWriter::word(StringRef Name, StringRef Value) {
  return field(Name, Value, Value);
}

RecordWriter &RecordWriter::field(StringRef Name, StringRef Text,
                                  const json::Value &Value) {
  if (Json)
    Json->attribute(Name, Value);
  else if (!Text.empty())
    OS << ' ' << Name << '=' << Text;
  return *this;
}

RecordWriter &RecordWriter::comment(StringRef Name, StringRef Text) {
  if (Json)
    Json->attribute(Name, textOrNull(Text));
  else if (!Text.empty())
    OS << "  # " << printable(Text);
  return *this;
}

void RecordWriter::end() {
  if (Json)
    Json->objectEnd();
  else
    OS << '\n';
}

void RecordWriter::finish(const json::Object &Trailer) {
  if (!Json)
    return;
  Json->arrayEnd();
  Json->attributeEnd();
  for (const json::Object::value_type *Entry : json::sortedElements(Trailer))
    Json->attribute(Entry->first, Entry->second);
  Json->objectEnd();
  OS << '\n';
}

// A dump has millions of pcs, too many to make a table of each.
json::Value sqtt::toJson(Pc PC) {
  if (!PC.isKnown())
    return nullptr;
  return json::Object{{"code_object", PC.Object},
                      {"address", PC.originalAddress()}};
}

json::Array sqtt::toJson(ArrayRef<Diagnostic> Diagnostics) {
  return jsonArray(Diagnostics, [](const Diagnostic &Diag) {
    return toJson(diagnosticFields().tabulate(Diag)[0]);
  });
}

//===- Schema.h - What a table's columns are and mean -----------*- C++ -*-===//

#ifndef SQTT_TABLE_SCHEMA_H
#define SQTT_TABLE_SCHEMA_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace sqtt {

class Cell;

enum class FieldType : uint8_t {
  Boolean,
  UInt8,
  UInt32,
  Int32,
  UInt64,
  Int64,
  Double,
  Text,
  /// It has a child for each of its fields.
  Record,
  /// Its one child describes its elements. A list of records is a table.
  List,
};

/// What a number measures.
enum class Unit : uint8_t {
  /// Not a quantity: text, a flag, or a number that only names something.
  None,
  Count,
  Cycles,
  Bytes,
  Address,
  /// A fraction from 0 to 1.
  Share,
  WavesPerSimd,
  PerCycle,
  Hertz,
  Seconds,
  PerSecond,
};

/// The description of one column, or of a record or list of columns. Every
/// writer works from this alone, so no output can disagree with another.
struct FieldSchema {
  std::string Name;
  FieldType Type = FieldType::Record;
  sqtt::Unit Unit = Unit::None;
  /// One sentence, for the reference.
  std::string Meaning = {};
  bool IsNullable = false;
  /// Whether JSON leaves the key out, where it would otherwise write null.
  bool IsOmittedIfNull = false;
  /// Whether the tables nested in its record repeat it, to name their parent.
  bool IsKey = false;
  /// For a list, whether a flat table shows its first element in its place.
  bool FlattensToFirst = false;
  /// Whether it only helps to lay out text, so that no other format has it.
  bool IsInternal = false;
  /// Whether it came from one of its record's Bases.
  bool IsInherited = false;

  /// The name under which the schema's writers describe a record once. It is
  /// empty for a record that is described where it stands.
  std::string RecordName = {};
  std::vector<FieldSchema> Children = {};
  /// The named records whose fields this one includes.
  std::vector<FieldSchema> Bases = {};
  /// Gives a record as a few words, for text. It may be null.
  std::string (*AsText)(Cell) = nullptr;

  bool isTable() const {
    return Type == FieldType::List && Children[0].Type == FieldType::Record;
  }
};

/// The version of every JSON document. Adding a field does not change it.
constexpr int64_t SchemaVersion = 1;

} // namespace sqtt

#endif // SQTT_TABLE_SCHEMA_H

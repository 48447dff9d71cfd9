//===- Writers.h - Tables and schemas in other formats ----------*- C++ -*-===//

#ifndef SQTT_TABLE_WRITERS_H
#define SQTT_TABLE_WRITERS_H

#include "sqtt/Table/Table.h"

namespace llvm::json {
class Value;
} // namespace llvm::json

namespace sqtt {

/// Writes \p Value, with each record's keys in alphabetical order. With an
/// \p Indent of 0 it takes one line.
void writeJson(llvm::raw_ostream &OS, Cell Value, unsigned Indent = 2);

/// Writes the fields of all \p Records as one object. If several have a field
/// of one name, the first gives it.
void writeJsonObject(llvm::raw_ostream &OS, llvm::ArrayRef<Cell> Records);

/// The same as writeJson(), for a writer that streams a document of its own.
llvm::json::Value toJson(Cell Value);

/// Writes a table that flatten() made, as RFC 4180 has it. Null is an empty
/// cell. Text that a spreadsheet would run as a formula gets a leading quote.
void writeCsv(llvm::raw_ostream &OS, const Table &Flat);

/// What the writers call the units, in the order of their enumeration.
llvm::ArrayRef<llvm::StringRef> unitNames();
inline llvm::StringRef unitName(Unit Measure) {
  return unitNames()[static_cast<size_t>(Measure)];
}

/// In the functions below, each of \p Documents is a named record, whose Name
/// and Meaning say where it comes from.

/// Writes a JSON Schema (draft 2020-12) that any of \p Documents satisfies.
void writeJsonSchema(llvm::raw_ostream &OS,
                     llvm::ArrayRef<FieldSchema> Documents);
/// Writes an interface for each named record.
void writeTypeScript(llvm::raw_ostream &OS,
                     llvm::ArrayRef<FieldSchema> Documents);
/// Writes a section of Markdown for each named record.
void writeMarkdown(llvm::raw_ostream &OS,
                   llvm::ArrayRef<FieldSchema> Documents);

} // namespace sqtt

#endif // SQTT_TABLE_WRITERS_H

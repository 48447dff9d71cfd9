//===- FuncmapListing.h - A funcmap as text and as a table ------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_DUMP_FUNCMAPLISTING_H
#define SQTT_LIB_EXPORT_DUMP_FUNCMAPLISTING_H

#include "Support/Objects/DeviceCode.h"
#include "sqtt/Format/Funcmap.h"
#include "sqtt/Table/Table.h"
#include "llvm/ADT/ArrayRef.h"

namespace sqtt {

/// The funcmap of one of a file's code objects.
struct UnitFuncmap {
  DeviceCodePlace Place;
  ParsedFuncmap Parsed;
};

/// Lists the funcmaps, each under its processor and unit if there are several.
void printFuncmapsText(llvm::raw_ostream &OS,
                       llvm::ArrayRef<UnitFuncmap> Units);

/// Returns the result of `sqtt funcmap`, as a table of one row.
Table tabulateFuncmaps(llvm::ArrayRef<UnitFuncmap> Units);

/// Returns the two schemas that tabulateFuncmaps() gives its result: that for a
/// single funcmap, and that for several.
std::vector<FieldSchema> funcmapSchemas();

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_DUMP_FUNCMAPLISTING_H

//===- FuncmapListing.h - A funcmap as text and as JSON ---------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_DUMP_FUNCMAPLISTING_H
#define SQTT_LIB_EXPORT_DUMP_FUNCMAPLISTING_H

#include "Support/DeviceCode.h"
#include "sqtt/Format/Funcmap.h"
#include "llvm/ADT/ArrayRef.h"

namespace sqtt {

/// The funcmap of one of a file's code objects.
struct UnitFuncmap {
  DeviceCodePlace Place;
  ParsedFuncmap Parsed;
};

/// A single funcmap is printed without its place.
void printFuncmapsText(llvm::raw_ostream &OS,
                       llvm::ArrayRef<UnitFuncmap> Units);
void printFuncmapsJson(llvm::raw_ostream &OS,
                       llvm::ArrayRef<UnitFuncmap> Units);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_DUMP_FUNCMAPLISTING_H

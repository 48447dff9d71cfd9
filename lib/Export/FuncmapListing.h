//===- FuncmapListing.h - A funcmap as text and as JSON ---------*- C++ -*-===//

#ifndef SQTT_LIB_EXPORT_FUNCMAPLISTING_H
#define SQTT_LIB_EXPORT_FUNCMAPLISTING_H

#include "sqtt/Format/Funcmap.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace sqtt {

void printFuncmapText(llvm::raw_ostream &OS, const Funcmap &Map);
void printFuncmapJson(llvm::raw_ostream &OS, const ParsedFuncmap &Parsed);

} // namespace sqtt

#endif // SQTT_LIB_EXPORT_FUNCMAPLISTING_H

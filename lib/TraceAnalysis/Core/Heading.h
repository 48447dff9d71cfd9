//===- Heading.h - The text with which a view begins ------------*- C++ -*-===//
//
// Each function takes a record that includes dispatchFields().
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_HEADING_H
#define SQTT_LIB_TRACEANALYSIS_CORE_HEADING_H

#include "Support/Text.h"
#include "sqtt/Table/TextWriter.h"
#include "sqtt/TraceAnalysis/CommonFields.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace sqtt {

/// Such as "Dispatch 6 of 3466015, agent 2", in at most \p Width columns.
std::string titleOf(Cell Dispatch, unsigned Width);
/// Abbreviates \p Names to \p Width, so that they can still be told from each
/// other, and from the functions that resemble the dispatch's kernel.
std::vector<std::string>
shortNames(Cell Dispatch, std::vector<std::string> Names, unsigned Width);
std::vector<std::string> shortKernelNames(Cell Dispatch, unsigned Width);

/// Writes the title after \p Lead, and then the kernel.
void printTitle(TextWriter &Out, Cell Dispatch, llvm::StringRef Lead = "");
/// Says which waves were traced.
void printCoverage(TextWriter &Out, Cell Dispatch);
/// Says which selectors were given, if any were.
void printPart(TextWriter &Out, Cell Dispatch, const llvm::Twine &Suffix = "");
/// Says how many waves a SIMD had, if any was seen.
void printOccupancy(TextWriter &Out, Cell Dispatch);

/// Such as ", at 2.10 GHz", or nothing for a null \p Hertz.
std::string describeClock(Cell Hertz);

/// If \p IsBrief, the notes that may be left out are.
std::vector<Cell> diagnosticsOf(Cell Dispatch, bool IsBrief = false);
void printDiagnostics(TextWriter &Out, llvm::ArrayRef<Cell> Diagnostics);
inline void printDiagnostics(TextWriter &Out, Cell Dispatch) {
  printDiagnostics(Out, diagnosticsOf(Dispatch));
}

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_HEADING_H

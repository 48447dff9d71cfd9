//===- Csv.h - Split comma-separated values ---------------------*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_FILES_CSV_H
#define SQTT_LIB_CAPTURE_FILES_CSV_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace sqtt {

using CsvRow = std::vector<std::string>;

/// Splits \p Text into rows of fields by the rules of RFC 4180: a field within
/// quotes may hold commas, line breaks and doubled quotes. Lines may end in CR,
/// LF or both. Blanks round a field and rows without any text are dropped.
/// Returns nothing if a quoted field is not closed, or is followed by text.
std::optional<std::vector<CsvRow>> parseCsv(llvm::StringRef Text);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_FILES_CSV_H

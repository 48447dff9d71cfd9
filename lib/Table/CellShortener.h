//===- CellShortener.h - What a narrow column may leave out -----*- C++ -*-===//

#ifndef SQTT_LIB_TABLE_CELLSHORTENER_H
#define SQTT_LIB_TABLE_CELLSHORTENER_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace sqtt {

/// Returns the columns that \p Text takes on a terminal.
unsigned widthOf(llvm::StringRef Text);

/// Shortens the cells of one column, and keeps what tells them apart. An
/// instruction may lose its last operands, a name its end, and a path its first
/// folders. Other text, such as a wait with its counters, loses nothing.
class CellShortener {
public:
  /// \p Texts must be printable.
  CellShortener(std::vector<std::string> Texts, bool ArePaths);

  /// Returns the cell of \p Row, shortened to \p Room if it may be. Otherwise
  /// the result is wider, and the caller must wrap it.
  std::string fit(size_t Row, unsigned Room) const;

  /// The least room in which every cell fits on one line.
  unsigned UnwrappedWidth = 0;
  /// The least room in which no mnemonic, operand or file name is split.
  unsigned UnbrokenWidth = 0;

private:
  std::string shortest(size_t Row) const;

  std::vector<std::string> Cells;
  /// How many bytes of each cell must stay: the last of a path, and otherwise
  /// the first.
  std::vector<size_t> KeptLengths;
  bool ArePaths;
};

} // namespace sqtt

#endif // SQTT_LIB_TABLE_CELLSHORTENER_H

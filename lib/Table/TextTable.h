//===- TextTable.h - Columns that fit a terminal ----------------*- C++ -*-===//

#ifndef SQTT_LIB_TABLE_TEXTTABLE_H
#define SQTT_LIB_TABLE_TEXTTABLE_H

#include "llvm/Support/raw_ostream.h"
#include <vector>

namespace sqtt {
std::string shortened(llvm::StringRef Text, unsigned Width,
                      bool KeepsEnd = false);
}

namespace sqtt {

class TextTable {
public:
  /// Text may be shortened at its end, and a path at its start. Code, which is
  /// the last column, goes on in the next line. The names of functions are
  /// abbreviated together; an indent or a count may precede each.
  enum Kind : uint8_t { Number, Word, Text, Name, Path, Code };
  struct Column {
    std::string Title;
    Kind Holds = Number;
    /// Whether it is left out of a table that is otherwise too wide.
    bool IsOptional = false;
    /// Optional columns go before this one is cut to less.
    unsigned Useful = 0;
  };

  explicit TextTable(std::vector<Column> Columns)
      : Columns(std::move(Columns)) {}

  void add(std::vector<std::string> Row) { Rows.push_back(std::move(Row)); }
  /// Columns in which every row is empty are left out.
  void print(llvm::raw_ostream &OS, unsigned Width) const;

private:
  std::vector<unsigned> widths(unsigned Width) const;
  /// The cells of the column \p Index, which holds names.
  std::vector<std::string> fitNames(size_t Index, unsigned Room) const;

  std::vector<Column> Columns;
  std::vector<std::vector<std::string>> Rows;
};

} // namespace sqtt

#endif // SQTT_LIB_TABLE_TEXTTABLE_H

//===- TextWriter.h - Tables as text for a terminal -------------*- C++ -*-===//

#ifndef SQTT_TABLE_TEXTWRITER_H
#define SQTT_TABLE_TEXTWRITER_H

#include "sqtt/Table/Table.h"
#include "llvm/ADT/Twine.h"
#include <functional>

namespace sqtt {

/// The usual text of a value: a count has commas, a share is a percentage, and
/// a record is as its FieldSchema::AsText says. A null number is "-".
std::string formatCell(Cell Value);

/// One column of text, and where its cells come from.
struct TextColumn {
  /// How cells are aligned, and how they give way when a table is too wide.
  enum Alignment : uint8_t {
    Number,
    /// It is never shortened.
    Word,
    /// It may lose an end that no other row needs to differ from it, and
    /// otherwise goes on in the next line.
    Text,
    /// The names of functions are abbreviated together. An indent or a count
    /// may precede each.
    Name,
    /// Likewise it may lose its first folders, but never its file's name.
    Path,
    /// It goes on in the next line.
    Code,
  };

  /// Shows the field \p FieldPath of each row.
  TextColumn(std::string Title, llvm::StringRef FieldPath,
             Alignment Aligned = Number, unsigned UsefulWidth = 0);
  /// Shows what \p Format makes of each row.
  TextColumn(std::string Title, std::function<std::string(Cell)> Format,
             Alignment Aligned = Number, unsigned UsefulWidth = 0)
      : Title(std::move(Title)), Format(std::move(Format)), Aligned(Aligned),
        UsefulWidth(UsefulWidth) {}
  /// Shows the field \p FieldPath as a percentage of \p Whole.
  static TextColumn share(std::string Title, llvm::StringRef FieldPath,
                          uint64_t Whole);

  /// The same column, but left out of a table that is otherwise too wide.
  TextColumn optional() const;

  std::string Title;
  std::function<std::string(Cell)> Format;
  Alignment Aligned;
  /// Optional columns go before this one is cut to less.
  unsigned UsefulWidth;
  bool IsOptional = false;
};

/// Writes text that fits a width, and that a terminal shows without obeying.
class TextWriter {
public:
  TextWriter(llvm::raw_ostream &OS, unsigned Width) : OS(OS), Width(Width) {}

  /// Writes \p Text in as many lines as it takes, indented as far as \p Lead.
  void paragraph(const llvm::Twine &Text, llvm::StringRef Lead = "");
  /// A line of a heading, such as "  Kernel     gemm".
  void labelled(llvm::StringRef Label, const llvm::Twine &Text);
  TextWriter &blankLine();

  /// Writes a line for each of \p Rows, after a blank line unless the table
  /// \p IsAttached to the line above. Without rows it writes nothing, and a
  /// column whose cells are all empty is left out.
  void table(llvm::ArrayRef<Cell> Rows, llvm::ArrayRef<TextColumn> Columns,
             bool IsAttached = false);
  /// The same for lines whose cells are text already.
  void lines(llvm::ArrayRef<std::vector<std::string>> Lines,
             llvm::ArrayRef<TextColumn> Columns, bool IsAttached = false);
  /// The cells that \p Columns give \p Row.
  static std::vector<std::string> lineOf(Cell Row,
                                         llvm::ArrayRef<TextColumn> Columns);

  /// Writes the fields that \p Record declares itself, by their schema alone:
  /// its scalars as one row, and then its tables.
  void record(Cell Record);

  llvm::raw_ostream &OS;
  const unsigned Width;
};

/// \p Text, printable and at most \p Width columns wide. "..." stands for the
/// end that was cut, or for the start.
std::string shortened(llvm::StringRef Text, unsigned Width,
                      bool KeepsEnd = false);

} // namespace sqtt

#endif // SQTT_TABLE_TEXTWRITER_H

//===- Table.h - Typed columns, and how to read them ------------*- C++ -*-===//

#ifndef SQTT_TABLE_TABLE_H
#define SQTT_TABLE_TABLE_H

#include "sqtt/Decoder/Buffer.h"
#include "sqtt/Table/Schema.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace sqtt {

/// The distinct texts of a column, which holds their numbers.
class Dictionary {
public:
  /// Equal texts get one number. Bytes that are not UTF-8 become U+FFFD.
  int32_t numberOf(llvm::StringRef Text);
  llvm::StringRef operator[](int32_t Number) const {
    return llvm::StringRef(Bytes).slice(Offsets[Number], Offsets[Number + 1]);
  }

  /// The texts end to end, and where each begins, as Arrow has them.
  std::string Bytes;
  std::vector<int32_t> Offsets = {0};

private:
  llvm::StringMap<int32_t> Numbers;
};

/// The values of one field. A number is stored as its type, a Boolean as a
/// byte, a text as an int32_t that indexes Texts, and a list as the int64_t
/// index at which its elements end in the child column.
class Column {
public:
  /// \p Schema must outlive the column.
  explicit Column(const FieldSchema &Schema);

  const FieldSchema &field() const { return *Schema; }
  size_t size() const { return Size; }
  bool isNull(size_t Row) const { return Row < Valid.size() && !Valid[Row]; }
  template <typename T> const T *values() const {
    return reinterpret_cast<const T *>(Values.data());
  }
  llvm::StringRef bytes() const { return {Values.data(), Values.size()}; }

  /// \p Number must have the type in which the field is stored.
  template <typename T> void append(T Number) {
    Values.resize(Values.size() + sizeof(T));
    std::memcpy(Values.end() - sizeof(T), &Number, sizeof(T));
    endRecord();
  }
  /// Adds a Boolean or an integer, in whatever type the field has.
  void appendInteger(int64_t Number);
  void appendText(llvm::StringRef Text) { append(Texts.numberOf(Text)); }
  /// The fields of a null record are null too.
  void appendNull();
  /// Adds a record, after each child has been given its value.
  void endRecord() {
    Valid.push_back(true);
    ++Size;
  }
  /// Adds a list, after the child has been given its elements.
  void endList() { append<int64_t>(Children[0].size()); }
  /// Copies a number, a Boolean or a text of the same type.
  void appendCopy(Cell Source);

  /// Makes room in an empty column for \p Rows values, none of them null, which
  /// the caller writes.
  template <typename T> T *allocate(size_t Rows) {
    Values.resize(Rows * sizeof(T));
    Size = Rows;
    return reinterpret_cast<T *>(Values.data());
  }
  /// Says how many rows there are, after they were written in bulk.
  void setSize(size_t Rows) { Size = Rows; }
  /// Marks a value that allocate() made room for as null.
  void setNull(size_t Row) {
    Valid.resize(Size, true);
    Valid.reset(Row);
  }

  std::vector<Column> Children;
  Dictionary Texts;

private:
  const FieldSchema *Schema;
  size_t Size = 0;
  Buffer<char> Values;
  llvm::BitVector Valid;
};

/// One value of a table: a scalar, a record or a list. It points into its
/// table. A null cell reads as zero, false, empty text or an empty list.
class Cell {
public:
  Cell(const Column &Values, size_t Row) : Values(&Values), Row(Row) {}

  const FieldSchema &field() const { return Values->field(); }
  bool isNull() const { return Values->isNull(Row); }
  /// Its row in its column, which counts through all the lists that share it.
  size_t row() const { return Row; }

  int64_t integer() const;
  uint64_t count() const { return integer(); }
  double real() const;
  bool boolean() const { return integer() != 0; }
  llvm::StringRef text() const;

  /// A field of a record, such as "cycles" or "source.line". It is a fatal
  /// error if the schema has none of that name.
  Cell operator[](llvm::StringRef Path) const;
  /// The field with that index in a record, or that element of a list.
  Cell at(size_t Index) const;
  /// The number of a record's fields, or of a list's elements.
  size_t size() const;
  bool empty() const { return size() == 0; }
  /// The fields of a record or the elements of a list, up to \p Limit of them.
  std::vector<Cell> items(size_t Limit = SIZE_MAX) const;

private:
  size_t firstElement() const;

  const Column *Values;
  size_t Row;
};

/// Rows of one record type. A view's result is a table of one row, in which
/// the other tables are nested.
class Table {
public:
  explicit Table(std::shared_ptr<const FieldSchema> Record)
      : Schema(std::move(Record)), Rows(*Schema) {}

  const FieldSchema &schema() const { return *Schema; }
  size_t size() const { return Rows.size(); }
  Cell operator[](size_t Row) const { return {Rows, Row}; }
  Column &rows() { return Rows; }
  const Column &rows() const { return Rows; }

private:
  std::shared_ptr<const FieldSchema> Schema;
  Column Rows;
};

/// The list at \p Path below each of \p Records, as one table of scalars. A
/// path is such as "waits" or "waits.waited_for"; an empty one, or the name of
/// their list, gives \p Records themselves, which is a list of records or one
/// record. It fails if all of them omit the list.
///
/// The columns depend on the schema alone. First come the keys of \p Records,
/// then `NAME_row` for each list on the way, which is the parent's row in that
/// list's own flat table. A nested field is `outer_inner`, and nested lists are
/// left out.
llvm::Expected<Table> flatten(Cell Records, llvm::StringRef Path);

/// The paths that flatten() takes below \p Record.
std::vector<std::string> listPaths(const FieldSchema &Record);

} // namespace sqtt

#endif // SQTT_TABLE_TABLE_H

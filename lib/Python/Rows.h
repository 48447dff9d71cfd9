//===- Rows.h - Records that can be had as columns --------------*- C++ -*-===//

#ifndef SQTT_LIB_PYTHON_ROWS_H
#define SQTT_LIB_PYTHON_ROWS_H

#include "sqtt/Decoder/Buffer.h"
#include "llvm/ADT/StringMap.h"
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace sqtt::python {

/// The letters are those of Arrow's formats. Text is an `int32_t` for each row,
/// which indexes its column's labels.
enum class ColumnType : char {
  U8 = 'C',
  U32 = 'I',
  I32 = 'i',
  U64 = 'L',
  I64 = 'l',
  F64 = 'g',
  Text = 'u',
};

struct Field {
  std::string Name;
  ColumnType Type = ColumnType::U8;
};
using Schema = std::vector<Field>;

class Labels {
public:
  /// Equal texts get one number. Bytes that are not UTF-8 become U+FFFD.
  int32_t numberOf(llvm::StringRef Text);

  /// As Arrow has them: end to end, and where each begins.
  std::string Bytes;
  std::vector<int32_t> Offsets = {0};

private:
  llvm::StringMap<int32_t> Numbers;
};

struct Column {
  template <typename T> T *allocate(size_t Count) {
    // Arrow wants a buffer even for no rows.
    Values.resize(Count * sizeof(T) + 1);
    return reinterpret_cast<T *>(Values.data());
  }

  Buffer<char> Values;
  Labels Texts;
};

/// A column is made when it is first asked for, by any thread, and then stays
/// where it is for as long as the rows do.
class Rows {
public:
  explicit Rows(Schema Fields)
      : Fields(std::move(Fields)), Made(this->Fields.size()) {}
  virtual ~Rows() = default;

  virtual size_t size() const = 0;
  const Column &column(size_t Index);

  const Schema Fields;

private:
  virtual void fill(size_t Index, Column &Out) = 0;

  std::mutex Lock;
  std::vector<std::unique_ptr<Column>> Made;
};

/// Rows whose columns were made elsewhere.
class GivenRows final : public Rows {
public:
  GivenRows(Schema Fields, size_t Count, std::vector<Column> Columns)
      : Rows(std::move(Fields)), Count(Count), Columns(std::move(Columns)) {}
  size_t size() const override { return Count; }

private:
  void fill(size_t Index, Column &Out) override {
    Out = std::move(Columns[Index]);
  }

  size_t Count;
  std::vector<Column> Columns;
};

} // namespace sqtt::python

#endif // SQTT_LIB_PYTHON_ROWS_H

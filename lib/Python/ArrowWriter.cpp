//===- ArrowWriter.cpp - Flat tables as a stream of Arrow's ---------------===//

#include "Python/ArrowWriter.h"
#include "sqtt/Table/Writers.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::python;

/// With valid tables, nanoarrow fails only for want of memory.
static void check(ArrowErrorCode Code) { NANOARROW_THROW_NOT_OK(Code); }

/// For text, this is the type of the indices into its dictionary.
static ArrowType arrowType(FieldType Type) {
  switch (Type) {
  case FieldType::Boolean:
    return NANOARROW_TYPE_BOOL;
  case FieldType::UInt8:
    return NANOARROW_TYPE_UINT8;
  case FieldType::UInt32:
    return NANOARROW_TYPE_UINT32;
  case FieldType::Int32:
  case FieldType::Text:
    return NANOARROW_TYPE_INT32;
  case FieldType::UInt64:
    return NANOARROW_TYPE_UINT64;
  case FieldType::Int64:
    return NANOARROW_TYPE_INT64;
  case FieldType::Double:
    return NANOARROW_TYPE_DOUBLE;
  case FieldType::Record:
  case FieldType::List:
    break;
  }
  llvm_unreachable("a flat table has only scalars");
}

static void writeField(const FieldSchema &Scalar, ArrowSchema *Out) {
  check(ArrowSchemaSetType(Out, arrowType(Scalar.Type)));
  check(ArrowSchemaSetName(Out, Scalar.Name.c_str()));
  Out->flags = Scalar.IsNullable ? ARROW_FLAG_NULLABLE : 0;
  if (Scalar.Type == FieldType::Text) {
    check(ArrowSchemaAllocateDictionary(Out));
    check(ArrowSchemaInitFromType(Out->dictionary, NANOARROW_TYPE_STRING));
  }
  nanoarrow::UniqueBuffer Metadata;
  auto AddMetadata = [&](const char *Key, StringRef Text) {
    if (!Text.empty())
      check(ArrowMetadataBuilderAppend(Metadata.get(), ArrowCharView(Key),
                                       {Text.data(), int64_t(Text.size())}));
  };
  AddMetadata("unit", unitName(Scalar.Unit));
  AddMetadata("meaning", Scalar.Meaning);
  check(ArrowSchemaSetMetadata(Out, reinterpret_cast<char *>(Metadata->data)));
}

/// Gives \p Out the memory of \p Values, and keeps \p Owner alive for it.
static void writeColumn(const Column &Values,
                        const std::shared_ptr<const Table> &Owner,
                        ArrowArray *Out) {
  auto Share = [&](ArrowArray *Array, int Buffer, const void *Begin,
                   size_t Bytes) {
    if (Bytes)
      nanoarrow::BufferInitWrapped(ArrowArrayBuffer(Array, Buffer), Owner,
                                   static_cast<const uint8_t *>(Begin), Bytes);
  };
  auto PackBits = [&](int Buffer, function_ref<bool(size_t)> BitOfRow) {
    ArrowBuffer *Bits = ArrowArrayBuffer(Out, Buffer);
    check(ArrowBufferAppendFill(Bits, 0, divideCeil(Values.size(), 8)));
    for (size_t Row : seq(Values.size()))
      ArrowBitSetTo(Bits->data, Row, BitOfRow(Row));
  };
  Out->length = Values.size();
  if (Values.field().IsNullable)
    PackBits(0, [&](size_t Row) {
      Out->null_count += Values.isNull(Row);
      return !Values.isNull(Row);
    });
  if (Values.field().Type == FieldType::Boolean)
    PackBits(1, [&](size_t Row) { return Values.values<uint8_t>()[Row]; });
  else
    Share(Out, 1, Values.bytes().data(), Values.bytes().size());
  if (ArrowArray *Texts = Out->dictionary) {
    const std::vector<int32_t> &Offsets = Values.Texts.Offsets;
    Texts->length = Offsets.size() - 1;
    Share(Texts, 1, Offsets.data(), Offsets.size() * sizeof(int32_t));
    Share(Texts, 2, Values.Texts.Bytes.data(), Values.Texts.Bytes.size());
  }
}

namespace {

/// Its methods have the names by which nanoarrow calls them.
// NOLINTBEGIN(readability-identifier-naming)
struct TableStream {
  int GetSchema(ArrowSchema *Out) {
    return ArrowSchemaDeepCopy(Schema.get(), Out);
  }
  int GetNext(ArrowArray *Out);
  const char *GetLastError() const { return LastError.c_str(); }

  nanoarrow::UniqueSchema Schema;
  NextTable Next;
  std::string LastError = {};
};
// NOLINTEND(readability-identifier-naming)

} // namespace

int TableStream::GetNext(ArrowArray *Out) try {
  nanoarrow::UniqueArray Array;
  if (std::shared_ptr<const Table> Batch = Next()) {
    check(ArrowArrayInitFromSchema(Array.get(), Schema.get(), nullptr));
    Array->length = Batch->size();
    for (auto [Index, Values] : enumerate(Batch->rows().Children))
      writeColumn(Values, Batch, Array->children[Index]);
    check(ArrowArrayFinishBuildingDefault(Array.get(), nullptr));
  }
  Array.move(Out);
  return NANOARROW_OK;
} catch (const std::exception &Exception) {
  LastError = Exception.what();
  return EIO;
}

void python::writeArrowStream(const FieldSchema &Schema, NextTable Next,
                              ArrowArrayStream &Out) {
  nanoarrow::UniqueSchema Record;
  ArrowSchemaInit(Record.get());
  check(ArrowSchemaSetTypeStruct(Record.get(), Schema.Children.size()));
  Record->flags = 0;
  for (auto [Index, Scalar] : enumerate(Schema.Children))
    writeField(Scalar, Record->children[Index]);
  nanoarrow::ArrayStreamFactory<TableStream>::InitArrayStream(
      new TableStream{std::move(Record), std::move(Next)}, &Out);
}

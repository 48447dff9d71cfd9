//===- TraceTables.cpp - What the trace tables have in common -------------===//

#include "TraceAnalysis/Rows/TableReaders.h"

using namespace llvm;
using namespace sqtt;

const Column &Rows::column(size_t Index) {
  std::scoped_lock Guard(Lock);
  Column &Values = Columns.rows().Children[Index];
  if (!IsFilled[Index])
    fill(Index, Values);
  IsFilled.set(Index);
  return Values;
}

const Table &Rows::table() {
  for (size_t Index : seq(schema().Children.size()))
    column(Index);
  return Columns;
}

std::shared_ptr<const FieldSchema>
sqtt::schemaWithWaveKey(FieldSchema Record, StringRef WaveMeaning,
                        ArrayRef<FieldSchema> Columns) {
  Record.RecordName = Record.Name;
  Record.Children = {
      {"process", FieldType::Text, Unit::None,
       "What the paths of the process's files begin with."},
      {"agent", FieldType::UInt64, Unit::None,
       "The profiler's number for the GPU, or 0 if it is unknown."},
      {"dispatch", FieldType::UInt32, Unit::None,
       "The profiler's number for the dispatch."},
      {"engine", FieldType::UInt8, Unit::None,
       "The shader engine. Each has its own clock."},
      {"wave", FieldType::UInt32, Unit::None, WaveMeaning.str()}};
  append_range(Record.Children, Columns);
  return std::make_shared<FieldSchema>(std::move(Record));
}

ArrayRef<TraceTable> sqtt::traceTables() {
  static const TraceTable Tables[] = {waveTable(), instructionTable(),
                                      markerTable()};
  return Tables;
}

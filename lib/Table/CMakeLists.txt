sqtt_add_library(Table
  CellShortener.cpp
  DataWriters.cpp
  Flatten.cpp
  SchemaWriters.cpp
  Table.cpp
  TextLayout.cpp
  TextWriter.cpp
  USES SQTTDecoder SQTTSupport
  EXPORT LLVM
)

sqtt_add_library(Table
  DataWriters.cpp
  Flatten.cpp
  SchemaWriters.cpp
  Table.cpp
  TextLayout.cpp
  TextWriter.cpp
  USES SQTTDecoder SQTTSupport
  EXPORT LLVM
)

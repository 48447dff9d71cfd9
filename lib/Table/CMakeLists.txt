sqtt_add_library(Table
  DataWriters.cpp
  Flatten.cpp
  SchemaWriters.cpp
  Table.cpp
  TextLayout.cpp
  TextTable.cpp
  TextWriter.cpp
  USES SQTTDecoder SQTTSupport
)

sqtt_add_library(Table
  TextTable.cpp
  USES SQTTSupport
)

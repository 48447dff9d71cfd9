sqtt_add_library(Encoder
  Assembler.cpp
  FormatToken.cpp
  TraceWriter.cpp
  USES SQTTDecoder
  EXPORT Core
)

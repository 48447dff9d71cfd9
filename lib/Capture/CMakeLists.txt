sqtt_add_library(Capture
  FuncmapSection.cpp
  USES SQTTFormat SQTTLLVMHeaders
)

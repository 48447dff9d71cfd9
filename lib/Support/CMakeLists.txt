sqtt_add_library(Support
  OutputFile.cpp
  USES SQTTLLVMHeaders
)

sqtt_add_library(Export
  FuncmapListing.cpp
  USES SQTTFormat SQTTLLVMHeaders
)

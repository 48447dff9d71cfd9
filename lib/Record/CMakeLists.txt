sqtt_add_library(Record
  CaptureFolder.cpp
  ChildProcess.cpp
  KernelPattern.cpp
  LocalGpu.cpp
  Retry.cpp
  Rocprofv3.cpp
  TraceSettings.cpp
  USES SQTTTraceAnalysis
)
file(RELATIVE_PATH libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_source_files_properties(Rocprofv3.cpp PROPERTIES
  COMPILE_DEFINITIONS "SQTT_LIBRARIES_FROM_PROGRAMS=\"${libraries}\"")
# std::regex reports a bad pattern only by throwing.
set_source_files_properties(KernelPattern.cpp PROPERTIES COMPILE_OPTIONS -fexceptions)

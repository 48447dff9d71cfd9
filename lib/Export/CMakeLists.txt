sqtt_add_library(Export
  FoldedStacks.cpp
  Dump/FuncmapListing.cpp
  Dump/Markers.cpp
  Dump/RecordWriter.cpp
  Dump/Records.cpp
  Dump/Tokens.cpp
  Perfetto/EngineEvents.cpp
  Perfetto/EngineTracks.cpp
  Perfetto/MarkerSlices.cpp
  Perfetto/Trace.cpp
  Perfetto/Writer.cpp
  Rocprofv3/StatisticsCsv.cpp
  Rocprofv3/ViewerEngine.cpp
  Rocprofv3/ViewerFolder.cpp
  Rocprofv3/ViewerMarkers.cpp
  Rocprofv3/ViewerSources.cpp
  Rocprofv3/ViewerStates.cpp
  USES SQTTEncoder SQTTTraceAnalysis
  EXPORT LLVM
)

add_subdirectory(Html)

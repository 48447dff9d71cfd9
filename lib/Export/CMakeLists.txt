sqtt_add_library(Export
  FoldedStacks.cpp
  Dump/FuncmapListing.cpp
  Dump/MarkerDump.cpp
  Dump/RecordDump.cpp
  Dump/RecordWriter.cpp
  Dump/TokenDump.cpp
  Perfetto/PerfettoEngine.cpp
  Perfetto/PerfettoMarkers.cpp
  Perfetto/PerfettoTrace.cpp
  Perfetto/PerfettoTracks.cpp
  Perfetto/PerfettoWriter.cpp
  Rocprofv3/StatisticsCsv.cpp
  Rocprofv3/ViewerEngine.cpp
  Rocprofv3/ViewerFolder.cpp
  Rocprofv3/ViewerMarkers.cpp
  Rocprofv3/ViewerSources.cpp
  USES SQTTEncoder SQTTTraceAnalysis
)

add_subdirectory(Html)

sqtt_add_library(Export
  FuncmapListing.cpp
  HotspotReport.cpp
  RecordDump.cpp
  RecordWriter.cpp
  StatisticsCsv.cpp
  SurveyReport.cpp
  Table.cpp
  Text.cpp
  TokenDump.cpp
  TrustReport.cpp
  ViewerEngine.cpp
  ViewerFolder.cpp
  ViewerSources.cpp
  USES SQTTEncoder SQTTViews
)

sqtt_add_library(Views
  CallPaths.cpp
  CostCounter.cpp
  Diagnosis.cpp
  Hotspots.cpp
  Statistics.cpp
  Survey.cpp
  Trust.cpp
  WaitLists.cpp
  USES SQTTCapture
)

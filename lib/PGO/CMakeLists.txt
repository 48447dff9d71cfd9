sqtt_add_library(PGO
  Counters.cpp
  Feedback.cpp
  FeedbackReport.cpp
  Samples.cpp
  USES SQTTTraceAnalysis
)

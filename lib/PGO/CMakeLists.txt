sqtt_add_library(PGO
  Counters.cpp
  Feedback.cpp
  FeedbackFields.cpp
  Samples.cpp
  USES SQTTTraceAnalysis
  EXPORT LLVM
)

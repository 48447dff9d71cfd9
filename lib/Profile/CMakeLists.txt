sqtt_add_library(Profile
  Counters.cpp
  Feedback.cpp
  FeedbackReport.cpp
  Samples.cpp
  USES SQTTExport
)

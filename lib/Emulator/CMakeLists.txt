sqtt_add_library(Emulator
  Arithmetic.cpp
  Code.cpp
  Control.cpp
  CrossLane.cpp
  Executable.cpp
  Launch.cpp
  Machine.cpp
  Memory.cpp
  MemoryAccess.cpp
  Operations.cpp
  Recorder.cpp
  Results.cpp
  Scoreboard.cpp
  Statement.cpp
  Wave.cpp
  USES SQTTEncoder SQTTSupport
)

add_executable(sqtt-check-rewrite EXCLUDE_FROM_ALL
  AluWaits.cpp
  Blocks.cpp
  CheckRewrite.cpp
  Copies.cpp
  Descriptors.cpp
  Instruction.cpp
  Loads.cpp
  Object.cpp
  PlantedCode.cpp
  Program.cpp
  Sites.cpp
  Values.cpp
  WaitStates.cpp
)
target_include_directories(sqtt-check-rewrite PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_link_libraries(sqtt-check-rewrite PRIVATE SQTTISA SQTTSupport)
add_dependencies(test-depends sqtt-check-rewrite)

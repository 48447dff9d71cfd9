add_custom_target(test-depends DEPENDS
  sqtt sqtt-as sqtt-bench sqtt-bench-markers sqtt-cc sqtt-opt SQTTPlugin rocprof-trace-decoder)

add_executable(sqtt-matrix-cycles EXCLUDE_FROM_ALL Target/MatrixCycles.cpp)
target_link_libraries(sqtt-matrix-cycles PRIVATE SQTTISA)
add_executable(sqtt-processors EXCLUDE_FROM_ALL Target/Processors.cpp)
target_link_libraries(sqtt-processors PRIVATE SQTTTarget)
add_executable(sqtt-chunk-sweep EXCLUDE_FROM_ALL TraceAnalysis/Core/ChunkSweep.cpp)
target_include_directories(sqtt-chunk-sweep PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_link_libraries(sqtt-chunk-sweep PRIVATE SQTTExport)
add_dependencies(test-depends sqtt-chunk-sweep sqtt-matrix-cycles sqtt-processors)

sqtt_add_tool(sqtt-pass-reference "${PROJECT_SOURCE_DIR}/utils/reference/sqtt-pass-reference.cpp"
  USES SQTTTransforms)
set_target_properties(sqtt-pass-reference PROPERTIES EXCLUDE_FROM_ALL ON)
add_dependencies(test-depends sqtt-pass-reference)

if(TARGET sqtt-run)
  add_dependencies(test-depends sqtt-run)
  set(has_emulator ON)
endif()
if(SQTT_HAS_MLIR)
  add_dependencies(test-depends SQTTMLIRPlugin sqtt-reference)
endif()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# The package's test builds these. Here they only get the flags that the linter needs.
file(GLOB examples "${PROJECT_SOURCE_DIR}/docs/examples/downstream/*.cpp")
add_library(SQTTExamples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(SQTTExamples PRIVATE SQTTTransforms $<TARGET_NAME_IF_EXISTS:SQTTConversion>)

add_subdirectory(Fuzz)
add_subdirectory(Rewrite/Checker)

find_package(GTest QUIET)
if(GTest_FOUND)
  add_subdirectory(Unit)
else()
  message(STATUS "GoogleTest was not found, so there will be no unit tests")
endif()

find_program(SQTT_LIT NAMES lit llvm-lit HINTS "${LLVM_TOOLS_BINARY_DIR}")
add_custom_target(check-sqtt
  COMMAND "${SQTT_LIT}" -sv "${CMAKE_CURRENT_BINARY_DIR}"
  DEPENDS test-depends USES_TERMINAL)

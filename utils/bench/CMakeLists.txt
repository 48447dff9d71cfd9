sqtt_add_tool(sqtt-bench sqtt-bench.cpp USES SQTTCapture ${CMAKE_DL_LIBS})
set_target_properties(sqtt-bench PROPERTIES EXCLUDE_FROM_ALL ON)
target_compile_definitions(sqtt-bench PRIVATE
  SQTT_DROP_IN="$<TARGET_FILE:rocprof-trace-decoder>" SQTT_TOOL="$<TARGET_FILE:sqtt>")
add_dependencies(sqtt-bench rocprof-trace-decoder sqtt)

sqtt_add_tool(sqtt-bench-markers sqtt-bench-markers.cpp USES SQTTEncoder SQTTSupport)
set_target_properties(sqtt-bench-markers PROPERTIES EXCLUDE_FROM_ALL ON)

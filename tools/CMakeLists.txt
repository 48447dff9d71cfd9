sqtt_add_tool(sqtt-opt
  sqtt-opt/Invocation.cpp
  sqtt-opt/LlvmDriver.cpp
  sqtt-opt/sqtt-opt.cpp
  USES SQTTDriver SQTTSupport
  EXPORT
)

sqtt_add_tool(sqtt
  sqtt/DumpCommand.cpp
  sqtt/Failure.cpp
  sqtt/FuncmapCommand.cpp
  sqtt/Heap.cpp
  sqtt/InstrumentCommand.cpp
  sqtt/RecordCommand.cpp
  sqtt/SchemaCommand.cpp
  sqtt/Terminal.cpp
  sqtt/sqtt.cpp
  USES SQTTCommand SQTTRecord SQTTRewrite
  EXPORT
)
# sqtt record gives it to rocprofv3.
add_dependencies(sqtt rocprof-trace-decoder)
if(SKBUILD)
  # The command is a copy of the program, so that it does not wait for Python to start.
  # That copy cannot tell where the package is, so it gets a decoder of its own.
  install(TARGETS sqtt DESTINATION "${SKBUILD_SCRIPTS_DIR}")
  install(PROGRAMS "$<TARGET_FILE:rocprof-trace-decoder>"
    DESTINATION "${SKBUILD_DATA_DIR}/lib/rocprof" RENAME librocprof-trace-decoder.so)
elseif(SQTT_STATIC_LLVM AND NOT SQTT_FUZZ)
  include("${PROJECT_SOURCE_DIR}/utils/cmake/StaticLLVM.cmake")
  sqtt_link_llvm_statically(sqtt)
endif()

sqtt_add_tool(sqtt-as sqtt-as/sqtt-as.cpp USES SQTTEncoder SQTTSupport EXPORT)

sqtt_add_tool(sqtt-cc sqtt-cc/sqtt-cc.cpp USES SQTTLauncher EXPORT STARTS_QUICKLY)
target_compile_definitions(sqtt-cc PRIVATE SQTT_LLVM_PROGRAMS="${LLVM_TOOLS_BINARY_DIR}")

if(TARGET SQTTEmulator)
  sqtt_add_tool(sqtt-run sqtt-run/sqtt-run.cpp USES SQTTEmulator SQTTExport EXPORT)
endif()

# A plugin must match the clang that loads it, so the wheel has its sources instead.
if(NOT SKBUILD)
  sqtt_add_plugin(Plugin sqtt-plugin/Plugin.cpp USES SQTTTransforms)
  add_dependencies(sqtt-cc SQTTPlugin sqtt-opt)
endif()

if(SQTT_HAS_MLIR)
  target_sources(sqtt-opt PRIVATE sqtt-opt/MlirDriver.cpp)
  target_link_libraries(sqtt-opt PRIVATE SQTTConversion)
  if(NOT SKBUILD)
    sqtt_add_plugin(MLIRPlugin sqtt-mlir-plugin/Plugin.cpp USES SQTTConversion)
  endif()
else()
  target_sources(sqtt-opt PRIVATE sqtt-opt/WithoutMlir.cpp)
endif()

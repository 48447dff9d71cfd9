configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Tests are compiled without optimisation, which is quicker, unless they do so
# much work of their own that they ask for OPTIMIZE.
function(sqtt_add_unit_test name)
  cmake_parse_arguments(ARG "OPTIMIZE" "" "USES" ${ARGN})
  add_executable(${name} EXCLUDE_FROM_ALL ${ARG_UNPARSED_ARGUMENTS})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
  target_compile_options(${name} PRIVATE $<IF:$<BOOL:${ARG_OPTIMIZE}>,-O2,-O0>)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/lib")
  target_link_libraries(${name} PRIVATE ${ARG_USES} GTest::gtest_main)
  add_dependencies(test-depends ${name})
endfunction()

# That this links shows that the format library needs no LLVM.
sqtt_add_unit_test(FormatTests Format/AddressSiteTest.cpp Format/FuncmapTest.cpp Format/WordsTest.cpp
  USES SQTTFormat)
sqtt_add_unit_test(CompilerTests
  Transforms/LibraryTest.cpp Transforms/OptionsTest.cpp Analysis/PlaceholderTest.cpp
  USES SQTTTransforms)
sqtt_add_unit_test(ClassifierTests OPTIMIZE Decoder/ClassifyTest.cpp Decoder/EncodingSweep.cpp
  USES SQTTDecoder SQTT::LLVM)
# That this links shows that the decoder and the encoder need no LLVM.
sqtt_add_unit_test(DecoderTests OPTIMIZE
  Decoder/ChunkTest.cpp Decoder/DecoderTest.cpp Decoder/MarkersTest.cpp Decoder/TokenTest.cpp Decoder/TraceGenerator.cpp
  USES SQTTDecoder SQTTEncoder)
sqtt_add_unit_test(HardwareTests ISA/ParsedInstructionTest.cpp Target/HardwareTest.cpp USES SQTTISA)
find_package(Threads REQUIRED)
sqtt_add_unit_test(DropInTests
  Rocprof/DropInCallsTest.cpp Rocprof/DropInFilterTest.cpp Rocprof/DropInProcessTest.cpp Rocprof/DropInRecordsTest.cpp
  USES SQTTEncoder Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(DropInTests rocprof-trace-decoder)
target_compile_definitions(DropInTests PRIVATE
  SQTT_DROP_IN="$<TARGET_LINKER_FILE:rocprof-trace-decoder>")
sqtt_add_unit_test(TableTests Table/TableTest.cpp USES SQTTTable)
sqtt_add_unit_test(ViewTests TraceAnalysis/AgendaTest.cpp TraceAnalysis/ViewTest.cpp
  USES SQTTTraceAnalysis SQTTEncoder)

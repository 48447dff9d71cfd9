configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

function(sqtt_add_unit_test name)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  add_executable(${name} EXCLUDE_FROM_ALL ${ARG_UNPARSED_ARGUMENTS})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${ARG_USES} GTest::gtest_main)
  add_dependencies(test-depends ${name})
endfunction()

# That this links shows that the format library needs no LLVM.
sqtt_add_unit_test(FormatTests FuncmapTest.cpp WordsTest.cpp USES SQTTFormat)
sqtt_add_unit_test(CompilerTests
  LibraryTest.cpp OptionsTest.cpp PlaceholderTest.cpp
  USES SQTTTransforms LLVM)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_custom_target(test-depends DEPENDS
  sqtt sqtt-as sqtt-bench sqtt-opt SQTTPlugin rocprof-trace-decoder)

add_subdirectory(Fuzz)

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

# sqtt_add_fuzzer(<name> <source> <library>...) makes bin/sqtt-fuzz-<name>.
# Without SQTT_FUZZ it only replays the files that it is given.
function(sqtt_add_fuzzer name source)
  set(target sqtt-fuzz-${name})
  add_executable(${target} EXCLUDE_FROM_ALL ${source})
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}/lib" "${PROJECT_SOURCE_DIR}/test")
  target_link_libraries(${target} PRIVATE ${ARGN})
  if(SQTT_FUZZ)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_compile_options(${target} PRIVATE -O0)
    target_link_libraries(${target} PRIVATE SQTTFuzzReplay)
  endif()
  add_dependencies(test-depends ${target})
endfunction()

add_library(SQTTFuzzReplay OBJECT EXCLUDE_FROM_ALL Replay.cpp)

sqtt_add_fuzzer(elf FuzzElf.cpp SQTTDecoder)
sqtt_add_fuzzer(funcmap FuzzFuncmap.cpp SQTTFormat)
sqtt_add_fuzzer(profile FuzzProfile.cpp SQTTPGO)
sqtt_add_fuzzer(rgp FuzzRgp.cpp SQTTCapture)
sqtt_add_fuzzer(text FuzzText.cpp SQTTEncoder)
sqtt_add_fuzzer(trace FuzzTrace.cpp SQTTDecoder)

# Choices that must be made before project(), so that a bare `cmake -B build`
# gives an optimised build on the installed LLVM 22.

find_program(SQTT_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
if(SQTT_LLVM_CONFIG)
  execute_process(COMMAND "${SQTT_LLVM_CONFIG}" --cmakedir
    OUTPUT_VARIABLE SQTT_LLVM_HINT OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Kind of build" FORCE)
endif()

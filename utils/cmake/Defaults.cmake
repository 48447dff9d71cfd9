# Choices that must be made before project(), so that a bare `cmake -B build`
# gives an optimised build, and a project that embeds this one is left alone.

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}" SQTT_IS_TOP_LEVEL)
if(SQTT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Kind of build" FORCE)
endif()

# pip would take the system's compiler, though LLVM's own makes a faster decoder.
if(SKBUILD AND NOT DEFINED ENV{CXX} AND NOT CMAKE_CXX_COMPILER)
  find_program(SQTT_CLANG clang++-22)
  if(SQTT_CLANG)
    set(CMAKE_CXX_COMPILER "${SQTT_CLANG}")
  endif()
endif()

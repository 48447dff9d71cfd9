# Choices that must be made before project(), so that a bare `cmake -B build`
# gives an optimised build, and a project that embeds this one is left alone.

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}" SQTT_IS_TOP_LEVEL)
if(SQTT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Kind of build" FORCE)
endif()

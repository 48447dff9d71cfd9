cmake_minimum_required(VERSION 3.20)
include(utils/cmake/Defaults.cmake)
project(SQTT VERSION 0.1.0 LANGUAGES C CXX)

option(SQTT_WERROR "Treat compiler warnings as errors" OFF)
option(SQTT_BUILD_TESTS "Configure the lit and unit tests" ON)
option(SQTT_FUZZ "Build with libFuzzer and the sanitizers; see utils/fuzz.sh" OFF)

find_package(LLVM REQUIRED CONFIG HINTS "${SQTT_LLVM_HINT}")
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "SQTT needs LLVM 22, but ${LLVM_DIR} holds "
    "${LLVM_PACKAGE_VERSION}. Pass -DLLVM_DIR=<prefix>/lib/cmake/llvm.")
endif()
include(utils/cmake/Targets.cmake)

add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(utils/bench)
if(SQTT_BUILD_TESTS)
  add_subdirectory(test)
endif()

# A project that uses the toolkit: an installed one, found through CMAKE_PREFIX_PATH,
# or with -DSQTT_REPOSITORY=<git URL> one that is built along with it.
cmake_minimum_required(VERSION 3.20)
project(Downstream LANGUAGES CXX)

if(SQTT_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(SQTT GIT_REPOSITORY "${SQTT_REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(SQTT)
else()
  find_package(SQTT 0.1 REQUIRED)
endif()

add_executable(count-waves count-waves.cpp)
target_link_libraries(count-waves PRIVATE SQTT::Decoder)

if(TARGET SQTT::TraceAnalysis)
  add_executable(own-view own-view.cpp)
  target_link_libraries(own-view PRIVATE SQTT::Capture SQTT::Table SQTT::TraceAnalysis)
endif()

if(TARGET SQTT::Transforms)
  add_executable(llvm-compiler llvm-compiler.cpp)
  target_link_libraries(llvm-compiler PRIVATE SQTT::Transforms)
  add_executable(one-pass one-pass.cpp)
  target_link_libraries(one-pass PRIVATE SQTT::Transforms)
endif()

if(TARGET SQTT::Driver)
  add_executable(instrument-bytes instrument-bytes.cpp)
  target_link_libraries(instrument-bytes PRIVATE SQTT::Driver)
endif()

if(TARGET SQTT::Conversion)
  add_executable(mlir-compiler mlir-compiler.cpp)
  target_link_libraries(mlir-compiler PRIVATE SQTT::Conversion)
endif()

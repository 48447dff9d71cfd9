# Finds LLVM and MLIR, and sets SQTT_HAS_MLIR.

include("${CMAKE_CURRENT_LIST_DIR}/SQTTImports.cmake")
set(SQTT_HAS_MLIR OFF)
if(NOT SQTT_WITH_LLVM)
  return()
endif()

sqtt_llvm_hint(22 llvm_hint)
find_package(LLVM REQUIRED CONFIG HINTS "${llvm_hint}")
if(LLVM_VERSION_MAJOR LESS 19 OR LLVM_VERSION_MAJOR GREATER 22)
  message(FATAL_ERROR "SQTT needs LLVM 19 to 22, but ${LLVM_DIR} holds "
    "${LLVM_PACKAGE_VERSION}. Pass -DLLVM_DIR=<prefix>/lib/cmake/llvm.")
endif()
sqtt_import_llvm()

# LLVM's support library alone, for a program that cannot wait for libLLVM to load.
# Its own target would bring in zlib, zstd and Z3, which such a program does not call.
find_package(Threads REQUIRED)
add_library(SQTT::LLVMSupport INTERFACE IMPORTED)
target_include_directories(SQTT::LLVMSupport INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(SQTT::LLVMSupport INTERFACE
  "$<TARGET_PROPERTY:SQTT::LLVM,INTERFACE_COMPILE_OPTIONS>")
target_link_libraries(SQTT::LLVMSupport INTERFACE
  "$<TARGET_FILE:LLVMSupport>" "$<TARGET_FILE:LLVMDemangle>" Threads::Threads ${CMAKE_DL_LIBS})

if(SQTT_WITH_MLIR AND LLVM_VERSION_MAJOR EQUAL 22)
  sqtt_import_mlir()
  # Debian packages the generator apart from the libraries.
  find_program(SQTT_MLIR_TBLGEN mlir-tblgen HINTS "${LLVM_TOOLS_BINARY_DIR}")
  if(TARGET SQTT::MLIR AND SQTT_MLIR_TBLGEN)
    set(SQTT_HAS_MLIR ON)
  endif()
endif()
if(SKBUILD)
  include("${CMAKE_CURRENT_LIST_DIR}/Wheel.cmake")
endif()
if(SQTT_WITH_MLIR AND NOT SQTT_HAS_MLIR)
  if(NOT SQTT_WITH_MLIR STREQUAL AUTO)
    message(FATAL_ERROR "The dialect needs LLVM 22 with its libMLIR and mlir-tblgen. "
      "Pass -DMLIR_DIR=<prefix>/lib/cmake/mlir, or -DSQTT_WITH_MLIR=OFF.")
  endif()
  message(STATUS "MLIR 22 was not found, so there will be no dialect")
endif()

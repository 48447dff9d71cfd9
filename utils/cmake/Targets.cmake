# How this project's libraries and programs are compiled.

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

add_compile_options(-Wall -Wextra -fno-semantic-interposition)
if(SQTT_WERROR)
  add_compile_options(-Werror)
endif()
if(SQTT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined
    -fno-sanitize-recover=all -O1 -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# LLVM's headers without its library. A plugin takes LLVM's symbols from the
# program that loads it, so only programs link libLLVM.
add_library(SQTTLLVMHeaders INTERFACE)
target_include_directories(SQTTLLVMHeaders SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_compile_options(SQTTLLVMHeaders INTERFACE ${llvm_definitions})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(SQTTLLVMHeaders INTERFACE -fno-rtti)
endif()

# sqtt_add_library(<layer> <source>... [USES <target>...]) makes SQTT<layer>.
function(sqtt_add_library layer)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  add_library(SQTT${layer} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_include_directories(SQTT${layer}
    PUBLIC "${PROJECT_SOURCE_DIR}/include"
    PRIVATE "${PROJECT_SOURCE_DIR}/lib")
  target_compile_options(SQTT${layer} PRIVATE -fno-exceptions)
  target_link_libraries(SQTT${layer} PUBLIC ${ARG_USES})
endfunction()

# sqtt_add_tool(<name> <source>... USES <target>...) makes bin/<name>.
function(sqtt_add_tool name)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/lib")
  target_compile_definitions(${name} PRIVATE SQTT_VERSION="${PROJECT_VERSION}")
  target_compile_options(${name} PRIVATE -fno-exceptions)
  target_link_libraries(${name} PRIVATE ${ARG_USES} LLVM)
endfunction()

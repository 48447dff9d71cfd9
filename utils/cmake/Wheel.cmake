# The wheel's programs and libraries carry the parts of LLVM that they use, and
# the C++ library, so they need only the system's C library and libgcc_s.

find_program(llvm_config llvm-config HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH REQUIRED)
execute_process(
  COMMAND "${llvm_config}" --link-static --libfiles amdgpu bitwriter irreader passes symbolize
  OUTPUT_VARIABLE archives COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(archives UNIX_COMMAND "${archives}")
# Without their archives, the wheel needs these two on the machine.
find_library(SQTT_ZLIB NAMES libz.a libz.so.1 REQUIRED)
find_library(SQTT_ZSTD NAMES libzstd.a libzstd.so.1 REQUIRED)
find_package(Threads REQUIRED)
set_target_properties(SQTT::LLVM PROPERTIES INTERFACE_LINK_LIBRARIES
  "${archives};${SQTT_ZLIB};${SQTT_ZSTD};Threads::Threads;${CMAKE_DL_LIBS}")
add_link_options(-static-libstdc++ "LINKER:--gc-sections,--as-needed" -s)

# MLIR's own targets would link libLLVM. The linker takes from these archives only
# the members that are used.
if(SQTT_HAS_MLIR)
  get_target_property(mlir_library MLIR LOCATION)
  get_filename_component(mlir_folder "${mlir_library}" DIRECTORY)
  file(GLOB mlir_archives "${mlir_folder}/libMLIR*.a")
  file(GLOB llvm_archives "${LLVM_LIBRARY_DIR}/libLLVM*.a")
  set_target_properties(SQTT::MLIR PROPERTIES INTERFACE_LINK_LIBRARIES
    "-Wl,--start-group;${mlir_archives};${llvm_archives};${SQTT_ZLIB};${SQTT_ZSTD};-Wl,--end-group;SQTT::LLVM")
  if(NOT mlir_archives)
    set(SQTT_HAS_MLIR OFF)
  endif()
endif()

# Only the link sees the old C library. Compiling stays as in any other build, so
# ccache has the objects, and the C++ library is the compiler's own.
set(SQTT_GLIBC_SYSROOT "" CACHE PATH "A sysroot of glibc 2.28 to link the wheel against")
if(SQTT_GLIBC_SYSROOT)
  foreach(library IN ITEMS libstdc++.a libgcc_s.so.1)
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=${library}
      OUTPUT_VARIABLE path_of_${library} OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
  get_filename_component(gcc_folder "${path_of_libstdc++.a}" DIRECTORY)
  # Its own folder would offer the linker the new glibc too.
  file(CREATE_LINK "${path_of_libgcc_s.so.1}" "${PROJECT_BINARY_DIR}/libgcc_s.so.1" SYMBOLIC)
  add_library(SQTTOldGlibc STATIC "${PROJECT_SOURCE_DIR}/lib/Python/OldGlibc.cpp")
  set_target_properties(SQTTOldGlibc PROPERTIES POSITION_INDEPENDENT_CODE ON)
  link_libraries(SQTTOldGlibc -lpthread -ldl -lrt)
  # The build machine's libgcc_s needs the new glibc, and the user's will not.
  add_link_options("--sysroot=${SQTT_GLIBC_SYSROOT}" "--gcc-install-dir=${gcc_folder}"
    "-L${PROJECT_BINARY_DIR}" "LINKER:--allow-shlib-undefined")
endif()

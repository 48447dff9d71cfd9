# The wheel's programs and libraries carry the parts of LLVM that they use, and
# the C++ library, so they need only the system's C library.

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
add_link_options(-static-libstdc++ -static-libgcc "LINKER:--gc-sections" -s)

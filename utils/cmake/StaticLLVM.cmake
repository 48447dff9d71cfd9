# Loading libLLVM, and the libraries that it needs, takes as long as decoding a small
# capture does. So `sqtt` carries the few parts of LLVM that it uses, if it can.

include(CheckCXXSourceCompiles)

# sqtt_link_llvm_statically(<program>) leaves the program as it is if LLVM's archives
# are missing or do not link.
function(sqtt_link_llvm_statically program)
  find_program(SQTT_LLVM_CONFIG_OF_BUILD llvm-config HINTS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH)
  execute_process(
    COMMAND "${SQTT_LLVM_CONFIG_OF_BUILD}" --link-static --libfiles
      amdgpuasmparser amdgpudesc amdgpudisassembler amdgpuinfo debuginfodwarf profiledata
    OUTPUT_VARIABLE libraries RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    message(STATUS "LLVM's archives were not found, so ${program} will load libLLVM")
    return()
  endif()
  separate_arguments(libraries UNIX_COMMAND "${libraries}")
  find_library(SQTT_ZLIB NAMES libz.a libz.so.1)
  find_library(SQTT_ZSTD NAMES libzstd.a libzstd.so.1)
  foreach(library IN ITEMS SQTT_ZLIB SQTT_ZSTD)
    if(${library})
      list(APPEND libraries "${${library}}")
    endif()
  endforeach()
  list(APPEND libraries Threads::Threads ${CMAKE_DL_LIBS})
  # At a fixed address, LLVM's tables need no relocation, and their pages are not copied.
  set(options -no-pie -static-libstdc++ -static-libgcc "LINKER:--gc-sections,--as-needed")

  set(CMAKE_REQUIRED_LIBRARIES ${libraries})
  set(CMAKE_REQUIRED_LINK_OPTIONS ${options})
  check_cxx_source_compiles([[
    extern "C" void LLVMInitializeAMDGPUTargetMC();
    int main() { LLVMInitializeAMDGPUTargetMC(); }]] SQTT_LLVM_ARCHIVES_LINK)
  if(SQTT_LLVM_ARCHIVES_LINK)
    set_target_properties(${program} PROPERTIES SQTT_CARRIES_LLVM ON)
    # They belong to SQTT::LLVM, so that they follow every library that uses them.
    foreach(library IN LISTS libraries)
      set_property(TARGET SQTT::LLVM APPEND PROPERTY INTERFACE_LINK_LIBRARIES
        "$<$<BOOL:$<TARGET_PROPERTY:SQTT_CARRIES_LLVM>>:${library}>")
    endforeach()
    target_link_options(${program} PRIVATE ${options})
  endif()
endfunction()

# LLVM and MLIR as the targets SQTT::LLVM and SQTT::MLIR. The installed package
# includes this file too, so it holds no path of the machine that built it.

function(sqtt_llvm_hint major result)
  find_program(SQTT_LLVM_CONFIG NAMES llvm-config-${major} llvm-config)
  set(folder "")
  if(SQTT_LLVM_CONFIG)
    execute_process(COMMAND "${SQTT_LLVM_CONFIG}" --cmakedir
      OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# A plugin takes these libraries' symbols from the program that loads it, and a
# program with the property SQTT_CARRIES_LLVM has archives in their place.
function(sqtt_link_unless_plugin target)
  set(is_plugin "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>")
  set(carries_llvm "$<BOOL:$<TARGET_PROPERTY:SQTT_CARRIES_LLVM>>")
  foreach(library IN LISTS ARGN)
    target_link_libraries(${target} INTERFACE
      "$<$<NOT:$<OR:${is_plugin},${carries_llvm}>>:${library}>")
  endforeach()
endfunction()

# Call it after find_package(LLVM).
function(sqtt_import_llvm)
  if(TARGET SQTT::LLVM)
    return()
  endif()
  add_library(SQTT::LLVM INTERFACE IMPORTED)
  target_include_directories(SQTT::LLVM INTERFACE ${LLVM_INCLUDE_DIRS})
  separate_arguments(options NATIVE_COMMAND "${LLVM_DEFINITIONS}")
  if(NOT LLVM_ENABLE_RTTI)
    list(APPEND options "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>")
  endif()
  target_compile_options(SQTT::LLVM INTERFACE ${options})
  set(libraries LLVM)
  if(NOT TARGET LLVM OR NOT LLVM_LINK_LLVM_DYLIB)
    llvm_map_components_to_libnames(libraries
      ${LLVM_TARGETS_TO_BUILD} BitWriter DebugInfoDWARF IRReader Passes ProfileData Symbolize)
  endif()
  sqtt_link_unless_plugin(SQTT::LLVM ${libraries})
endfunction()

# Call it after sqtt_import_llvm. It makes no target if MLIR is not found.
macro(sqtt_import_mlir)
  find_package(MLIR QUIET CONFIG HINTS "${LLVM_CMAKE_DIR}/../mlir")
  if(MLIR_FOUND AND TARGET MLIR AND NOT TARGET SQTT::MLIR)
    add_library(SQTT::MLIR INTERFACE IMPORTED)
    target_include_directories(SQTT::MLIR INTERFACE ${MLIR_INCLUDE_DIRS})
    target_link_libraries(SQTT::MLIR INTERFACE SQTT::LLVM)
    sqtt_link_unless_plugin(SQTT::MLIR MLIR)
  endif()
endmacro()

# Runs mlir-tblgen. MLIR's own macros set variables and targets in the project
# that embeds this one.

# sqtt_tablegen(<.td file below include/sqtt> <output below the build> <flag>...)
function(sqtt_tablegen input output)
  set(source "${PROJECT_SOURCE_DIR}/include/sqtt/${input}")
  set(result "${PROJECT_BINARY_DIR}/${output}")
  get_filename_component(folder "${result}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT "${result}" DEPENDS "${source}" VERBATIM
    COMMAND "${SQTT_MLIR_TBLGEN}" ${ARGN} ${includes} "${source}" -o "${result}")
  string(MAKE_C_IDENTIFIER "sqtt_${output}" step)
  add_custom_target(${step} DEPENDS "${result}")
  add_dependencies(sqtt-generated ${step})
endfunction()

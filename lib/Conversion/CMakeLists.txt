sqtt_tablegen(Conversion/Passes.td include/sqtt/Conversion/Passes.h.inc -gen-pass-decls)

sqtt_add_library(Conversion
  LLVMDiagnostics.cpp
  Linker.cpp
  ModuleToBinary.cpp
  Pipeline.cpp
  PipelineSteps.cpp
  ToLLVM.cpp
  USES SQTTDialect SQTTSupport SQTTTransforms
  EXPORT MLIR
)

# The reference is kept in docs/ too, so that it can be read without a build.
set(reference "${PROJECT_BINARY_DIR}/docs/mlir-reference.md")
set(parts "")
foreach(part IN ITEMS Dialect/Ops:dialect Dialect/Passes:pass Conversion/Passes:pass)
  string(REGEX MATCH "(.*):(.*)" _ "${part}")
  list(APPEND parts "${PROJECT_BINARY_DIR}/docs/${CMAKE_MATCH_1}.md")
  sqtt_tablegen(${CMAKE_MATCH_1}.td docs/${CMAKE_MATCH_1}.md -gen-${CMAKE_MATCH_2}-doc)
endforeach()
add_custom_target(sqtt-reference COMMAND "${CMAKE_COMMAND}" -E cat ${parts} > "${reference}")
add_dependencies(sqtt-reference sqtt-generated)
add_custom_target(sqtt-update-reference DEPENDS sqtt-reference
  COMMAND "${CMAKE_COMMAND}" -E copy "${reference}" "${PROJECT_SOURCE_DIR}/docs/reference/mlir-dialect.md")

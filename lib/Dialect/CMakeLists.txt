sqtt_tablegen(Dialect/Ops.td include/sqtt/Dialect/Dialect.h.inc -gen-dialect-decls)
sqtt_tablegen(Dialect/Ops.td include/sqtt/Dialect/Dialect.cpp.inc -gen-dialect-defs)
sqtt_tablegen(Dialect/Ops.td include/sqtt/Dialect/Ops.h.inc -gen-op-decls)
sqtt_tablegen(Dialect/Ops.td include/sqtt/Dialect/Ops.cpp.inc -gen-op-defs)
sqtt_tablegen(Dialect/Passes.td include/sqtt/Dialect/Passes.h.inc -gen-pass-decls)

sqtt_add_library(Dialect
  GpuCode.cpp
  Ops.cpp
  Passes.cpp
  Scopes.cpp
  USES SQTT::MLIR
  EXPORT MLIR
)
target_include_directories(SQTTDialect SYSTEM PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
add_dependencies(SQTTDialect sqtt-generated)

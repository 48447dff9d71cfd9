# Joins MODULES into one script, and writes it and STYLE to OUTPUT as C++ strings. Without their
# imports the modules share one scope, so their top-level names must differ.
set(script "")
foreach(module IN LISTS MODULES)
  file(READ "${module}" text)
  string(REGEX REPLACE "\nimport [^;]*;" "" text "\n${text}")
  string(APPEND script "${text}")
endforeach()
file(READ "${STYLE}" style)
file(WRITE "${OUTPUT}"
  "static constexpr llvm::StringLiteral PageScript = R\"page(${script})page\";\n"
  "static constexpr llvm::StringLiteral PageStyle = R\"page(${style})page\";\n")

# What the wheel holds. Only scikit-build-core comes here.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN sqtt
  Arrow.cpp
  Compile.cpp
  InstructionTable.cpp
  Module.cpp
  Reader.cpp
  Rows.cpp
  WaveTables.cpp
)
target_include_directories(_native PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_compile_definitions(_native PRIVATE SQTT_VERSION="${PROJECT_VERSION}")
target_link_libraries(_native PRIVATE SQTTDriver SQTTViews)
# Triton and PyTorch bring other copies of LLVM and of the C++ library.
target_link_options(_native PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")

install(TARGETS _native DESTINATION sqtt)
install(DIRECTORY sqtt DESTINATION . PATTERN __pycache__ EXCLUDE)
install(FILES _sqtt_commands.py DESTINATION .)
install(PROGRAMS "$<TARGET_FILE:rocprof-trace-decoder>" DESTINATION sqtt/lib RENAME librocprof-trace-decoder.so)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include" DESTINATION sqtt REGEX "/sqtt/[A-Z][a-z]+$" EXCLUDE)

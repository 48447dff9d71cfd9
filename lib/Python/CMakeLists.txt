# What the wheel holds. Only scikit-build-core comes here.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
Python_add_library(_native MODULE
  Arrow.cpp
  InstructionTable.cpp
  Interpreter.cpp
  Module.cpp
  NativeWork.cpp
  Reader.cpp
  Rows.cpp
  WaveTables.cpp
)
set_target_properties(_native PROPERTIES SUFFIX .abi3.so)
target_include_directories(_native PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_compile_definitions(_native PRIVATE SQTT_VERSION="${PROJECT_VERSION}")
target_link_libraries(_native PRIVATE SQTTDriver SQTTTraceAnalysis)
# Triton and PyTorch bring other copies of LLVM and of the C++ library.
target_link_options(_native PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")

install(TARGETS _native DESTINATION sqtt)
install(DIRECTORY sqtt DESTINATION . PATTERN __pycache__ EXCLUDE)
install(FILES _sqtt_commands.py DESTINATION .)
install(PROGRAMS "$<TARGET_FILE:rocprof-trace-decoder>" DESTINATION sqtt/lib RENAME librocprof-trace-decoder.so)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include" DESTINATION sqtt REGEX "/sqtt/[A-Z][a-z]+$" EXCLUDE)

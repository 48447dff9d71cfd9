# What the wheel holds. Only scikit-build-core comes here.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

set(SQTT_NANOARROW "${PROJECT_BINARY_DIR}/nanoarrow" CACHE PATH
  "The folder that utils/install_nanoarrow.py fills, unless it has done so before")
execute_process(
  COMMAND "${Python_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/utils/install_nanoarrow.py" "${SQTT_NANOARROW}"
  COMMAND_ERROR_IS_FATAL ANY)
add_library(nanoarrow STATIC "${SQTT_NANOARROW}/src/nanoarrow.c")
target_include_directories(nanoarrow SYSTEM PUBLIC "${SQTT_NANOARROW}/include")
target_compile_options(nanoarrow PRIVATE -w)

Python_add_library(_native MODULE
  ArrowWriter.cpp
  BatchReader.cpp
  CommandBindings.cpp
  Interpreter.cpp
  Module.cpp
  NativeWork.cpp
  TableBindings.cpp
)
set_target_properties(_native PROPERTIES SUFFIX .abi3.so)
target_include_directories(_native PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_compile_definitions(_native PRIVATE SQTT_VERSION="${PROJECT_VERSION}")
target_link_libraries(_native PRIVATE SQTTCommand SQTTDriver nanoarrow)
# Triton and PyTorch bring other copies of LLVM and of the C++ library.
target_link_options(_native PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")

install(TARGETS _native DESTINATION sqtt)
install(DIRECTORY sqtt DESTINATION . PATTERN __pycache__ EXCLUDE)
install(FILES _sqtt_commands.py DESTINATION .)
install(PROGRAMS "$<TARGET_FILE:rocprof-trace-decoder>" DESTINATION sqtt/lib RENAME librocprof-trace-decoder.so)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include" DESTINATION sqtt REGEX "/include/sqtt/[A-Z][A-Za-z]+$" EXCLUDE)

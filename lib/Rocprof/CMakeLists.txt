# The drop-in stands in a folder of its own, so that it never hides AMD's library
# by accident.
add_library(rocprof-trace-decoder SHARED
  CallerCode.cpp
  Handles.cpp
  Interface.cpp
  MarkerTranslator.cpp
  RecordChoice.cpp
  Translator.cpp
)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
set_target_properties(rocprof-trace-decoder PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/rocprof"
  SOVERSION 0.2
  LINK_DEPENDS "${exports}")
target_include_directories(rocprof-trace-decoder PRIVATE "${PROJECT_SOURCE_DIR}/lib")
target_link_options(rocprof-trace-decoder PRIVATE "LINKER:--version-script=${exports}")
find_package(Threads REQUIRED)
target_link_libraries(rocprof-trace-decoder PRIVATE SQTTDecoder Threads::Threads)
sqtt_export(rocprof-trace-decoder Rocprof Core
  LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/rocprof")

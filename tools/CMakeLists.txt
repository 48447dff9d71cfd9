sqtt_add_tool(sqtt-opt
  sqtt-opt/Input.cpp
  sqtt-opt/Messages.cpp
  sqtt-opt/Output.cpp
  sqtt-opt/Pipeline.cpp
  sqtt-opt/sqtt-opt.cpp
  USES SQTTSupport SQTTTransforms
)

sqtt_add_tool(sqtt
  sqtt/DumpCommand.cpp
  sqtt/ExportCommand.cpp
  sqtt/FuncmapCommand.cpp
  sqtt/HotspotsCommand.cpp
  sqtt/InfoCommand.cpp
  sqtt/Progress.cpp
  sqtt/Selection.cpp
  sqtt/sqtt.cpp
  USES SQTTExport SQTTSupport
)

sqtt_add_tool(sqtt-as sqtt-as/sqtt-as.cpp USES SQTTEncoder SQTTSupport)

add_library(SQTTPlugin MODULE sqtt-plugin/Plugin.cpp)
set_target_properties(SQTTPlugin PROPERTIES PREFIX "")
target_compile_definitions(SQTTPlugin PRIVATE SQTT_VERSION="${PROJECT_VERSION}")
target_link_libraries(SQTTPlugin PRIVATE SQTTTransforms)

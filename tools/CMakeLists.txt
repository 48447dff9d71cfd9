sqtt_add_tool(sqtt-opt
  sqtt-opt/Input.cpp
  sqtt-opt/Messages.cpp
  sqtt-opt/Output.cpp
  sqtt-opt/Pipeline.cpp
  sqtt-opt/sqtt-opt.cpp
  USES SQTTSupport SQTTTransforms
)

sqtt_add_tool(sqtt sqtt/sqtt.cpp USES SQTTCapture SQTTExport)

sqtt_add_tool(sqtt-as sqtt-as/sqtt-as.cpp USES SQTTEncoder SQTTSupport)

add_library(SQTTPlugin MODULE sqtt-plugin/Plugin.cpp)
set_target_properties(SQTTPlugin PROPERTIES PREFIX "")
target_compile_definitions(SQTTPlugin PRIVATE SQTT_VERSION="${PROJECT_VERSION}")
target_link_libraries(SQTTPlugin PRIVATE SQTTTransforms)

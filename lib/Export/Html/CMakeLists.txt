# The page's modules, each after those whose constants it uses as it loads.
set(modules
  dom format data route palette table list
  overview listing source inspector code loops waits barriers
  waves tracks painter moments timeline chart occupancy flame memory comparison search main)
list(TRANSFORM modules REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/page/\\0.js")
set(style "${CMAKE_CURRENT_SOURCE_DIR}/page/page.css")
set(embed "${CMAKE_CURRENT_SOURCE_DIR}/EmbedPage.cmake")
add_custom_command(OUTPUT PageAssets.inc
  COMMAND "${CMAKE_COMMAND}" "-DMODULES=${modules}" "-DSTYLE=${style}" -DOUTPUT=PageAssets.inc
    -P "${embed}"
  DEPENDS ${modules} "${style}" "${embed}"
  VERBATIM)
add_custom_target(sqtt-page-assets DEPENDS PageAssets.inc)
add_dependencies(sqtt-generated sqtt-page-assets)

sqtt_add_library(Html
  Page.cpp
  HtmlReport.cpp
  TimelineData.cpp
  USES SQTTExport
)
add_dependencies(SQTTHtml sqtt-page-assets)
target_include_directories(SQTTHtml PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

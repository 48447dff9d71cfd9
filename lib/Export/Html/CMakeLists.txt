# The page's modules, each after those whose constants it uses as it loads.
set(modules
  common/algorithms common/dom common/format common/data common/route common/palette
  common/table common/list common/listing common/chart common/roofline common/place
  tabs/overview tabs/limits tabs/source tabs/inspector tabs/code tabs/loops tabs/waits tabs/barriers
  tabs/phases tabs/occupancy tabs/flame tabs/memory tabs/comparison
  timeline/waves timeline/tracks timeline/painter timeline/moments timeline/timeline
  search main)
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
  EXPORT LLVM
)
add_dependencies(SQTTHtml sqtt-page-assets)
target_include_directories(SQTTHtml PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

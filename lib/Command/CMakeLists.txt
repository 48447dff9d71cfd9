sqtt_add_library(Command
  ExportCommand.cpp
  ProfileCommand.cpp
  Registry.cpp
  ReportCommands.cpp
  Selection.cpp
  USES SQTTHtml SQTTPGO
  EXPORT LLVM
)

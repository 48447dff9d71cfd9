sqtt_add_library(Analysis
  Barriers.cpp
  CallOrder.cpp
  FunctionCost.cpp
  HeaderMarkers.cpp
  LiveFlowGraph.cpp
  MarkerOperands.cpp
  MarkerSites.cpp
  MemoryAccesses.cpp
  MemoryChunks.cpp
  OpenScopes.cpp
  Placeholder.cpp
  Places.cpp
  Registration.cpp
  ScopeBalance.cpp
  ValueOrigins.cpp
  USES SQTTFormat SQTT::LLVM
  EXPORT LLVM
)

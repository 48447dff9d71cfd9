sqtt_add_library(Target
  Generation.cpp
  Gpu.cpp
  MatrixCost.cpp
  Peaks.cpp
  EXPORT Core
)

sqtt_add_library(Format
  AddressRecord.cpp
  AddressSite.cpp
  Funcmap.cpp
  Gpu.cpp
  Marker.cpp
  ProfileDump.cpp
  EXPORT Core
)

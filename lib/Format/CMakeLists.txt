sqtt_add_library(Format
  AddressRecord.cpp
  AddressSite.cpp
  Funcmap.cpp
  Marker.cpp
  ProfileDump.cpp
  USES SQTTTarget
  EXPORT Core
)

sqtt_add_library(Format
  AddressRecord.cpp
  AddressSite.cpp
  Funcmap.cpp
  Marker.cpp
  Origins.cpp
  ProfileDump.cpp
  USES SQTTTarget
  EXPORT Core
)
# A build without CMake links only this archive and the decoder's.
target_sources(SQTTFormat PRIVATE $<TARGET_OBJECTS:SQTTTarget>)

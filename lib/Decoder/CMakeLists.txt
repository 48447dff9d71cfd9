sqtt_add_library(Decoder
  AddressMap.cpp
  Anomaly.cpp
  Buffer.cpp
  ClassifyEncoding.cpp
  ClassifyText.cpp
  CodeGraph.cpp
  CodeImage.cpp
  Counters.cpp
  Decoder.cpp
  Gfx9Engine.cpp
  Gfx9Phase.cpp
  Gfx9Scan.cpp
  Gfx9Wave.cpp
  MarkerFaults.cpp
  MarkerFramer.cpp
  Markers.cpp
  Matcher.cpp
  Opcodes.cpp
  Output.cpp
  RdnaEngine.cpp
  RdnaScan.cpp
  RdnaWave.cpp
  Records.cpp
  Registers.cpp
  Residents.cpp
  Stitcher.cpp
  TimingEdits.cpp
  TokenReader.cpp
  TokenSet.cpp
  TokenStream.cpp
  TraceFormat.cpp
  UserData.cpp
  Walk.cpp
  WaveBuilder.cpp
  USES SQTTFormat
  EXPORT Core
)
# Memory can run out, and a consumer may throw; the drop-in makes both a status.
target_compile_options(SQTTDecoder PRIVATE -fexceptions)

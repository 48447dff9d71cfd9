sqtt_add_library(Decoder
  AddressMap.cpp
  Anomaly.cpp
  Buffer.cpp
  Decoder.cpp
  Output.cpp
  Records.cpp
  Registers.cpp
  UserData.cpp
  WaveBuilder.cpp
  WaveCollector.cpp
  WaveSlotTracker.cpp
  WaveStream.cpp
  Gfx9/Counters.cpp
  Gfx9/Gfx9Engine.cpp
  Gfx9/Gfx9Phase.cpp
  Gfx9/Gfx9Scan.cpp
  Gfx9/Gfx9Wave.cpp
  Markers/MarkerFaults.cpp
  Markers/MarkerFramer.cpp
  Markers/Markers.cpp
  Rdna/RdnaEngine.cpp
  Rdna/RdnaScan.cpp
  Rdna/RdnaWave.cpp
  Stitch/ClassifyEncoding.cpp
  Stitch/ClassifyText.cpp
  Stitch/CodeGraph.cpp
  Stitch/CodeImage.cpp
  Stitch/Matcher.cpp
  Stitch/StitchedChunks.cpp
  Stitch/Stitcher.cpp
  Stitch/TimingEdits.cpp
  Stitch/WaveStitcher.cpp
  Tokens/Opcodes.cpp
  Tokens/TokenReader.cpp
  Tokens/TokenSet.cpp
  Tokens/TokenStream.cpp
  Tokens/TraceFormat.cpp
  USES SQTTFormat
  EXPORT Core
)
# Memory can run out, and a consumer may throw; the drop-in makes both a status.
target_compile_options(SQTTDecoder PRIVATE -fexceptions)

//===- FuzzText.cpp - Assemble any text -----------------------------------===//

#include "Fuzz.h"
#include "sqtt/Encoder/TraceText.h"
#include <algorithm>

using namespace sqtt;
using namespace sqtt::test;

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  constexpr uint64_t MaxTokens = 2000, LongestToken = 12;
  std::string_view Text(reinterpret_cast<const char *>(Data), Size);
  AssembledTrace Trace = assembleTrace(Text, MaxTokens);
  require(Trace.Bytes.size() <= MaxTokens * LongestToken,
          "the trace is longer than was allowed");
  require(Trace.Error.empty() || Trace.Bytes.empty(),
          "a text that was refused gave bytes");
  require(Trace.Line <= size_t(1) + std::count(Text.begin(), Text.end(), '\n'),
          "the line is past the end of the text");
  require(std::all_of(Trace.Error.begin(), Trace.Error.end(),
                      [](char C) { return C >= ' ' && C <= '~'; }),
          "the message is not printable");
  return 0;
}

//===- FuzzFuncmap.cpp - Read any table of markers, and write it back -----===//

#include "Fuzz.h"
#include "sqtt/Format/Funcmap.h"

using namespace sqtt;
using namespace sqtt::test;

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  Funcmap Map = parseFuncmap({reinterpret_cast<const char *>(Data), Size}).Map;
  std::string Written = writeFuncmap(Map);
  ParsedFuncmap Again = parseFuncmap(Written);
  if (!Again.Problems.empty())
    fail("a table that we wrote has a problem: " + Again.Problems[0].Message);
  require(Again.Map.Markers == Map.Markers, "writing changed a marker");
  require(writeFuncmap(Again.Map) == Written, "writing changed the table");
  return 0;
}

//===- FuzzProfile.cpp - Read any dump of counters, and use it ------------===//

#include "Fuzz.h"
#include "PGO/Feedback.h"

using namespace sqtt;
using namespace sqtt::test;

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  ParsedProfileDump Dump =
      parseProfileDump({reinterpret_cast<const char *>(Data), Size});
  require(Dump.Blobs.empty() != Dump.Problem.empty(),
          "a dump has either blobs or a problem");
  for (const ProfileBlob &Blob : Dump.Blobs) {
    std::string Written = writeProfileBlob(Blob);
    ParsedProfileDump Again = parseProfileDump(Written);
    require(Again.Blobs.size() == 1 &&
                writeProfileBlob(Again.Blobs[0]) == Written,
            "writing changed a blob");
  }
  CounterProfile Counters;
  if (llvm::errorToBool(Counters.add(std::move(Dump.Blobs))))
    return 0;
  Feedback Said;
  for (const auto &Entry : Counters.Functions)
    Said.add(Entry.second);
  Said.rank();
  Counters.write(llvm::nulls());
  return 0;
}

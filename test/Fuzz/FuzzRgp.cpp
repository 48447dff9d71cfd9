//===- FuzzRgp.cpp - Read any .rgp file -----------------------------------===//

#include "Capture/Files/Rgp.h"
#include "Fuzz.h"

using namespace sqtt;
using namespace sqtt::test;

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  llvm::Expected<RgpContents> Contents =
      parseRgp({reinterpret_cast<const char *>(Data), Size});
  if (!Contents) {
    require(!toString(Contents.takeError()).empty(), "an error has no message");
    return 0;
  }
  require(!Contents->Traces.empty(), "a file without a trace was accepted");
  for (const RgpContents::Trace &Trace : Contents->Traces)
    requireWithin(Trace.Data.data(), Trace.Data.size(), Data, Size);
  for (const RgpContents::Object &Object : Contents->Objects)
    requireWithin(Object.Elf.data(), Object.Elf.size(), Data, Size);
  return 0;
}

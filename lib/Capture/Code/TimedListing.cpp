//===- TimedListing.cpp - The cycles in rocprofv2's code.json -------------===//

#include "Capture/Code/TimedListing.h"
#include "Capture/Files/JsonFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace sqtt;

Expected<std::vector<TimedInstruction>>
sqtt::readTimedListing(const DispatchFiles &Files) {
  enum Column : uint8_t { Text = 0, Hits = 6, Cycles = 7 };
  std::vector<TimedInstruction> Rows;
  std::string Path = Files.Process + "_ui/code.json";
  if (Files.Tool != Producer::Rocprofv2 || !sys::fs::exists(Path))
    return Rows;
  Expected<json::Object> File = readJsonObject(Path);
  if (!File)
    return File.takeError();
  const json::Array *Code = File->getArray("code");
  if (!Code)
    return Rows;
  for (const json::Value &Entry : *Code) {
    const json::Array *Row = Entry.getAsArray();
    if (!Row || Row->size() <= Cycles)
      continue;
    StringRef Line = (*Row)[Text].getAsString().value_or("").trim();
    if (!Line.empty() && !Line.starts_with(";"))
      Rows.push_back({Line.str(), (*Row)[Hits].getAsUINT64().value_or(0),
                      (*Row)[Cycles].getAsUINT64().value_or(0)});
  }
  return Rows;
}

//===- Memory.cpp - The GPU's global memory -------------------------------===//

#include "Emulator/Machine/Memory.h"
#include "llvm/Support/FormatVariadic.h"

using namespace sqtt::emulator;

constexpr uint64_t FirstAddress = 0x700000000000, Spacing = uint64_t(1) << 36;

uint64_t Memory::add(Region NewRegion) {
  uint64_t Start = FirstAddress + Regions.size() * Spacing;
  Regions[Start] = std::move(NewRegion);
  return Start;
}

Memory::Region *Memory::find(uint64_t Address, uint64_t Size,
                             uint64_t &Offset) {
  Offset = Address % Spacing;
  auto It = Regions.find(Address - Offset);
  return It != Regions.end() && Offset + Size <= It->second.Bytes.size()
             ? &It->second
             : nullptr;
}

const std::string *Memory::missingAt(uint64_t Address) const {
  auto It = Regions.find(Address - Address % Spacing);
  return It != Regions.end() && It->second.IsMissing ? &It->second.Name
                                                     : nullptr;
}

std::string Memory::describe(uint64_t Address) const {
  auto Nearest = Regions.find((Address + Spacing / 2) / Spacing * Spacing);
  if (Nearest == Regions.end())
    return llvm::formatv("{0:x}, where there is no memory", Address);
  return llvm::formatv("offset {0} of {1}, which has {2} bytes",
                       int64_t(Address - Nearest->first), Nearest->second.Name,
                       Nearest->second.Bytes.size());
}

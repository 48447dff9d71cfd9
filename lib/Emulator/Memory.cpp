//===- Memory.cpp - The GPU's global memory -------------------------------===//

#include "Emulator/Memory.h"
#include "llvm/Support/FormatVariadic.h"

using namespace sqtt::emulator;

constexpr uint64_t FirstAddress = 0x700000000000, Spacing = uint64_t(1) << 36;

uint64_t Memory::add(Region New) {
  uint64_t Start = FirstAddress + Regions.size() * Spacing;
  Regions[Start] = std::move(New);
  return Start;
}

Memory::Region *Memory::find(uint64_t Address, uint64_t Size,
                             uint64_t &Offset) {
  Offset = Address % Spacing;
  auto Found = Regions.find(Address - Offset);
  return Found != Regions.end() && Offset + Size <= Found->second.Bytes.size()
             ? &Found->second
             : nullptr;
}

const std::string *Memory::missingAt(uint64_t Address) const {
  auto Found = Regions.find(Address - Address % Spacing);
  return Found != Regions.end() && Found->second.IsMissing ? &Found->second.Name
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

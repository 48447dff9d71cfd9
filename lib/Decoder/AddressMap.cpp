//===- AddressMap.cpp - From GPU addresses to code objects ----------------===//

#include "Decoder/AddressMap.h"

using namespace sqtt;

bool AddressMap::load(const LoadedObject &Object, bool BeforeTrace) {
  if (!ById.emplace(Object.Id, Object).second)
    return false;
  if (Object.Size == 0)
    return true;
  Current[Object.Address] = Object;
  if (BeforeTrace)
    Preloaded[Object.Address] = Object;
  return true;
}

std::optional<LoadedObject> AddressMap::unload(uint64_t Id) {
  auto Loaded = ById.extract(Id);
  if (!Loaded)
    return std::nullopt;
  auto It = Current.find(Loaded.mapped().Address);
  if (It != Current.end() && It->second.Id == Id)
    Current.erase(It);
  return Loaded.mapped();
}

// Where ranges overlap, the nearest load address at or below wins.
Pc AddressMap::find(const Ranges &ByAddress, uint64_t Address) {
  constexpr unsigned MaxNesting = 8;
  auto It = ByAddress.upper_bound(Address);
  for (unsigned I = 0; Address && I < MaxNesting && It != ByAddress.begin();
       ++I) {
    const LoadedObject &Object = (--It)->second;
    if (Address - Object.Address < Object.Size && Object.Id)
      return {Address - Object.Address, Object.Id};
  }
  return {Address, 0};
}

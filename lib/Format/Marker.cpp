//===- Marker.cpp - The marker word ---------------------------------------===//

#include "sqtt/Format/Marker.h"
#include "Format/RowText.h"

bool sqtt::isReservedPointName(std::string_view Name) {
  for (std::string_view Prefix :
       {AddressRecordPrefix, std::string_view("site_")})
    if (Name.substr(0, Prefix.size()) == Prefix)
      return true;
  using namespace point_name;
  return Name == Barrier || Name == BarrierSignal || Name == BarrierWait ||
         Name == MemoryLoad || Name == MemoryStore;
}

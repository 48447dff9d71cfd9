//===- Peaks.cpp - Look-ups in the tables of peak rates -------------------===//

#include "sqtt/Target/Peaks.h"
#include <algorithm>
#include <cctype>

using namespace sqtt;

constexpr UnitPeaks Units[] = {
#define UNIT(Gen, Simds, IssueCycles, PathBytes, RoundsUp)                     \
  {Simds, IssueCycles, PathBytes, bool(RoundsUp)},
#include "Target/Peaks.def"
};
static_assert(std::size(Units) == size_t(Generation::Gfx125) + 1);

constexpr Product Products[] = {
#define PRODUCT(Name, Processor, Id, Units, Engines, Megahertz, Gigabytes)     \
  {Name, Processor, Id, Units, Engines, (Megahertz) * 1e6, (Gigabytes) * 1e9},
#include "Target/Peaks.def"
};

const UnitPeaks &sqtt::peaksOf(Generation Gen) {
  return Units[static_cast<size_t>(Gen)];
}

unsigned UnitPeaks::pathCycles(unsigned Lanes, unsigned BytesPerLane) const {
  unsigned Bytes = std::max(BytesPerLane, 4U);
  return Lanes * (RoundsUpWideAccesses && Bytes > 4 ? 16 : Bytes) / PathBytes;
}

std::vector<const Product *> sqtt::allProducts() {
  std::vector<const Product *> Rows;
  for (const Product &Row : Products)
    Rows.push_back(&Row);
  return Rows;
}

/// The letters and digits that tell a product from the others, in lower case.
static std::string keyOf(std::string_view Name) {
  std::string Key;
  for (unsigned char Letter : Name)
    if (std::isalnum(Letter))
      Key += char(std::tolower(Letter));
  for (std::string_view Word :
       {"amd", "instinct", "radeon", "graphics", "rx", "ai", "pro", "vf"})
    if (size_t At = Key.find(Word); At != std::string::npos)
      Key.erase(At, Word.size());
  return Key;
}

const Product *sqtt::findProduct(std::string_view Name) {
  std::string Key = keyOf(Name);
  for (const Product &Row : Products)
    if (keyOf(Row.Name) == Key)
      return &Row;
  return nullptr;
}

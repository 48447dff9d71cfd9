//===- Memory.h - The GPU's global memory -----------------------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_MACHINE_MEMORY_H
#define SQTT_LIB_EMULATOR_MACHINE_MEMORY_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace sqtt::emulator {

class Memory {
public:
  struct Region {
    /// What messages call it.
    std::string Name;
    std::vector<uint8_t> Bytes;
    /// Accesses to the kernel's arguments are not logged.
    bool IsArgument = false;
    /// Whether it stands for a feature that is not emulated.
    bool IsMissing = false;
  };

  /// Returns the region's address. Regions lie far apart, so that no index
  /// leads from one to another.
  uint64_t add(Region NewRegion);
  /// Returns an address for the memory of the feature \p Missing, which is not
  /// emulated.
  uint64_t addMissing(std::string Missing) {
    return add({std::move(Missing), {}, false, /*IsMissing=*/true});
  }
  Region &at(uint64_t Start) { return Regions.at(Start); }
  /// The region that holds all of these bytes, or null. \p Offset is where they
  /// begin in it.
  Region *find(uint64_t Address, uint64_t Size, uint64_t &Offset);
  /// The feature whose memory \p Address would lie in, if that is not emulated.
  const std::string *missingAt(uint64_t Address) const;
  /// Says where \p Address lies, for an access that is out of bounds.
  std::string describe(uint64_t Address) const;

private:
  std::map<uint64_t, Region> Regions;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_MACHINE_MEMORY_H

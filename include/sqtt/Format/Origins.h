//===- Origins.h - Where rewritten code came from ---------------*- C++ -*-===//

#ifndef SQTT_FORMAT_ORIGINS_H
#define SQTT_FORMAT_ORIGINS_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sqtt {

constexpr std::string_view OriginsSection = ".sqtt_origins";

/// A run of the code that `sqtt instrument` added to an object.
struct OriginRun {
  uint64_t Address = 0, Origin = 0;
  uint32_t Size = 0;
  /// Planted code stands before the instruction at `Origin`. Any other run is a
  /// copy of the code from there on.
  bool IsPlanted = false;

  uint64_t originOf(uint64_t Within) const {
    return IsPlanted ? Origin : Origin + (Within - Address);
  }
};

struct OriginMap {
  /// They are sorted by address.
  std::vector<OriginRun> Runs;

  /// Returns nothing if \p Section is damaged, or of an unknown version.
  static std::optional<OriginMap> read(std::string_view Section);
  std::string write() const;

  /// Returns the run that holds \p Address, or null.
  const OriginRun *find(uint64_t Address) const;
};

} // namespace sqtt

#endif // SQTT_FORMAT_ORIGINS_H

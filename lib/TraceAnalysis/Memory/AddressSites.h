//===- AddressSites.h - The address records among markers -------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MEMORY_ADDRESSSITES_H
#define SQTT_LIB_TRACEANALYSIS_MEMORY_ADDRESSSITES_H

#include "sqtt/Decoder/Markers.h"
#include "sqtt/Format/AddressSite.h"
#include <unordered_map>

namespace sqtt {

/// An address site, with the machine instructions that it stands for.
struct ResolvedSite : AddressSite {
  /// The accesses as the back end is likely to make them: neighbours merged,
  /// and none wider than 16 bytes. A width of 0 is unknown.
  std::vector<SiteAccess> Instructions;
  /// Whether those were read from the machine code instead.
  bool IsFromCode = false;
  /// The record whose instruction covers this one's access too, or 0. If there
  /// is one, `Instructions` is empty.
  uint32_t MergedInto = 0;
};

class SiteInstructions;

/// Finds the site of an address record. It parses each funcmap row only once.
class AddressSites {
public:
  /// With \p Code, widths that the funcmap lacks are looked for there.
  explicit AddressSites(SiteInstructions *Code = nullptr) : Code(Code) {}

  /// Returns null unless \p Marker is an address record with its whole payload.
  const ResolvedSite *find(const DecodedMarker &Marker);

private:
  SiteInstructions *Code;
  std::unordered_map<const FuncmapMarker *, std::optional<ResolvedSite>> Sites;
};

/// Returns "global", "buffer", "lds" or "permute".
std::string_view spaceName(AddressLayout Layout);
/// Returns "load", "store" or "atomic".
std::string_view nameOf(AccessKind Kind);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MEMORY_ADDRESSSITES_H

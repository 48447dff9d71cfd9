//===- AddressSite.h - What an address record's words mean ------*- C++ -*-===//

#ifndef SQTT_FORMAT_ADDRESSSITE_H
#define SQTT_FORMAT_ADDRESSSITE_H

#include "sqtt/Format/AddressRecord.h"
#include "sqtt/Format/Funcmap.h"
#include "sqtt/Target/Gpu.h"

namespace sqtt {

/// How a compact record gives the addresses of its lanes. A site has an id for
/// each, and sends the first that fits.
enum class LanePattern : uint8_t {
  /// Lane 0's address; the stride is the site's.
  Unit,
  /// The one address.
  Uniform,
  /// Lane 0's address and the stride.
  Strided,
  /// Lane 0's address, the stride, what is added for each row of lanes, and the
  /// log2 of a row's length.
  Tiled,
  /// The low word of each lane's address.
  Scattered,
  /// Both words of each, because the high ones differ. Only for pointers.
  Wide,
};

std::string_view toString(LanePattern Pattern);

/// One of the accesses that share a record.
struct SiteAccess {
  /// From the address that the record gives.
  int64_t Offset = 0;
  /// In bytes, for each lane; 0 if it is not known.
  uint32_t Width = 0;
};

struct LaneAddresses {
  uint64_t Active = 0;
  /// The address of each lane. Only those of active lanes mean anything.
  uint64_t Of[64] = {};
};

/// The meaning of one id's payload, in AMD's format or the compact one.
struct AddressSite {
  AddressRecord Record;
  /// A record in AMD's format has no pattern.
  std::optional<LanePattern> Pattern;
  uint32_t Lanes = 0;
  /// The stride of LanePattern::Unit, in bytes.
  uint32_t Stride = 0;
  /// The id of the site's first pattern; in AMD's format, its only id.
  uint32_t Id = 0;
  /// There is always at least one.
  std::vector<SiteAccess> Accesses = {SiteAccess()};
  /// The address of its instruction in the original object, if `sqtt
  /// instrument` planted it, and otherwise 0.
  uint64_t Origin = 0;

  /// Returns nothing unless \p Row is a valid row of an address record.
  static std::optional<AddressSite> fromRow(uint32_t Id,
                                            const FuncmapMarker &Row);
  /// The row, without its location.
  FuncmapMarker row() const;

  /// How many patterns a compact site of \p Layout has.
  static unsigned patternCount(AddressLayout Layout) {
    return Layout == AddressLayout::Pointer ? 6 : 5;
  }
  uint32_t payloadWords() const;
  /// The addresses of \p Access from a whole \p Payload. A buffer's descriptor
  /// is read as \p Gen lays it out, without swizzling.
  void decode(const uint32_t *Payload, const SiteAccess &Access, Generation Gen,
              LaneAddresses &Out) const;
};

/// `OFFSET:WIDTH` for each, joined by `+`, as in the funcmap.
std::string formatAccesses(const std::vector<SiteAccess> &Accesses);
std::optional<std::vector<SiteAccess>> parseAccesses(std::string_view Text);

} // namespace sqtt

#endif // SQTT_FORMAT_ADDRESSSITE_H

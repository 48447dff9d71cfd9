//===- AddressMap.h - From GPU addresses to code objects --------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_ADDRESSMAP_H
#define SQTT_LIB_DECODER_ADDRESSMAP_H

#include "sqtt/Decoder/Records.h"
#include <map>
#include <optional>

namespace sqtt {

/// The code objects that a trace has announced so far.
class AddressMap {
public:
  /// Returns false if that id is loaded already.
  bool load(const LoadedObject &Object, bool BeforeTrace);
  std::optional<LoadedObject> unload(uint64_t Id);

  Pc resolve(uint64_t Address) const { return find(Live, Address); }
  /// An announcement can come after the waves that need it.
  Pc resolveAgain(Pc Where) const {
    return Where.Object || Initial.empty() ? Where
                                           : find(Initial, Where.Address);
  }

private:
  using Ranges = std::map<uint64_t, LoadedObject>;
  static Pc find(const Ranges &ByAddress, uint64_t Address);

  std::map<uint64_t, LoadedObject> ById;
  Ranges Live, Initial;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_ADDRESSMAP_H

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

  /// Turns a GPU address into a pc within the object that is loaded there now.
  Pc resolve(uint64_t Address) const { return find(Current, Address); }
  /// Resolves a pc that had no object when it was first seen. An object that
  /// was loaded before the trace began may be announced after the waves that
  /// ran it.
  Pc resolveAgain(Pc Inst) const {
    return Inst.Object || Preloaded.empty() ? Inst
                                            : find(Preloaded, Inst.Address);
  }

private:
  using Ranges = std::map<uint64_t, LoadedObject>;
  static Pc find(const Ranges &ByAddress, uint64_t Address);

  std::map<uint64_t, LoadedObject> ById;
  Ranges Current, Preloaded;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_ADDRESSMAP_H

//===- AddressRecord.h - Layouts of address payloads ------------*- C++ -*-===//
//
// An address record is a point followed by EXEC and the addresses of all lanes.
// Its name in the funcmap gives its layout.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_FORMAT_ADDRESSRECORD_H
#define SQTT_FORMAT_ADDRESSRECORD_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sqtt {

/// What follows the two EXEC words.
enum class AddressLayout : uint8_t {
  /// The low and the high word of each lane's address.
  Pointer,
  /// Each lane's byte address in LDS.
  Lds,
  /// Each lane's index operand.
  Permute,
  /// Descriptor words 0 and 1, the scalar offset, then each lane's offset.
  Buffer,
  /// As Buffer, then each lane's index.
  StructBuffer,
};

/// What an access does. `ds_permute` pushes, so it counts as a store, and
/// `ds_bpermute` pulls, so it counts as a load.
enum class AccessKind : uint8_t { Load, Store, Atomic };

struct AddressRecord {
  AddressLayout Layout = AddressLayout::Pointer;
  AccessKind Kind = AccessKind::Load;

  /// The point's name, such as `addr_trace_lds_load`.
  std::string name() const;
  static std::optional<AddressRecord> fromName(std::string_view Name);

  /// Words between EXEC and the lanes that all lanes share.
  uint32_t sharedWords() const;
  uint32_t wordsPerLane() const;
  uint32_t payloadWords(uint32_t WaveSize) const;
  /// The wave size that gives \p PayloadWords words, if it is 32 or 64.
  std::optional<uint32_t> waveSize(uint32_t PayloadWords) const;

  friend bool operator==(AddressRecord A, AddressRecord B) {
    return A.Layout == B.Layout && A.Kind == B.Kind;
  }
};

} // namespace sqtt

#endif // SQTT_FORMAT_ADDRESSRECORD_H

//===- AddressRecord.cpp - Layouts of address payloads --------------------===//

#include "sqtt/Format/AddressRecord.h"
#include "Format/RowText.h"
#include <iterator>

using namespace sqtt;

namespace {
struct LayoutRow {
  uint32_t SharedWords;
  uint32_t WordsPerLane;
  /// Indexed by AccessKind.
  std::string_view Names[3];
};
} // namespace

constexpr uint32_t ExecWords = 2;

/// Indexed by AddressLayout.
constexpr LayoutRow Layouts[] = {
    {0, 2, {"load", "store", "atomic"}},
    {0, 1, {"lds_load", "lds_store", "lds_atomic"}},
    {0, 1, {"ds_bpermute", "ds_permute", "ds_permute"}},
    {3, 1, {"buffer_load", "buffer_store", "buffer_atomic"}},
    {3,
     2,
     {"struct_buffer_load", "struct_buffer_store", "struct_buffer_atomic"}},
};

static const LayoutRow &rowOf(AddressLayout Layout) {
  return Layouts[static_cast<size_t>(Layout)];
}

std::string AddressRecord::name() const {
  return std::string(AddressRecordPrefix)
      .append(rowOf(Layout).Names[static_cast<size_t>(Kind)]);
}

std::optional<AddressRecord> AddressRecord::fromName(std::string_view Name) {
  if (Name.substr(0, AddressRecordPrefix.size()) != AddressRecordPrefix)
    return std::nullopt;
  Name.remove_prefix(AddressRecordPrefix.size());
  for (size_t L = 0; L < std::size(Layouts); ++L)
    for (size_t K = 0; K < std::size(Layouts[L].Names); ++K)
      if (Layouts[L].Names[K] == Name)
        return AddressRecord{static_cast<AddressLayout>(L),
                             static_cast<AccessKind>(K)};
  return std::nullopt;
}

uint32_t AddressRecord::sharedWords() const {
  return rowOf(Layout).SharedWords;
}

uint32_t AddressRecord::wordsPerLane() const {
  return rowOf(Layout).WordsPerLane;
}

uint32_t AddressRecord::payloadWords(uint32_t WaveSize) const {
  return ExecWords + sharedWords() + wordsPerLane() * WaveSize;
}

std::optional<uint32_t> AddressRecord::waveSize(uint32_t PayloadWords) const {
  for (uint32_t Size : {32U, 64U})
    if (payloadWords(Size) == PayloadWords)
      return Size;
  return std::nullopt;
}

//===- RowText.h - Pieces of a funcmap's rows -------------------*- C++ -*-===//

#ifndef SQTT_LIB_FORMAT_ROWTEXT_H
#define SQTT_LIB_FORMAT_ROWTEXT_H

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sqtt {

/// The name of every address record begins with this.
constexpr std::string_view AddressRecordPrefix = "addr_trace_";

/// Removes from \p Text all up to and including the first of \p Separators, and
/// returns what stood before it.
inline std::string_view takeUntil(std::string_view &Text,
                                  std::string_view Separators) {
  std::string_view Head = Text.substr(0, Text.find_first_of(Separators));
  Text.remove_prefix(std::min(Head.size() + 1, Text.size()));
  return Head;
}

template <typename Number = uint32_t>
std::optional<Number> parseNumber(std::string_view Text) {
  Number Value = 0;
  const char *End = Text.data() + Text.size();
  auto [Stop, Status] = std::from_chars(End - Text.size(), End, Value);
  if (Status != std::errc() || Stop != End)
    return std::nullopt;
  return Value;
}

/// The last value of \p Key in a `key=value;...` list.
inline std::optional<std::string_view> findSetting(std::string_view List,
                                                   std::string_view Key) {
  std::optional<std::string_view> Value;
  while (!List.empty()) {
    std::string_view Setting = takeUntil(List, ";");
    if (Setting.find('=') != std::string_view::npos &&
        takeUntil(Setting, "=") == Key)
      Value = Setting;
  }
  return Value;
}

inline std::string setting(std::string_view Key, uint32_t Value) {
  return std::string(Key) + '=' + std::to_string(Value);
}

/// The name in the row of a numeric marker, whose id the user chose.
inline std::string numericName(uint32_t Id) {
  return "numeric_" + std::to_string(Id);
}

} // namespace sqtt

#endif // SQTT_LIB_FORMAT_ROWTEXT_H

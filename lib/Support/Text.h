//===- Text.h - Users' text and numbers, safe to print ----------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_TEXT_H
#define SQTT_LIB_SUPPORT_TEXT_H

#include "llvm/Support/JSON.h"

namespace sqtt {

/// \p Text without anything that a terminal would obey.
std::string printable(llvm::StringRef Text);

/// \p Text as valid UTF-8; the second gives null for an empty one.
llvm::json::Value jsonText(llvm::StringRef Text);
llvm::json::Value textOrNull(llvm::StringRef Text);

template <typename T>
llvm::json::Value valueOrNull(const std::optional<T> &Value) {
  return Value ? llvm::json::Value(*Value) : nullptr;
}

template <typename Range, typename Convert>
llvm::json::Array jsonArray(const Range &Items, Convert ToJson) {
  llvm::json::Array List;
  for (const auto &Item : Items)
    List.push_back(ToJson(Item));
  return List;
}

/// Such as "1,234,567".
std::string grouped(uint64_t Number);
/// Such as "12.3%"; "-" of nothing. It rounds to 0% or 100% only what is so.
std::string percentage(uint64_t Part, uint64_t Whole);
/// Such as "1 wave" or "2,000 waves".
std::string counted(uint64_t Number, llvm::StringRef Noun);

/// Writes \p Text after \p Lead in lines of \p Width, indented as far as \p
/// Lead.
void printWrapped(llvm::raw_ostream &OS, llvm::StringRef Lead,
                  llvm::StringRef Text, unsigned Width);

} // namespace sqtt

#endif // SQTT_LIB_SUPPORT_TEXT_H

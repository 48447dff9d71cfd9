//===- Origins.cpp - Where rewritten code came from -----------------------===//

#include "sqtt/Format/Origins.h"
#include <algorithm>

using namespace sqtt;

namespace {
struct Header {
  uint32_t Version, Count;
};
struct Row {
  uint64_t Address, Origin;
  uint32_t Size, IsPlanted;
};
} // namespace

constexpr uint32_t CurrentVersion = 1;

template <typename T> static T take(std::string_view &Bytes) {
  T Value;
  Bytes.copy(reinterpret_cast<char *>(&Value), sizeof Value);
  Bytes.remove_prefix(sizeof Value);
  return Value;
}

template <typename T> static void append(std::string &Bytes, const T &Value) {
  Bytes.append(reinterpret_cast<const char *>(&Value), sizeof Value);
}

std::optional<OriginMap> OriginMap::read(std::string_view Section) {
  if (Section.size() < sizeof(Header))
    return std::nullopt;
  auto [Version, Count] = take<Header>(Section);
  if (Version != CurrentVersion || Section.size() != Count * sizeof(Row))
    return std::nullopt;
  OriginMap Map;
  for (uint64_t End = 0; !Section.empty();) {
    auto [Address, Origin, Size, IsPlanted] = take<Row>(Section);
    if (Address < End)
      return std::nullopt;
    End = Address + Size;
    Map.Runs.push_back({Address, Origin, Size, IsPlanted != 0});
  }
  return Map;
}

std::string OriginMap::write() const {
  std::string Bytes;
  append(Bytes, Header{CurrentVersion, uint32_t(Runs.size())});
  for (const OriginRun &Run : Runs)
    append(Bytes, Row{Run.Address, Run.Origin, Run.Size, Run.IsPlanted});
  return Bytes;
}

const OriginRun *OriginMap::find(uint64_t Address) const {
  // NOLINTNEXTLINE(llvm-use-ranges): this layer has no LLVM.
  auto Run = std::partition_point(
      Runs.begin(), Runs.end(), [&](const OriginRun &Candidate) {
        return Candidate.Address + Candidate.Size <= Address;
      });
  return Run != Runs.end() && Run->Address <= Address ? &*Run : nullptr;
}

//===- Distribution.cpp - Many numbers, in bounded memory -----------------===//

#include "TraceAnalysis/Core/Distribution.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include <cmath>

using namespace llvm;
using namespace sqtt;

Distribution::Bucket &Distribution::at(uint64_t Value) {
  constexpr size_t PageSize = 1 << PageBits;
  size_t Page = bit_width(Value >> PageBits);
  if (Page >= Pages.size())
    Pages.resize(Page + 1);
  if (Pages[Page].empty())
    Pages[Page].resize(PageSize);
  return Pages[Page][(Page ? Value >> (Page - 1) : Value) % PageSize];
}

void Distribution::add(uint64_t Value) {
  Bucket &Own = at(Value);
  ++Own.Count;
  Own.Most = std::max(Own.Most, Value);
  ++Count;
  Sum += Value;
  Least = std::min(Least, Value);
}

void Distribution::merge(const Distribution &More) {
  for (const std::vector<Bucket> &Page : More.Pages)
    for (const Bucket &Other : Page)
      if (Other.Count) {
        Bucket &Own = at(Other.Most);
        Own.Count += Other.Count;
        Own.Most = std::max(Own.Most, Other.Most);
      }
  Count += More.Count;
  Sum += More.Sum;
  Least = std::min(Least, More.Least);
}

uint64_t Distribution::percentile(unsigned Percent) const {
  uint64_t Rank = std::max<uint64_t>((Count * Percent + 99) / 100, 1), Seen = 0;
  for (const std::vector<Bucket> &Page : Pages)
    for (const Bucket &Own : Page) {
      Seen += Own.Count;
      if (Seen >= Rank)
        return Own.Most;
    }
  return 0;
}

double Moments::deviation() const {
  if (Count < 2)
    return 0;
  return std::sqrt(std::max(double(Squares) - double(Sum) * mean(), 0.0) /
                   double(Count - 1));
}

void ValueCounts::add(uint32_t Value, uint64_t Count) {
  if (Counts.size() == Limit && Value > Counts.back().first) {
    HasMore = true;
    return;
  }
  auto It = lower_bound(Counts, std::pair(Value, uint64_t(0)));
  if (It == Counts.end() || It->first != Value)
    It = Counts.emplace(It, Value, 0);
  It->second += Count;
  if (Counts.size() > Limit) {
    Counts.pop_back();
    HasMore = true;
  }
}

void ValueCounts::merge(const ValueCounts &More) {
  for (auto [Value, Count] : More.Counts)
    add(Value, Count);
  HasMore |= More.HasMore;
}

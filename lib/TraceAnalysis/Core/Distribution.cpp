//===- Distribution.cpp - Statistics in bounded memory --------------------===//

#include "TraceAnalysis/Core/Distribution.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace llvm;
using namespace sqtt;

void Distribution::addPage(size_t Page) {
  Pages.resize(std::max(Pages.size(), Page + 1));
  Pages[Page].resize(PageSize);
}

void Distribution::merge(const Distribution &Other) {
  for (const std::vector<Bucket> &Page : Other.Pages)
    for (const Bucket &OtherBucket : Page)
      if (OtherBucket.Count) {
        Bucket &Slot = bucketOf(OtherBucket.Max);
        Slot.Count += OtherBucket.Count;
        Slot.Max = std::max(Slot.Max, OtherBucket.Max);
      }
  Count += Other.Count;
  Sum += Other.Sum;
  Min = std::min(Min, Other.Min);
}

uint64_t Distribution::percentile(unsigned Percent) const {
  uint64_t Rank = std::max<uint64_t>((Count * Percent + 99) / 100, 1), Seen = 0;
  for (const std::vector<Bucket> &Page : Pages)
    for (const Bucket &Slot : Page) {
      Seen += Slot.Count;
      if (Seen >= Rank)
        return Slot.Max;
    }
  return 0;
}

double Moments::deviation() const {
  if (Count < 2)
    return 0;
  return std::sqrt(std::max(double(SumOfSquares) - double(Sum) * mean(), 0.0) /
                   double(Count - 1));
}

void ValueCounts::add(uint32_t Value, uint64_t Count) {
  if (Counts.size() == Limit && Value > Counts.back().first) {
    IsTruncated = true;
    return;
  }
  auto It = lower_bound(Counts, std::pair(Value, uint64_t(0)));
  if (It == Counts.end() || It->first != Value)
    It = Counts.emplace(It, Value, 0);
  It->second += Count;
  if (Counts.size() > Limit) {
    Counts.pop_back();
    IsTruncated = true;
  }
}

void ValueCounts::merge(const ValueCounts &Other) {
  for (auto [Value, Count] : Other.Counts)
    add(Value, Count);
  IsTruncated |= Other.IsTruncated;
}

//===- AccessShape.cpp - Judge the addresses of one access ----------------===//

#include "TraceAnalysis/Memory/AccessShape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace sqtt;

StringRef sqtt::nameOf(AccessShape::Kinds Kind) {
  constexpr StringRef Names[] = {"uniform", "unit",      "strided",
                                 "tiled",   "scattered", "empty"};
  return Names[Kind];
}

/// Finds the strides with which the lanes, in rows of 2^Shift, have their
/// addresses. A stride that no two active lanes show is 0.
static std::optional<AccessShape> fitRows(const LaneAddresses &Lanes,
                                          unsigned Shift) {
  const unsigned Columns = 1U << Shift, First = countr_zero(Lanes.Active);
  // Addresses wrap, so all of this is unsigned until it is divided.
  uint64_t Stride = 0, RowStride = 0;
  auto Miss = [&](unsigned Lane) {
    return Lanes.Of[Lane] - Lanes.Of[First] -
           Stride * (uint64_t(Lane % Columns) - First % Columns) -
           RowStride * ((Lane >> Shift) - (First >> Shift));
  };
  unsigned Before = First;
  for (uint64_t Left = Lanes.Active; (Left &= Left - 1);) {
    unsigned Lane = countr_zero(Left);
    if (Lane >> Shift == Before >> Shift) {
      Stride = int64_t(Lanes.Of[Lane] - Lanes.Of[Before]) / (Lane - Before);
      break;
    }
    Before = Lane;
  }
  if (unsigned Last = Log2_64(Lanes.Active); Last >> Shift != First >> Shift)
    RowStride = int64_t(Miss(Last)) / ((Last >> Shift) - (First >> Shift));
  for (uint64_t Left = Lanes.Active; Left; Left &= Left - 1)
    if (Miss(countr_zero(Left)))
      return std::nullopt;
  return AccessShape{AccessShape::Tiled, int64_t(Stride), Columns,
                     int64_t(RowStride)};
}

AccessShape AccessShape::of(const LaneAddresses &Lanes, unsigned Width) {
  constexpr unsigned WholeWave = 6;
  if (!Lanes.Active)
    return {};
  if (std::optional<AccessShape> Line = fitRows(Lanes, WholeWave))
    return {!Line->Stride           ? Uniform
            : Line->Stride == Width ? Unit
                                    : Strided,
            Line->Stride};
  for (unsigned Shift = WholeWave - 1; Shift; --Shift)
    if (std::optional<AccessShape> Tile = fitRows(Lanes, Shift))
      return *Tile;
  return {Scattered};
}

AccessDemand sqtt::cacheLines(const LaneAddresses &Lanes, unsigned Width,
                              const MemoryHardware &Gpu) {
  SmallVector<uint64_t, 64> Starts;
  // No address has its top bit, and without it no end can wrap.
  forEachLane(Lanes.Active, [&](unsigned Lane) {
    Starts.push_back(Lanes.Of[Lane] & INT64_MAX);
  });
  if (!is_sorted(Starts))
    sort(Starts);
  const unsigned Shift = Log2_32(Gpu.LineBytes);
  uint64_t Bytes = 0, Lines = 0, NextByte = 0, NextLine = 0;
  for (uint64_t Start : Starts) {
    uint64_t End = Start + Width, EndLine = ((End - 1) >> Shift) + 1;
    Bytes += End - std::max(Start, std::exchange(NextByte, End));
    Lines +=
        EndLine - std::max(Start >> Shift, std::exchange(NextLine, EndLine));
  }
  return {Lines, divideCeil(Bytes, Gpu.LineBytes)};
}

AccessDemand sqtt::bankTurns(const LaneAddresses &Lanes, unsigned Width,
                             AccessKind Kind, const MemoryHardware &Gpu) {
  constexpr unsigned MostGroups = 8, MostBanks = 64;
  SmallVector<uint64_t, 64> Groups[MostGroups];
  forEachLane(Lanes.Active, [&](unsigned Lane) {
    uint64_t Start = Lanes.Of[Lane] & UINT32_MAX;
    SmallVector<uint64_t, 64> &Words = Groups[Gpu.groupOf(Lane, Width, Kind)];
    for (uint64_t Word = Start / 4; Word <= (Start + Width - 1) / 4; ++Word)
      Words.push_back(Word);
  });
  AccessDemand Demand;
  for (SmallVector<uint64_t, 64> &Words : Groups) {
    if (Words.empty())
      continue;
    if (Kind != AccessKind::Atomic) {
      if (!is_sorted(Words))
        sort(Words);
      Words.erase(llvm::unique(Words), Words.end());
    }
    unsigned InBank[MostBanks] = {}, Turns = 0;
    for (uint64_t Word : Words)
      Turns = std::max(Turns, ++InBank[Word & (Gpu.Banks - 1)]);
    Demand.Actual += Turns;
    ++Demand.Ideal;
    Demand.Ways = std::max(Demand.Ways, Turns);
  }
  return Demand;
}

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

/// Tries to explain the addresses as rows of 2^Shift lanes, with one stride
/// within a row and another between rows. A stride that no two active lanes
/// show is 0.
static std::optional<AccessShape> fitRows(const LaneAddresses &Lanes,
                                          unsigned Shift) {
  const unsigned Columns = 1U << Shift, First = countr_zero(Lanes.Active);
  // Addresses wrap, so all of this is unsigned until it is divided.
  uint64_t Stride = 0, RowStride = 0;
  auto Residual = [&](unsigned Lane) {
    return Lanes.Of[Lane] - Lanes.Of[First] -
           Stride * (uint64_t(Lane % Columns) - First % Columns) -
           RowStride * ((Lane >> Shift) - (First >> Shift));
  };
  unsigned Previous = First;
  for (uint64_t Rest = Lanes.Active; (Rest &= Rest - 1);) {
    unsigned Lane = countr_zero(Rest);
    if (Lane >> Shift == Previous >> Shift) {
      Stride = int64_t(Lanes.Of[Lane] - Lanes.Of[Previous]) / (Lane - Previous);
      break;
    }
    Previous = Lane;
  }
  if (unsigned Last = Log2_64(Lanes.Active); Last >> Shift != First >> Shift)
    RowStride = int64_t(Residual(Last)) / ((Last >> Shift) - (First >> Shift));
  for (uint64_t Rest = Lanes.Active; Rest; Rest &= Rest - 1)
    if (Residual(countr_zero(Rest)))
      return std::nullopt;
  return AccessShape{AccessShape::Tiled, int64_t(Stride), Columns,
                     int64_t(RowStride)};
}

AccessShape AccessShape::of(const LaneAddresses &Lanes, unsigned Width) {
  constexpr unsigned WaveShift = 6;
  if (!Lanes.Active)
    return {};
  if (std::optional<AccessShape> Line = fitRows(Lanes, WaveShift))
    return {!Line->Stride           ? Uniform
            : Line->Stride == Width ? Unit
                                    : Strided,
            Line->Stride};
  for (unsigned Shift = WaveShift - 1; Shift; --Shift)
    if (std::optional<AccessShape> Tile = fitRows(Lanes, Shift))
      return *Tile;
  return {Scattered};
}

AccessDemand sqtt::cacheLines(const LaneAddresses &Lanes, unsigned Width,
                              const MemoryHardware &Memory) {
  SmallVector<uint64_t, 64> Starts;
  // No address has its top bit, and without it no end can wrap.
  forEachLane(Lanes.Active, [&](unsigned Lane) {
    Starts.push_back(Lanes.Of[Lane] & INT64_MAX);
  });
  if (!is_sorted(Starts))
    sort(Starts);
  const unsigned Shift = Log2_32(Memory.LineBytes);
  uint64_t Bytes = 0, Lines = 0, NextByte = 0, NextLine = 0;
  for (uint64_t Start : Starts) {
    uint64_t End = Start + Width, EndLine = ((End - 1) >> Shift) + 1;
    Bytes += End - std::max(Start, std::exchange(NextByte, End));
    Lines +=
        EndLine - std::max(Start >> Shift, std::exchange(NextLine, EndLine));
  }
  return {Lines, divideCeil(Bytes, Memory.LineBytes)};
}

AccessDemand sqtt::bankTurns(const LaneAddresses &Lanes, unsigned Width,
                             AccessKind Kind, const MemoryHardware &Memory) {
  constexpr unsigned MaxGroups = 8, MaxBanks = 64;
  SmallVector<uint64_t, 64> Groups[MaxGroups];
  forEachLane(Lanes.Active, [&](unsigned Lane) {
    uint64_t Start = Lanes.Of[Lane] & UINT32_MAX;
    SmallVector<uint64_t, 64> &Words =
        Groups[Memory.groupOf(Lane, Width, Kind == AccessKind::Load)];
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
    unsigned InBank[MaxBanks] = {}, Turns = 0;
    for (uint64_t Word : Words)
      Turns = std::max(Turns, ++InBank[Word & (Memory.Banks - 1)]);
    Demand.Actual += Turns;
    ++Demand.Ideal;
    Demand.Ways = std::max(Demand.Ways, Turns);
  }
  return Demand;
}

//===- CrossLane.cpp - Instructions that move values between lanes --------===//

#include "Emulator/Dpp.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

namespace {
struct DppControl {
  StringLiteral Name;
  int (*Source)(int Lane, ArrayRef<unsigned> Given);
};
} // namespace

static int inRow(int Lane, int Place) {
  return Place < 0 || Place > 15 ? -1 : Lane / 16 * 16 + Place;
}

using Given = ArrayRef<unsigned>;
constexpr DppControl DppControls[] = {
    {"quad_perm",
     [](int L, Given N) -> int { return L / 4 * 4 + N[L % N.size()]; }},
    {"dpp8", [](int L, Given N) -> int { return L / 8 * 8 + N[L % N.size()]; }},
    {"row_shl", [](int L, Given N) { return inRow(L, L % 16 + N[0]); }},
    {"row_shr", [](int L, Given N) { return inRow(L, L % 16 - N[0]); }},
    {"row_ror", [](int L, Given N) { return inRow(L, (L - N[0]) % 16); }},
    {"row_mirror", [](int L, Given) { return L ^ 15; }},
    {"row_half_mirror", [](int L, Given) { return L ^ 7; }},
    {"row_share", [](int L, Given N) { return inRow(L, N[0]); }},
    {"row_newbcast", [](int L, Given N) { return inRow(L, N[0]); }},
    {"row_xmask", [](int L, Given N) -> int { return L ^ N[0]; }},
    {"row_bcast",
     [](int L, Given N) {
       return N[0] == 15 ? L / 16 * 16 - 1 : L / 32 * 32 - 1;
     }},
    {"wave_shl", [](int L, Given) { return L == 63 ? -1 : L + 1; }},
    {"wave_shr", [](int L, Given) { return L - 1; }},
    {"wave_rol", [](int L, Given) { return (L + 1) % 64; }},
    {"wave_ror", [](int L, Given) { return (L + 63) % 64; }},
};

std::optional<Dpp> Dpp::take(Statement &Own) {
  for (const DppControl &Control : DppControls) {
    SmallVector<unsigned, 8> Numbers = Own.takeList(Control.Name);
    if (Numbers.empty())
      continue;
    Dpp Result;
    int64_t Rows = Own.takeNumber("row_mask", 15),
            Banks = Own.takeNumber("bank_mask", 15);
    Result.ReadsZero = Own.take("bound_ctrl") || Control.Name == "dpp8";
    Result.ReadsInactive = Own.takeNumber("fi");
    for (int Lane = 0; Lane < 64; ++Lane) {
      Result.From[Lane] = Control.Source(Lane, Numbers);
      Result.Enabled |= uint64_t(Rows >> Lane / 16 & Banks >> Lane / 4 % 4 & 1)
                        << Lane;
    }
    return Result;
  }
  return std::nullopt;
}

uint64_t Dpp::apply(const Wave &W, Lanes &Values) const {
  Lanes Old = Values;
  uint64_t Writes = W.exec() & Enabled;
  forLanes(Writes, [&](unsigned Lane) {
    bool IsValid =
        From[Lane] >= 0 && (ReadsInactive || W.exec() >> From[Lane] & 1);
    Values[Lane] = IsValid ? Old[From[Lane]] : 0;
    if (!IsValid && !ReadsZero)
      Writes &= ~(uint64_t(1) << Lane);
  });
  return Writes;
}

static Action readLane(ArrayRef<Operand> Given) {
  return [Own = to_vector<3>(Given)](Wave &W) {
    Lanes Values;
    W.read(Own[1], Values, Use::LaneRead);
    W.read(W.laneMask(Exec), Use::LaneSelect);
    uint64_t Lane = Own.size() > 2 ? W.read(Own[2], Use::LaneSelect)
                                   : countr_zero(W.exec());
    W.write(Own[0], Values[Lane % W.Size], /*ByVectorUnit=*/true);
  };
}

static Action writeLane(ArrayRef<Operand> Given) {
  return [Own = to_vector<3>(Given)](Wave &W) {
    Lanes Values;
    W.read(Own[1], Values);
    W.write(Own[0], Values,
            uint64_t(1) << W.read(Own[2], Use::LaneSelect) % W.Size);
  };
}

static Action permuteRows(Statement &Own, unsigned Flip) {
  return [Given = Own.Operands, Flags = Own.takeBits("op_sel"), Flip](Wave &W) {
    Lanes Values, Result;
    W.read(Given[1], Values);
    uint64_t Writes = W.exec(), Picks = 0xFEDCBA9876543210;
    if (Given.size() > 2)
      Picks = uint32_t(W.read(Given[2], Use::Vector)) |
              W.read(Given[3], Use::Vector) << 32;
    // v_permlane64 does nothing in a wave of 32, and reads inactive lanes.
    if (Flip == W.Size)
      return;
    forLanes(Writes, [&](unsigned Lane) {
      unsigned From =
          (Lane ^ Flip) / 16 * 16 + unsigned(Picks >> Lane % 16 * 4 & 15);
      bool IsValid = Flags & 1 || Flip == 32 || W.exec() >> From & 1;
      Result[Lane] = IsValid ? Values[From] : 0;
      if (!IsValid && !(Flags & 2))
        Writes &= ~(uint64_t(1) << Lane);
    });
    W.write(Given[0], Result, Writes);
  };
}

/// These go through the crossbar of LDS, and are waited for as its loads are.
static Action permuteThroughLds(Statement &Own, const Gpu &Chip) {
  bool Pushes = Own.Mnemonic == "ds_permute_b32",
       Swizzles = Own.Mnemonic == "ds_swizzle_b32";
  unsigned Offset = Own.Word & 0xFFFF;
  Own.take("offset");
  if (Swizzles && Offset >= 0xC000)
    return nullptr;
  // From gfx10 to gfx11 each half of a wave of 64 keeps to itself.
  unsigned Span = Chip.Gen == Generation::Gfx11 ? 32 : 64;
  return [=, Given = Own.Operands](Wave &W) {
    Lanes Index, Values, Result = {};
    W.read(Given[1], Index, Use::Scalar);
    W.read(Given.back(), Values, Use::Scalar);
    unsigned Width = std::min(Span, W.Size);
    forLanes(W.exec(), [&](unsigned Lane) {
      unsigned Other =
          Lane / Width * Width + unsigned(Index[Lane] + Offset) / 4 % Width;
      if (Swizzles && Offset & 0x8000)
        Other = Lane / 4 * 4 + (Offset >> Lane % 4 * 2 & 3);
      else if (Swizzles)
        Other = (Lane & 32) |
                ((((Lane & Offset) | Offset >> 5) ^ Offset >> 10) & 31);
      if (Pushes)
        Result[Other] = Values[Lane];
      else
        Result[Lane] = W.exec() >> Other & 1 ? Values[Other] : 0;
    });
    forLanes(W.exec(), [&](unsigned Lane) {
      W.Vectors[Given[0].Register][Lane] = Result[Lane];
    });
    constexpr int64_t Latency = 32;
    W.Waits.issue(Queue::Lds, W.Time + Latency, Given[0]);
  };
}

static Action swapRegisters(ArrayRef<Operand> Given) {
  return [One = Given[0], Other = Given[1]](Wave &W) {
    Lanes First, Second;
    W.read(One, First);
    W.read(Other, Second);
    W.write(One, Second, W.exec());
    W.write(Other, First, W.exec());
  };
}

Action sqtt::emulator::bindCrossLane(Statement &Own, const Gpu &Chip) {
  StringRef Name = Own.Mnemonic;
  if (!Name.consume_back("_b32") || Own.Operands.size() < 2)
    return nullptr;
  if (Name == "v_readlane" || Name == "v_readfirstlane")
    return readLane(Own.Operands);
  if (Name == "v_writelane" && Own.Operands.size() == 3)
    return writeLane(Own.Operands);
  if (Name == "v_swap")
    return swapRegisters(Own.Operands);
  if (Name == "v_permlane64" ||
      (Own.Operands.size() == 4 &&
       (Name == "v_permlane16" || Name == "v_permlanex16")))
    return permuteRows(Own, Name.ends_with("64") ? 32
                            : Name.contains('x') ? 16
                                                 : 0);
  if (Name == "ds_permute" || Name == "ds_bpermute" || Name == "ds_swizzle")
    return permuteThroughLds(Own, Chip);
  return nullptr;
}

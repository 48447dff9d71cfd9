//===- CrossLane.cpp - Instructions that move values between lanes --------===//

#include "Emulator/Instructions/Dpp.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

namespace {
struct DppControl {
  StringLiteral Name;
  int (*Source)(int Lane, ArrayRef<unsigned> Arguments);
};
} // namespace

/// The lane at \p Place in the row of 16 that holds \p Lane, or -1 if there is
/// none.
static int inRow(int Lane, int Place) {
  return Place < 0 || Place > 15 ? -1 : Lane / 16 * 16 + Place;
}

/// In each row, L is the lane that reads and N holds the numbers of the
/// modifier.
using DppArguments = ArrayRef<unsigned>;
constexpr DppControl DppControls[] = {
    {"quad_perm",
     [](int L, DppArguments N) -> int { return L / 4 * 4 + N[L % N.size()]; }},
    {"dpp8",
     [](int L, DppArguments N) -> int { return L / 8 * 8 + N[L % N.size()]; }},
    {"row_shl", [](int L, DppArguments N) { return inRow(L, L % 16 + N[0]); }},
    {"row_shr", [](int L, DppArguments N) { return inRow(L, L % 16 - N[0]); }},
    {"row_ror",
     [](int L, DppArguments N) { return inRow(L, (L - N[0]) % 16); }},
    {"row_mirror", [](int L, DppArguments) { return L ^ 15; }},
    {"row_half_mirror", [](int L, DppArguments) { return L ^ 7; }},
    {"row_share", [](int L, DppArguments N) { return inRow(L, N[0]); }},
    {"row_newbcast", [](int L, DppArguments N) { return inRow(L, N[0]); }},
    {"row_xmask", [](int L, DppArguments N) -> int { return L ^ N[0]; }},
    {"row_bcast",
     [](int L, DppArguments N) {
       return N[0] == 15 ? L / 16 * 16 - 1 : L / 32 * 32 - 1;
     }},
    {"wave_shl", [](int L, DppArguments) { return L == 63 ? -1 : L + 1; }},
    {"wave_shr", [](int L, DppArguments) { return L - 1; }},
    {"wave_rol", [](int L, DppArguments) { return (L + 1) % 64; }},
    {"wave_ror", [](int L, DppArguments) { return (L + 63) % 64; }},
};

std::optional<Dpp> Dpp::take(Statement &Stmt) {
  for (const DppControl &Control : DppControls) {
    SmallVector<unsigned, 8> Numbers = Stmt.takeList(Control.Name);
    if (Numbers.empty())
      continue;
    Dpp Result;
    int64_t Rows = Stmt.takeNumber("row_mask", 15),
            Banks = Stmt.takeNumber("bank_mask", 15);
    Result.ReadsZero = Stmt.take("bound_ctrl") || Control.Name == "dpp8";
    Result.ReadsInactive = Stmt.takeNumber("fi");
    for (int Lane = 0; Lane < 64; ++Lane) {
      Result.SourceLane[Lane] = Control.Source(Lane, Numbers);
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
  forEachLane(Writes, [&](unsigned Lane) {
    bool IsValid = SourceLane[Lane] >= 0 &&
                   (ReadsInactive || W.exec() >> SourceLane[Lane] & 1);
    Values[Lane] = IsValid ? Old[SourceLane[Lane]] : 0;
    if (!IsValid && !ReadsZero)
      Writes &= ~(uint64_t(1) << Lane);
  });
  return Writes;
}

static Action readLane(ArrayRef<AsmOperand> AllOperands) {
  return [Operands = to_vector<3>(AllOperands)](Wave &W) {
    Lanes Values;
    W.read(Operands[1], Values, ReadPurpose::LaneRead);
    W.read(W.laneMask(reg::Exec), ReadPurpose::LaneSelect);
    uint64_t Lane = Operands.size() > 2
                        ? W.read(Operands[2], ReadPurpose::LaneSelect)
                        : countr_zero(W.exec());
    W.write(Operands[0], Values[Lane % W.Size], /*ByVectorUnit=*/true);
  };
}

static Action writeLane(ArrayRef<AsmOperand> AllOperands) {
  return [Operands = to_vector<3>(AllOperands)](Wave &W) {
    Lanes Values;
    W.read(Operands[1], Values);
    W.write(Operands[0], Values,
            uint64_t(1) << W.read(Operands[2], ReadPurpose::LaneSelect) %
                               W.Size);
  };
}

/// Binds `v_permlane*`. Each lane reads from the row of the lane whose number
/// differs in the bit \p Flip.
static Action permuteRows(Statement &Stmt, unsigned Flip) {
  return [Operands = Stmt.Operands, Flags = Stmt.takeBits("op_sel"),
          Flip](Wave &W) {
    Lanes Values, Result;
    W.read(Operands[1], Values);
    uint64_t Writes = W.exec(), Selects = 0xFEDCBA9876543210;
    if (Operands.size() > 2)
      Selects = uint32_t(W.read(Operands[2], ReadPurpose::Vector)) |
                W.read(Operands[3], ReadPurpose::Vector) << 32;
    // v_permlane64 does nothing in a wave of 32, and reads inactive lanes.
    if (Flip == W.Size)
      return;
    forEachLane(Writes, [&](unsigned Lane) {
      unsigned SourceLane =
          (Lane ^ Flip) / 16 * 16 + unsigned(Selects >> Lane % 16 * 4 & 15);
      bool IsValid = Flags & 1 || Flip == 32 || W.exec() >> SourceLane & 1;
      Result[Lane] = IsValid ? Values[SourceLane] : 0;
      if (!IsValid && !(Flags & 2))
        Writes &= ~(uint64_t(1) << Lane);
    });
    W.write(Operands[0], Result, Writes);
  };
}

/// These go through the crossbar of LDS, and are waited for as its loads are.
static Action permuteThroughLds(Statement &Stmt, const Gpu &Chip) {
  bool Pushes = Stmt.Mnemonic == "ds_permute_b32",
       Swizzles = Stmt.Mnemonic == "ds_swizzle_b32";
  unsigned Offset = Stmt.Word & 0xFFFF;
  Stmt.take("offset");
  if (Swizzles && Offset >= 0xC000)
    return nullptr;
  // On gfx11, a lane of a wave64 can only reach lanes in its own half.
  unsigned Span = Chip.Gen == Generation::Gfx11 ? 32 : 64;
  return [=, Operands = Stmt.Operands](Wave &W) {
    Lanes Index, Values, Result = {};
    W.read(Operands[1], Index, ReadPurpose::Scalar);
    W.read(Operands.back(), Values, ReadPurpose::Scalar);
    unsigned Width = std::min(Span, W.Size);
    forEachLane(W.exec(), [&](unsigned Lane) {
      unsigned Partner =
          Lane / Width * Width + unsigned(Index[Lane] + Offset) / 4 % Width;
      if (Swizzles && Offset & 0x8000)
        Partner = Lane / 4 * 4 + (Offset >> Lane % 4 * 2 & 3);
      else if (Swizzles)
        Partner = (Lane & 32) |
                  ((((Lane & Offset) | Offset >> 5) ^ Offset >> 10) & 31);
      if (Pushes)
        Result[Partner] = Values[Lane];
      else
        Result[Lane] = W.exec() >> Partner & 1 ? Values[Partner] : 0;
    });
    W.checkLoadResult(Operands[0]);
    forEachLane(W.exec(), [&](unsigned Lane) {
      W.vector(Operands[0].Register)[Lane] = Result[Lane];
    });
    constexpr int64_t Latency = 32;
    W.Waits.issue(MemoryQueue::Lds, W.Time + Latency, Operands[0]);
  };
}

static Action swapRegisters(ArrayRef<AsmOperand> Operands) {
  return [A = Operands[0], B = Operands[1]](Wave &W) {
    Lanes OldA, OldB;
    W.read(A, OldA);
    W.read(B, OldB);
    W.write(A, OldB, W.exec());
    W.write(B, OldA, W.exec());
  };
}

/// Binds `v_permlane16_swap` and `v_permlane32_swap`. The odd rows of the first
/// register change places with the even rows of the second, where a row has
/// \p Row lanes.
static Action swapRows(ArrayRef<AsmOperand> Operands, unsigned Row) {
  return [A = Operands[0], B = Operands[1], Row](Wave &W) {
    Lanes OldA, OldB, NewA, NewB;
    // They need the same wait states as DPP.
    W.read(A, OldA, ReadPurpose::Dpp);
    W.read(B, OldB, ReadPurpose::Dpp);
    forEachLane(W.exec(), [&](unsigned Lane) {
      NewA[Lane] = Lane & Row ? OldB[Lane ^ Row] : OldA[Lane];
      NewB[Lane] = Lane & Row ? OldB[Lane] : OldA[Lane ^ Row];
    });
    W.write(A, NewA, W.exec());
    W.write(B, NewB, W.exec());
  };
}

Action sqtt::emulator::bindCrossLane(Statement &Stmt, const Gpu &Chip) {
  StringRef Name = Stmt.Mnemonic;
  if (!Name.consume_back("_b32") || Stmt.Operands.size() < 2)
    return nullptr;
  if (Name == "v_readlane" || Name == "v_readfirstlane")
    return readLane(Stmt.Operands);
  if (Name == "v_writelane" && Stmt.Operands.size() == 3)
    return writeLane(Stmt.Operands);
  if (Name == "v_swap")
    return swapRegisters(Stmt.Operands);
  if (Name == "v_permlane16_swap" || Name == "v_permlane32_swap")
    return swapRows(Stmt.Operands, Name.contains("16") ? 16 : 32);
  if (Name == "v_permlane64" ||
      (Stmt.Operands.size() == 4 &&
       (Name == "v_permlane16" || Name == "v_permlanex16")))
    return permuteRows(Stmt, Name.ends_with("64") ? 32
                             : Name.contains('x') ? 16
                                                  : 0);
  if (Name == "ds_permute" || Name == "ds_bpermute" || Name == "ds_swizzle")
    return permuteThroughLds(Stmt, Chip);
  return nullptr;
}

//===- Descriptors.cpp - A wave gets the registers that it uses -----------===//
//
// Handwritten kernels do not always declare what they use. A count is only at
// fault if it falls short by more than it did in the original.
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::amdhsa;
using namespace sqtt;
using namespace sqtt::checker;

namespace {
/// What a kernel needs of one resource, and what it is given.
struct Budget {
  StringRef Resource;
  int64_t Needed, Given;

  int64_t shortfall() const { return std::max<int64_t>(Needed - Given, 0); }
};
} // namespace

/// One more than the highest number among the \p Size registers from \p First.
static unsigned countOf(const RegisterSet &Used, unsigned First,
                        unsigned Size) {
  while (Size && !Used[First + Size - 1])
    --Size;
  return Size;
}

static RegisterSet registersUsed(const Program &Code, const Kernel &TheKernel) {
  RegisterSet Used;
  BitVector Reached = Code.blocksOf(TheKernel);
  for (unsigned Index : Reached.set_bits())
    for (const Node &Step : Code.Blocks[Index].Nodes) {
      // A relative move is taken to read a whole file, but names its base.
      if (Step.Inst->Reads[reg::M0] && Step.Inst->Op.contains({"rel"}))
        for (const AsmOperand &Operand : Step.Inst->Op.Operands)
          Used |= registersOf(Operand);
      else
        Used |= Step.Inst->Reads | Step.Inst->Writes;
    }
  return Used;
}

static unsigned allocatedVgprs(const Kernel &TheKernel, const Gpu &Chip) {
  return (1 +
          AMDHSA_BITS_GET(TheKernel.Descriptor.compute_pgm_rsrc1,
                          COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT)) *
         Chip.Unit.vgprEncoding(TheKernel.WaveSize);
}

static unsigned accumOffset(const Kernel &TheKernel) {
  return 4 + 4 * AMDHSA_BITS_GET(TheKernel.Descriptor.compute_pgm_rsrc3,
                                 COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET);
}

/// Some kernels name VGPRs from accum_offset on. If they name AGPRs too, one
/// register has two names, which the other checks would take for two registers.
static void checkAliases(const Rewrite &Pair, const Kernel &Before,
                         const Kernel &After, Faults &Found) {
  RegisterSet Used = registersUsed(Pair.Original, Before);
  unsigned Offset = accumOffset(Before);
  if (!overlap(Used, Agprs) || countOf(Used, reg::FirstVgpr, 256) <= Offset)
    return;
  if (accumOffset(After) != Offset)
    Found.add(After.entry(), "accum_offset moved, but VGPRs and AGPRs overlap");
  RegisterSet Aliased =
      VectorRegisters & ~registerRange(reg::FirstVgpr, Offset);
  BitVector Reached = Pair.Rewritten.blocksOf(After);
  for (unsigned Index : Reached.set_bits())
    for (const Node &Step : Pair.Rewritten.Blocks[Index].Nodes)
      if (Step.isPlanted() && overlap(Step.Inst->Writes, Aliased))
        Found.add(Step, "it writes where VGPRs and AGPRs overlap");
}

/// The VGPRs of one SIMD that the largest workgroup needs.
static Budget workgroupBudget(const Kernel &TheKernel, const Gpu &Chip) {
  const UnitHardware &Unit = Chip.Unit;
  bool HasHalfOfWgp =
      Chip.has(Feature::WgpMode) && !(TheKernel.Descriptor.compute_pgm_rsrc1 &
                                      COMPUTE_PGM_RSRC1_GFX10_PLUS_WGP_MODE);
  unsigned Simds = UnitHardware::Simds / (HasHalfOfWgp ? 2 : 1);
  int64_t Waves = divideCeil(TheKernel.MaxWorkgroupSize.value_or(1),
                             uint64_t(TheKernel.WaveSize) * Simds);
  int64_t Vgprs = alignTo(allocatedVgprs(TheKernel, Chip),
                          Unit.VgprGranule * Unit.Lanes / TheKernel.WaveSize);
  return {"VGPRs of a SIMD for the largest workgroup", Waves * Vgprs,
          Unit.Vgprs * Unit.Lanes / TheKernel.WaveSize};
}

static SmallVector<Budget> budgetsOf(const Program &Code,
                                     const Kernel &TheKernel) {
  const kernel_descriptor_t &Descriptor = TheKernel.Descriptor;
  bool IsGfx9 = Code.Chip.Gen == Generation::Gfx9;
  RegisterSet Used = registersUsed(Code, TheKernel);
  int64_t VgprCount = countOf(Used, reg::FirstVgpr, 256),
          AgprCount = countOf(Used, reg::FirstAgpr, 256),
          Allocated = allocatedVgprs(TheKernel, Code.Chip);
  // On gfx9, VCC, FLAT_SCRATCH and XNACK_MASK come from the same allocation.
  int64_t SgprCount = countOf(Used, 0, reg::Vcc) + (IsGfx9 ? 6 : 0);
  SmallVector<Budget> Budgets = {
      {"VGPRs in the descriptor", VgprCount, Allocated}};
  if (IsGfx9) {
    int64_t AccumOffset = accumOffset(TheKernel);
    int64_t Granules =
        1 + AMDHSA_BITS_GET(Descriptor.compute_pgm_rsrc1,
                            COMPUTE_PGM_RSRC1_GRANULATED_WAVEFRONT_SGPR_COUNT);
    Budgets.append(
        {{"VGPRs below accum_offset", VgprCount, AccumOffset},
         {"AGPRs in the descriptor", AgprCount, Allocated - AccumOffset},
         {"SGPRs in the descriptor", SgprCount,
          int64_t(alignTo(Granules * 8, Code.Chip.Unit.SgprGranule))}});
  }
  if (AgprCount)
    VgprCount = alignTo(VgprCount, 4) + AgprCount;
  Budgets.append({{"VGPRs in the metadata", VgprCount,
                   int64_t(TheKernel.VgprCount.value_or(VgprCount))},
                  {"SGPRs in the metadata", SgprCount,
                   int64_t(TheKernel.SgprCount.value_or(SgprCount))},
                  workgroupBudget(TheKernel, Code.Chip)});
  return Budgets;
}

/// The bytes of a descriptor without the fields that a rewrite may change.
static std::string fixedBytes(kernel_descriptor_t Descriptor, const Gpu &Chip) {
  Descriptor.kernel_code_entry_byte_offset = 0;
  Descriptor.compute_pgm_rsrc1 &=
      ~(COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT |
        (Chip.Gen == Generation::Gfx9
             ? COMPUTE_PGM_RSRC1_GRANULATED_WAVEFRONT_SGPR_COUNT
             : 0));
  if (Chip.Gen == Generation::Gfx9)
    Descriptor.compute_pgm_rsrc3 &= ~COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET;
  else if (Chip.Gen == Generation::Gfx11)
    Descriptor.compute_pgm_rsrc3 &= ~COMPUTE_PGM_RSRC3_GFX11_INST_PREF_SIZE;
  else
    Descriptor.compute_pgm_rsrc3 &=
        ~COMPUTE_PGM_RSRC3_GFX12_PLUS_INST_PREF_SIZE;
  return {reinterpret_cast<const char *>(&Descriptor), sizeof Descriptor};
}

void checker::checkDescriptors(const Rewrite &Pair, Faults &Found) {
  const Gpu &Chip = Pair.Original.Chip;
  for (const auto &[Name, After] : Pair.Rewritten.File.Kernels) {
    auto Original = Pair.Original.File.Kernels.find(Name);
    if (Original == Pair.Original.File.Kernels.end()) {
      Found.add(After.entry(), "the original has no such kernel");
      continue;
    }
    const Kernel &Before = Original->second;
    if (fixedBytes(Before.Descriptor, Chip) !=
        fixedBytes(After.Descriptor, Chip))
      Found.add(After.entry(),
                "the descriptor changed in more than its counts");
    if ((Before.VgprCount && !After.VgprCount) ||
        (Before.SgprCount && !After.SgprCount) ||
        Before.MaxWorkgroupSize != After.MaxWorkgroupSize)
      Found.add(After.entry(), "the metadata lost a figure");
    if (Chip.Gen == Generation::Gfx9)
      checkAliases(Pair, Before, After, Found);
    SmallVector<Budget> OldBudgets = budgetsOf(Pair.Original, Before),
                        NewBudgets = budgetsOf(Pair.Rewritten, After);
    for (auto [Old, New] : zip(OldBudgets, NewBudgets))
      if (New.shortfall() > Old.shortfall())
        Found.add(After.entry(), "the kernel needs " + Twine(New.Needed) + " " +
                                     New.Resource + ", and has " +
                                     Twine(New.Given));
  }
}

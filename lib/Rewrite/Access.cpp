//===- Access.cpp - Where an instruction has its addresses ----------------===//

#include "Rewrite/Access.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::rewrite;

static AccessKind kindOf(const AsmOperation &Op) {
  if (Op.contains({"xchg", "cmpst", "atomic"}))
    return AccessKind::Atomic;
  if (Op.contains({"load", "read", "bpermute"}))
    return AccessKind::Load;
  return Op.contains({"store", "write", "permute"}) ? AccessKind::Store
                                                    : AccessKind::Atomic;
}

/// Reads `ds_OP [result,] address, ...`.
static void readLds(const Effects &Inst, Access &Site) {
  const AsmOperation &Op = Inst.operation();
  Site.Record.Layout =
      Op.contains({"permute"}) ? AddressLayout::Permute : AddressLayout::Lds;
  size_t Position = Inst.returnsData();
  Site.HasRecord =
      Position < Op.Operands.size() && !Op.modifier("gds") &&
      !Op.contains({"addtid", "bvh", "ordered", "condxchg", "gs_reg"});
  if (Site.HasRecord)
    Site.Lanes = Op.Operands[Position];
  if (!Op.contains({"read2", "write2", "xchg2", "2addr"}))
    return;
  uint32_t Width = Op.contains({"_b64"}) ? 8 : 4;
  int64_t Step = int64_t(Width) * (Op.contains({"st64", "stride64"}) ? 64 : 1);
  Site.Extents = {{Step * Op.integerModifier("offset0").value_or(0), Width},
                  {Step * Op.integerModifier("offset1").value_or(0), Width}};
}

/// Reads `global_OP [result,] address, [data,] base`. A flat one has no base.
static void readPointer(const Effects &Inst, Access &Site) {
  ArrayRef<AsmOperand> Operands = Inst.operation().Operands;
  Site.Record.Layout = AddressLayout::Pointer;
  if (size_t Position = Inst.returnsData(); Position < Operands.size())
    Site.Lanes = Operands[Position];
  if (Operands.back().Kind == AsmOperand::Scalar &&
      Operands.back().isRegister())
    Site.Base = Operands.back();
  Site.HasRecord = !Inst.operation().contains({"addtid", "_block"}) &&
                   Operands.back().Kind != AsmOperand::Unknown &&
                   Site.Lanes.Count == (Site.Base.isRegister() ? 1U : 2U);
}

/// Reads `buffer_OP [data,] address, descriptor, offset`.
static void readBuffer(const Effects &Inst, Access &Site) {
  const AsmOperation &Op = Inst.operation();
  ArrayRef<AsmOperand> Operands = Op.Operands;
  bool HasIndex = Op.modifier("idxen").has_value();
  Site.Record.Layout =
      HasIndex ? AddressLayout::StructBuffer : AddressLayout::Buffer;
  const auto *Descriptor = find_if(Operands, [](const AsmOperand &Operand) {
    return Operand.Kind == AsmOperand::Scalar && Operand.Count == 4;
  });
  Site.HasRecord = Descriptor != Operands.begin() &&
                   Operands.end() - Descriptor == 2 &&
                   (Operands.back().Kind == AsmOperand::Scalar ||
                    Operands.back().Kind == AsmOperand::Integer);
  if (!Site.HasRecord)
    return;
  const AsmOperand &Address = *std::prev(Descriptor);
  Site.Base = Descriptor->slice(0, 2);
  Site.ScalarOffset = Operands.back();
  if (HasIndex)
    Site.Indices = Address.slice(0);
  if (Op.modifier("offen"))
    Site.Lanes = Address.slice(HasIndex);
}

std::optional<Access> Access::of(const Effects &Inst) {
  const AsmOperation &Op = Inst.operation();
  bool IsLds = Inst.Class == InstClass::Lds;
  if (Op.Operands.empty() ||
      (IsLds ? Op.contains({"swizzle", "append", "consume", "gws", "_param_",
                            "_direct_"})
             : Inst.Kind != InstKind::Load && Inst.Kind != InstKind::Store))
    return std::nullopt;
  Access Site;
  Site.Record.Kind = kindOf(Op);
  Site.Extents = {{Op.integerModifier("offset").value_or(0), Inst.Bytes}};
  if (IsLds)
    readLds(Inst, Site);
  else if (Op.startsWith({"global_", "flat_"}))
    readPointer(Inst, Site);
  else if (Op.startsWith({"buffer_", "tbuffer_"}))
    readBuffer(Inst, Site);
  else
    Site.HasRecord = false;
  Site.HasRecord &= Site.Lanes.Register < reg::FirstAgpr;
  return Site;
}

RegisterSet Access::registers() const {
  return registersOf(Lanes) | registersOf(Indices) | registersOf(Base) |
         registersOf(ScalarOffset);
}

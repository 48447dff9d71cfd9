//===- ParsedInstruction.cpp - An instruction's kind, width and cost ------===//

#include "sqtt/ISA/ParsedInstruction.h"
#include "sqtt/ISA/MatrixInstruction.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

StringRef sqtt::nameOf(InstKind Kind) {
  constexpr StringLiteral Names[InstKindCount] = {
      "matrix",  "vector", "scalar",  "lds_read",    "lds_write",
      "load",    "store",  "scratch", "scalar_load", "wait",
      "barrier", "branch", "other"};
  return Names[static_cast<size_t>(Kind)];
}

bool ParsedInstruction::writesMemory() const {
  return operation().contains({"store", "write", "atomic"});
}

/// Before gfx942 the stack is a buffer whose descriptor is in s[0:3], and a
/// spill has `off` for its address.
static bool accessesStack(const AsmOperation &Op) {
  ArrayRef<AsmOperand> Operands = Op.Operands;
  return Op.startsWith({"scratch_"}) ||
         (Op.startsWith({"buffer_"}) && Operands.size() == 4 &&
          Operands[1].Kind == AsmOperand::Off && Operands[2].isRegister() &&
          Operands[2].Register == 0 && !Op.modifier("lds"));
}

static InstKind kindOf(const ParsedInstruction &Inst) {
  switch (Inst.Class) {
  case InstClass::Matrix:
  case InstClass::ScaledMatrix:
    return InstKind::Matrix;
  case InstClass::Vector:
  case InstClass::VectorMove64:
  case InstClass::Accumulator:
    return InstKind::Vector;
  case InstClass::Scalar:
  case InstClass::ScalarControl:
    return InstKind::Scalar;
  case InstClass::ScalarMemory:
    return InstKind::ScalarLoad;
  case InstClass::Lds:
    return Inst.writesMemory() ? InstKind::LdsWrite : InstKind::LdsRead;
  case InstClass::VectorMemory:
  case InstClass::Flat:
    if (accessesStack(Inst.operation()))
      return InstKind::Scratch;
    if (Inst.writesMemory())
      return InstKind::Store;
    return Inst.operation().contains({"_inv", "_wb"}) ? InstKind::Other
                                                      : InstKind::Load;
  case InstClass::Wait:
    return InstKind::Wait;
  case InstClass::Barrier:
  case InstClass::BarrierSignal:
  case InstClass::BarrierWait:
    return InstKind::Barrier;
  case InstClass::Branch:
  case InstClass::ConditionalBranch:
  case InstClass::DirectCall:
  case InstClass::IndirectCall:
  case InstClass::IndirectJump:
    return InstKind::Branch;
  default:
    return InstKind::Other;
  }
}

/// The bytes that a word of a mnemonic names, such as `b64`, or 0.
static unsigned bytesOfWord(StringRef Word) {
  unsigned Number = 0;
  if (Word.consume_front("dwordx") && to_integer(Word, Number))
    return 4 * Number;
  if (Word.size() > 1 && StringRef("buif").contains(Word[0]) &&
      to_integer(Word.ltrim("buif"), Number))
    return Number / 8;
  return Word == "dword"           ? 4
         : Word.ends_with("short") ? 2
         : Word.ends_with("byte")  ? 1
                                   : 0;
}

// Only the first size in a mnemonic is that of the access. A later one is that
// of the elements which it transposes.
static unsigned bytesPerLane(StringRef Mnemonic) {
  unsigned Bytes = 0, Count = 1;
  for (StringRef Word : split(Mnemonic, '_'))
    if (Word == "2addr" || Word == "pk" || Word == "x2" ||
        Word.starts_with("read2") || Word.starts_with("write2"))
      Count = 2;
    else if (!Bytes)
      Bytes = bytesOfWord(Word);
  // Before gfx11, an atomic on one word names no size.
  return Count * (!Bytes && Mnemonic.contains("_atomic_") ? 4 : Bytes);
}

ParsedInstruction::ParsedInstruction(TraceFormat Format, StringRef Text,
                                     std::optional<InstClass> KnownClass)
    : Operations(AsmOperation::parse(Text)),
      Class(KnownClass ? *KnownClass : classifyText(Format, Text, 0).Class),
      Kind(kindOf(*this)), Bytes(isMemory(Kind) ? bytesPerLane(mnemonic()) : 0),
      Counters(CounterEffect::of(Format, operation())) {
  for (const AsmOperation &Operation : Operations)
    Registers.add(Operation);
}

std::optional<MatrixCost>
ParsedInstruction::matrixCost(StringRef Processor, TraceFormat Format) const {
  std::optional<MatrixShape> Shape = parseMatrixShape(mnemonic());
  const Gpu *Chip = findTracedGpu(Processor, Format);
  if (!Shape || !Chip)
    return std::nullopt;
  SmallVector<MatrixCore, 3> Cores = {Chip->Matrix};
  if (Processor.empty()) {
    // Before gfx942, no underscore follows the shape.
    if (Shape->Input != "f8" &&
        !mnemonic().contains("_" + std::string(Shape->Input)))
      Cores.insert(Cores.begin(), MatrixCore::Gfx90a);
    Cores.push_back(findGpu(infoOf(Format).RichestProcessor)->Matrix);
  }
  for (MatrixCore Core : Cores)
    if (std::optional<MatrixCost> Cost = sqtt::matrixCost(Core, operation()))
      return Cost;
  return std::nullopt;
}

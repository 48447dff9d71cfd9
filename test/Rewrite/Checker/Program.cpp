//===- Program.cpp - The instructions of an object, as a graph ------------===//

#include "Program.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::checker;

Program::Program(const Object &File, InstructionCache &Cache)
    : File(File), Chip(*File.Chip) {
  for (const auto &[Name, TheKernel] : File.Kernels)
    WaveSizes[TheKernel.entry()] = TheKernel.WaveSize;
  for (const Section &Text : File.Sections) {
    if (!Text.IsCode)
      continue;
    if (Text.Name != NewCodeSection) {
      decode(Text.Contents, {nullptr, Text.Address, Text.Address}, Cache);
      continue;
    }
    Nodes.reserve(Nodes.size() + Text.Contents.size() / 4);
    for (const OriginRow &Row : File.Origins)
      if (Text.contains(Row.Address))
        decode(Text.Contents.substr(Row.Address - Text.Address, Row.Size),
               {nullptr, Row.Address, Row.Origin,
                Row.IsPlanted ? Provenance::Planted : Provenance::Copied},
               Cache);
  }
  buildBlocks(*this);
  findModes();
}

void Program::decode(StringRef Code, Node Current, InstructionCache &Cache) {
  while (!Code.empty()) {
    Current.Inst = &Cache.decode(Code, waveSizeAt(Current.Address));
    Nodes.push_back(Current);
    size_t Size = Current.Inst->Bytes.size();
    Code = Code.drop_front(Size);
    Current.Address += Size;
    Current.Origin += Current.isPlanted() ? 0 : Size;
  }
}

const Node *Program::at(uint64_t Address) const {
  auto Found = partition_point(
      Nodes, [&](const Node &Other) { return Other.Address < Address; });
  return Found != Nodes.end() && Found->Address == Address ? &*Found : nullptr;
}

const Node *Program::next(const Node &Previous) const {
  const Node *After = &Previous + 1;
  return &Previous != &Nodes.back() && After->Address == Previous.end()
             ? After
             : nullptr;
}

const Node *Program::target(const Node &Branch) const {
  std::optional<int64_t> Displacement = Branch.Inst->Displacement;
  return Displacement ? at(Branch.end() + *Displacement) : nullptr;
}

unsigned Program::waveSizeAt(uint64_t Address) const {
  if (WaveSizes.empty())
    return Chip.defaultWaveSize();
  auto After = WaveSizes.upper_bound(Address);
  return (After == WaveSizes.begin() ? After : std::prev(After))->second;
}

/// Returns the constant that \p Op adds to \p Register, in place.
static std::optional<uint32_t> addendOf(const AsmOperation &Op,
                                        unsigned Register) {
  auto IsRegister = [&](const AsmOperand &Operand) {
    return Operand.Kind == AsmOperand::Scalar && Operand.Register == Register;
  };
  if (Op.Operands.size() != 3 || !IsRegister(Op.Operands[0]))
    return std::nullopt;
  for (unsigned Index : {1, 2})
    if (IsRegister(Op.Operands[3 - Index]) &&
        Op.Operands[Index].Kind == AsmOperand::Integer)
      return Op.Operands[Index].IntegerValue;
  return std::nullopt;
}

std::optional<PcArithmetic> Program::pcArithmetic(const Node &GetPc) const {
  unsigned Low = GetPc.Inst->Op.Operands[0].Register;
  PcArithmetic Sum{nullptr, nullptr, GetPc.end()};
  for (const Node *Step = next(GetPc); Step; Step = next(*Step)) {
    const Instruction &Inst = *Step->Inst;
    if (Step->isPlanted() || Inst.Op.Mnemonic == "s_sext_i32_i16")
      continue;
    if (Inst.Transfer != ControlTransfer::None)
      break;
    if (!overlap(Inst.Reads | Inst.Writes, GetPc.Inst->Writes))
      continue;
    bool IsHigh = Sum.AddLow;
    std::optional<uint32_t> Addend = addendOf(Inst.Op, Low + IsHigh);
    if (!Addend ||
        !(IsHigh ? Inst.Op.startsWith({"s_addc_u32", "s_add_co_ci_u32"})
                 : Inst.Op.startsWith({"s_add_u32", "s_add_co_u32"})))
      break;
    Sum.Result += uint64_t(*Addend) << (IsHigh ? 32 : 0);
    (IsHigh ? Sum.AddHigh : Sum.AddLow) = Step;
    if (IsHigh)
      return Sum;
  }
  return std::nullopt;
}

BitVector Program::blocksOf(const Kernel &TheKernel) const {
  BitVector Reached(Blocks.size());
  SmallVector<unsigned> Pending;
  for (uint64_t Address : TheKernel.entries())
    if (auto Entry = Entries.find(Address); Entry != Entries.end())
      Pending.push_back(Entry->second);
  while (!Pending.empty())
    if (unsigned Index = Pending.pop_back_val(); !Reached[Index]) {
      Reached.set(Index);
      // A nested call returns to the callers of every kernel.
      bool IsReturn =
          Blocks[Index].Nodes.back().Inst->Transfer == ControlTransfer::SetPc;
      for (unsigned Next : Blocks[Index].Successors)
        if (auto Owner = File.Kernels.find(
                File.functionAt(Blocks[Next].Nodes.front().Address));
            !IsReturn || Owner == File.Kernels.end() ||
            &Owner->second == &TheKernel)
          Pending.push_back(Next);
    }
  return Reached;
}

/// Applies a write to the MODE register of gfx9, in which bit 27 turns indexing
/// on and bit 28 is VSKIP.
static uint8_t modesAfterSetreg(const Instruction &Inst, uint8_t Modes) {
  constexpr unsigned ModeRegister = 1;
  unsigned Field = Inst.immediate(), Offset = Field >> 6 & 31,
           Width = (Field >> 11) + 1;
  const AsmOperand &Value = Inst.Op.Operands.back();
  for (auto [Bit, Mode] :
       {std::pair<unsigned, uint8_t>(27, IndexesSources | IndexesResult),
        std::pair<unsigned, uint8_t>(28, SkipsVectors)}) {
    if ((Field & 63) != ModeRegister || Bit - Offset >= Width)
      continue;
    bool Clears = Value.Kind == AsmOperand::Integer &&
                  !(Value.IntegerValue >> (Bit - Offset) & 1);
    Modes = Clears ? Modes & ~Mode : Modes | Mode;
  }
  return Modes;
}

static uint8_t modesAfter(const Instruction &Inst, uint8_t Modes,
                          const Gpu &Chip) {
  const AsmOperation &Op = Inst.Op;
  if (Chip.Gen != Generation::Gfx9)
    return Op.modifier("sendmsg") == "MSG_DEALLOC_VGPRS" ? HasNoVgprs : Modes;
  if (!StringRef(Op.Mnemonic).starts_with("s_set"))
    return Modes;
  if (Op.Mnemonic == "s_setvskip") {
    bool Clears = Op.Operands[0].Kind == AsmOperand::Integer &&
                  !Op.Operands[0].IntegerValue;
    return Clears ? Modes & ~SkipsVectors : Modes | SkipsVectors;
  }
  if (Op.startsWith({"s_set_gpr_idx_o", "s_set_gpr_idx_mode"})) {
    StringRef Indexed = Op.modifier("gpr_idx").value_or("");
    return (Modes & SkipsVectors) |
           (Indexed.contains("SRC") ? IndexesSources : 0) |
           (Indexed.contains("DST") ? IndexesResult : 0);
  }
  return Op.startsWith({"s_setreg"}) ? modesAfterSetreg(Inst, Modes) : Modes;
}

/// Whether three instructions read VSKIP, and branch away if it is set.
static bool testsVskip(ArrayRef<Node> Steps) {
  constexpr RegisterField Vskip = {1, 28, 1};
  const Instruction &Read = *Steps[0].Inst;
  const AsmOperation &Test = Steps[1].Inst->Op;
  // The test takes the bit of 1 that VSKIP selects, so it inverts VSKIP.
  return Read.Op.Mnemonic == "s_getreg_b32" &&
         Read.immediate() == Vskip.operand() &&
         Test.Mnemonic == "s_bitcmp1_b32" &&
         Test.Operands[0].IntegerValue == 1 &&
         registersOf(Test.Operands[1]) == Read.Writes &&
         Steps[2].Inst->Op.Mnemonic == "s_cbranch_scc0";
}

/// The nodes that can only be reached through a test that found VSKIP clear.
static DenseSet<const Node *> findGuardedNodes(const Program &Code) {
  DenseSet<const Node *> Guarded;
  for (const Block &Current : Code.Blocks)
    if (Current.Nodes.size() >= 3 && testsVskip(Current.Nodes.take_back(3)))
      Guarded.insert(Current.Nodes.end());
  for (const Node &Step : Code.Nodes)
    if (!Guarded.empty() && Step.Inst->Displacement)
      Guarded.erase(Code.target(Step));
  return Guarded;
}

void Program::findModes() {
  DenseSet<const Node *> Guarded = findGuardedNodes(*this);
  struct State {
    uint8_t Modes = 0;
    bool merge(const State &Other) { return unite(Modes, Other.Modes); }
  };
  propagate<State>([&](const Node &Step, State &Current) {
    if (Current.Modes && Guarded.contains(&Step))
      Current.Modes &= ~SkipsVectors;
    Nodes[&Step - Nodes.data()].Modes |= Current.Modes;
    Current.Modes = modesAfter(*Step.Inst, Current.Modes, Chip);
  });
}

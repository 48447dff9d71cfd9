//===- CodeUnit.cpp - The code that is rewritten together -----------------===//

#include "Rewrite/CodeUnit.h"
#include "sqtt/ISA/FunctionReader.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;
using namespace sqtt;
using namespace sqtt::rewrite;

Error rewrite::notUnderstood(uint64_t Address, const Twine &Problem) {
  return createStringError("the instruction at 0x" + utohexstr(Address, true) +
                           " " + Problem);
}

InstructionReader::InstructionReader(const CodeImage &Image, Target Arch)
    : Image(Image), Arch(Arch),
      Printer(*Arch.Processor, Arch.WaveSize == 64 && Arch.has(Feature::Wave32)
                                   ? "-wavefrontsize32,+wavefrontsize64"
                                   : "") {}

StringRef InstructionReader::bytesAt(uint64_t Address,
                                     const CodeInfo &Info) const {
  return toStringRef(ArrayRef(Image.codeAt(Address).Data, Info.Size));
}

const Effects *InstructionReader::effectsAt(uint64_t Address,
                                            const CodeInfo &Info) {
  StringRef Bytes = bytesAt(Address, Info);
  auto [It, IsNew] = ByEncoding.try_emplace(Bytes);
  std::optional<Effects> &Known = It->second;
  if (IsNew && Info.Class != InstClass::Unknown)
    if (std::optional<std::string> Text =
            Printer.text(arrayRefFromStringRef(Bytes));
        Text && !StringRef(*Text).contains("nvalid"))
      Known.emplace(format(), std::move(*Text), Info.Class);
  return Known ? &*Known : nullptr;
}

std::optional<uint32_t> CodeUnit::indexOf(uint64_t Address) const {
  auto It = partition_point(Code, [&](const UnitInstruction &Inst) {
    return Inst.Address < Address;
  });
  if (It == Code.end() || It->Address != Address)
    return std::nullopt;
  return It - Code.begin();
}

SmallVector<uint32_t, 2> CodeUnit::successors(uint32_t Index) const {
  const UnitInstruction &Inst = Code[Index];
  SmallVector<uint32_t, 2> Next;
  if (Inst.FallsThrough)
    Next.push_back(Index + 1);
  if (Inst.Target && !Inst.Does->isCall())
    Next.push_back(*Inst.Target);
  return Next;
}

namespace {
/// A ComputedAddress whose instructions have no indices yet. 0 is no jump.
struct PcSequence {
  uint64_t GetPc = 0, AddLow = 0, AddHigh = 0, Value = 0, Jump = 0;
};

class UnitWalker {
public:
  explicit UnitWalker(InstructionReader &Reader) : Reader(Reader) {}

  Error follow(uint64_t Root);

  std::map<uint64_t, UnitInstruction> Reached;
  /// The target of each jump that has a known one.
  std::map<uint64_t, uint64_t> Targets;
  std::vector<PcSequence> Sequences;

private:
  std::optional<CodeInfo> infoAt(uint64_t Address) {
    return Reader.describe(Reader.format(), {Address, 0});
  }
  std::optional<PcSequence> evaluate(uint64_t GetPc, unsigned Pair);

  InstructionReader &Reader;
};
} // namespace

// Compilers add two literals. Tensile adds or subtracts a register, into which
// it has just put a constant.
std::optional<PcSequence> UnitWalker::evaluate(uint64_t GetPc, unsigned Pair) {
  constexpr unsigned MaxLength = 12;
  PcSequence Found{GetPc};
  std::map<unsigned, uint32_t> Constants;
  auto ValueOf = [&](const AsmOperand &Source) -> std::optional<uint32_t> {
    if (Source.Kind == AsmOperand::Integer)
      return Source.IntegerValue;
    auto It = Constants.find(Source.Register);
    return Source.isRegister() && It != Constants.end()
               ? std::optional(It->second)
               : std::nullopt;
  };
  uint64_t Next = GetPc + 4, Offset = 0;
  bool Subtracts = false;
  for (unsigned Step = 0; Step < MaxLength; ++Step) {
    CodeInfo Info = infoAt(Next).value_or(CodeInfo());
    const Effects *Inst = Reader.effectsAt(Next, Info);
    if (!Inst)
      break;
    uint64_t Address = std::exchange(Next, Next + Info.Size);
    const AsmOperation &Op = Inst->operation();
    ArrayRef<AsmOperand> Operands = Op.Operands;
    if (Op.startsWith(
            {"s_nop", "s_wait_alu", "s_waitcnt_depctr", "s_delay_alu"}))
      continue;
    if (Found.AddHigh) {
      if (Op.startsWith({"s_setpc", "s_swappc"}) &&
          Operands.back().Register == Pair)
        Found.Jump = Address;
      break;
    }
    if (Operands.size() < 2 || !Operands[0].isRegister())
      break;
    unsigned Result = Operands[0].Register;
    bool IsInPlace = Operands[1].isRegister() && Operands[1].Register == Result;
    std::optional<uint32_t> Last = ValueOf(Operands.back());
    if (Found.AddLow) {
      if (Result != Pair + 1 || !IsInPlace || !Last ||
          !(Subtracts ? Op.startsWith({"s_subb_u32", "s_sub_co_ci_u32"})
                      : Op.startsWith({"s_addc_u32", "s_add_co_ci_u32"})))
        break;
      Offset |= uint64_t(*Last) << 32;
      Found.AddHigh = Address;
      Found.Value = GetPc + 4 + (Subtracts ? -Offset : Offset);
    } else if (Result == Pair + 1 && IsInPlace &&
               Op.Mnemonic == "s_sext_i32_i16") {
      // gfx12 gives only 48 bits of the pc.
      continue;
    } else if (Result == Pair && IsInPlace && Last &&
               Op.startsWith({"s_add_u32", "s_add_co_u32", "s_sub_u32",
                              "s_sub_co_u32"})) {
      Found.AddLow = Address;
      Subtracts = Op.startsWith({"s_sub"});
      Offset = *Last;
    } else if (std::optional<uint32_t> First = ValueOf(Operands[1]);
               First && Last && Result / 2 != Pair / 2 &&
               Op.startsWith(
                   {"s_mov_b32", "s_add_i32", "s_add_co_i32", "s_abs_i32"})) {
      Constants[Result] = Op.startsWith({"s_add"}) ? *First + *Last
                          : Op.startsWith({"s_abs"}) && int32_t(*Last) < 0
                              ? -*Last
                              : *Last;
    } else {
      break;
    }
  }
  return Found.AddHigh ? std::optional(Found) : std::nullopt;
}

Error UnitWalker::follow(uint64_t Root) {
  for (std::vector<uint64_t> Pending = {Root}; !Pending.empty();) {
    uint64_t Address = Pending.back();
    Pending.pop_back();
    if (Reached.count(Address))
      continue;
    if (Reached.size() == CodeUnit::MaxInstructions)
      return createStringError(
          "it has over " + Twine(CodeUnit::MaxInstructions) + " instructions");
    std::optional<CodeInfo> Info = Address % 4 ? std::nullopt : infoAt(Address);
    if (!Info)
      return notUnderstood(Address, "lies outside the code");
    const Effects *Does = Reader.effectsAt(Address, *Info);
    if (!Does)
      return notUnderstood(Address, "is not one that LLVM knows");
    const AsmOperation &Op = Does->operation();
    if (Does->sendsTraceData())
      return notUnderstood(
          Address,
          "sends a marker already, so start from a build without markers");
    if (Op.startsWith({"s_cbranch_g_fork", "s_cbranch_i_fork", "s_cbranch_join",
                       "s_rfe", "s_alloc_vgpr"}))
      return notUnderstood(Address,
                           "is " + Op.Mnemonic + ", which is not supported");

    uint64_t Next = Address + Info->Size;
    if (Info->Role == PcArithmetic::GetPc) {
      std::optional<PcSequence> Sequence =
          evaluate(Address, Op.Operands[0].Register);
      if (!Sequence)
        return notUnderstood(
            Address, "reads the pc for something other than adding a constant");
      Sequences.push_back(*Sequence);
      if (Sequence->Jump)
        Targets[Sequence->Jump] = Sequence->Value;
    } else if (is_contained({InstClass::Branch, InstClass::ConditionalBranch,
                             InstClass::DirectCall},
                            Info->Class)) {
      Targets[Address] = Next + Info->Operand;
    }
    if (auto Jump = Targets.find(Address); Jump != Targets.end())
      Pending.push_back(Jump->second);

    // A compiler ends a function with a trap or a call that never returns.
    bool EndsFunction =
        (Info->Class == InstClass::Trap || Does->isCall()) &&
        Reader.Image.functionAt(Next) != Reader.Image.functionAt(Address);
    UnitInstruction &Inst = Reached[Address];
    Inst = {Address, Reader.bytesAt(Address, *Info), Does};
    Inst.FallsThrough =
        fallsThrough(Info->Class) && !EndsFunction && infoAt(Next);
    if (Inst.FallsThrough)
      Pending.push_back(Next);
  }
  return Error::success();
}

/// Glues each instruction after \p First, up to \p Last, to the one before it.
static Error glue(CodeUnit &Unit, uint32_t First, uint32_t Last,
                  StringRef What) {
  for (uint32_t Index = First + 1;
       Index <= Last && Unit.Code[Index - 1].FallsThrough; ++Index) {
    UnitInstruction &Inst = Unit.Code[Index];
    if (Inst.IsTarget || Inst.isEntry())
      return notUnderstood(Inst.Address,
                           "is a branch's target in the middle of " + What);
    Inst.IsGlued = true;
  }
  return Error::success();
}

/// On gfx9, neighbouring memory instructions of one kind are a clause too.
static void glueSoftClauses(CodeUnit &Unit) {
  // The records of a clause stand together, and a branch must reach past them.
  constexpr unsigned MaxLength = 64;
  RegisterSet InFlight;
  unsigned Length = 0;
  for (auto [Previous, Inst] : zip(Unit.Code, drop_begin(Unit.Code))) {
    InFlight |= Previous.Does->InFlight;
    if (Previous.FallsThrough && !Inst.IsTarget && !Inst.isEntry() &&
        !Inst.FixedOffset && ++Length < MaxLength &&
        (Previous.Does->isVectorMemory()
             ? Inst.Does->isVectorMemory()
             : Previous.Does->Class == InstClass::ScalarMemory &&
                   Inst.Does->Class == InstClass::ScalarMemory) &&
        (InFlight & Inst.Does->MayRead).none()) {
      Inst.IsGlued = true;
    } else {
      InFlight.reset();
      Length = 0;
    }
  }
}

static Error glueClauses(CodeUnit &Unit, const Gpu &Chip) {
  if (Chip.Gen == Generation::Gfx9)
    glueSoftClauses(Unit);
  for (auto [Index, Inst] : enumerate(Unit.Code))
    if (Inst.Does->mnemonic() == "s_clause")
      if (Error Err =
              glue(Unit, Index, Index + (Inst.Bytes[0] & 63) + 1, "a clause"))
        return Err;
  return Error::success();
}

static void addUnreached(CodeUnit &Unit, InstructionReader &Reader) {
  if (none_of(Unit.Code, [](const UnitInstruction &Inst) {
        return !Inst.Target && (Inst.leavesUnseen() || Inst.Does->isCall());
      }))
    return;
  for (const UnitInstruction &Entry : Unit.Code)
    if (const CodeImage::Function *Function =
            Entry.isEntry() ? Reader.Image.functionAt(Entry.Address) : nullptr;
        Function && Function->Address == Entry.Address)
      for (const auto &[PC, Info] : readFunction(
               Reader, Reader.format(), {Function->Address, 0}, Function->Size))
        if (const Effects *Does = Unit.indexOf(PC.Address)
                                      ? nullptr
                                      : Reader.effectsAt(PC.Address, Info))
          Unit.Unreached.push_back({PC.Address, "", Does});
}

static Error connect(CodeUnit &Unit, const UnitWalker &Walker) {
  auto IndexOf = [&](uint64_t Address) {
    return Unit.indexOf(Address).value_or(0);
  };
  for (auto [Previous, Inst] : zip(Unit.Code, drop_begin(Unit.Code)))
    if (Previous.Address + Previous.Bytes.size() > Inst.Address)
      return notUnderstood(Inst.Address, "lies inside another");
  for (auto [Address, TargetAddress] : Walker.Targets) {
    UnitInstruction &Jump = Unit.Code[IndexOf(Address)];
    Jump.Target = IndexOf(TargetAddress);
    UnitInstruction &Destination = Unit.Code[IndexOf(TargetAddress)];
    (Jump.Does->isCall() ? Destination.BeginsFunction : Destination.IsTarget) =
        true;
  }
  for (const PcSequence &Found : Walker.Sequences) {
    ComputedAddress Computed{IndexOf(Found.GetPc), IndexOf(Found.AddLow),
                             IndexOf(Found.AddHigh), Found.Value};
    if (Found.Jump)
      Computed.Jump = IndexOf(Found.Jump);
    Unit.Addresses.push_back(Computed);
    if (Error Err =
            glue(Unit, Computed.GetPc, Computed.Jump.value_or(Computed.AddHigh),
                 "the computation of an address"))
      return Err;
  }
  return Error::success();
}

Expected<CodeUnit> CodeUnit::read(InstructionReader &Reader,
                                  ArrayRef<KernelEntry> Kernels,
                                  ArrayRef<uint64_t> Functions) {
  UnitWalker Walker(Reader);
  for (const KernelEntry &Kernel : Kernels) {
    uint64_t Preloaded =
        Kernel.Address + (Kernel.Preloads ? KernelEntry::PreloadBytes : 0);
    for (uint64_t Root : {Kernel.Address, Preloaded})
      if (Error Err = Walker.follow(Root))
        return Err;
    Walker.Reached[Kernel.Address].BeginsKernel = true;
    Walker.Reached[Preloaded].FixedOffset = Preloaded - Kernel.Address;
    for (auto It = Walker.Reached.upper_bound(Kernel.Address);
         It != Walker.Reached.end() && It->first < Preloaded; ++It)
      It->second.IsGlued = true;
  }
  for (uint64_t Root : Functions) {
    if (Error Err = Walker.follow(Root))
      return Err;
    Walker.Reached[Root].BeginsFunction = true;
  }
  CodeUnit Unit;
  append_range(Unit.Code, make_second_range(Walker.Reached));
  if (Error Err = connect(Unit, Walker))
    return Err;
  if (Error Err = glueClauses(Unit, *Reader.Arch.Processor))
    return Err;
  addUnreached(Unit, Reader);
  return Unit;
}

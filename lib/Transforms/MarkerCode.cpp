//===- MarkerCode.cpp - The machine code of markers -----------------------===//

#include "Transforms/MarkerCode.h"
#include "Transforms/AsmBlock.h"
#include "sqtt/Transforms/Options.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace sqtt;

using Operand = AsmBlock::Operand;

constexpr StringLiteral CommentPrefix = "marker ";
constexpr uint32_t ShaderCyclesRegister = 29;

static Operand number(uint32_t Value) {
  return Value <= 64 ? utostr(Value) : "0x" + utohexstr(Value, true);
}

static Operand hardwareRegister(RegisterField Field) {
  return ("hwreg(" + Twine(Field.Register) + ", " + Twine(Field.Offset) + ", " +
          Twine(Field.Width) + ")")
      .str();
}

std::array<ScopeMask, 4> sqtt::scopeMasks(const Options &Opts) {
  return {{{HardwareId::WaveSlot, *Opts.WaveMask, "scope-wave"},
           {HardwareId::Simd, *Opts.SimdMask, "scope-simd"},
           {HardwareId::ComputeUnit, *Opts.ComputeUnitMask, "scope-cu"},
           {HardwareId::WorkgroupSlot, *Opts.WorkgroupMask, "scope-wg"}}};
}

Value *sqtt::emitScopeFilter(IRBuilderBase &Builder, Target For,
                             const Options &Opts) {
  // Assembly, because LLVM would be free to do this arithmetic in a VGPR.
  AsmBlock Block(For);
  Operand Flag;
  for (auto [Id, Mask, Option] : scopeMasks(Opts)) {
    if ((Mask & fullMask(Id)) == fullMask(Id))
      continue;
    Block.scalar("s_getreg_b32", "m0",
                 {hardwareRegister(For.Processor->field(Id))});
    if (Flag.empty()) {
      Flag = Block.scratch();
      Block.scalar("s_lshr_b32", Flag, {number(Mask), "m0"});
    } else {
      Block.scalar("s_lshr_b32", "m0", {number(Mask), "m0"});
      Block.scalar("s_and_b32", Flag, {Flag, "m0"});
    }
  }
  if (Flag.empty())
    return nullptr;
  Block.comment("scope filter");
  return Block.finish(Builder, /*WantsResult=*/true);
}

/// Whether \p Inst may become no instruction, so that its result is a register,
/// or a part of one, that holds an operand.
static bool mayBeMereCopy(const Instruction &Inst) {
  if (const auto *Step = dyn_cast<GetElementPtrInst>(&Inst))
    return isa<Constant>(Step->getPointerOperand()) ||
           Step->hasAllZeroIndices();
  if (isa<BinaryOperator>(Inst))
    return Inst.getType()->isIntOrIntVectorTy() &&
           (!Inst.getType()->isIntegerTy(32) ||
            match(Inst.getOperand(1), m_CombineOr(m_Zero(), m_AllOnes())));
  return isa<CastInst, PHINode, FreezeInst, ExtractElementInst,
             InsertElementInst, ShuffleVectorInst, ExtractValueInst,
             InsertValueInst>(Inst);
}

/// Whether the register that holds \p V may have been written last by the
/// matrix or the transcendental unit, whose results need waits that depend on
/// the instruction.
static bool mayComeFromSlowUnit(Value *V) {
  constexpr unsigned MaxVisited = 32;
  SmallSetVector<Value *, MaxVisited> Seen;
  Seen.insert(V);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    auto *Inst = dyn_cast<Instruction>(Seen[Next]);
    if (!Inst)
      continue;
    Type *Ty = Inst->getType();
    if (auto *Load = dyn_cast<LoadInst>(Inst)) {
      // The back end turns stack slots into registers.
      if (isa<AllocaInst>(getUnderlyingObject(Load->getPointerOperand())))
        return true;
    } else if (mayBeMereCopy(*Inst)) {
      if (Seen.size() + Inst->getNumOperands() > MaxVisited)
        return true;
      Seen.insert(Inst->op_begin(), Inst->op_end());
    } else if (Ty->isFPOrFPVectorTy() ||
               (isa<CallBase>(Inst) && !Ty->isIntOrPtrTy())) {
      return true;
    }
  }
  return false;
}

namespace {
class MarkerEmitter {
public:
  MarkerEmitter(IRBuilderBase &Builder, AsmBlock &Block, Target For,
                const MarkerSite &Site)
      : Builder(Builder), Block(Block), For(For), Marker(Site.Marker),
        Operands(Site.Call->args()) {}

  void run() {
    Block.comment(CommentPrefix + Marker.str());
    if (Marker.Op == Placeholder::Address) {
      sendAddressRecord();
    } else if (Marker.Op == Placeholder::Word) {
      send(toWord(Operands.back()), Marker.Clock);
    } else {
      sendHeader();
      if (Marker.Op == Placeholder::Data)
        send(toWord(Operands.back()));
    }
  }

private:
  Value *firstLane(Value *V) {
    return Builder.CreateUnaryIntrinsic(Intrinsic::amdgcn_readfirstlane, V);
  }

  Value *toInteger(Value *V) {
    const DataLayout &Layout = Builder.GetInsertBlock()->getDataLayout();
    return Builder.CreateBitOrPointerCast(
        V, Builder.getIntNTy(Layout.getTypeSizeInBits(V->getType())));
  }
  Value *toWord(Value *V) {
    return Builder.CreateZExtOrTrunc(toInteger(V), Builder.getInt32Ty());
  }

  /// \p V as an operand of a lane read. If it may need a wait, it first goes
  /// through a move, for which LLVM finds the wait.
  Operand lanesOf(Value *V, Value *Whole = nullptr) {
    if (mayComeFromSlowUnit(Whole ? Whole : V)) {
      Type *Word = Builder.getInt32Ty();
      CallInst *Copy = Builder.CreateCall(
          InlineAsm::get(FunctionType::get(Word, {Word, Word}, false), "",
                         "=&v,0,v", /*hasSideEffects=*/true),
          {V, V});
      setMarkerAttributes(*Copy);
      V = Copy;
    }
    return Block.vectorInput(V);
  }

  /// Scratch registers for values that are sent at once.
  Operand temporary(unsigned Index) {
    while (Temporaries.size() <= Index)
      Temporaries.push_back(Block.scratch());
    return Temporaries[Index];
  }

  void sendRegister(const Operand &Source) {
    Block.scalar("s_mov_b32", "m0", {Source});
    Block.traceM0();
  }

  /// Leaves the clock field in the top bits of M0.
  void readClock(ClockLayout Clock) {
    if (For.generation() == Generation::Gfx12) {
      Block.scalar(
          "s_getreg_b32", "m0",
          {hardwareRegister({ShaderCyclesRegister, Clock.Shift, Clock.Bits})});
    } else {
      // Assembly cannot name half of an operand, but it can name half of VCC.
      std::string Move = "s_mov_b" + utostr(For.WaveSize);
      Operand Lanes;
      if (Marker.IsMasked || Marker.IsScattered) {
        Lanes = Block.scratch(For.WaveSize);
        Block.scalar(Move, Lanes, {Block.vcc()});
      }
      Block.scalar("s_get_shader_cycles_u64", "vcc", {});
      Block.scalar("s_lshr_b32", "m0", {"vcc_lo", number(Clock.Shift)});
      if (!Lanes.empty())
        Block.scalar(Move, Block.vcc(), {Lanes});
    }
    Block.scalar("s_lshl_b32", "m0", {"m0", number(32 - Clock.Bits)});
  }

  /// Sends the first active lane's \p Word.
  void send(Value *Word, ClockLayout Clock = {}) {
    Operand Source;
    if (auto *Known = dyn_cast<ConstantInt>(Word)) {
      uint32_t Value = Known->getZExtValue();
      if (Value <= MaxImmediateWord && For.Processor->hasImmediateMarker() &&
          !Clock.isPacked())
        return Block.traceImmediate(Value);
      Source = number(Value);
    } else {
      // Even a uniform value may be in a VGPR, and LLVM would hand that to an
      // "s" operand as it is.
      Source = temporary(0);
      Block.crossLane("v_readfirstlane_b32", Source, {lanesOf(Word)});
    }
    if (!Clock.isPacked())
      return sendRegister(Source);
    readClock(Clock);
    Block.scalar("s_or_b32", "m0", {"m0", Source});
    Block.traceM0();
  }

  void sendHeader() {
    auto WordFor = [&](uint32_t Id) {
      return Builder.getInt32(markerWord(Id, Marker.action()));
    };
    Value *Word = WordFor(Marker.needsId() ? Marker.Ids.back() : 0);
    if (Marker.Named == Placeholder::Choice)
      for (auto [Index, Id] : enumerate(drop_end(Marker.Ids)))
        Word = Builder.CreateSelect(
            Builder.CreateICmpEQ(Operands.front(), Builder.getInt32(Index)),
            WordFor(Id), Word);
    send(Word, Marker.Clock);
  }

  /// The header, and the lanes in \p Mask, which is EXEC or VCC.
  void sendHeaderAndLanes(StringRef Mask) {
    sendHeader();
    sendRegister(Mask.str() + "_lo");
    if (For.WaveSize == 64)
      sendRegister(Mask.str() + "_hi");
    else
      send(Builder.getInt32(0));
  }

  /// Sends each lane's \p Words, low word first, plus \p Addend.
  void sendEachLane(ArrayRef<Operand> Words, uint64_t Addend) {
    // Two lanes a turn pay for moving the lane's number to M0.
    constexpr unsigned LanesInTurn = 2;
    const Operand Lane = temporary(Words.size());
    Block.scalar("s_mov_b32", Lane, {"0"});
    std::string Loop = Block.startLoop();
    for (unsigned Step = 0; Step < LanesInTurn; ++Step) {
      if (Step)
        Block.scalar("s_add_u32", "m0", {Lane, number(Step)});
      else
        Block.scalar("s_mov_b32", "m0", {Lane});
      for (auto [Index, Word] : enumerate(Words))
        Block.crossLane("v_readlane_b32", temporary(Index), {Word, "m0"});
      for (unsigned Index = 0; Index < Words.size(); ++Index) {
        if (Addend)
          Block.scalar(Index ? "s_addc_u32" : "s_add_u32", "m0",
                       {temporary(Index), number(Addend >> (32 * Index))});
        else
          Block.scalar("s_mov_b32", "m0", {temporary(Index)});
        Block.traceM0();
      }
    }
    Block.scalar("s_add_u32", Lane, {Lane, number(LanesInTurn)});
    Block.scalar("s_cmp_lt_u32", "", {Lane, number(For.WaveSize)});
    Block.repeatIfScc(Loop);
  }

  void sendAddresses(ArrayRef<Value *> Values) {
    if (Marker.record().Layout == AddressLayout::Pointer) {
      Value *Whole = Values.front();
      Value *Address =
          Builder.CreateZExtOrTrunc(toInteger(Whole), Builder.getInt64Ty());
      Operand Low = lanesOf(toWord(Address), Whole);
      Operand High = lanesOf(toWord(Builder.CreateLShr(Address, 32)), Whole);
      return sendEachLane({Low, High}, Marker.Addend);
    }
    // A struct buffer's indices follow all its offsets, and have no addend.
    for (auto [Index, Value] : enumerate(Values))
      sendEachLane({lanesOf(toWord(Value))}, Index ? 0 : Marker.Addend);
  }

  /// Leaves in VCC the active lanes in which \p Lanes compares with M0.
  void compareWithM0(StringRef How, const Operand &Lanes) {
    Block.crossLane(("v_cmp_" + How + "_u32_e32").str(), Block.vcc(),
                    {"m0", Lanes});
  }

  /// Sends one record for each distinct value of the words that lanes share,
  /// as the hardware makes one access for each.
  void sendScatteredRecords(ArrayRef<Value *> Shared,
                            ArrayRef<Value *> PerLane) {
    std::string Wide = "_b" + utostr(For.WaveSize);
    Operand Left = Block.scratch(For.WaveSize);
    Operand Alike = Block.scratch(For.WaveSize);
    Block.scalar("s_mov" + Wide, Left,
                 {Marker.IsMasked ? Block.vcc() : Block.exec()});
    std::string Loop = Block.startLoop();
    Block.scalar("s_ff1_i32" + Wide, "m0", {Left});
    SmallVector<Operand, 3> Words;
    for (auto [Index, Value] : enumerate(Shared)) {
      Words.push_back(lanesOf(Value));
      Block.crossLane("v_readlane_b32", temporary(Index), {Words.back(), "m0"});
    }
    for (auto [Index, Word] : enumerate(Words)) {
      Block.scalar("s_mov_b32", "m0", {temporary(Index)});
      compareWithM0("eq", Word);
      Block.scalar("s_and" + Wide,
                   Index + 1 < Words.size() ? Alike : Block.vcc(),
                   {Index ? Alike : Left, Block.vcc()});
    }
    sendHeaderAndLanes("vcc");
    for (unsigned Index = 0; Index < Words.size(); ++Index)
      sendRegister(temporary(Index));
    sendAddresses(PerLane);
    Block.scalar("s_andn2" + Wide, Left, {Left, Block.vcc()});
    Block.repeatIfScc(Loop);
  }

  void sendAddressRecord() {
    ArrayRef<Value *> Values = Operands;
    if (Marker.IsMasked) {
      Block.scalar("s_mov_b32", "m0", {"0"});
      compareWithM0("ne", lanesOf(Values.back()));
      Values = Values.drop_back();
    }
    ArrayRef<Value *> Shared = Values.take_front(Marker.record().sharedWords());
    ArrayRef<Value *> PerLane = Values.drop_front(Shared.size());
    if (Marker.IsScattered && !Shared.empty())
      return sendScatteredRecords(Shared, PerLane);

    sendHeaderAndLanes(Marker.IsMasked ? "vcc" : "exec");
    for (auto [Index, Word] : enumerate(Shared)) {
      // A uniform descriptor is in SGPRs already, and should stay there.
      if (Index < 2 && !isa<Constant>(Word))
        sendRegister(Block.scalarInput(firstLane(Word)));
      else
        send(Word);
    }
    sendAddresses(PerLane);
  }

  IRBuilderBase &Builder;
  AsmBlock &Block;
  Target For;
  const Placeholder &Marker;
  SmallVector<Value *, 6> Operands;
  SmallVector<Operand, 3> Temporaries;
};
} // namespace

size_t sqtt::countSharingBlock(ArrayRef<MarkerSite> Neighbours) {
  // Each marker may have a name and a value, and the block has the filter.
  constexpr size_t MostInputs = AsmBlock::MaxInputs - 1, MostMarkers = 64;
  const CallBase &First = *Neighbours.front().Call;
  size_t Count = 0, Inputs = 0;
  for (const MarkerSite &Site : Neighbours.take_front(MostMarkers)) {
    Inputs += Site.Call->arg_size();
    // A block has one source location, and no marker may lose its own.
    if (Site.Marker.Op == Placeholder::Address || Inputs > MostInputs ||
        Site.Call->getDebugLoc() != First.getDebugLoc())
      break;
    ++Count;
  }
  return std::max<size_t>(Count, 1);
}

void sqtt::emitMarkers(IRBuilderBase &Builder, ArrayRef<MarkerSite> Sites,
                       const MarkerSetting &Setting) {
  AsmBlock Block(Setting.For);
  for (const MarkerSite &Site : Sites)
    MarkerEmitter(Builder, Block, Setting.For, Site).run();
  if (Setting.Filter)
    Block.skipUnless(Setting.Filter);
  Block.setBesideLds(Setting.UsesLds);
  Block.finish(Builder);
}

SmallVector<Placeholder, 1> sqtt::loweredMarkers(const Instruction &Inst) {
  SmallVector<Placeholder, 1> Markers;
  const auto *Call = dyn_cast<CallInst>(&Inst);
  if (!Call || !Call->isInlineAsm())
    return Markers;
  StringRef Text = cast<InlineAsm>(Call->getCalledOperand())->getAsmString();
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.ltrim("\t; ");
    if (Line.consume_front(CommentPrefix))
      if (std::optional<Placeholder> Marker =
              expectedToOptional(Placeholder::parse(Line)))
        Markers.push_back(std::move(*Marker));
  }
  return Markers;
}

//===- PlantedBlock.cpp - A marker between compiled instructions ----------===//

#include "Rewrite/PlantedBlock.h"
#include "Assembly/RecordCode.h"
#include "sqtt/ISA/MatrixHazards.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::rewrite;

using Operand = AsmSequence::Operand;

constexpr StringLiteral EndLabel = ".Lend";

static Operand registerName(unsigned Register, unsigned Count = 1) {
  if (Register >= reg::FirstVgpr)
    return "v" + utostr(Register - reg::FirstVgpr);
  if (Count == 2)
    return "s[" + utostr(Register) + ":" + utostr(Register + 1) + "]";
  if (reg::isLaneMask(Register))
    return (Register < reg::Exec ? "vcc_" : "exec_") +
           Operand(Register % 2 ? "hi" : "lo");
  return Register == reg::M0 ? "m0"
         : Register >= reg::FirstTtmp
             ? "ttmp" + utostr(Register - reg::FirstTtmp)
             : "s" + utostr(Register);
}

Operand PlantedBlock::newVgpr() {
  return {InputMark, char('0' + ExtraVgprs++)};
}

Operand PlantedBlock::source(const AsmOperand &Register) {
  if (Register.Kind == AsmOperand::Vector)
    return registerName(Register.Register);
  if (!Register.isRegister())
    return number(Register.IntegerValue);
  if (reg::isNumbered(Register.Register))
    return registerName(Register.Register);
  // The record overwrites M0 and VCC, so it reads a copy that is made first.
  Copied.push_back(Register.Register);
  return {InputMark, char('a' + Copied.size() - 1)};
}

void PlantedBlock::sendHeader(uint32_t Word) {
  RecordCode(*this, {}).sendConstant(Word, /*IsHeader=*/true);
}

// An addition with a carry would read VCC, which on gfx12 makes all later code
// need waits. The sum has carried if it is less than the offset.
std::pair<Operand, Operand> PlantedBlock::addToBase(const AsmOperand &Base,
                                                    const Operand &Offset) {
  std::string Suffix = Arch.has(Feature::NoCarrySuffix) ? "_nc_u32" : "_u32";
  Operand BaseLow = source(Base.slice(0)), BaseHigh = source(Base.slice(1)),
          Low = newVgpr(), High = newVgpr();
  scalar("s_mov_b32", "m0", {BaseLow});
  vector("v_add" + Suffix, {"m0", Offset}, Low);
  vector("v_sub" + Suffix, {Offset, Low + " clamp"}, High);
  vector("v_min_u32", {"1", High}, High);
  scalar("s_mov_b32", "m0", {BaseHigh});
  vector("v_add" + Suffix, {"m0", High}, High);
  return {Low, High};
}

void PlantedBlock::sendAddresses(const Access &Operands,
                                 const AddressSite &Site) {
  SendsAddresses = true;
  ReadsMatrixOperand |= (Operands.registers() & State.InMatrixUnit).any();
  RecordCode Record(*this, {});
  RecordCode::CompactOperands Address;
  bool IsPointer = Site.Record.Layout == AddressLayout::Pointer;
  if (Site.Record.sharedWords())
    for (const AsmOperand &Word :
         {Operands.Base.slice(0), Operands.Base.slice(1),
          Operands.ScalarOffset})
      Address.Shared.emplace_back(source(Word), false);
  if (!Operands.Lanes.isRegister())
    vector("v_mov_b32", {"0"}, Address.Low = newVgpr());
  else if (IsPointer && Operands.Base.isRegister())
    std::tie(Address.Low, Address.High) =
        addToBase(Operands.Base, source(Operands.Lanes));
  else
    Address.Low = source(Operands.Lanes);
  if (IsPointer && Address.High.empty())
    Address.High = source(Operands.Lanes.slice(1));

  if (Site.Pattern) {
    Address.Lane = newVgpr();
    vector("v_mbcnt_lo_u32_b32", {"-1", "0"}, Address.Lane);
    if (Arch.WaveSize == 64)
      vector("v_mbcnt_hi_u32_b32", {"-1", Address.Lane}, Address.Lane);
    auto Ids = to_vector(
        seq(Site.Id, Site.Id + AddressSite::patternCount(Site.Record.Layout)));
    return Record.sendCompactRecord(Address, Ids, Site.Stride);
  }
  Record.sendConstant(markerWord(Site.Id, MarkerAction::Point),
                      /*IsHeader=*/true);
  Record.sendMask("exec");
  for (const Operand &Word : make_first_range(Address.Shared))
    Record.sendRegister(Word);
  const Operand Words[] = {Address.Low, Address.High};
  Record.sendEachLane(ArrayRef(Words).take_front(1 + IsPointer),
                      Operands.Extents.front().Offset -
                          Site.Accesses.front().Offset);
  if (Operands.Indices.isRegister())
    Record.sendEachLane({source(Operands.Indices)}, 0);
}

/// Returns the tests that skip the block.
std::string PlantedBlock::guards(uint32_t UnitMask) {
  constexpr RegisterField SkipMode = {1, 28, 1};
  constexpr uint32_t AllUnits = fullMask(HardwareId::ComputeUnit);
  std::string Sends = std::exchange(Body, "");
  auto Test = [&](RegisterField Field, uint32_t Passing) {
    scalar("s_getreg_b32", "m0", {hardwareRegister(Field)});
    scalar("s_bitcmp1_b32", "", {number(Passing), "m0"});
    jump(EndLabel, "scc0");
  };
  if (SendsAddresses && State.MaySkipVectors) {
    // The mode can be read two wait states after it was set.
    add("s_nop", "", {"1"});
    Test(SkipMode, 1);
  }
  if ((UnitMask & AllUnits) != AllUnits)
    Test(Arch.Processor->field(HardwareId::ComputeUnit), UnitMask);
  return std::exchange(Body, std::move(Sends));
}

/// Removes the lowest \p Count aligned registers from \p Free, and returns the
/// first.
static std::optional<unsigned> take(RegisterSet &Free, unsigned Begin,
                                    unsigned End, unsigned Count = 1) {
  for (unsigned First = Begin; First + Count <= End; First += Count)
    if (Free[First] && Free[First + Count - 1]) {
      Free.reset(First).reset(First + Count - 1);
      return First;
    }
  return std::nullopt;
}

std::variant<BlockText, SkipCause>
PlantedBlock::finish(const RegisterSet &Available, uint32_t UnitMask) {
  waitForScalarWrites();
  std::string Guards = guards(UnitMask);
  unsigned MaskWords = Arch.WaveSize / 32;
  RegisterSet Clobbered = registerRange(reg::Vcc, WritesVcc ? MaskWords : 0);
  Clobbered.set(reg::M0, WritesM0).set(reg::Scc, WritesScc);
  if ((Clobbered & State.InFlight).any())
    return SkipCause::StateInFlight;
  if (SendsAddresses && State.MayIndexVgprs)
    return SkipCause::IndexedVgprs;

  const RegisterSet Saved = Clobbered & State.Live,
                    Free = Available & State.free();
  RegisterSet Left = Free;
  bool LacksSgpr = false, LacksVgpr = false;
  auto Sgpr = [&](unsigned Count) {
    std::optional<unsigned> First = take(Left, 0, reg::Vcc, Count);
    LacksSgpr |= !First;
    return registerName(First.value_or(0), Count);
  };
  auto Vgpr = [&] {
    std::optional<unsigned> First = take(Left, reg::FirstVgpr, reg::FirstAgpr);
    LacksVgpr |= !First;
    return registerName(First.value_or(0));
  };
  std::string Save, Restore;
  auto Keep = [&](const Operand &Register, unsigned Count) {
    std::string Move = (NewLine + "s_mov_b" + Twine(32 * Count) + " ").str();
    Operand Copy = Sgpr(Count);
    Save += Move + Copy + ", " + Register;
    Restore += Move + Register + ", " + Copy;
  };
  if (Saved[reg::Vcc] || Saved[reg::Vcc + 1])
    Keep(vcc(), MaskWords);
  if (Saved[reg::M0])
    Keep("m0", 1);
  if (Saved[reg::Scc]) {
    Operand Copy = Sgpr(1);
    Save += (NewLine + "s_cselect_b32 " + Copy + ", 1, 0").str();
    Restore += (NewLine + "s_cmp_lg_u32 " + Copy + ", 0").str();
  }
  // These are the registers of `$N`, and of each character after InputMark.
  SmallVector<Operand, 8> Sgprs;
  SmallDenseMap<unsigned, Operand, 8> Marked;
  for (auto [Index, Register] : enumerate(Copied))
    Save += (NewLine + "s_mov_b32 " + (Marked['a' + Index] = Sgpr(1)) + ", " +
             registerName(Register))
                .str();
  for (unsigned Bits : ScratchBits)
    Sgprs.push_back(Sgpr(Bits / 32));
  for (unsigned Index = 0; Index < ExtraVgprs; ++Index)
    Marked['0' + Index] = Vgpr();
  if (StringRef(Body).contains(vectorScratch()))
    Marked[vectorScratch().back()] = Vgpr();
  if (LacksSgpr || LacksVgpr)
    return LacksSgpr ? SkipCause::NoSgpr : SkipCause::NoVgpr;

  BlockText Result{"", Free & ~Left};
  std::string &Text = Result.Text;
  // From gfx11 on, one wait settles whatever the code before has written or has
  // yet to read, and another the saved values.
  bool HasDependencyWaits = Arch.Processor->Gen != Generation::Gfx9;
  std::string Settle = HasDependencyWaits ? "\ns_waitcnt_depctr 0" : "";
  if (Result.Scratch.any() || SendsAddresses)
    Text += Settle;
  for (unsigned States = 0; ReadsMatrixOperand && States < MaxMatrixWaitStates;
       States += 8)
    Text += "\ns_nop 7";
  if (!Save.empty())
    Text += Save + Settle;
  std::string Code = prologue() + Guards + Body;
  for (size_t Index = 0; Index < Code.size(); ++Index)
    if (Code[Index] == InputMark)
      Text += Marked[Code[++Index]];
    else if (Code[Index] == '$' && isDigit(Code[Index + 1]))
      Text += Sgprs[Code[++Index] - '0'];
    else
      Text += Code[Index];
  Text += ("\n" + EndLabel + ":").str();
  // On gfx9, some readers of M0 need a wait state after it was written.
  if (!Restore.empty())
    Text += Restore + (HasDependencyWaits ? Settle
                       : Saved[reg::M0]   ? "\ns_nop 0"
                                          : "");
  return Result;
}

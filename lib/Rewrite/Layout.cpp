//===- Layout.cpp - Place the copied and the planted code -----------------===//
//
// A branch reaches 128 KiB. One that markers put out of reach hops there over
// stubs, which needs no register and changes no state of the wave.
//
//===----------------------------------------------------------------------===//

#include "Rewrite/Layout.h"
#include "sqtt/ISA/FunctionReader.h"
#include "llvm/Support/Endian.h"
#include <deque>

using namespace llvm;
using namespace sqtt;
using namespace sqtt::rewrite;

constexpr uint64_t KernelAlignment = 256, BranchBytes = 4;

namespace {
/// Code that only a branch leads to, and that ends with another branch.
struct Stub {
  std::string Code;
  /// The address to which it goes on.
  const uint64_t *Destination = nullptr;
  uint64_t Address = 0;
};

/// An instruction and all that stands before it. The addresses are in order.
struct Slot {
  std::string Bytes;
  SmallVector<Stub *, 0> Stubs;
  /// The address to which its jump leads, if it is one with a known target.
  const uint64_t *Destination = nullptr;
  uint64_t Entry = 0, Label = 0, Address = 0;
};

class UnitLayout {
public:
  UnitLayout(const CodeUnit &Unit, std::vector<Planted> Markers,
             NewCode &Section)
      : Unit(Unit), Markers(std::move(Markers)), Section(Section),
        Slots(Unit.Code.size()) {}

  Error assemble(Assembler &Encoder);
  Error place();
  void write();

private:
  Error assignAddresses();
  /// If \p Destination is too far for the branch at \p From, redirects it to a
  /// new stub on the way.
  Error shorten(uint64_t From, const uint64_t *&Destination);
  bool hasRelativeTarget(uint32_t Index) const {
    InstClass Class = Unit.Code[Index].Does->Class;
    return Slots[Index].Destination && Class != InstClass::IndirectJump &&
           Class != InstClass::IndirectCall;
  }
  void append(StringRef Bytes, uint64_t Origin, bool IsPlanted);
  void appendBranch(uint64_t Destination, uint64_t Origin);
  uint64_t end() const { return Section.Address + Section.Bytes.size(); }

  const CodeUnit &Unit;
  std::vector<Planted> Markers;
  NewCode &Section;
  std::vector<Slot> Slots;
  std::deque<Stub> Stubs;
  std::string Branch = "s_branch 0", Nop = "s_nop 0", EndOfProgram = "s_endpgm";
};
} // namespace

Error UnitLayout::assemble(Assembler &Encoder) {
  std::vector<std::string *> Texts = {&Branch, &Nop, &EndOfProgram};
  for (auto [Inst, Code, Placed] : zip(Unit.Code, Markers, Slots)) {
    Placed.Bytes = Inst.Bytes;
    for (std::string *Text :
         {&Code.OnFallthrough, &Code.OnEntry, &Code.Before, &Code.OnBranch})
      if (!Text->empty())
        Texts.push_back(Text);
  }
  // Any value that takes a literal will do until the addresses are known.
  for (const ComputedAddress &Computed : Unit.Addresses)
    for (auto [Index, Opcode] : {std::pair(Computed.AddLow, "s_add_u32 "),
                                 std::pair(Computed.AddHigh, "s_addc_u32 ")}) {
      StringRef Register = StringRef(Unit.Code[Index].Does->Text)
                               .split(' ')
                               .second.split(',')
                               .first;
      Texts.push_back(
          &(Slots[Index].Bytes =
                (Opcode + Register + ", " + Register + ", 0x1000").str()));
    }
  if (Error Err = Encoder.assemble(Texts))
    return Err;

  for (auto [Inst, Code, Placed] : zip(Unit.Code, Markers, Slots)) {
    if (!Inst.Target)
      continue;
    Slot &Destination = Slots[*Inst.Target];
    Placed.Destination =
        Inst.Does->isCall() ? &Destination.Entry : &Destination.Label;
    if (Code.OnBranch.empty())
      continue;
    Stub &OnEdge =
        Stubs.emplace_back(Stub{std::move(Code.OnBranch), Placed.Destination});
    Destination.Stubs.push_back(&OnEdge);
    Placed.Destination = &OnEdge.Address;
  }
  return Error::success();
}

Error UnitLayout::assignAddresses() {
  uint64_t Next = end(), Kernel = 0;
  for (auto [Inst, Code, Placed] : zip(Unit.Code, Markers, Slots)) {
    Next += Code.OnFallthrough.size();
    if (Inst.BeginsKernel)
      Kernel = Next = alignTo(Next, KernelAlignment);
    if (Inst.FixedOffset && std::exchange(Next, Kernel + Inst.FixedOffset) >
                                Kernel + Inst.FixedOffset)
      return notUnderstood(Inst.Address,
                           "cannot keep its distance from the kernel's entry");
    Placed.Entry = Next;
    Next += Code.OnEntry.size() + (Placed.Stubs.empty() ? 0 : BranchBytes);
    for (Stub *Held : Placed.Stubs)
      Held->Address =
          std::exchange(Next, Next + Held->Code.size() + BranchBytes);
    Placed.Label = Next;
    Placed.Address = Next + Code.Before.size();
    // A wave that came back from a final trap or call would run into other
    // code.
    Next = Placed.Address + Placed.Bytes.size() +
           (!Inst.FallsThrough && fallsThrough(Inst.Does->Class)
                ? EndOfProgram.size()
                : 0);
  }
  return Error::success();
}

Error UnitLayout::shorten(uint64_t From, const uint64_t *&Destination) {
  // This leaves room for the stubs that are yet to come.
  constexpr uint64_t Stride = 112 << 10;
  if (isInt<18>(int64_t(*Destination - From - BranchBytes)))
    return Error::success();
  bool IsForward = *Destination > From;
  size_t Host = partition_point(Slots,
                                [&](const Slot &Placed) {
                                  return IsForward
                                             ? Placed.Label <= From + Stride
                                             : Placed.Label + Stride < From;
                                }) -
                Slots.begin() - IsForward;
  while (Host < Slots.size() && Unit.Code[Host].IsGlued)
    IsForward ? --Host : ++Host;
  if (Host >= Slots.size() || (Slots[Host].Label > From) != IsForward ||
      Stubs.size() > CodeUnit::MaxInstructions)
    return createStringError(
        "a branch cannot reach past the markers; choose fewer sites");
  Stub &Hop = Stubs.emplace_back(Stub{"", Destination, Slots[Host].Label});
  Slots[Host].Stubs.push_back(&Hop);
  Destination = &Hop.Address;
  return Error::success();
}

Error UnitLayout::place() {
  for (size_t Placed = SIZE_MAX;
       std::exchange(Placed, Stubs.size()) != Stubs.size();) {
    if (Error Err = assignAddresses())
      return Err;
    for (auto [Index, Jump] : enumerate(Slots))
      if (Error Err = hasRelativeTarget(Index)
                          ? shorten(Jump.Address, Jump.Destination)
                          : Error::success())
        return Err;
    // This also visits the stubs that it adds.
    for (size_t Next = 0; Next != Stubs.size();) {
      Stub &Hop = Stubs[Next++];
      if (Error Err = shorten(Hop.Address + Hop.Code.size(), Hop.Destination))
        return Err;
    }
  }
  return Error::success();
}

void UnitLayout::append(StringRef Bytes, uint64_t Origin, bool IsPlanted) {
  if (Bytes.empty())
    return;
  std::vector<OriginRun> &Runs = Section.Origins.Runs;
  if (Runs.empty() || Runs.back().IsPlanted != IsPlanted ||
      Runs.back().Address + Runs.back().Size != end() ||
      Runs.back().originOf(end()) != Origin)
    Runs.push_back({end(), Origin, 0, IsPlanted});
  Runs.back().Size += Bytes.size();
  Section.Bytes += Bytes;
}

void UnitLayout::appendBranch(uint64_t Destination, uint64_t Origin) {
  setBranchDistance(Branch.data(), int64_t(Destination - end()));
  append(Branch, Origin, /*IsPlanted=*/true);
}

void UnitLayout::write() {
  // Every pointer to a function moves with it, so pointers still compare equal.
  for (const ComputedAddress &Computed : Unit.Addresses) {
    std::optional<uint32_t> Callee = Unit.indexOf(Computed.Value);
    uint64_t Value = Computed.Jump ? *Slots[*Computed.Jump].Destination
                     : Callee && Unit.Code[*Callee].BeginsFunction
                         ? Slots[*Callee].Entry
                         : Computed.Value;
    uint64_t Offset = Value - Slots[Computed.GetPc + 1].Address;
    support::endian::write32le(&Slots[Computed.AddLow].Bytes[4], Lo_32(Offset));
    support::endian::write32le(&Slots[Computed.AddHigh].Bytes[4],
                               Hi_32(Offset));
  }
  for (auto [Index, Inst, Code, Placed] :
       enumerate(Unit.Code, Markers, Slots)) {
    append(Code.OnFallthrough, Inst.Address, /*IsPlanted=*/true);
    while (end() < Placed.Entry)
      if (Index && Unit.Code[Index - 1].FallsThrough)
        append(Nop, Inst.Address, /*IsPlanted=*/true);
      else
        Section.Bytes += Nop;
    append(Code.OnEntry, Inst.Address, /*IsPlanted=*/true);
    if (!Placed.Stubs.empty())
      appendBranch(Placed.Label, Inst.Address);
    for (const Stub *Held : Placed.Stubs) {
      append(Held->Code, Inst.Address, /*IsPlanted=*/true);
      appendBranch(*Held->Destination, Inst.Address);
    }
    append(Code.Before, Inst.Address, /*IsPlanted=*/true);
    if (hasRelativeTarget(Index))
      setBranchDistance(Placed.Bytes.data(),
                        int64_t(*Placed.Destination - end()));
    append(Placed.Bytes, Inst.Address, /*IsPlanted=*/false);
    if (!Inst.FallsThrough && fallsThrough(Inst.Does->Class))
      append(EndOfProgram, Inst.Address, /*IsPlanted=*/true);
    if (Inst.isEntry()) {
      Section.Entries.insert(Inst.Address);
      Section.Moved[Inst.Address] = {Placed.Entry, end()};
    } else {
      Section.Moved.try_emplace(Inst.Address, Placed.Label, end());
    }
  }
}

Error rewrite::layOut(const CodeUnit &Unit, std::vector<Planted> Markers,
                      Assembler &Encoder, NewCode &Section) {
  UnitLayout Layout(Unit, std::move(Markers), Section);
  if (Error Err = Layout.assemble(Encoder))
    return Err;
  if (Error Err = Layout.place())
    return Err;
  Layout.write();
  return Error::success();
}

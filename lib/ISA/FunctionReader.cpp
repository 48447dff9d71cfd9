//===- FunctionReader.cpp - Find a function's instructions ----------------===//
//
// Code that control can reach from the entry is certainly code, so it is read
// first. The gaps are then swept linearly, and no instruction in a gap may
// overlap one that was reached.
//
//===----------------------------------------------------------------------===//

#include "sqtt/ISA/FunctionReader.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

constexpr uint8_t WordBytes = 4;

bool sqtt::fallsThrough(InstClass Class) {
  return !is_contained({InstClass::Branch, InstClass::IndirectJump,
                        InstClass::End, InstClass::Padding},
                       Class);
}

std::optional<Pc> sqtt::targetOf(const InstructionMap &Instructions,
                                 InstructionMap::const_iterator Jump) {
  const auto &[PC, Info] = *Jump;
  if (Info.Class == InstClass::Branch ||
      Info.Class == InstClass::ConditionalBranch)
    return PC + (int64_t(Info.Size) + Info.Operand);
  if (Info.Class != InstClass::IndirectJump)
    return std::nullopt;
  // A long branch is s_getpc, the addition of a literal, and s_setpc.
  constexpr unsigned MaxDistance = 8;
  std::optional<int32_t> Displacement;
  for (unsigned Distance = 0;
       Distance < MaxDistance && Jump != Instructions.begin(); ++Distance) {
    const CodeInfo &Earlier = (--Jump)->second;
    if (Earlier.Register != Info.Register)
      continue;
    if (Earlier.Role == PcArithmetic::AddLiteral)
      Displacement = Earlier.Operand;
    else if (Earlier.Role == PcArithmetic::GetPc && Displacement)
      return Jump->first + (int64_t(Earlier.Size) + *Displacement);
  }
  return std::nullopt;
}

namespace {

class FunctionReader {
public:
  FunctionReader(CodeSource &Code, TraceFormat Format, Pc Begin, uint64_t Size)
      : Code(Code), Format(Format), Begin(Begin), Size(Size) {}

  /// Adds to `Reached` every instruction that control can reach from \p Root.
  void follow(Pc Root);
  /// Decodes what lies between the instructions of `Reached`.
  InstructionMap sweepGaps();

  InstructionMap Reached;

private:
  /// The bytes from \p At up to the next instruction that was reached, or to
  /// the function's end. It is 0 inside an instruction that was reached.
  uint64_t roomAt(Pc PC) const;
  std::optional<CodeInfo> read(Pc PC);

  CodeSource &Code;
  TraceFormat Format;
  Pc Begin;
  uint64_t Size;
};

} // namespace

uint64_t FunctionReader::roomAt(Pc PC) const {
  uint64_t Offset = PC.Address - Begin.Address;
  auto Next = Reached.upper_bound(PC);
  if (Offset >= Size ||
      (Next != Reached.begin() &&
       PC < std::prev(Next)->first + std::prev(Next)->second.Size))
    return 0;
  return Next == Reached.end() ? Size - Offset
                               : Next->first.Address - PC.Address;
}

// Neither an unknown encoding nor the last line of a listing has a size.
std::optional<CodeInfo> FunctionReader::read(Pc PC) {
  std::optional<CodeInfo> Info = Code.describe(Format, PC);
  if (Info && !Info->Size)
    Info->Size = WordBytes;
  return Info;
}

void FunctionReader::follow(Pc Root) {
  for (std::vector<Pc> Pending = {Root}; !Pending.empty();) {
    Pc PC = Pending.back();
    Pending.pop_back();
    uint64_t Room = roomAt(PC);
    std::optional<CodeInfo> Info = Room ? read(PC) : std::nullopt;
    if (!Info || Info->Class == InstClass::Unknown || Info->Size > Room)
      continue;
    if (auto Target = targetOf(Reached, Reached.emplace(PC, *Info).first))
      Pending.push_back(*Target);
    // A trap may never return, so data may follow it.
    if (fallsThrough(Info->Class) && Info->Class != InstClass::Trap)
      Pending.push_back(PC + Info->Size);
  }
}

InstructionMap FunctionReader::sweepGaps() {
  InstructionMap Swept;
  auto Sweep = [&](Pc PC) {
    for (uint64_t Room = roomAt(PC); Room >= WordBytes;) {
      std::optional<CodeInfo> Info = read(PC);
      if (!Info)
        return;
      if (Info->Size > Room)
        Info = {InstClass::Unknown, WordBytes};
      Swept.emplace(PC, *Info);
      PC = PC + Info->Size;
      Room -= Info->Size;
    }
  };
  Sweep(Begin);
  for (const auto &[PC, Info] : Reached)
    Sweep(PC + Info.Size);
  return Swept;
}

InstructionMap sqtt::readFunction(CodeSource &Code, TraceFormat Format,
                                  Pc Begin, uint64_t Size) {
  FunctionReader Reader(Code, Format, Begin, Size);
  Reader.follow(Begin);
  // Code that only a computed jump leads to was swept. Where one of its
  // branches leads into the middle of a swept instruction, the sweep was out of
  // step.
  InstructionMap Swept = Reader.sweepGaps();
  size_t ReachedCount = Reader.Reached.size();
  for (auto Jump = Swept.begin(); Jump != Swept.end(); ++Jump)
    if (auto Target = targetOf(Swept, Jump); Target && !Swept.count(*Target))
      Reader.follow(*Target);
  if (Reader.Reached.size() != ReachedCount)
    Swept = Reader.sweepGaps();
  Reader.Reached.merge(Swept);
  return std::move(Reader.Reached);
}

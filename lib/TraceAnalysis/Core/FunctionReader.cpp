//===- FunctionReader.cpp - Find a function's instructions ----------------===//
//
// What the entry leads to is certain, so it is read first. The gaps are then
// swept, and nothing in a gap may reach into what is certain.
//
//===----------------------------------------------------------------------===//

#include "TraceAnalysis/Core/FunctionReader.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace sqtt;

using InstructionMap = std::map<Pc, CodeInfo>;
constexpr uint8_t WordBytes = 4;

bool sqtt::fallsThrough(InstClass Class) {
  return !is_contained({InstClass::Branch, InstClass::IndirectJump,
                        InstClass::End, InstClass::Padding},
                       Class);
}

std::optional<Pc> sqtt::targetOf(const InstructionMap &Instructions,
                                 InstructionMap::const_iterator Jump) {
  constexpr unsigned MaxBefore = 8;
  const auto &[Where, Info] = *Jump;
  if (Info.Class == InstClass::Branch ||
      Info.Class == InstClass::ConditionalBranch)
    return Where + (int64_t(Info.Size) + Info.Operand);
  if (Info.Class != InstClass::IndirectJump)
    return std::nullopt;
  std::optional<int32_t> Added;
  for (unsigned Back = 0; Back < MaxBefore && Jump != Instructions.begin();
       ++Back) {
    const CodeInfo &Earlier = (--Jump)->second;
    if (Earlier.Register != Info.Register)
      continue;
    if (Earlier.Role == PcArithmetic::AddLiteral)
      Added = Earlier.Operand;
    else if (Earlier.Role == PcArithmetic::GetPc && Added)
      return Jump->first + (int64_t(Earlier.Size) + *Added);
  }
  return std::nullopt;
}

namespace {

class FunctionReader {
public:
  FunctionReader(Program &Code, TraceFormat Format, Pc Begin, uint64_t Size)
      : Code(Code), Format(Format), Begin(Begin), Size(Size) {}

  /// Adds to `Reached` all that control can come to from \p Root.
  void follow(Pc Root);
  /// What lies between the instructions of `Reached`.
  InstructionMap sweepGaps();

  InstructionMap Reached;

private:
  /// The bytes from \p At up to the next instruction that was reached, or to
  /// the function's end. There are none within such an instruction.
  uint64_t roomAt(Pc At) const;
  std::optional<CodeInfo> read(Pc At);

  Program &Code;
  TraceFormat Format;
  Pc Begin;
  uint64_t Size;
};

} // namespace

uint64_t FunctionReader::roomAt(Pc At) const {
  uint64_t Offset = At.Address - Begin.Address;
  auto Next = Reached.upper_bound(At);
  if (Offset >= Size ||
      (Next != Reached.begin() &&
       At < std::prev(Next)->first + std::prev(Next)->second.Size))
    return 0;
  return Next == Reached.end() ? Size - Offset
                               : Next->first.Address - At.Address;
}

// Neither an unknown encoding nor the last line of a listing has a size.
std::optional<CodeInfo> FunctionReader::read(Pc At) {
  std::optional<CodeInfo> Info = Code.describe(Format, At);
  if (Info && !Info->Size)
    Info->Size = WordBytes;
  return Info;
}

void FunctionReader::follow(Pc Root) {
  for (std::vector<Pc> Pending = {Root}; !Pending.empty();) {
    Pc At = Pending.back();
    Pending.pop_back();
    uint64_t Room = roomAt(At);
    std::optional<CodeInfo> Info = Room ? read(At) : std::nullopt;
    if (!Info || Info->Class == InstClass::Unknown || Info->Size > Room)
      continue;
    if (auto Target = targetOf(Reached, Reached.emplace(At, *Info).first))
      Pending.push_back(*Target);
    // A trap may never return, so data may follow it.
    if (fallsThrough(Info->Class) && Info->Class != InstClass::Trap)
      Pending.push_back(At + Info->Size);
  }
}

InstructionMap FunctionReader::sweepGaps() {
  InstructionMap Swept;
  auto Sweep = [&](Pc At) {
    for (uint64_t Room = roomAt(At); Room >= WordBytes;) {
      std::optional<CodeInfo> Info = read(At);
      if (!Info)
        return;
      if (Info->Size > Room)
        Info = {InstClass::Unknown, WordBytes};
      Swept.emplace(At, *Info);
      At = At + Info->Size;
      Room -= Info->Size;
    }
  };
  Sweep(Begin);
  for (const auto &[Where, Info] : Reached)
    Sweep(Where + Info.Size);
  return Swept;
}

InstructionMap sqtt::readFunction(Program &Code, TraceFormat Format, Pc Begin,
                                  uint64_t Size) {
  FunctionReader Reader(Code, Format, Begin, Size);
  Reader.follow(Begin);
  // Code that only a computed jump leads to still shows where its own branches
  // lead.
  InstructionMap Swept = Reader.sweepGaps();
  size_t Before = Reader.Reached.size();
  for (auto Each = Swept.begin(); Each != Swept.end(); ++Each)
    if (auto Target = targetOf(Swept, Each); Target && !Swept.count(*Target))
      Reader.follow(*Target);
  if (Reader.Reached.size() != Before)
    Swept = Reader.sweepGaps();
  Reader.Reached.merge(Swept);
  return std::move(Reader.Reached);
}

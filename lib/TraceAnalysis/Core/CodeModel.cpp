//===- CodeModel.cpp - What the views know of instructions ----------------===//

#include "TraceAnalysis/Core/CodeModel.h"
#include "Capture/UserFrames.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace sqtt;

StringRef sqtt::nameOf(InstKind Kind) {
  constexpr StringLiteral Names[InstKindCount] = {
      "matrix",  "vector", "scalar",  "lds_read",    "lds_write",
      "load",    "store",  "scratch", "scalar_load", "wait",
      "barrier", "branch", "other"};
  return Names[static_cast<size_t>(Kind)];
}

static InstKind workOf(InstClass Class, StringRef Text) {
  StringRef Mnemonic = Text.split(' ').first;
  bool Writes = Mnemonic.contains("store") || Mnemonic.contains("write") ||
                Mnemonic.contains("atomic");
  switch (Class) {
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
    return Writes ? InstKind::LdsWrite : InstKind::LdsRead;
  case InstClass::VectorMemory:
  case InstClass::Flat:
    // Before gfx940 the stack is a buffer, whose descriptor is in s[0:3], and a
    // spill has no address.
    if (Mnemonic.starts_with("scratch_") ||
        (Mnemonic.starts_with("buffer_") && Text.contains(" off, s[0:3], ") &&
         !Text.contains(" lds")))
      return InstKind::Scratch;
    return Writes ? InstKind::Store
           : Mnemonic.contains("_inv") || Mnemonic.contains("_wb")
               ? InstKind::Other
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

// The first size in a mnemonic is the access's. One after it is that of the
// elements which it transposes.
static unsigned bytesOf(StringRef Mnemonic) {
  unsigned Bytes = 0, Count = 1;
  for (StringRef Word : split(Mnemonic, '_')) {
    unsigned Number = 0;
    if (Word == "2addr" || Word == "pk" || Word == "x2" ||
        Word.starts_with("read2") || Word.starts_with("write2"))
      Count = 2;
    else if (Bytes)
      continue;
    else if (Word.consume_front("dwordx") && to_integer(Word, Number))
      Bytes = 4 * Number;
    else if (Word.size() > 1 && StringRef("buif").contains(Word[0]) &&
             to_integer(Word.ltrim("buif"), Number))
      Bytes = Number / 8;
    else
      Bytes = Word == "dword"           ? 4
              : Word.ends_with("short") ? 2
              : Word.ends_with("byte")  ? 1
                                        : 0;
  }
  // Before gfx11, an atomic on one word names no size.
  return Count * (!Bytes && Mnemonic.contains("_atomic_") ? 4 : Bytes);
}

const ControlFlow *CodeModel::functionAt(Pc Where) {
  std::optional<FunctionRange> Range = TheCapture.code().functionAt(Where);
  if (!Range)
    return nullptr;
  Pc Begin{Range->Address, Where.Object};
  return &Functions
              .try_emplace(Begin, TheCapture.code(),
                           TheCapture.format().value_or(TraceFormat::Gfx9),
                           Begin, Range->Size)
              .first->second;
}

const StaticInstruction *CodeModel::at(Pc Where) {
  std::scoped_lock Guard(Lock);
  auto [It, IsNew] = Known.try_emplace(Where);
  std::optional<StaticInstruction> &Slot = It->second;
  std::optional<TraceFormat> Format = TheCapture.format();
  std::optional<CodeInfo> Info =
      IsNew && Format && Where.isKnown()
          ? TheCapture.code().describe(*Format, Where)
          : std::nullopt;
  if (Info && Format) {
    StaticInstruction &Own = Slot.emplace();
    Own.Where = Where;
    Own.Text = TheCapture.code().text(Where);
    Own.Class = Info->Class;
    Own.Kind = workOf(Own.Class, Own.Text);
    if (Own.Kind == InstKind::Matrix)
      Own.Matrix = matrixCost(TheCapture.processor(), *Format, Own.Text);
    if (isMemory(Own.Kind))
      Own.Bytes = bytesOf(Own.mnemonic());
    Own.Counters = CounterEffect::of(*Format, Own.Text);
    Own.Registers = RegisterUse::of(Own.Text);
    if (const ControlFlow *Function = functionAt(Where))
      if (std::optional<uint32_t> Index = Function->indexOf(Where))
        std::tie(Own.Function, Own.Index) = std::pair(Function, *Index);
    if (Own.Class == InstClass::Branch ||
        Own.Class == InstClass::ConditionalBranch)
      if (auto Target = Own.Function ? Own.Function->Nodes[Own.Index].Target
                                     : std::nullopt)
        Own.Text = Own.mnemonic().str() + " 0x" +
                   utohexstr(Own.Function->Nodes[*Target].Where.Address, true);
  }
  return Slot ? &*Slot : nullptr;
}

const StaticInstruction *CodeModel::producerOf(const StaticInstruction &Own) {
  RegisterUse::Set Wanted = Own.Registers.Reads;
  for (uint32_t Index = Own.Index; Own.Function && Index &&
                                   Own.Index - Index < ProducerDistance &&
                                   !Own.Function->Nodes[Index].IsTarget;) {
    const StaticInstruction *Earlier = at(Own.Function->Nodes[--Index].Where);
    if (!Earlier || Earlier->Kind == InstKind::Branch)
      break;
    if ((Earlier->Registers.Writes & Wanted).any() &&
        Earlier->Kind <= InstKind::Scalar)
      return Earlier;
    Wanted &= ~Earlier->Registers.Writes;
  }
  return nullptr;
}

bool CodeModel::isNeededAfter(const StaticInstruction &Wait,
                              const StaticInstruction &Access,
                              WaitCounter Counter) {
  // What a store or a load straight to LDS is needed for, no register shows.
  const RegisterUse::Set &Results = Access.Registers.Writes;
  if (Results.none() || !Wait.Function)
    return true;
  SmallVector<std::pair<uint32_t, unsigned>> TheCapture = {{Wait.Index, 0}};
  DenseSet<uint32_t> Seen;
  for (size_t Next = 0; Next < TheCapture.size(); ++Next) {
    auto [Index, Distance] = TheCapture[Next];
    const StaticInstruction *Own = at(Wait.Function->Nodes[Index].Where);
    if (!Own ||
        ((Own->Registers.Reads | Own->Registers.Writes) & Results).any())
      return true;
    // Another wave may overwrite what an LDS read has yet to fetch. A call or a
    // return takes all to be done.
    bool Leaves =
        Own->Kind == InstKind::Branch && !Wait.Function->Nodes[Index].Target;
    if (Leaves ||
        (Own->Kind == InstKind::Barrier && Access.Kind == InstKind::LdsRead))
      return true;
    if (Distance == NextInstructions ||
        (Distance &&
         is_contained(make_first_range(Own->Counters.Waits), Counter)))
      continue;
    for (uint32_t To : Wait.Function->successors(Index))
      if (Seen.insert(To).second)
        TheCapture.emplace_back(To, Distance + 1);
  }
  return false;
}

SourceFrame CodeModel::lineOf(Pc Where) {
  std::vector<SourceFrame> Frames = userFrames(TheCapture.code().frames(Where));
  auto Found = find_if(Frames, [](const SourceFrame &Own) { return Own.Line; });
  return Found != Frames.end() ? *Found
         : Frames.empty()      ? SourceFrame()
                               : Frames.front();
}

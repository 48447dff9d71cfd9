//===- Binding.cpp - Reads a memory instruction's name and operands -------===//

#include "Emulator/Access/Access.h"
#include "Emulator/Instructions/Statement.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

static std::optional<Type> dataType(StringRef Word) {
  unsigned Words = 1;
  if (Word.consume_front("dword"))
    return Word.empty() || to_integer(Word.drop_front(), Words)
               ? std::optional(Type{32 * Words})
               : std::nullopt;
  return Type::parse(StringSwitch<StringRef>(Word)
                         .Cases({"byte", "ubyte"}, "u8")
                         .Case("sbyte", "i8")
                         .Cases({"short", "ushort"}, "u16")
                         .Case("sshort", "i16")
                         .Case("x2", "u64")
                         .Default(Word));
}

/// Reads what follows the family in a mnemonic, and returns the operation;
/// `load` or `store` if it is no atomic.
static std::optional<StringRef> readMnemonic(StringRef Name, Statement &Stmt,
                                             Access &Acc) {
  StringRef OpName;
  bool IsPaired = false, IsSpread = false;
  if (auto [Plain, Element] = Name.split("_tr_b"); !Element.empty()) {
    // Which lanes exchange elements of 6 bits is not known.
    if (Plain != "read_b64" || !to_integer(Element, Acc.TransposedBits))
      return std::nullopt;
    Name = Plain;
  }
  Acc.LoadsToLds = Stmt.take("lds").has_value();
  // The suffix of a packed atomic is not the type of its word.
  if (Name.contains("pk_add_")) {
    OpName = Name.ends_with("bf16") ? "pk_add_bf16" : "pk_add_f16";
    Name = "atomic";
  }
  for (StringRef Word : split(Name, '_')) {
    IsSpread |= Word.consume_back("st64") || Word == "stride64";
    IsPaired |= Word == "2addr" || Word == "read2" || Word == "write2";
    if (std::optional<Type> Ty = dataType(Word))
      Acc.ValueType = *Ty;
    else if (Word == "d16" || Word == "hi")
      Acc.Half = Word == "hi" ? HighHalf : LowHalf;
    else if (Word == "lds")
      Acc.LoadsToLds = true;
    else if (is_contained({"atomic", "rtn", "num", "2addr", "stride64"}, Word))
      continue;
    else if (!OpName.empty())
      return std::nullopt;
    else
      OpName = Word.starts_with("read")    ? "load"
               : Word.starts_with("write") ? "store"
                                           : Word;
  }
  if (!IsPaired)
    Acc.Offsets = {Stmt.takeNumber("offset")};
  for (StringRef Key : {"offset0", "offset1"})
    if (IsPaired)
      Acc.Offsets.push_back(Stmt.takeNumber(Key) * Acc.bytes() *
                            (IsSpread ? 64 : 1));
  return OpName;
}

static bool findAtomic(StringRef OpName, Access &Acc) {
  if (OpName.starts_with("pk_")) {
    std::optional<Operation> Op =
        findOperation(("atomic_" + OpName).str(), false);
    Acc.Combine = Op.value_or(Operation());
    return Op.has_value();
  }
  if (OpName == "smin" || OpName == "smax")
    Acc.ValueType.Kind = Type::Signed;
  StringRef Stem =
      StringSwitch<StringRef>(OpName)
          .Cases({"smin", "umin"}, "min")
          .Cases({"smax", "umax"}, "max")
          .Case("rsub", "subrev")
          .Cases({"swap", "wrxchg", "storexchg"}, "atomic_swap")
          .Cases({"cmpswap", "cmpst", "cmpstore"}, "atomic_cmpswap")
          .Case("inc", "atomic_inc")
          .Case("dec", "atomic_dec")
          .Default(OpName);
  std::optional<Operation> Op = findOperation(
      formatv("{0}_{1}{2}", Stem, Acc.ValueType.Kind == Type::Float ? 'f' : 'u',
              Acc.ValueType.Bits)
          .str(),
      false);
  Acc.Combine = Op.value_or(Operation());
  // In gfx9's LDS instruction, the value to compare with comes before the data.
  // In all others it follows the data.
  if (OpName == "cmpst")
    std::swap(Acc.Values[0], Acc.Values[1]);
  if (OpName == "cmpswap")
    Acc.Values[1] = Acc.Values[0].slice(Acc.words(), Acc.words());
  return Op && Acc.ValueType.Bits <= 64;
}

static bool assignOperands(Statement &Stmt, StringRef Name, Access &Acc) {
  auto Remaining = Stmt.Operands;
  auto Next = [&] {
    AsmOperand Taken = Remaining.empty() ? AsmOperand() : Remaining.front();
    Remaining.erase(Remaining.begin(), Remaining.begin() + !Remaining.empty());
    return Taken;
  };
  bool IsLoad = Acc.Kind == AccessKind::Load;
  // In these two, one operand holds both the data and the result.
  if (Acc.isScalar() || (Acc.Path == AccessPath::Buffer && !Acc.LoadsToLds)) {
    AsmOperand DataRegisters = Next();
    bool Returns = Stmt.take("glc") || Stmt.take("sc0") ||
                   StringRef(Stmt.take("th").value_or("")).contains("RETURN");
    Acc.Values[0] = IsLoad ? AsmOperand() : DataRegisters;
    Acc.Result = IsLoad || (Acc.Kind == AccessKind::Atomic && Returns)
                     ? DataRegisters.slice(0, Acc.words())
                     : AsmOperand();
  }
  if (Acc.isScalar()) {
    Acc.Base = Next();
    Acc.ScalarOffset = Next();
    if (Acc.ScalarOffset.Kind == AsmOperand::Integer)
      Acc.Offsets[0] += std::exchange(Acc.ScalarOffset, {}).IntegerValue;
  } else if (Acc.Path == AccessPath::Buffer) {
    Acc.Address = Next();
    Acc.Base = Next();
    Acc.ScalarOffset = Next();
    Acc.HasIndex = Stmt.take("idxen").has_value();
    Acc.HasLaneOffset = Stmt.take("offen").has_value();
  } else {
    bool HasBase =
        Acc.Path == AccessPath::Global || Acc.Path == AccessPath::Scratch;
    if (HasBase && !Remaining.empty())
      Acc.Base = Remaining.pop_back_val();
    if (IsLoad                        ? !Acc.LoadsToLds
        : Acc.Path == AccessPath::Lds ? Name.contains("rtn")
                                      : Remaining.size() == 3)
      Acc.Result = Next();
    Acc.Address = Next();
    Acc.Values[0] = Next();
    Acc.Values[1] = Next();
  }
  auto HasRegisters = [](const AsmOperand &Registers, unsigned Words) {
    return is_contained({AsmOperand::Scalar, AsmOperand::Vector},
                        Registers.Kind) &&
           Registers.Count >= Words;
  };
  if (Acc.LoadsToLds)
    return IsLoad && Acc.words() <= 4;
  return Acc.words() <= 16 &&
         (IsLoad ? HasRegisters(Acc.Result, Acc.words() * Acc.Offsets.size())
                 : HasRegisters(Acc.Values[0], Acc.words()));
}

Action sqtt::emulator::bindMemory(Statement &Stmt, const Gpu &) {
  StringRef Name = Stmt.Mnemonic;
  // There are no caches, but the counters count these.
  if (is_contained({"buffer_gl0_inv", "buffer_gl1_inv", "buffer_inv",
                    "buffer_wbl2", "buffer_invl2", "buffer_wbinvl1",
                    "buffer_wbinvl1_vol", "global_inv", "global_wb",
                    "global_wbinv"},
                   Name))
    return [Returns = !Name.contains("wb")](Wave &W) {
      W.Waits.issue(queueOf(W, Returns), W.Time);
    };

  constexpr std::pair<StringLiteral, AccessPath> Prefixes[] = {
      {"global_", AccessPath::Global},
      {"flat_", AccessPath::Flat},
      {"scratch_", AccessPath::Scratch},
      {"buffer_", AccessPath::Buffer},
      {"ds_", AccessPath::Lds},
      {"s_buffer_", AccessPath::ScalarBuffer},
      {"s_", AccessPath::Scalar}};
  const auto *Match = find_if(Prefixes, [&](const auto &Entry) {
    return Name.consume_front(Entry.first);
  });
  if (Match == std::end(Prefixes) ||
      (Match->second >= AccessPath::Scalar && !Name.starts_with("load_") &&
       !Name.starts_with("store_") && !Name.starts_with("atomic_")))
    return nullptr;
  Access Acc;
  Acc.Path = Match->second;
  std::optional<StringRef> OpName = readMnemonic(Name, Stmt, Acc);
  if (!OpName)
    return nullptr;
  Acc.Kind = OpName == "load"    ? AccessKind::Load
             : OpName == "store" ? AccessKind::Store
                                 : AccessKind::Atomic;
  if (!assignOperands(Stmt, Name, Acc) ||
      (Acc.Kind == AccessKind::Atomic && !findAtomic(*OpName, Acc)))
    return nullptr;
  return Acc;
}

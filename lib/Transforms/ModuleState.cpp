//===- ModuleState.cpp - What one pass leaves for the next ----------------===//

#include "Transforms/ModuleState.h"
#include "Transforms/OptionTable.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace sqtt;

AnalysisKey ModuleStateCache::Key;

constexpr StringLiteral OptionsName = "sqtt.options";
constexpr StringLiteral LedgerName = "sqtt.ledger";
constexpr StringLiteral ClockName = "sqtt.clock";
/// The version of the layout of all three. It is stored with the options.
constexpr uint32_t Version = 1;

namespace {
/// Reads a tuple's operands in turn, and remembers whether any was wrong.
class TupleReader {
public:
  explicit TupleReader(const MDNode &Tuple) : Rest(Tuple.operands()) {}

  StringRef text() {
    auto *String = dyn_cast_or_null<MDString>(next());
    IsValid &= String != nullptr;
    return String ? String->getString() : "";
  }
  uint64_t number(uint64_t Max = UINT32_MAX) {
    auto *Value = mdconst::dyn_extract_or_null<ConstantInt>(next());
    IsValid &= Value && Value->getValue().ule(Max);
    return IsValid && Value ? Value->getZExtValue() : 0;
  }
  bool atEnd() const { return Rest.empty(); }
  bool isValid() const { return IsValid; }

private:
  Metadata *next() {
    if (atEnd())
      return nullptr;
    return std::exchange(Rest, Rest.drop_front()).front().get();
  }

  ArrayRef<MDOperand> Rest;
  bool IsValid = true;
};
} // namespace

static SmallSetVector<const MDNode *, 2> distinctTuples(const Module &M,
                                                        StringRef Name) {
  SmallSetVector<const MDNode *, 2> Tuples;
  if (const NamedMDNode *Named = M.getNamedMetadata(Name))
    Tuples.insert(Named->op_begin(), Named->op_end());
  return Tuples;
}

static Error malformed(StringRef Name, const Twine &Reason) {
  return createStringError("malformed tuple in !" + Name + ": " + Reason);
}

static Expected<Options> readOptionTuple(const MDNode &Tuple) {
  TupleReader Reader(Tuple);
  uint64_t StoredVersion = Reader.number();
  if (!Reader.isValid())
    return malformed(OptionsName, "it must start with a version");
  if (StoredVersion != Version)
    return createStringError("!" + OptionsName + " has the unknown version " +
                             Twine(StoredVersion) +
                             "; this release reads version " + Twine(Version));
  Options Stored;
  while (!Reader.atEnd()) {
    StringRef Name = Reader.text();
    StringRef Value = Reader.text();
    if (!Reader.isValid())
      return malformed(OptionsName,
                       "names and values must be pairs of strings");
    if (Error Err = Stored.set(Name, Value))
      return malformed(OptionsName, toString(std::move(Err)));
  }
  return Stored;
}

Error sqtt::readStoredOptions(const Module &M, Options &Opts,
                              bool AllowConflicts) {
  Options Merged;
  for (const MDNode *Tuple : distinctTuples(M, OptionsName)) {
    Expected<Options> Stored = readOptionTuple(*Tuple);
    if (!Stored)
      return Stored.takeError();
    for (const OptionInfo &Row : optionTable())
      if (!AllowConflicts && !Row.IsGiven(Opts) && Row.IsGiven(Merged) &&
          Row.IsGiven(*Stored) && Row.Print(Merged) != Row.Print(*Stored))
        return createStringError(
            "linked modules have conflicting values of " + Row.Name + " (" +
            Row.Variable + "): " + Row.Print(Merged) + " and " +
            Row.Print(*Stored) +
            "; compile them alike, or give the option now");
    Merged.fillFrom(*Stored);
  }
  Opts.fillFrom(Merged);
  return Error::success();
}

static Expected<LedgerEntry> readLedgerTuple(const MDNode &Tuple) {
  TupleReader Reader(Tuple);
  LedgerEntry Entry;
  std::string_view KindName = Reader.text();
  Entry.Marker.Name = Reader.text();
  Entry.Marker.Location = Reader.text();
  Entry.Marker.PayloadWords = Reader.number();
  Entry.Size = Reader.number(UINT64_MAX);
  Entry.Id = Reader.number(MaxMarkerId);
  if (!Reader.atEnd())
    Entry.Marker.Details = Reader.text();
  if (Reader.isValid() && Reader.atEnd() && !Entry.Marker.Name.empty())
    for (MarkerKind Kind :
         {MarkerKind::Function, MarkerKind::Scope, MarkerKind::Point})
      if (toString(Kind) == KindName) {
        Entry.Marker.Kind = Kind;
        return Entry;
      }
  return malformed(
      LedgerName,
      "expected a kind, name, location, payload count, size and id");
}

Expected<ModuleState> sqtt::readModuleState(const Module &M) {
  ModuleState State;
  for (const MDNode *Tuple : distinctTuples(M, LedgerName))
    if (Error Err =
            readLedgerTuple(*Tuple).moveInto(State.Ledger.emplace_back()))
      return Err;
  for (const MDNode *Tuple : distinctTuples(M, ClockName)) {
    TupleReader Reader(*Tuple);
    State.Clock.Bits = Reader.number(32);
    State.Clock.Shift = Reader.number(32);
    if (!Reader.isValid() || !Reader.atEnd() || !State.Clock.isValid())
      return malformed(ClockName, "expected a count of bits and a shift");
  }
  return State;
}

static Metadata *number(LLVMContext &Context, unsigned Bits, uint64_t Value) {
  return ConstantAsMetadata::get(ConstantInt::get(Context, APInt(Bits, Value)));
}

static void replaceTuples(Module &M, StringRef Name,
                          ArrayRef<MDNode *> Tuples) {
  NamedMDNode *Named = M.getOrInsertNamedMetadata(Name);
  Named->clearOperands();
  for (MDNode *Tuple : Tuples)
    Named->addOperand(Tuple);
}

void sqtt::writeStoredOptions(Module &M, const Options &Opts) {
  LLVMContext &Context = M.getContext();
  SmallVector<Metadata *, 32> Operands = {number(Context, 32, Version)};
  for (const OptionInfo &Row : optionTable())
    if (Row.IsStored)
      Operands.append({MDString::get(Context, Row.Name),
                       MDString::get(Context, Row.Print(Opts))});
  replaceTuples(M, OptionsName, MDTuple::get(Context, Operands));
}

void sqtt::writeModuleState(Module &M, const ModuleState &State) {
  LLVMContext &Context = M.getContext();
  SetVector<MDNode *> Tuples;
  for (const LedgerEntry &Entry : State.Ledger) {
    SmallVector<Metadata *, 7> Operands = {
        MDString::get(Context, toString(Entry.Marker.Kind)),
        MDString::get(Context, Entry.Marker.Name),
        MDString::get(Context, Entry.Marker.Location),
        number(Context, 32, Entry.Marker.PayloadWords),
        number(Context, 64, Entry.Size),
        number(Context, 32, Entry.Id)};
    if (!Entry.Marker.Details.empty())
      Operands.push_back(MDString::get(Context, Entry.Marker.Details));
    Tuples.insert(MDTuple::get(Context, Operands));
  }
  replaceTuples(M, LedgerName, Tuples.getArrayRef());
  if (State.Clock.isPacked())
    replaceTuples(
        M, ClockName,
        MDTuple::get(Context, {number(Context, 32, State.Clock.Bits),
                               number(Context, 32, State.Clock.Shift)}));
}

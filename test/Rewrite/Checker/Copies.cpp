//===- Copies.cpp - The copies do what the original did -------------------===//

#include "Checks.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::checker;

namespace {
class CopyChecker {
public:
  CopyChecker(const Rewrite &Pair, Faults &Found)
      : Old(Pair.Original), New(Pair.Rewritten), Found(Found) {}

  void checkSections();
  void checkEntries();
  void checkNodes();

private:
  bool leadsTo(const Node *Start, uint64_t Origin) const;
  void checkPcArithmetic(const Node &Copy, const Node &Source);
  void checkCopy(const Node &Copy);
  void checkBranch(const Node &Branch);

  const Program &Old, &New;
  Faults &Found;
  /// The additions after `s_getpc_b64`, whose bytes may differ.
  SmallPtrSet<const Node *, 8> Additions;
};
} // namespace

static std::string hex(uint64_t Address) {
  return "0x" + utohexstr(Address, /*LowerCase=*/true);
}

void CopyChecker::checkSections() {
  for (const Section &Before : Old.File.Sections) {
    const Section *After = New.File.sectionAt(Before.Address);
    std::string Expected = Before.Contents.str();
    // The descriptors have a check of their own.
    for (const auto &[Name, TheKernel] : New.File.Kernels)
      if (uint64_t Offset = TheKernel.DescriptorAddress - Before.Address;
          Offset < Expected.size())
        Expected.replace(Offset, sizeof TheKernel.Descriptor,
                         reinterpret_cast<const char *>(&TheKernel.Descriptor),
                         sizeof TheKernel.Descriptor);
    if (!Expected.empty() && (!After || After->Address != Before.Address ||
                              After->Contents != Expected))
      Found.add(Before.Address, "the original's " + Before.Name + " changed");
  }
  for (const Section &After : New.File.Sections)
    if (!After.IsLoaded && !After.Contents.empty())
      Found.add(After.Address, "no fitting segment loads " + After.Name);
  for (const OriginRow &Row : New.File.Origins)
    if (const Section *Home = New.File.sectionAt(Row.Address);
        Row.Size && (!Home || Home->Name != NewCodeSection ||
                     !Home->contains(Row.Address + Row.Size - 1)))
      Found.add(Row.Address, "a row of origins lies outside the new code");
}

/// Whether planted code, if there is any at \p Start, can be left, and every
/// path from there comes to the instruction \p Origin or to its copy.
bool CopyChecker::leadsTo(const Node *Start, uint64_t Origin) const {
  SmallVector<const Node *, 16> Pending = {Start};
  SmallPtrSet<const Node *, 32> Seen;
  bool Arrives = false;
  while (!Pending.empty()) {
    const Node *Step = Pending.pop_back_val();
    for (; Step && Step->isPlanted(); Step = New.next(*Step)) {
      if (Step->Inst->Transfer == ControlTransfer::None)
        continue;
      if (!Seen.insert(Step).second)
        break;
      Pending.push_back(New.target(*Step));
      if (!Step->Inst->fallsThrough())
        break;
    }
    if (!Step || (!Step->isPlanted() && Step->Origin != Origin))
      return false;
    Arrives |= !Step->isPlanted();
  }
  return Arrives;
}

void CopyChecker::checkEntries() {
  for (const FunctionSymbol &Before : Old.File.Functions)
    if (none_of(New.File.Functions, [&](const FunctionSymbol &After) {
          return After.Name == Before.Name &&
                 (After.Address == Before.Address ||
                  leadsTo(New.at(After.Address), Before.Address));
        }))
      Found.add(Before.Address,
                "the symbol " + Before.Name + " does not lead to its code");
  for (const auto &[Name, Before] : Old.File.Kernels) {
    auto After = New.File.Kernels.find(Name);
    if (After == New.File.Kernels.end()) {
      Found.add(Before.entry(), "the kernel " + Name + " is gone");
      continue;
    }
    uint64_t Entry = After->second.entry();
    for (auto [From, To] : zip(After->second.entries(), Before.entries()))
      if (From % 256 != To % 256 || !leadsTo(New.at(From), To))
        Found.add(From,
                  "the entry is not aligned, or does not lead to " + hex(To));
    for (const FunctionSymbol &Symbol : New.File.Functions)
      if (Symbol.Name == Name && Symbol.Address != Entry)
        Found.add(Entry,
                  "the symbol " + Name + " is not at the kernel's entry");
  }
}

void CopyChecker::checkPcArithmetic(const Node &Copy, const Node &Source) {
  std::optional<PcArithmetic> Before = Old.pcArithmetic(Source),
                              After = New.pcArithmetic(Copy);
  if (!Before || !After || After->AddLow->Origin != Before->AddLow->Address ||
      After->AddHigh->Origin != Before->AddHigh->Address)
    return Found.add(Copy, "what is done with the pc is not understood");
  Additions.insert({After->AddLow, After->AddHigh});
  if (After->Result != Before->Result &&
      !leadsTo(New.at(After->Result), Before->Result))
    Found.add(Copy, "the address comes to " + hex(After->Result) +
                        ", which does not stand for " + hex(Before->Result));
}

void CopyChecker::checkCopy(const Node &Copy) {
  const Node *Source = Old.at(Copy.Origin);
  if (!Source)
    return Found.add(Copy, "its origin is no instruction");
  const Instruction &Inst = *Source->Inst;
  size_t OffsetBytes = Inst.Displacement ? 2 : 0;
  if (!Additions.contains(&Copy) &&
      Copy.Inst->Bytes.substr(OffsetBytes) != Inst.Bytes.substr(OffsetBytes))
    return Found.add(Copy, "the original has " + Inst.Text);
  if (Inst.Op.Mnemonic == "s_getpc_b64")
    checkPcArithmetic(Copy, *Source);
  if (Inst.Displacement)
    if (uint64_t Target = Source->end() + *Inst.Displacement;
        !leadsTo(New.target(Copy), Target))
      Found.add(Copy, "the branch does not lead to " + hex(Target));
  // A call or a trap that never returns may be the last of all instructions.
  const Node *After = Old.next(*Source);
  if (Inst.fallsThrough() && After && After->Inst->isValid() &&
      After->Inst->Op.Mnemonic != "s_code_end" &&
      !leadsTo(New.next(Copy), After->Address))
    Found.add(Copy,
              "the code after it does not lead to " + hex(After->Address));
}

void CopyChecker::checkBranch(const Node &Branch) {
  const Node *Target = New.target(Branch);
  if (!Target || Target->isPlanted())
    return;
  ArrayRef<Node> Planted = plantedBefore(New, *Target);
  if ((&Branch < Planted.begin() || &Branch >= Planted.end()) &&
      hasAddressRecord(Planted))
    Found.add(Branch, "the branch skips the record of its target");
}

void CopyChecker::checkNodes() {
  for (const Node &Step : New.Nodes) {
    if (Step.Source == Provenance::Original)
      continue;
    if (!Step.Inst->isValid())
      Found.add(Step, "this does not disassemble");
    else if (!Step.isPlanted())
      checkCopy(Step);
    if (Step.Inst->Displacement)
      checkBranch(Step);
  }
}

void checker::checkCopies(const Rewrite &Pair, Faults &Found) {
  CopyChecker Checker(Pair, Found);
  Checker.checkSections();
  Checker.checkEntries();
  Checker.checkNodes();
}

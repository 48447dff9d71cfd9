//===- ResolveMarkers.cpp - The user's markers as placeholders ------------===//
//
// Sentinel calls, trace intrinsics and the header's assembly must not reach
// LLVM's optimiser: it takes the first for unknown code that needs every hidden
// kernel argument, and the others for writes to all memory.
//
//===----------------------------------------------------------------------===//

#include "Analysis/HeaderMarkers.h"
#include "Analysis/MarkerAssembly.h"
#include "Analysis/MarkerOperands.h"
#include "Analysis/Places.h"
#include "Transforms/Instrument/BeforeLowering.h"
#include "Transforms/PassContext.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral UnknownName = "<unknown>";
constexpr StringLiteral EmptyName = "<empty>";

namespace {
/// Builds the index of a name in a list, beside the code that picks the name.
class ChoiceBuilder {
public:
  ChoiceBuilder(OriginFinder &Finder, const PossibleNames &Possible,
                Instruction &Marker)
      : Finder(Finder), Possible(Possible), Marker(Marker) {
    for (const NameLiteral &Literal : Possible.Literals)
      if (Names.empty() || Names.back() != Literal.Text)
        Names.push_back(Literal.Text);
  }

  ArrayRef<std::string> names() const { return Names; }

  /// Whether only selects and phis stand between \p Name and its literals.
  bool canMirror(Value *Name) {
    SmallSetVector<Value *, 8> Seen;
    Seen.insert(Name->stripPointerCasts());
    for (size_t Next = 0; Next < Seen.size(); ++Next) {
      if (isa<SelectInst, PHINode>(Seen[Next])) {
        for (Value *Operand : cast<User>(Seen[Next])->operands())
          if (Operand->getType()->isPointerTy())
            Seen.insert(Operand->stripPointerCasts());
      } else if (!findPossibleNames(Finder, Seen[Next], false).isUnique()) {
        return false;
      }
    }
    return true;
  }

  /// Repeats those selects and phis on indices, so that the strings can go.
  Value *mirror(Value *Name) {
    Name = Name->stripPointerCasts();
    if (Value *Known = Mirrored.lookup(Name))
      return Known;
    if (auto *Select = dyn_cast<SelectInst>(Name)) {
      Value *Zero = indexOf(Names.front());
      Instruction *Index = builderAt(*Select).Insert(
          SelectInst::Create(Select->getCondition(), Zero, Zero));
      Mirrored[Name] = Index;
      for (unsigned Arm : {1, 2})
        Index->setOperand(Arm, mirror(Select->getOperand(Arm)));
      return Index;
    }
    if (auto *Phi = dyn_cast<PHINode>(Name)) {
      PHINode *Index = builderAt(*Phi).CreatePHI(
          Type::getInt32Ty(Name->getContext()), Phi->getNumIncomingValues());
      Mirrored[Name] = Index;
      for (auto [Incoming, From] : zip(Phi->incoming_values(), Phi->blocks()))
        Index->addIncoming(mirror(Incoming), From);
      return Index;
    }
    return indexOf(
        findPossibleNames(Finder, Name, false).Literals.front().Text);
  }

  /// Compares \p Name with each literal. If the list of literals is incomplete,
  /// the index after the last stands for any other name.
  Value *compare(Value *Name) {
    MarkerBuilder Builder(Marker);
    Value *Index =
        Builder.getInt32(Names.size() - (Possible.IsIncomplete ? 0 : 1));
    for (const NameLiteral &Literal : Possible.Literals)
      Index = Builder.CreateSelect(
          Builder.CreateICmpEQ(Name,
                               Builder.CreatePointerBitCastOrAddrSpaceCast(
                                   Literal.Pointer, Name->getType())),
          indexOf(Literal.Text), Index);
    return Index;
  }

private:
  MarkerBuilder builderAt(Instruction &Inst) const {
    return {Inst.getIterator(), Marker.getDebugLoc()};
  }
  Constant *indexOf(StringRef Text) const {
    return ConstantInt::get(Type::getInt32Ty(Marker.getContext()),
                            lower_bound(Names, Text) - Names.begin());
  }

  OriginFinder &Finder;
  const PossibleNames &Possible;
  Instruction &Marker;
  SmallVector<std::string, 2> Names;
  DenseMap<Value *, Value *> Mirrored;
};

/// Resolves the markers of a module. It deletes nothing until it has looked at
/// all of them, because the OriginFinder remembers instructions.
class Resolver {
public:
  Resolver(PassContext &Ctx, bool IsLastChance)
      : Ctx(Ctx), IsLastChance(IsLastChance), Finder(Ctx.M.getDataLayout()) {}

  void run() {
    SmallVector<Function *> Changed;
    for (Function *F : Ctx.functions()) {
      size_t Before = Replaced.size();
      for (const MarkerSite &Site : Ctx.sites(*F))
        resolve(Site);
      if (Replaced.size() != Before)
        Changed.push_back(F);
    }
    eraseReplaced();
    for (Function *F : Changed)
      Ctx.planted(*F);
    for (GlobalVariable *String : Strings) {
      String->removeDeadConstantUsers();
      if (String->use_empty() && String->hasLocalLinkage())
        String->eraseFromParent();
    }
    eraseSentinels();
  }

private:
  void resolve(const MarkerSite &Site) {
    Placeholder Marker = Site.Marker;
    SmallVector<Value *, 6> Operands(Site.Call->args());
    if (Site.Written == MarkerSite::Form::Header) {
      HeaderMarkerParts Parts = takeHeaderMarkerApart(*Site.Call, Marker.Op);
      Operands.assign(Parts.Operand ? 1 : 0, Parts.Operand);
      Scaffolding.insert(Parts.Scaffolding.begin(), Parts.Scaffolding.end());
    }
    bool Improved = false;
    if (Marker.Named == Placeholder::Pending)
      Improved = resolveName(*Site.Call, Marker, Operands);
    else if (Marker.Op == Placeholder::Word)
      Improved = resolveWord(*Site.Call, Operands[0]);
    if (Marker.Named == Placeholder::Choice)
      Improved |= foldChoice(Marker, Operands);
    if (!Improved && Site.Written == MarkerSite::Form::Placeholder &&
        isCanonicalPlaceholder(*Site.Call))
      return;
    MarkerBuilder Builder(*Site.Call);
    createPlaceholder(Builder, Marker, Operands);
    Replaced.push_back(Site.Call);
  }

  bool resolveName(CallBase &Call, Placeholder &Marker,
                   SmallVectorImpl<Value *> &Operands) {
    Value *Name = Operands.front();
    PossibleNames Possible = findPossibleNames(Finder, Name, IsLastChance);
    for (const NameLiteral &Literal : Possible.Literals)
      Strings.insert(
          cast<GlobalVariable>(Finder.targetOf(Literal.Pointer).Object));
    if (Marker.Op == Placeholder::Exit) {
      Marker.Named = Placeholder::Fixed;
      Operands.clear();
      return true;
    }

    ChoiceBuilder Choice(Finder, Possible, Call);
    if (Possible.isUnique() || (IsLastChance && Possible.Literals.empty()))
      Operands.front() = ConstantInt::get(Call.getContext(), APInt(32, 0));
    else if (!Possible.IsIncomplete && Choice.canMirror(Name))
      Operands.front() = Choice.mirror(Name);
    else if (IsLastChance)
      Operands.front() = Choice.compare(Name);
    else
      return false;

    Marker.Named = Placeholder::Choice;
    for (const std::string &Text : Choice.names()) {
      if (Text.empty())
        Ctx.warn(Call,
                 "the marker's name is empty; it is shown as " + EmptyName);
      Marker.Names.push_back(Text.empty() ? EmptyName.str() : Text);
    }
    if (Possible.IsIncomplete) {
      Marker.Names.push_back(UnknownName.str());
      reportUnknownName(Call);
    }
    return true;
  }

  void reportUnknownName(CallBase &Call) {
    std::string Message = ("the marker's name is not a string literal, or a "
                           "choice among literals; it is shown as " +
                           UnknownName)
                              .str();
    // What is left of an exported wrapper matters only if another unit calls
    // it.
    if (isExportedWrapper(*Call.getFunction()))
      Ctx.remark(Call, Message);
    else
      Ctx.warn(Call, Message);
  }

  static bool foldChoice(Placeholder &Marker,
                         SmallVectorImpl<Value *> &Operands) {
    auto *Index = dyn_cast<ConstantInt>(Operands.front());
    if (!Index)
      return false;
    size_t Picked = Index->getLimitedValue(Marker.Names.size() - 1);
    Marker.Names = {Marker.Names[Picked]};
    if (!Marker.Ids.empty())
      Marker.Ids = {Marker.Ids[Picked]};
    Marker.Named = Placeholder::Fixed;
    Operands.erase(Operands.begin());
    return true;
  }

  bool resolveWord(CallBase &Call, Value *&Word) {
    Value *Written = Word;
    PossibleWords Possible = findPossibleWords(Finder, Word);
    if (Possible.IsIncomplete || Possible.Words.size() != 1)
      return false;
    uint32_t Known = Possible.Words.front();
    if (Call.getIntrinsicID() == Intrinsic::amdgcn_s_ttracedata_imm)
      Known &= MaxImmediateWord;
    Word = ConstantInt::get(Call.getContext(), APInt(32, Known));
    return Word != Written;
  }

  void eraseReplaced() {
    SmallVector<WeakTrackingVH> MaybeDead;
    for (CallBase *Call : Replaced) {
      if (auto *Invoke = dyn_cast<InvokeInst>(Call))
        Call = changeToCall(Invoke);
      for (Value *Operand : Call->args())
        if (isa<Instruction>(Operand))
          MaybeDead.emplace_back(Operand);
      for (User *Output : Call->users())
        MaybeDead.emplace_back(Output);
      eraseMarker(*Call);
    }
    for (Instruction *Inst : Scaffolding)
      Inst->eraseFromParent();
    for (const WeakTrackingVH &Operand : MaybeDead)
      if (auto *Phi = dyn_cast_or_null<PHINode>(Operand))
        RecursivelyDeleteDeadPHINode(Phi);
      else if (Operand)
        RecursivelyDeleteTriviallyDeadInstructions(Operand);
  }

  void eraseSentinels() {
    for (Function &F : make_early_inc_range(Ctx.M)) {
      if (isScaffoldingHelper(F) && F.use_empty()) {
        Ctx.erase(F);
        continue;
      }
      if (!sentinelOperation(F))
        continue;
      F.removeDeadConstantUsers();
      if (F.use_empty()) {
        Ctx.erase(F);
      } else if (IsLastChance) {
        auto *User = dyn_cast<Instruction>(F.user_back());
        Ctx.error(User ? Subject(*User) : Subject(),
                  "the address of " + quoted(F.getName()) +
                      " is taken, but a marker can only be called directly");
      }
    }
  }

  PassContext &Ctx;
  /// Whether every marker must get a name now, since no later pass will try.
  bool IsLastChance;
  OriginFinder Finder;
  SmallVector<CallBase *> Replaced;
  SetVector<Instruction *> Scaffolding;
  SetVector<GlobalVariable *> Strings;
};
} // namespace

void sqtt::resolveMarkers(PassContext &Ctx) {
  Resolver(Ctx, /*IsLastChance=*/false).run();
}

void sqtt::settleMarkerNames(PassContext &Ctx) {
  Resolver(Ctx, /*IsLastChance=*/true).run();
}

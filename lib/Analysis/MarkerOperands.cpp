//===- MarkerOperands.cpp - The names and words a marker may get ----------===//

#include "Analysis/MarkerOperands.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace sqtt;

static std::optional<NameLiteral>
literalAt(OriginFinder::PointerTarget Location) {
  auto *Global = dyn_cast<GlobalVariable>(Location.Object);
  if (!Global || !Location.Offset || *Location.Offset < 0)
    return std::nullopt;
  LLVMContext &Context = Global->getContext();
  Constant *Pointer = Global;
  if (*Location.Offset)
    Pointer = ConstantExpr::getGetElementPtr(
        Type::getInt8Ty(Context), Global,
        ConstantInt::get(Type::getInt64Ty(Context), *Location.Offset));

  // An array of its own is one name, with any NUL inside it. In a table of
  // names, or a zero initializer, the first NUL ends the name.
  bool IsWholeArray = Global->hasInitializer() &&
                      isa<ConstantDataArray>(Global->getInitializer());
  StringRef Text;
  if (!getConstantStringInfo(Pointer, Text, /*TrimAtNul=*/!IsWholeArray))
    return std::nullopt;
  return NameLiteral{Text.rtrim('\0').str(), Pointer};
}

PossibleNames sqtt::findPossibleNames(OriginFinder &Finder, Value *Name,
                                      bool ThroughCalls) {
  Origins Origin = Finder.find(Name, ThroughCalls);
  PossibleNames Names;
  Names.IsIncomplete = Origin.IsIncomplete || Origin.Sources.empty();
  for (Value *Source : Origin.Sources) {
    if (std::optional<NameLiteral> Literal = literalAt(Finder.targetOf(Source)))
      Names.Literals.push_back(std::move(*Literal));
    else
      Names.IsIncomplete = true;
  }
  auto KeyOf = [](const NameLiteral &Literal) {
    return std::pair(StringRef(Literal.Text),
                     getUnderlyingObject(Literal.Pointer)->getName());
  };
  sort(Names.Literals, [&](const NameLiteral &A, const NameLiteral &B) {
    return KeyOf(A) < KeyOf(B);
  });
  return Names;
}

namespace {
/// Folds the arithmetic that encodes a word, which is still there at -O0.
class WordEvaluator {
public:
  explicit WordEvaluator(OriginFinder &Finder) : Finder(Finder) {}

  SmallVector<Constant *, 2> evaluate(Value *V) {
    SmallVector<Constant *, 2> Results;
    if (++Evaluations > MaxEvaluations) {
      IsIncomplete = true;
      return Results;
    }
    auto Add = [&](Value *Result) {
      if (isa_and_nonnull<ConstantInt>(Result) && Results.size() < MaxWords)
        Results.push_back(cast<Constant>(Result));
      else
        IsIncomplete = true;
    };
    Origins Origin = Finder.find(V, /*ThroughCalls=*/true);
    IsIncomplete |= Origin.IsIncomplete || Origin.Sources.empty();
    for (Value *Source : Origin.Sources) {
      if (auto *Op = dyn_cast<BinaryOperator>(Source)) {
        SmallVector<Constant *, 2> Rights = evaluate(Op->getOperand(1));
        for (Constant *Left : evaluate(Op->getOperand(0)))
          for (Constant *Right : Rights)
            Add(ConstantFoldBinaryInstruction(Op->getOpcode(), Left, Right));
      } else if (auto *Cast = dyn_cast<CastInst>(Source)) {
        for (Constant *Operand : evaluate(Cast->getOperand(0)))
          Add(ConstantFoldCastInstruction(Cast->getOpcode(), Operand,
                                          Cast->getType()));
      } else {
        Add(Source);
      }
    }
    return Results;
  }

  bool isIncomplete() const { return IsIncomplete; }

private:
  static constexpr unsigned MaxEvaluations = 32;
  static constexpr unsigned MaxWords = 256;

  OriginFinder &Finder;
  unsigned Evaluations = 0;
  bool IsIncomplete = false;
};
} // namespace

PossibleWords sqtt::findPossibleWords(OriginFinder &Finder, Value *Word) {
  WordEvaluator Evaluator(Finder);
  PossibleWords Result;
  for (Constant *Value : Evaluator.evaluate(Word))
    Result.Words.push_back(
        cast<ConstantInt>(Value)->getValue().zextOrTrunc(32).getZExtValue());
  sort(Result.Words);
  Result.Words.erase(llvm::unique(Result.Words), Result.Words.end());
  Result.IsIncomplete = Evaluator.isIncomplete();
  return Result;
}

//===- MarkerOperands.cpp - The names and words a marker may get ----------===//

#include "Analysis/MarkerOperands.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace sqtt;

static std::optional<NameLiteral> literalAt(OriginFinder::Place Where) {
  auto *Global = dyn_cast<GlobalVariable>(Where.Object);
  if (!Global || !Where.Offset || *Where.Offset < 0)
    return std::nullopt;
  LLVMContext &Context = Global->getContext();
  Constant *Pointer = Global;
  if (*Where.Offset)
    Pointer = ConstantExpr::getGetElementPtr(
        Type::getInt8Ty(Context), Global,
        ConstantInt::get(Type::getInt64Ty(Context), *Where.Offset));

  // An array of its own is one name, with any NUL inside it. In a table of
  // names, or a zero initializer, the first NUL ends the name.
  bool IsOwnArray = Global->hasInitializer() &&
                    isa<ConstantDataArray>(Global->getInitializer());
  StringRef Text;
  if (!getConstantStringInfo(Pointer, Text, /*TrimAtNul=*/!IsOwnArray))
    return std::nullopt;
  return NameLiteral{Text.rtrim('\0').str(), Pointer};
}

PossibleNames sqtt::findPossibleNames(OriginFinder &Finder, Value *Name,
                                      bool ThroughCalls) {
  Origins Found = Finder.find(Name, ThroughCalls);
  PossibleNames Names;
  Names.IsOpen = Found.IsOpen || Found.Sources.empty();
  for (Value *Source : Found.Sources) {
    if (std::optional<NameLiteral> Literal = literalAt(Finder.placeOf(Source)))
      Names.Literals.push_back(std::move(*Literal));
    else
      Names.IsOpen = true;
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
    if (++Steps > MaxSteps) {
      IsOpen = true;
      return Results;
    }
    auto Add = [&](Value *Result) {
      if (isa_and_nonnull<ConstantInt>(Result) && Results.size() < MaxWords)
        Results.push_back(cast<Constant>(Result));
      else
        IsOpen = true;
    };
    Origins Found = Finder.find(V, /*ThroughCalls=*/true);
    IsOpen |= Found.IsOpen || Found.Sources.empty();
    for (Value *Source : Found.Sources) {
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

  bool isOpen() const { return IsOpen; }

private:
  static constexpr unsigned MaxSteps = 32;
  static constexpr unsigned MaxWords = 256;

  OriginFinder &Finder;
  unsigned Steps = 0;
  bool IsOpen = false;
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
  Result.IsOpen = Evaluator.isOpen();
  return Result;
}

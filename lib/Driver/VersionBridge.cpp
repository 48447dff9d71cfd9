//===- VersionBridge.cpp - Carry IR of another LLVM through ours ----------===//

#include "Driver/VersionBridge.h"
#include "Support/LLVMVersions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace sqtt;

//===----------------------------------------------------------------------===//
// Intrinsics
//
// LLVM takes a declaration of an intrinsic that it does not know for an opaque
// function, which is what we want. But it may mistake a new intrinsic for an
// old one, if the name only extends the old name or the operands have changed.
// Such a declaration gets a prefix that no intrinsic has.
//===----------------------------------------------------------------------===//

constexpr StringLiteral OpaquePrefix = "llvm.sqtt.opaque.";
/// On a call that stands in for an unknown intrinsic, this metadata names it.
constexpr StringLiteral StandInTag = "sqtt.stands.in.for";

/// Whether LLVM would take the end of \p Name for the types of an overloaded
/// intrinsic, although it is something else.
static bool extendsKnownIntrinsic(StringRef Name) {
  Intrinsic::ID Id = lookupIntrinsic(Name);
  if (Id == Intrinsic::not_intrinsic)
    return false;
  static const Regex TypeSuffix(R"(^($|\.((p|i|f|bf|v|a)[0-9]|sl?_)))");
  return !TypeSuffix.match(Name.substr(Intrinsic::getBaseName(Id).size()));
}

static bool isKnownIntrinsic(StringRef Name, FunctionType *Signature) {
  Intrinsic::ID Id = lookupIntrinsic(Name);
  SmallVector<Type *> OverloadTypes;
  return Id != Intrinsic::not_intrinsic &&
         Intrinsic::getIntrinsicSignature(Id, Signature, OverloadTypes);
}

static Function *declareLike(Function &Model, const Twine &Name) {
  return cast<Function>(Model.getParent()
                            ->getOrInsertFunction(Name.str(),
                                                  Model.getFunctionType(),
                                                  Model.getAttributes())
                            .getCallee());
}

/// LLVM 23 has an asynchronous form of each load to LDS, with the same
/// operands. The passes can trace such a load if the plain form stands in for
/// it.
static void standInForAsyncLoad(Function &AsyncLoad, StringRef Name) {
  auto [Front, Back] = Name.split("load.async.");
  std::string PlainName = (Front + "load." + Back).str();
  if (Back.empty() || extendsKnownIntrinsic(PlainName) ||
      !isKnownIntrinsic(PlainName, AsyncLoad.getFunctionType()))
    return;
  LLVMContext &Context = AsyncLoad.getContext();
  for (User *U : AsyncLoad.users())
    if (auto *Call = dyn_cast<CallBase>(U))
      Call->setMetadata(StandInTag,
                        MDNode::get(Context, MDString::get(Context, Name)));
  AsyncLoad.replaceAllUsesWith(declareLike(AsyncLoad, PlainName));
  AsyncLoad.eraseFromParent();
}

void VersionBridge::importIntrinsics(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    if (!F.isIntrinsic() || isKnownIntrinsic(F.getName(), F.getFunctionType()))
      continue;
    StringRef Unprefixed = F.getName();
    Unprefixed.consume_front(OpaquePrefix);
    std::string Name = Unprefixed.str();
    if (F.getIntrinsicID() != Intrinsic::not_intrinsic)
      F.setName(OpaquePrefix + Name);
    if (F.use_empty())
      continue;
    UnknownIntrinsic = Name;
    standInForAsyncLoad(F, Name);
  }
}

void VersionBridge::exportModule(Module &M) const {
  if (!ForeignTriple.empty())
    M.setTargetTriple(tripleArgument(Triple(ForeignTriple)));
  for (Function &F : M)
    if (StringRef Name = F.getName(); Name.consume_front(OpaquePrefix))
      F.setName(Name.str());
  if (UnknownIntrinsic.empty())
    return;
  unsigned TagKind = M.getMDKindID(StandInTag);
  for (Function &F : M)
    for (Instruction &Inst : instructions(F))
      if (MDNode *Tag = Inst.getMetadata(TagKind)) {
        auto &Call = cast<CallBase>(Inst);
        Call.setCalledFunction(
            declareLike(*Call.getCalledFunction(),
                        cast<MDString>(Tag->getOperand(0))->getString()));
        Call.setMetadata(TagKind, nullptr);
      }
}

//===----------------------------------------------------------------------===//
// The triple and the text
//===----------------------------------------------------------------------===//

Triple VersionBridge::importTriple(StringRef Name) {
  // LLVM 23 calls the architecture `amdgpu`, and may append a version to it.
  Triple TT(Name);
  if (TT.getArch() == Triple::UnknownArch && Name.starts_with("amdgpu")) {
    ForeignTriple = Name;
    TT.setArch(Triple::amdgcn);
  }
  return TT;
}

/// The value of \p Token, if it is a floating-point literal that only LLVM 23
/// and later read: bits after `f0x`, an infinity or a NaN by its name, or a
/// decimal that must be rounded to \p Format.
static std::optional<APFloat> parseNewLiteral(StringRef Token,
                                              const fltSemantics &Format) {
  if (Token.consume_front("f0x")) {
    APInt Bits;
    unsigned Width = APFloat::getSizeInBits(Format);
    if (Token.getAsInteger(16, Bits) || Bits.getActiveBits() > Width)
      return std::nullopt;
    return APFloat(Format, Bits.zextOrTrunc(Width));
  }

  bool IsNegative = Token.consume_front("-");
  bool HasSign = IsNegative || Token.consume_front("+");
  bool IsNumber = Token.contains('.') && isDigit(Token.front());
  if (!IsNumber && (!HasSign || Token.empty() || !isAlpha(Token.front())))
    return std::nullopt;
  APFloat Value(Format);
  std::optional<APFloat::opStatus> Status =
      expectedToOptional(Value.convertFromString(
          Token == "qnan" ? "nan" : Token, APFloat::rmNearestTiesToEven));
  if (!Status ||
      (IsNumber && *Status == APFloat::opOK && !Token.starts_with("0x")))
    return std::nullopt;
  return IsNegative ? -Value : Value;
}

/// The string, comment, word or single character that \p Text begins with.
static StringRef firstToken(StringRef Text) {
  if (Text.starts_with("\""))
    return Text.take_front(std::min(Text.find('"', 1), Text.size()) + 1);
  if (Text.starts_with(";"))
    return Text.take_until([](char C) { return C == '\n' || C == '\r'; });
  StringRef Word = Text.take_while(
      [](char C) { return isAlnum(C) || StringRef("_.$%@!#+-:").contains(C); });
  // A NaN may have a payload in brackets.
  if (is_contained({"+nan(", "-nan(", "+snan(", "-snan("},
                   Text.take_front(Word.size() + 1)))
    return Text.take_front(std::min(Text.find(')'), Text.size()) + 1);
  return Word.empty() ? Text.take_front() : Word;
}

static std::string rewriteText(StringRef Text, LLVMContext &Context,
                               bool WithLiterals) {
  std::string Result;
  raw_string_ostream OS(Result);
  // A literal has the floating-point type that was named last.
  const fltSemantics *Format = &APFloat::IEEEdouble();
  while (!Text.empty()) {
    StringRef Token = firstToken(Text);
    Text = Text.drop_front(Token.size());
    Format = StringSwitch<const fltSemantics *>(Token)
                 .Case("half", &APFloat::IEEEhalf())
                 .Case("bfloat", &APFloat::BFloat())
                 .Case("float", &APFloat::IEEEsingle())
                 .Case("double", &APFloat::IEEEdouble())
                 .Case("x86_fp80", &APFloat::x87DoubleExtended())
                 .Case("fp128", &APFloat::IEEEquad())
                 .Default(Format);
    if (Token.starts_with("@llvm.amdgcn.") &&
        extendsKnownIntrinsic(Token.drop_front()))
      OS << '@' << OpaquePrefix << Token.drop_front();
    else if (std::optional<APFloat> Value =
                 WithLiterals ? parseNewLiteral(Token, *Format) : std::nullopt)
      ConstantFP::get(Context, *Value)->printAsOperand(OS, /*PrintType=*/false);
    else
      OS << Token;
  }
  return Result;
}

/// The text is parsed in a context of its own, since a context keeps the names
/// of types.
static bool canParse(StringRef Text) {
  LLVMContext Context;
  Module M("", Context);
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), SMLoc());
  SMDiagnostic Diag;
  return !LLParser(Text, Sources, Diag, &M, /*Index=*/nullptr, Context)
              .Run(/*UpgradeDebugInfo=*/false);
}

// The type of a literal is only guessed, so none is changed in a text that our
// LLVM reads as it is.
std::string VersionBridge::importText(StringRef Text, LLVMContext &Context) {
  std::string AsWritten = rewriteText(Text, Context, /*WithLiterals=*/false),
              Rewritten = rewriteText(Text, Context, /*WithLiterals=*/true);
  return AsWritten == Rewritten || canParse(AsWritten) ? std::move(AsWritten)
                                                       : std::move(Rewritten);
}

std::string VersionBridge::dropNewAttributes(StringRef Text) {
  // The first is only a hint, and AMD GPUs have no memory of the second kind.
  Regex NewAttribute(" nocreateundeforpoison|, target_mem[0-9]: [a-z]+");
  std::string Result;
  ListSeparator LineBreak("\n");
  for (StringRef Line : split(Text, '\n')) {
    std::string Kept = Line.str();
    while (Line.starts_with("attributes #") && NewAttribute.match(Kept))
      Kept = NewAttribute.sub("", Kept);
    (Result += LineBreak) += Kept;
  }
  return Result;
}

//===- Placeholder.cpp - A marker that is not lowered yet -----------------===//

#include "sqtt/Analysis/Placeholder.h"
#include "Analysis/MarkerAssembly.h"
#include "Analysis/Places.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace sqtt;

/// Indexed by Placeholder::Operation.
constexpr StringLiteral OperationNames[] = {
    "enter", "exit", "transition", "point", "data", "address", "word"};
constexpr StringLiteral Prefix = "; sqtt.";

MarkerAction Placeholder::action() const {
  if (opensScope())
    return closesScope() ? MarkerAction::Transition : MarkerAction::Enter;
  return closesScope() ? MarkerAction::Exit : MarkerAction::Point;
}

AddressRecord Placeholder::record() const {
  return AddressRecord::fromName(Names.front()).value_or(AddressRecord());
}

static void appendEscaped(std::string &Out, StringRef Text) {
  for (auto [Index, C] : enumerate(Text)) {
    bool AtEdge = Index == 0 || Index + 1 == Text.size();
    if (isPrint(C) && !StringRef("%$@|{}\\\"/").contains(C) &&
        (C != ' ' || !AtEdge))
      Out += C;
    else
      Out += '%' + toHex(StringRef(&C, 1));
  }
}

static std::string unescape(StringRef Text) {
  std::string Out;
  while (!Text.empty()) {
    uint8_t Byte = Text[0];
    size_t Length = Text.starts_with("$$") ? 2 : 1;
    if (Byte == '%' && Text.size() >= 3 &&
        tryGetHexFromNibbles(Text[1], Text[2], Byte))
      Length = 3;
    Out += static_cast<char>(Byte);
    Text = Text.drop_front(Length);
  }
  return Out;
}

static std::string joinIds(ArrayRef<uint32_t> Ids, StringRef Separator) {
  return join(map_range(Ids, [](uint32_t Id) { return utostr(Id); }),
              Separator);
}

std::string Placeholder::str() const {
  SmallVector<std::string, 4> Details;
  if (From != User && Op != Address)
    Details.emplace_back(From == Function ? "function" : "builtin");
  if (Unit)
    Details.push_back("unit=" + utostr(Unit));
  if (Named != Fixed)
    Details.emplace_back(Named == Choice ? "choice" : "pending");
  if (IsMasked)
    Details.emplace_back("masked");
  if (IsScattered)
    Details.emplace_back("scattered");
  if (Addend)
    Details.push_back("add=" + itostr(Addend));
  if (Stride)
    Details.push_back("compact=" + utostr(Stride));
  if (!Accesses.empty())
    Details.push_back("accesses=" + formatAccesses(Accesses));
  if (!Ids.empty())
    Details.push_back("id=" + joinIds(Ids, ":"));
  if (Clock.isPacked())
    Details.push_back("clock=" + joinIds({Clock.Bits, Clock.Shift}, ":"));

  std::string Text = OperationNames[Op].str();
  if (!Details.empty())
    Text += '(' + join(Details, ",") + ')';
  for (auto [Index, Name] : enumerate(Names)) {
    Text += Index ? '|' : ' ';
    appendEscaped(Text, Name);
  }
  if (!Location.empty()) {
    Text += '@';
    appendEscaped(Text, Location);
  }
  return Text;
}

std::string Placeholder::describe() const {
  std::string Text = OperationNames[Op].str();
  if (From == Function)
    Text += " function";
  if (Named == Pending)
    Text += " with a name not known yet";
  for (auto [Index, Name] : enumerate(Names))
    Text += (Index ? " or " : " ") + quoted(Name);
  if (Stride)
    Text += ", compact, for " + utostr(std::max<size_t>(Accesses.size(), 1)) +
            (Accesses.size() > 1 ? " accesses" : " access");
  if (!Ids.empty())
    Text += " (id " + joinIds(Ids, " or ") + ')';
  if (Clock.isPacked())
    Text += " with the clock";
  return Text;
}

/// Applies one item of the list in parentheses. Returns false if it is wrong.
static bool parseDetail(StringRef Detail, Placeholder &Marker) {
  if (Detail.consume_front("add="))
    return to_integer(Detail, Marker.Addend, 10);
  if (Detail.consume_front("unit="))
    return to_integer(Detail, Marker.Unit, 10);
  if (Detail.consume_front("compact="))
    return to_integer(Detail, Marker.Stride, 10) && Marker.Stride &&
           Marker.Stride <= Placeholder::MaxStride &&
           Marker.Op == Placeholder::Address;
  if (Detail.consume_front("accesses=")) {
    Marker.Accesses = parseAccesses(Detail).value_or(std::vector<SiteAccess>());
    return !Marker.Accesses.empty();
  }
  if (Detail.consume_front("id="))
    return all_of(split(Detail, ':'), [&](StringRef Text) {
      uint32_t &Id = Marker.Ids.emplace_back();
      return to_integer(Text, Id, 10) && Id > 0 && Id <= MaxMarkerId;
    });
  if (Detail.consume_front("clock=")) {
    auto [Bits, Shift] = Detail.split(':');
    return to_integer(Bits, Marker.Clock.Bits, 10) &&
           to_integer(Shift, Marker.Clock.Shift, 10) && Marker.Clock.isValid();
  }
  if (Detail == "function")
    Marker.From = Placeholder::Function;
  else if (Detail == "builtin")
    Marker.From = Placeholder::Builtin;
  else if (Detail == "choice")
    Marker.Named = Placeholder::Choice;
  else if (Detail == "pending")
    Marker.Named = Placeholder::Pending;
  else if (Detail == "masked")
    Marker.IsMasked = true;
  else if (Detail == "scattered")
    Marker.IsScattered = true;
  else
    return false;
  return true;
}

static Error parseNames(StringRef Text, Placeholder &Marker) {
  if (Marker.Named != Placeholder::Fixed &&
      (Marker.From != Placeholder::User || !Marker.needsId()))
    return createStringError("only a user's name can vary");
  if (Marker.From == Placeholder::Function) {
    auto [Name, Location] = Text.split('@');
    Marker.Names = {unescape(Name)};
    Marker.Location = unescape(Location);
  } else if (Marker.Named == Placeholder::Choice) {
    for (StringRef Name : split(Text, '|'))
      Marker.Names.push_back(unescape(Name));
  } else if (Marker.Named == Placeholder::Fixed && Marker.needsId()) {
    Marker.Names = {unescape(Text)};
  }
  if (is_contained(Marker.Names, ""))
    return createStringError("the name is missing");
  if (!Marker.Ids.empty() && Marker.Ids.size() != Marker.idCount())
    return createStringError("there must be one id for each name");
  if (Marker.Op == Placeholder::Address &&
      !AddressRecord::fromName(Marker.Names.front()))
    return createStringError("no address record has this name");
  if (Marker.Stride &&
      (Marker.IsMasked || Marker.IsScattered || Marker.Addend ||
       Marker.record().Layout == AddressLayout::StructBuffer))
    return createStringError("this record cannot be compact");
  return Error::success();
}

Expected<Placeholder> Placeholder::parse(StringRef Text) {
  Text = Text.trim();
  if (Text.find_first_of("\r\n") != StringRef::npos)
    return createStringError("it must be one line");
  StringRef Keyword =
      Text.take_until([](char C) { return isSpace(C) || C == '('; });
  const StringLiteral *OperationName = find(OperationNames, Keyword);
  if (OperationName == std::end(OperationNames))
    return createStringError("unknown operation " + quoted(Keyword));
  Placeholder Marker(static_cast<Operation>(OperationName - OperationNames));

  Text = Text.drop_front(Keyword.size());
  if (Text.consume_front("(")) {
    if (!Text.contains(')'))
      return createStringError("')' is missing");
    StringRef Details;
    std::tie(Details, Text) = Text.split(')');
    for (StringRef Detail : split(Details, ','))
      if (!parseDetail(Detail, Marker))
        return createStringError("bad detail " + quoted(Detail));
  }
  if (Marker.Op == Address)
    Marker.From = Builtin;
  if (Error Err = parseNames(Text.ltrim(), Marker))
    return Err;
  return Marker;
}

/// The text of \p Call after `; sqtt.`, if it is a placeholder.
static std::optional<StringRef> placeholderText(const CallBase &Call) {
  const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (!Asm)
    return std::nullopt;
  StringRef Text = StringRef(Asm->getAsmString()).ltrim();
  if (!Text.consume_front(";"))
    return std::nullopt;
  Text = Text.ltrim(" \t");
  return Text.consume_front("sqtt.") ? std::optional(Text) : std::nullopt;
}

bool sqtt::isPlaceholder(const CallBase &Call) {
  return placeholderText(Call).has_value();
}

/// One letter for each operand that \p Marker needs: `i` for an i32, `p` for a
/// pointer, and `v` for any value that converts to a word.
static std::string operandKinds(const Placeholder &Marker) {
  std::string Kinds;
  if (Marker.Named != Placeholder::Fixed)
    Kinds += Marker.Named == Placeholder::Choice ? 'i' : 'p';
  if (Marker.Op == Placeholder::Data || Marker.Op == Placeholder::Word)
    Kinds += 'v';
  if (Marker.Op != Placeholder::Address)
    return Kinds;
  AddressRecord Record = Marker.record();
  if (Record.Layout == AddressLayout::Pointer ||
      Record.Layout == AddressLayout::Lds)
    Kinds += 'p';
  else
    Kinds.append(Record.sharedWords() + Record.wordsPerLane(), 'i');
  return Kinds.append(Marker.IsMasked ? 1 : 0, 'i');
}

Expected<Placeholder> sqtt::readPlaceholder(const CallBase &Call) {
  Expected<Placeholder> Marker =
      Placeholder::parse(placeholderText(Call).value_or(""));
  if (!Marker)
    return Marker;
  if (!isa<CallInst>(Call))
    return createStringError("it must be a plain call");
  std::string Kinds = operandKinds(*Marker);
  if (Kinds.size() != Call.arg_size())
    return createStringError("it needs %zu operands but has %u", Kinds.size(),
                             Call.arg_size());
  for (auto [Index, Kind] : enumerate(Kinds)) {
    Type *Ty = Call.getArgOperand(Index)->getType();
    bool IsScalar = Ty->isIntOrPtrTy() || Ty->isFloatingPointTy();
    if (!IsScalar || (Kind == 'i' && !Ty->isIntegerTy(32)) ||
        (Kind == 'p' && !Ty->isPointerTy()))
      return createStringError("operand %zu has the wrong type", Index);
  }
  return Marker;
}

void sqtt::setMarkerAttributes(CallBase &Call) {
  // Without `convergent`, jump threading copies a marker into both arms of a
  // branch, and a wave runs both. Without `nounwind` and `willreturn`, loads
  // and stores are not merged across it.
  AttrBuilder Attrs(Call.getContext());
  for (Attribute::AttrKind Kind : {Attribute::Convergent, Attribute::NoMerge,
                                   Attribute::NoUnwind, Attribute::WillReturn})
    Attrs.addAttribute(Kind);
  Attrs.addMemoryAttr(MemoryEffects::inaccessibleMemOnly());
  Call.setAttributes(AttributeList::get(Call.getContext(),
                                        AttributeList::FunctionIndex, Attrs));
}

bool sqtt::isCanonicalPlaceholder(const CallBase &Call) {
  const auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand());
  return Asm && Asm->hasSideEffects() && Call.getType()->isVoidTy() &&
         Call.isConvergent() && Call.cannotMerge() && Call.doesNotThrow() &&
         Call.hasFnAttr(Attribute::WillReturn) &&
         Call.getMemoryEffects() == MemoryEffects::inaccessibleMemOnly();
}

CallInst *sqtt::createAssembly(IRBuilderBase &Builder, Type *Result,
                               StringRef Text, StringRef Constraints,
                               ArrayRef<Value *> Operands,
                               bool HasSideEffects) {
  auto Types = to_vector(map_range(Operands, std::mem_fn(&Value::getType)));
  return Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Result, Types, /*isVarArg=*/false), Text,
                     Constraints, HasSideEffects),
      Operands);
}

CallInst *sqtt::createPlaceholder(IRBuilderBase &Builder,
                                  const Placeholder &Marker,
                                  ArrayRef<Value *> Operands) {
  CallInst *Call = createAssembly(
      Builder, Builder.getVoidTy(), Prefix.str() + Marker.str(),
      join(SmallVector<StringRef, 6>(Operands.size(), "v"), ","), Operands);
  setMarkerAttributes(*Call);
  return Call;
}

//===- EmitFuncmap.cpp - The funcmap as a global --------------------------===//

#include "Transforms/Lower/EmitFuncmap.h"
#include "Analysis/CallOrder.h"
#include "Analysis/Places.h"
#include "Transforms/PassContext.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral IdsSymbol =
    "__sqtt_marker_ids__link_several_units_with_sqtt_cc_or_SQTT_DEFER_and_"
    "full_LTO";

static const ConstantDataArray *funcmapIn(const GlobalVariable &Global) {
  if (Global.getSection() != StringRef(FuncmapSection) ||
      !Global.hasInitializer())
    return nullptr;
  const auto *Bytes = dyn_cast<ConstantDataArray>(Global.getInitializer());
  return Bytes && Bytes->isString() ? Bytes : nullptr;
}

std::string sqtt::existingFuncmapText(const Module &M) {
  std::string Text;
  for (const GlobalVariable &Global : M.globals())
    if (const ConstantDataArray *Bytes = funcmapIn(Global))
      Text += Bytes->getAsString().rtrim('\0').str() + '\0';
  return Text;
}

/// A unit cannot tell whether a link will follow, and ids that it gave out
/// alone may mean something else in another unit. So each unit with ids defines
/// one symbol, whose name is the message of a link that fails. Units may share
/// numeric ids, which the user chose, so a unit with only those puts the symbol
/// in a comdat. <sqtt/markers.h> defines the same symbol for its numeric
/// markers.
static void claimIds(Module &M, const Funcmap &Map) {
  if (Map.Markers.empty())
    return;
  Type *Byte = Type::getInt8Ty(M.getContext());
  auto *Claim = new GlobalVariable(M, Byte, /*isConstant=*/true,
                                   GlobalValue::ExternalLinkage,
                                   Constant::getNullValue(Byte), IdsSymbol);
  Claim->setVisibility(GlobalValue::HiddenVisibility);
  if (all_of(Map.Markers, [](const auto &Row) {
        return Row.second.Name == numericName(Row.first);
      }))
    Claim->setComdat(M.getOrInsertComdat(IdsSymbol));
  appendToUsed(M, Claim);
}

/// AMD's tools read only the first section of the name, so there is one global.
static void replaceFuncmaps(Module &M, StringRef Text) {
  SmallVector<GlobalValue *> Replaced;
  for (GlobalAlias &Export : M.aliases())
    if (auto *Table = dyn_cast<GlobalVariable>(Export.getAliasee());
        Table && funcmapIn(*Table))
      Replaced.push_back(&Export);
  for (GlobalVariable &Global : M.globals())
    if (funcmapIn(Global) || Global.getName() == IdsSymbol)
      Replaced.push_back(&Global);
  Constant *Bytes = ConstantDataArray::getString(M.getContext(), Text);
  auto *Funcmap = new GlobalVariable(M, Bytes->getType(), /*isConstant=*/true,
                                     GlobalValue::InternalLinkage, Bytes);
  Funcmap->setSection(FuncmapSection);
  Funcmap->setAlignment(Align(1));
  eraseGlobals(M, Replaced);
  Funcmap->setName(".sqtt_func_id_map");
  // An exported symbol keeps the section under `--gc-sections`. LLVM sets no
  // flag for that on this target.
  GlobalAlias *Export = GlobalAlias::create(
      GlobalValue::WeakODRLinkage,
      "__sqtt_funcmap_" + utohexstr(xxh3_64bits(Text)), Funcmap);
  Export->setVisibility(GlobalValue::ProtectedVisibility);
  appendToUsed(M, {Funcmap, Export});
}

/// The wave size of the address records in \p Map, or 0 if it has none.
static uint32_t recordWaveSize(PassContext &Ctx, const Funcmap &Map) {
  SmallSetVector<uint32_t, 2> Sizes;
  for (const auto &[Id, Marker] : Map.Markers)
    if (std::optional<AddressRecord> Record =
            AddressRecord::fromName(Marker.Name))
      if (std::optional<uint32_t> Size = Record->waveSize(Marker.PayloadWords))
        Sizes.insert(*Size);
  if (Sizes.size() > 1)
    Ctx.warn({},
             "the module has address records of both wave sizes; each has "
             "its own payload count, but the funcmap's W row fits only some");
  return Sizes.empty() ? 0 : Sizes.front();
}

void sqtt::emitFuncmap(PassContext &Ctx) {
  std::string Text = existingFuncmapText(Ctx.M);
  Funcmap Old = parseFuncmap(Text).Map;
  StringSet<> OldKernels;
  for (const FuncmapKernel &Kernel : Old.Kernels)
    OldKernels.insert(Kernel.Name);

  Funcmap New;
  for (const LedgerEntry &Entry : Ctx.State.Ledger)
    if (Entry.Id && !Old.Markers.count(Entry.Id))
      New.Markers[Entry.Id] = Entry.Marker;
  for (const Function *F : Ctx.functions())
    if (isKernel(*F) && F->hasName() && !OldKernels.contains(F->getName()))
      New.Kernels.push_back({F->getName().str(), definitionPlace(*F)});
  New.WaveSize = recordWaveSize(Ctx, New);
  if (Ctx.State.Clock != Old.Clock)
    New.Clock = Ctx.State.Clock;
  // Even rows for kernels alone would move the code away from its descriptors.
  if (New.empty() || (*Ctx.Opts.Mode == MarkerMode::Static &&
                      New.Markers.empty() && Old.empty()))
    return;
  replaceFuncmaps(Ctx.M, Text + writeFuncmap(New));
  New.Markers.merge(Old.Markers);
  claimIds(Ctx.M, New);
}

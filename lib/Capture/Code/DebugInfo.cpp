//===- DebugInfo.cpp - The source lines of a code object ------------------===//

#include "Capture/Code/DebugInfo.h"
#include "sqtt/Format/StaticScope.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;
using namespace sqtt;

constexpr auto AbsolutePaths =
    DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath;

DebugInfo::DebugInfo(MemoryBufferRef File) {
  runGuarded([&] { open(File); });
}

DebugInfo::~DebugInfo() = default;

void DebugInfo::noteDamage(Error Err) {
  std::string Message = toString(std::move(Err));
  if (Damage.empty())
    Damage = StringRef(Message).split('\n').first;
}

void DebugInfo::runGuarded(function_ref<void()> Read) {
  CrashRecoveryContext::Enable();
  if (CrashRecoveryContext().RunSafely(Read))
    return;
  BuryPointer(std::move(Dwarf));
  noteDamage(createStringError("LLVM's reader crashed on it"));
}

/// Returns whether the line table of \p Unit covers an address that some unit
/// claims. A unit without code passes too.
static bool fitsLineTable(DWARFContext &Dwarf, DWARFUnit &Unit) {
  const DWARFDebugLine::LineTable *Table = Dwarf.getLineTableForUnit(&Unit);
  if (!Table)
    return false;
  return !Unit.getUnitDIE().find({dwarf::DW_AT_low_pc, dwarf::DW_AT_ranges}) ||
         any_of(Table->Sequences, [&](const DWARFDebugLine::Sequence &Lines) {
           return Dwarf.getCompileUnitForCodeAddress(Lines.LowPC);
         });
}

void DebugInfo::open(MemoryBufferRef File) {
  // An ELF header that LLVM refuses, such as tinygrad's, comes with no DWARF.
  if (Error Err = object::ObjectFile::createELFObjectFile(File).moveInto(Elf))
    return File.getBuffer().contains(".debug_line")
               ? noteDamage(std::move(Err))
               : consumeError(std::move(Err));
  auto Note = [this](Error Err) { noteDamage(std::move(Err)); };
  Dwarf =
      DWARFContext::create(*Elf, DWARFContext::ProcessDebugRelocations::Process,
                           nullptr, "", Note, Note);
  StringRef Names = Dwarf->getDWARFObj().getStrSection();
  HasStaticScopes =
      Names.contains(StaticScopePrefix) || Names.contains(StaticFunctionPrefix);
  // LLVM ignores some faults silently, and then finds no line at all.
  bool HasUnits = false;
  Dwarf->getDWARFObj().forEachInfoSections(
      [&](const DWARFSection &Section) { HasUnits |= !Section.Data.empty(); });
  if (HasUnits && none_of(Dwarf->compile_units(), [&](const auto &Unit) {
        return fitsLineTable(*Dwarf, *Unit);
      }))
    noteDamage(createStringError("no unit has a line table for its code"));
}

void DebugInfo::addSources(DWARFUnit &Unit) {
  const DWARFDebugLine::LineTable *Table = Dwarf->getLineTableForUnit(&Unit);
  if (!Table)
    return;
  const DWARFDebugLine::Prologue &Header = Table->Prologue;
  // Files count from 0 in DWARF 5, and from 1 before it.
  uint64_t Index = Header.getVersion() < 5;
  for (const DWARFDebugLine::FileNameEntry &Entry : Header.FileNames) {
    std::string Path;
    if (!Table->getFileNameByIndex(Index++, Unit.getCompilationDir(),
                                   AbsolutePaths, Path)) {
      noteDamage(createStringError("the name of a file cannot be read"));
      continue;
    }
    CompiledSource &Source = Sources[Path].emplace_back();
    if (Header.ContentTypes.HasMD5 && Entry.Checksum != MD5::MD5Result{})
      Source.Checksum = Entry.Checksum;
    if (Header.ContentTypes.HasSource)
      Source.Text = dwarf::toStringRef(Entry.Source);
  }
}

/// In an object that is not linked, an address means nothing without its
/// section.
static uint64_t sectionOf(const object::ObjectFile &Elf, Bytes Code) {
  if (Elf.isRelocatableObject())
    for (const object::SectionRef &Section : Elf.sections())
      if (auto Contents = expectedToOptional(Section.getContents());
          Section.isText() && Contents && !Contents->empty() &&
          Contents->bytes_end() == Code.Data + Code.Size)
        return Section.getIndex();
  return object::SectionedAddress::UndefSection;
}

static std::optional<StaticScope> staticScopeOf(StringRef Name) {
  if (Name.consume_front(StaticScopePrefix))
    return StaticScope{Name.str(), false};
  if (Name.consume_front(StaticFunctionPrefix))
    return StaticScope{demangled(Name.str()), true};
  return std::nullopt;
}

/// A static scope is an inlined frame that has the true position. This gives
/// that position, and the scope, to the function round it.
static void foldStaticScopes(std::vector<SourceFrame> &Frames) {
  for (size_t Index = 0; Index + 1 < Frames.size();) {
    SourceFrame &Inner = Frames[Index], &Outer = Frames[Index + 1];
    std::optional<StaticScope> Scope = staticScopeOf(Inner.Symbol);
    if (!Scope) {
      ++Index;
      continue;
    }
    Outer.File = std::move(Inner.File);
    Outer.Line = Inner.Line;
    Outer.Discriminator = Inner.Discriminator;
    Outer.Scopes = std::move(Inner.Scopes);
    Outer.Scopes.insert(Outer.Scopes.begin(), std::move(*Scope));
    Frames.erase(Frames.begin() + ptrdiff_t(Index));
  }
}

std::vector<SourceFrame> DebugInfo::frames(uint64_t Address, Bytes Code) {
  DIInliningInfo Inlined;
  if (Dwarf)
    runGuarded([&] {
      Inlined = Dwarf->getInliningInfoForAddress(
          {Address, sectionOf(*Elf, Code)},
          {AbsolutePaths, DILineInfoSpecifier::FunctionNameKind::LinkageName});
      if (DWARFUnit *Unit = Dwarf->getCompileUnitForCodeAddress(Address);
          Unit && UnitsSeen.insert(Unit).second)
        addSources(*Unit);
    });

  std::vector<SourceFrame> Frames;
  for (uint32_t I = 0; I < Inlined.getNumberOfFrames(); ++I) {
    const DILineInfo &Frame = Inlined.getFrame(I);
    std::string Symbol =
        Frame.FunctionName == DILineInfo::BadString ? "" : Frame.FunctionName;
    if (Frame.FileName != DILineInfo::BadString)
      Frames.push_back({demangled(Symbol), Frame.FileName, Frame.Line, Symbol,
                        Frame.StartLine, Frame.Discriminator});
  }
  if (HasStaticScopes)
    foldStaticScopes(Frames);
  return Frames;
}

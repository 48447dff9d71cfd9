//===- Rewrite.cpp - Plant markers in a compiled code object --------------===//
//
// The original code stays where it is, so all that refers to it stays true.
// Each unit that gets markers is copied to a new section with the markers in
// it, and the descriptors and symbols are pointed at the copy.
//
//===----------------------------------------------------------------------===//

#include "sqtt/Rewrite/Rewrite.h"
#include "Rewrite/Kernels.h"
#include "Rewrite/LineTable.h"
#include "Rewrite/Plan.h"
#include "Support/LLVMVersions.h"
#include "Support/Text.h"
#include "TraceAnalysis/Regions/RegionExtents.h"
#include "sqtt/ISA/FunctionReader.h"
#include "sqtt/ISA/MatrixHazards.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::rewrite;

namespace {
/// The tools for code of one size of wave.
struct WaveTools {
  WaveTools(const CodeImage &Image, sqtt::Target Arch)
      : Reader(Image, Arch), Encoder(Arch) {}

  InstructionReader Reader;
  Assembler Encoder;
};

class ObjectRewriter {
public:
  ObjectRewriter(ElfEditor &Elf, const CodeImage &Image, ObjectContext &Context)
      : Elf(Elf), Image(Image), Context(Context), Code{Elf.freeAddress()} {}

  Error rewrite(MutableArrayRef<Kernel> Kernels);
  Error finish(msgpack::Document &Metadata);

private:
  WaveTools &toolsFor(sqtt::Target Arch) {
    return Tools.try_emplace(Arch.WaveSize, Image, Arch).first->second;
  }
  bool mayUseFunctions(const Kernel &TheKernel);
  Error rewriteUnit(ArrayRef<Kernel *> Kernels, ArrayRef<uint64_t> Functions);
  void growKernel(Kernel &TheKernel, const RegisterSet &Used,
                  const RegisterSet &Scratch);

  ElfEditor &Elf;
  const CodeImage &Image;
  ObjectContext &Context;
  NewCode Code;
  std::map<unsigned, WaveTools> Tools;
  /// The entries of the kernels that the options leave out.
  std::set<uint64_t> LeftOut;
  bool HasNewMetadata = false;
};
} // namespace

/// Returns the scratch registers of the code that \p Pending leads to, and
/// whether that code may go on in a function.
static std::pair<RegisterSet, bool> scratchFrom(const CodeUnit &Unit,
                                                const UnitPlan &Plan,
                                                std::vector<uint32_t> Pending) {
  RegisterSet Scratch;
  bool Calls = false;
  for (BitVector Seen(Unit.Code.size()); !Pending.empty();) {
    uint32_t Index = Pending.back();
    Pending.pop_back();
    if (Seen[Index])
      continue;
    Seen.set(Index);
    Scratch |= Plan.Scratch[Index];
    Calls |= Unit.Code[Index].Does->isCall() || Unit.Code[Index].leavesUnseen();
    append_range(Pending, Unit.successors(Index));
  }
  return {Scratch, Calls};
}

void ObjectRewriter::growKernel(Kernel &TheKernel, const RegisterSet &Used,
                                const RegisterSet &Scratch) {
  KernelAllotment Before = TheKernel.allotment();
  HasNewMetadata |= TheKernel.grow(Used, Scratch);
  TheKernel.write(Elf, Code.Moved.at(TheKernel.entry().Address).first);
  KernelAllotment After = TheKernel.allotment();
  Context.Result.Kernels.push_back({TheKernel.Name, Before, After});
  Context.Map.Kernels.push_back({TheKernel.Name, ""});
  if (After.Waves < Before.Waves)
    Context.Result.Diagnostics.push_back(
        {Diagnostic::Warning, "lower_occupancy",
         formatv("the markers' registers lower the occupancy of '{0}' from {1} "
                 "to {2} a SIMD",
                 demangled(TheKernel.Name), Before.Waves,
                 counted(After.Waves, "wave")),
         "Choose fewer sites with --at, or take --address-format=amd, which "
         "needs fewer registers."});
}

Error ObjectRewriter::rewriteUnit(ArrayRef<Kernel *> Kernels,
                                  ArrayRef<uint64_t> Functions) {
  std::vector<KernelEntry> Entries;
  RegisterSet Allotted, Available = ~RegisterSet();
  for (const Kernel *Member : Kernels) {
    if (Member->Arch.WaveSize != Kernels.front()->Arch.WaveSize)
      return createStringError(
          "kernels with both sizes of wave may call its functions");
    Entries.push_back(Member->entry());
    Allotted |= Member->allotted();
  }
  if (all_of(Entries, [&](const KernelEntry &Entry) {
        return LeftOut.count(Entry.Address);
      }))
    return Error::success();
  auto &[Reader, Encoder] = toolsFor(Kernels.front()->Arch);
  Expected<CodeUnit> Unit = CodeUnit::read(Reader, Entries, Functions);
  if (!Unit)
    return Unit.takeError();
  FreeRegisters Registers(*Unit, Reader.Arch, Allotted);
  for (const Kernel *Member : Kernels)
    Available &= Member->obtainable(Registers.Used);
  UnitPlan Plan = planMarkers(
      Context, Reader, *Unit, Registers, Available, [&](uint64_t Address) {
        const CodeImage::Function *Function =
            LeftOut.empty() ? nullptr : Image.functionAt(Address);
        return !Function || !LeftOut.count(Function->Address);
      });
  if (Plan.IsEmpty)
    return Error::success();
  if (Error Err = layOut(*Unit, std::move(Plan.Code), Encoder, Code))
    return Err;

  std::vector<uint32_t> Callees;
  for (auto [Index, Inst] : enumerate(Unit->Code))
    if (Inst.BeginsFunction)
      Callees.push_back(Index);
  RegisterSet OfCallees = scratchFrom(*Unit, Plan, Callees).first;
  for (auto [Member, Entry] : zip(Kernels, Entries)) {
    auto [Scratch, Calls] =
        scratchFrom(*Unit, Plan, {Unit->indexOf(Entry.Address).value_or(0)});
    growKernel(*Member, Registers.Used, Calls ? Scratch | OfCallees : Scratch);
  }
  return Error::success();
}

bool ObjectRewriter::mayUseFunctions(const Kernel &TheKernel) {
  InstructionReader &Reader = toolsFor(TheKernel.Arch).Reader;
  const CodeImage::Function *Range =
      Image.functionAt(TheKernel.entry().Address);
  return !Range || any_of(readFunction(Reader, Reader.format(),
                                       {Range->Address, 0}, Range->Size),
                          [](const auto &Inst) {
                            return Inst.second.Role == PcArithmetic::GetPc ||
                                   is_contained({InstClass::DirectCall,
                                                 InstClass::IndirectCall,
                                                 InstClass::IndirectJump},
                                                Inst.second.Class);
                          });
}

static bool isNamed(const Kernel &TheKernel, StringRef Name) {
  return TheKernel.Name == Name ||
         StringRef(demangled(TheKernel.Name)).contains(Name);
}

Error ObjectRewriter::rewrite(MutableArrayRef<Kernel> Kernels) {
  ArrayRef<std::string> Names = Context.Options.Kernels;
  std::set<uint64_t> Functions;
  for (const CodeImage::Function &Function : Image.functions())
    if (Function.Size)
      Functions.insert(Function.Address);
  for (const Kernel &Member : Kernels) {
    Functions.erase(Member.entry().Address);
    if (!Names.empty())
      LeftOut.insert(Member.entry().Address);
  }
  for (const std::string &Name : Names) {
    auto Matches = make_filter_range(
        Kernels, [&](const Kernel &Member) { return isNamed(Member, Name); });
    if (Matches.empty())
      return createStringError("it has no kernel '" + Name +
                               "'; its first is '" +
                               demangled(Kernels.front().Name) + "'");
    bool HasExactMatch = any_of(
        Matches, [&](const Kernel &Member) { return Member.Name == Name; });
    for (const Kernel &Member : Matches)
      if (!HasExactMatch || Member.Name == Name)
        LeftOut.erase(Member.entry().Address);
  }

  // Descriptors that share their code stay together.
  std::map<uint64_t, std::vector<Kernel *>> Alone;
  std::vector<Kernel *> Callers;
  for (Kernel &Member : Kernels)
    (!Functions.empty() && mayUseFunctions(Member)
         ? Callers
         : Alone[Member.entry().Address])
        .push_back(&Member);
  for (const std::vector<Kernel *> &Members : make_second_range(Alone))
    if (Error Err = rewriteUnit(Members, {}))
      return createStringError("kernel '" + demangled(Members.front()->Name) +
                               "': " + toString(std::move(Err)));
  return rewriteUnit(Callers, to_vector(Functions));
}

/// Fails if something that the options ask for is not in the object.
static Error checkRequests(const ObjectContext &Context) {
  const RewriteOptions &Options = Context.Options;
  for (auto [Place, HasSite] : zip(Options.Places, Context.HasSite))
    if (!HasSite)
      return createStringError(
          "it has no access or barrier of the chosen kinds at " + Place.str());
  for (auto [Region, HasCode] : zip(Options.Regions, Context.HasCode))
    if (!HasCode)
      return createStringError(
          "the region '" + Region.str() + "' holds none of its instructions: " +
          (Region.isRangeOfLines()
               ? "none comes from those lines"
               : "its ends must be instructions of one function, with a way "
                 "from the first to the second"));
  return Error::success();
}

Error ObjectRewriter::finish(msgpack::Document &Metadata) {
  RewrittenObject &Result = Context.Result;
  bool NamesLines = any_of(Context.Options.Places, [](const CodePlace &Place) {
    return !Place.Address;
  });
  if (NamesLines && expectedToOptional(Elf.section(".debug_line")) == "")
    return createStringError("it has no source lines, so give --at a pc");
  if (Error Err = checkRequests(Context))
    return Err;
  for (auto [Larger, Smaller] : Context.Overlaps)
    Result.Diagnostics.push_back(diagnoseOverlap(Larger, Smaller));
  Result.MarkedRegions = count(Context.IsMarked, true);
  sort(Result.Skipped, [](const SkippedSite &A, const SkippedSite &B) {
    return std::tie(A.Address, A.Instruction) <
           std::tie(B.Address, B.Instruction);
  });
  if (Code.Bytes.empty())
    return Result.Skipped.empty()
               ? createStringError(
                     "it has no access or barrier of the chosen kinds")
               : Error::success();

  // Instructions are fetched ahead, by up to 16 lines of 64 bytes.
  constexpr unsigned PaddingWords = 256;
  WaveTools &AnySize = Tools.begin()->second;
  std::string Padding = AnySize.Reader.Arch.Processor->Gen == Generation::Gfx9
                            ? "s_nop 0"
                            : "s_code_end";
  if (Error Err = AnySize.Encoder.assemble(&Padding))
    return Err;
  for (unsigned Word = 0; Word < PaddingWords; ++Word)
    Code.Bytes += Padding;

  if (Error Err = addLineTable(Elf, Code, Image, Context.Debug))
    return Err;
  Elf.setSection(FuncmapSection, writeFuncmap(Context.Map) + '\0');
  Elf.setSection(OriginsSection, Code.Origins.write());
  if (HasNewMetadata) {
    std::string Document;
    Metadata.writeToBlob(Document);
    Elf.setMetadata(std::move(Document));
  }
  return Elf.finish(Code).moveInto(Result.Bytes);
}

/// The hazards of other processors are not all known here.
static bool isSupported(const Gpu &Chip) {
  return Chip.Gen == Generation::Gfx11 || Chip.Gen == Generation::Gfx12 ||
         (Chip.Gen == Generation::Gfx9 && hasKnownHazards(Chip.Matrix));
}

Expected<RewrittenObject>
sqtt::rewriteCodeObject(StringRef Object, const RewriteOptions &Options) {
  std::string Problem;
  std::optional<CodeImage> Image =
      CodeImage::read({Object.data(), Object.size()}, Problem);
  if (!Image)
    return createStringError(Problem);
  Expected<ElfEditor> Elf = ElfEditor::open(Object);
  if (!Elf)
    return Elf.takeError();
  const Gpu *Chip = findGpuByElfMachine(Image->machine());
  if (!Chip || !isSupported(*Chip))
    return createStringError(
        "it is for " + (Chip ? StringRef(Chip->Name) : "an unknown processor") +
        ", and only code for gfx90a, gfx942, gfx950, gfx11 and gfx120x can be "
        "rewritten");
  if (!llvmHasProcessor(Chip->Name))
    return createStringError(needsNewerLLVM(Chip->Name));
  if (Image->origins().Size || any_of(Image->funcmaps(), [](Bytes Rows) {
        return !parseFuncmap(toStringRef(ArrayRef(Rows.Data, Rows.Size)))
                    .Map.Markers.empty();
      }))
    return createStringError(
        "it has markers already, so start from a build without them");

  msgpack::Document Metadata;
  Expected<std::vector<Kernel>> Kernels =
      Kernel::readAll(*Elf, *Chip, Metadata);
  if (!Kernels)
    return Kernels.takeError();
  RewrittenObject Result;
  Result.Processor = Chip->Name;
  DebugInfo Debug({Object, ""});
  ObjectContext Context{Options, Debug, Result};
  Context.HasSite.resize(Options.Places.size());
  Context.HasCode.resize(Options.Regions.size());
  Context.IsMarked.resize(Options.Regions.size());
  ObjectRewriter Rewriter(*Elf, *Image, Context);
  if (Error Err = Rewriter.rewrite(*Kernels))
    return Err;
  if (Error Err = Rewriter.finish(Metadata))
    return Err;
  if (!Debug.damage().empty())
    Result.Diagnostics.push_back({Diagnostic::Warning, "damaged_debug_info",
                                  "its debug information is damaged, so source "
                                  "lines may be missing or wrong: " +
                                      Debug.damage()});
  return Result;
}

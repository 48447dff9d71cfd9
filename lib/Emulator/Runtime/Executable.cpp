//===- Executable.cpp - A code object, as the runtime loads it ------------===//

#include "Emulator/Runtime/Executable.h"
#include "Format/ProfileDump.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

using ElfObject = object::ELF64LEObjectFile;

static Error loadSegments(const ElfObject &Elf, Executable &Kernel) {
  constexpr uint64_t MaxImage = 1 << 30;
  auto Segments = Elf.getELFFile().program_headers();
  if (!Segments)
    return Segments.takeError();
  for (const auto &Segment : *Segments) {
    if (Segment.p_type != ELF::PT_LOAD)
      continue;
    auto Bytes = Elf.getELFFile().getSegmentContents(Segment);
    if (!Bytes)
      return Bytes.takeError();
    if (Segment.p_vaddr > MaxImage || Segment.p_memsz > MaxImage ||
        Bytes->size() > Segment.p_memsz)
      return createStringError("a segment is damaged, or lies beyond 1 GiB");
    Kernel.Image.resize(std::max<size_t>(Kernel.Image.size(),
                                         Segment.p_vaddr + Segment.p_memsz));
    copy(*Bytes, Kernel.Image.begin() + Segment.p_vaddr);
  }
  return Error::success();
}

static Error findRelocations(const ElfObject &Elf, Executable &Kernel) {
  for (object::SectionRef Section :
       cast<object::ObjectFile>(Elf).dynamic_relocation_sections())
    for (object::ELFRelocationRef Entry : Section.relocations()) {
      Expected<int64_t> Address = Entry.getAddend();
      if (!Address)
        return Address.takeError();
      if (object::symbol_iterator Symbol = Entry.getSymbol();
          Entry.getType() == ELF::R_AMDGPU_ABS64 &&
          Symbol != Elf.symbol_end()) {
        uint64_t Value = expectedToOptional(Symbol->getValue()).value_or(0);
        if (!Value)
          return createStringError(
              "symbol '" + expectedToOptional(Symbol->getName()).value_or("") +
              "' is undefined");
        *Address += Value;
      } else if (Entry.getType() != ELF::R_AMDGPU_RELATIVE64) {
        return createStringError("relocations of type " +
                                 Twine(Entry.getType()) + " are not supported");
      }
      if (Entry.getOffset() > Kernel.Image.size() ||
          Kernel.Image.size() - Entry.getOffset() < 8)
        return createStringError("a relocation lies outside the segments");
      Kernel.Relocations.emplace_back(Entry.getOffset(), *Address);
    }
  return Error::success();
}

static Error findProfileBlobs(const ElfObject &Elf, Executable &Kernel) {
  for (object::ELFSymbolRef Symbol : Elf.getDynamicSymbolIterators()) {
    if (!expectedToOptional(Symbol.getName())
             .value_or("")
             .starts_with(ProfileSymbolPrefix))
      continue;
    uint64_t Address = expectedToOptional(Symbol.getValue()).value_or(0);
    if (Address > Kernel.Image.size() ||
        Symbol.getSize() > Kernel.Image.size() - Address)
      return createStringError("its profile counters lie outside the segments");
    Kernel.ProfileBlobs[Address] = Symbol.getSize();
  }
  return Error::success();
}

/// The address of each kernel's descriptor, by the kernel's symbol.
static std::map<std::string, uint64_t> findDescriptors(const ElfObject &Elf) {
  std::map<std::string, uint64_t> Descriptors;
  for (object::SymbolRef Symbol : Elf.getDynamicSymbolIterators())
    if (StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
        Name.consume_back(".kd"))
      Descriptors[Name.str()] =
          expectedToOptional(Symbol.getValue()).value_or(0);
  return Descriptors;
}

static Error loadDescriptor(const ElfObject &Elf, Executable &Kernel) {
  std::map<std::string, uint64_t> Descriptors = findDescriptors(Elf);
  if (!Descriptors.count(Kernel.Name))
    return createStringError("there is no kernel '" + Kernel.Name + "'");
  Kernel.DescriptorAddress = Descriptors[Kernel.Name];
  if (Kernel.DescriptorAddress > Kernel.Image.size() ||
      Kernel.Image.size() - Kernel.DescriptorAddress < sizeof Kernel.Descriptor)
    return createStringError(
        "the kernel's descriptor lies outside the segments");
  memcpy(&Kernel.Descriptor, &Kernel.Image[Kernel.DescriptorAddress],
         sizeof Kernel.Descriptor);
  return Error::success();
}

/// The value of \p Key in \p Map if it has the type \p Wanted, and otherwise
/// nil.
static msgpack::DocNode member(msgpack::DocNode Map, StringRef Key,
                               msgpack::Type Wanted) {
  msgpack::DocNode Node =
      Map.isMap() ? Map.getMap()[Key] : Map.getDocument()->getNode();
  return !Node.isEmpty() && Node.getKind() == Wanted
             ? Node
             : Map.getDocument()->getNode();
}

static void readMetadata(StringRef Blob, Executable &Kernel) {
  using msgpack::Type;
  auto Number = [](msgpack::DocNode Map, StringRef Key, uint64_t Default) {
    msgpack::DocNode Node = member(Map, Key, Type::UInt);
    return Node.getKind() == Type::UInt ? Node.getUInt() : Default;
  };
  auto Text = [](msgpack::DocNode Map, StringRef Key) {
    msgpack::DocNode Node = member(Map, Key, Type::String);
    return Node.isString() ? Node.getString().str() : "";
  };
  msgpack::Document Metadata;
  if (!Metadata.readFromBlob(Blob, /*Multi=*/false))
    return;
  msgpack::DocNode Kernels =
      member(Metadata.getRoot(), "amdhsa.kernels", Type::Array);
  for (msgpack::DocNode Entry : Kernels.getArray(/*Convert=*/true)) {
    if (Text(Entry, ".symbol") != Kernel.Name + ".kd")
      continue;
    Kernel.MaxGroupSize =
        std::min(Kernel.MaxGroupSize,
                 Number(Entry, ".max_flat_workgroup_size", UINT64_MAX));
    std::vector<Parameter> &Parameters = Kernel.Parameters.emplace();
    msgpack::DocNode Arguments = member(Entry, ".args", Type::Array);
    for (msgpack::DocNode Arg : Arguments.getArray(/*Convert=*/true))
      Parameters.push_back({Number(Arg, ".offset", 0), Number(Arg, ".size", 0),
                            Text(Arg, ".value_kind")});
  }
}

static Error findMetadata(const ElfObject &Elf, Executable &Kernel) {
  // LLVM's reader traps on a key that is a map or an array.
  CrashRecoveryContext::Enable();
  bool IsSound = true;
  Error Err = Error::success();
  for (const auto &Segment : cantFail(Elf.getELFFile().program_headers()))
    if (!Err && Segment.p_type == ELF::PT_NOTE)
      for (const auto &Note : Elf.getELFFile().notes(Segment, Err))
        if (Note.getType() == ELF::NT_AMDGPU_METADATA)
          IsSound &= CrashRecoveryContext().RunSafely(
              [&] { readMetadata(Note.getDescAsStringRef(4), Kernel); });
  return joinErrors(std::move(Err),
                    IsSound ? Error::success()
                            : createStringError("its metadata is damaged"));
}

static Expected<ElfObject> openCodeObject(StringRef Object) {
  Expected<ElfObject> Elf = ElfObject::create({Object, ""});
  if (!Elf)
    return Elf;
  const auto &Header = Elf->getELFFile().getHeader();
  if (Header.e_machine != ELF::EM_AMDGPU)
    return createStringError("it is not for an AMD GPU");
  if (Header.e_type != ELF::ET_DYN)
    return createStringError("it is not linked; run ld.lld -shared on it");
  return Elf;
}

Error sqtt::emulator::notEmulated(StringRef Processors) {
  SmallVector<StringRef> Emulated;
  for (const Gpu *Chip : allGpus())
    if (Chip->IsEmulated)
      Emulated.push_back(Chip->Name);
  return createStringError("it is for " + Processors + "; only " +
                           join(Emulated, ", ") + " are emulated");
}

Expected<std::vector<std::string>> Executable::kernelSymbols(StringRef Object) {
  Expected<ElfObject> Elf = openCodeObject(Object);
  if (!Elf)
    return Elf.takeError();
  std::vector<std::string> Symbols;
  for (const auto &[Symbol, Address] : findDescriptors(*Elf))
    Symbols.push_back(Symbol);
  return Symbols;
}

Expected<Executable> Executable::read(StringRef Object, StringRef Symbol) {
  Expected<ElfObject> Elf = openCodeObject(Object);
  if (!Elf)
    return Elf.takeError();
  const Gpu *Chip = findGpuByElfMachine(Elf->getELFFile().getHeader().e_flags &
                                        ELF::EF_AMDGPU_MACH);
  if (!Chip || !Chip->IsEmulated)
    return notEmulated(Chip ? Chip->Name : "another processor");

  Executable Kernel;
  Kernel.Chip = Chip;
  Kernel.Name = Symbol;
  for (auto Load : {loadSegments, findRelocations, findProfileBlobs,
                    loadDescriptor, findMetadata})
    if (Error Err = Load(*Elf, Kernel))
      return Err;
  return Kernel;
}

void Executable::relocate(std::vector<uint8_t> &Loaded, uint64_t Base) const {
  for (auto [Offset, Address] : Relocations)
    support::endian::write64le(&Loaded[Offset], Base + Address);
}

unsigned Executable::waveSize() const {
  return Chip->hasWaveSize(32) &&
                 Descriptor.kernel_code_properties &
                     amdhsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32
             ? 32
             : 64;
}

/// The VGPRs and AGPRs together.
static unsigned vectorRegisters(const Executable &Kernel) {
  using namespace amdhsa;
  return (AMDHSA_BITS_GET(Kernel.Descriptor.compute_pgm_rsrc1,
                          COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT) +
          1) *
         Kernel.Chip->Unit.vgprEncoding(Kernel.waveSize());
}

unsigned Executable::vgprs() const {
  using namespace amdhsa;
  if (Chip->Unit.Agprs != AgprFile::Shared)
    return vectorRegisters(*this);
  unsigned FirstAgpr =
      4 * (AMDHSA_BITS_GET(Descriptor.compute_pgm_rsrc3,
                           COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET) +
           1);
  return std::min(FirstAgpr, vectorRegisters(*this));
}

unsigned Executable::agprs() const { return vectorRegisters(*this) - vgprs(); }

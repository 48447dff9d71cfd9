//===- Executable.cpp - A code object, as the runtime loads it ------------===//

#include "Emulator/Executable.h"
#include "Format/ProfileDump.h"
#include "Support/Disassembler.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::emulator;

using ElfObject = object::ELF64LEObjectFile;

static Error loadSegments(const ElfObject &Elf, Executable &Own) {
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
    Own.Image.resize(
        std::max<size_t>(Own.Image.size(), Segment.p_vaddr + Segment.p_memsz));
    copy(*Bytes, Own.Image.begin() + Segment.p_vaddr);
  }
  return Error::success();
}

static Error findRelocations(const ElfObject &Elf, Executable &Own) {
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
      if (Entry.getOffset() > Own.Image.size() ||
          Own.Image.size() - Entry.getOffset() < 8)
        return createStringError("a relocation lies outside the segments");
      Own.Relocations.emplace_back(Entry.getOffset(), *Address);
    }
  return Error::success();
}

static Error findProfileBlobs(const ElfObject &Elf, Executable &Own) {
  for (object::ELFSymbolRef Symbol : Elf.getDynamicSymbolIterators()) {
    if (!expectedToOptional(Symbol.getName())
             .value_or("")
             .starts_with(ProfileSymbolPrefix))
      continue;
    uint64_t Address = expectedToOptional(Symbol.getValue()).value_or(0);
    if (Address > Own.Image.size() ||
        Symbol.getSize() > Own.Image.size() - Address)
      return createStringError("its profile counters lie outside the segments");
    Own.ProfileBlobs[Address] = Symbol.getSize();
  }
  return Error::success();
}

static Error findKernel(const ElfObject &Elf, StringRef Wanted,
                        Executable &Own) {
  std::vector<StringRef> Names;
  unsigned Matches = 0;
  for (object::SymbolRef Symbol : Elf.getDynamicSymbolIterators())
    if (StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
        Name.consume_back(".kd")) {
      Names.push_back(Name);
      // A C++ name may be given with or without its parameters and result.
      std::string Readable = demangle(Name);
      StringRef Bare = StringRef(Readable).split('(').first;
      Bare.consume_front("void ");
      if (Wanted.empty() ||
          is_contained({Name, StringRef(Readable), Bare}, Wanted)) {
        ++Matches;
        std::tie(Own.Name, Own.DescriptorAddress) =
            std::pair(Name, expectedToOptional(Symbol.getValue()).value_or(0));
      }
    }
  sort(Names);
  if (Names.empty())
    return createStringError("it has no kernel");
  if (Matches != 1)
    return createStringError((Matches ? "name a kernel with --kernel"
                                      : "there is no kernel '" + Wanted + "'") +
                             "; it has " + join(Names, ", "));
  if (Own.DescriptorAddress > Own.Image.size() ||
      Own.Image.size() - Own.DescriptorAddress < sizeof Own.Descriptor)
    return createStringError(
        "the kernel's descriptor lies outside the segments");
  memcpy(&Own.Descriptor, &Own.Image[Own.DescriptorAddress],
         sizeof Own.Descriptor);
  return Error::success();
}

static msgpack::DocNode member(msgpack::DocNode Of, StringRef Key,
                               msgpack::Type Wanted) {
  msgpack::DocNode Found =
      Of.isMap() ? Of.getMap()[Key] : Of.getDocument()->getNode();
  return !Found.isEmpty() && Found.getKind() == Wanted
             ? Found
             : Of.getDocument()->getNode();
}

static void readMetadata(StringRef Blob, Executable &Own) {
  using msgpack::Type;
  auto Number = [](msgpack::DocNode Of, StringRef Key, uint64_t Default) {
    msgpack::DocNode Found = member(Of, Key, Type::UInt);
    return Found.getKind() == Type::UInt ? Found.getUInt() : Default;
  };
  auto Text = [](msgpack::DocNode Of, StringRef Key) {
    msgpack::DocNode Found = member(Of, Key, Type::String);
    return Found.isString() ? Found.getString().str() : "";
  };
  msgpack::Document Metadata;
  if (!Metadata.readFromBlob(Blob, /*Multi=*/false))
    return;
  msgpack::DocNode Kernels =
      member(Metadata.getRoot(), "amdhsa.kernels", Type::Array);
  for (msgpack::DocNode Kernel : Kernels.getArray(/*Convert=*/true)) {
    if (Text(Kernel, ".symbol") != Own.Name + ".kd")
      continue;
    Own.MaxGroupSize =
        std::min(Own.MaxGroupSize,
                 Number(Kernel, ".max_flat_workgroup_size", UINT64_MAX));
    std::vector<Parameter> &Parameters = Own.Parameters.emplace();
    msgpack::DocNode Arguments = member(Kernel, ".args", Type::Array);
    for (msgpack::DocNode Each : Arguments.getArray(/*Convert=*/true))
      Parameters.push_back({Number(Each, ".offset", 0),
                            Number(Each, ".size", 0),
                            Text(Each, ".value_kind")});
  }
}

static Error findMetadata(const ElfObject &Elf, Executable &Own) {
  // LLVM's reader traps on a key that is a map or an array.
  CrashRecoveryContext::Enable();
  bool IsSound = true;
  Error Problem = Error::success();
  for (const auto &Segment : cantFail(Elf.getELFFile().program_headers()))
    if (!Problem && Segment.p_type == ELF::PT_NOTE)
      for (const auto &Note : Elf.getELFFile().notes(Segment, Problem))
        if (Note.getType() == ELF::NT_AMDGPU_METADATA)
          IsSound &= CrashRecoveryContext().RunSafely(
              [&] { readMetadata(Note.getDescAsStringRef(4), Own); });
  return joinErrors(std::move(Problem),
                    IsSound ? Error::success()
                            : createStringError("its metadata is damaged"));
}

Expected<Executable> Executable::read(StringRef File, StringRef Name) {
  if (!File.starts_with(ELF::ElfMagic))
    return createStringError("it is no ELF file; have clang write one with "
                             "--offload-device-only --no-gpu-bundle-output");
  Expected<ElfObject> Elf = ElfObject::create({File, ""});
  if (!Elf)
    return Elf.takeError();
  const auto &Header = Elf->getELFFile().getHeader();
  if (Header.e_machine != ELF::EM_AMDGPU)
    return createStringError("it is not for an AMD GPU");
  if (Header.e_type != ELF::ET_DYN)
    return createStringError("it is not linked; run ld.lld -shared on it");

  Executable Own;
  std::string Processor =
      processorOfMachine(Header.e_flags & ELF::EF_AMDGPU_MACH);
  Own.Chip = findGpu(Processor);
  if (!Own.Chip || (Processor != "gfx942" && Processor != "gfx950" &&
                    Own.Chip->Gen != Generation::Gfx11 &&
                    Own.Chip->Gen != Generation::Gfx12))
    return createStringError(
        "it is for " + (Own.Chip ? Processor : "another processor") +
        "; only gfx942, gfx950, gfx11 and gfx120x are emulated");
  for (auto Step : {loadSegments, findRelocations, findProfileBlobs})
    if (Error Why = Step(*Elf, Own))
      return Why;
  if (Error Why = findKernel(*Elf, Name, Own))
    return Why;
  if (Error Why = findMetadata(*Elf, Own))
    return Why;
  return Own;
}

void Executable::relocate(std::vector<uint8_t> &Loaded, uint64_t Base) const {
  for (auto [Where, Address] : Relocations)
    support::endian::write64le(&Loaded[Where], Base + Address);
}

unsigned Executable::waveSize() const {
  return Chip->Gen != Generation::Gfx9 &&
                 Descriptor.kernel_code_properties &
                     amdhsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32
             ? 32
             : 64;
}

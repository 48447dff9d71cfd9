//===- Object.cpp - The parts of a code object ----------------------------===//

#include "Object.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::checker;

using ElfFile = object::ELF64LEFile;
using SectionHeader = ElfFile::Elf_Shdr;

std::vector<uint64_t> Kernel::entries() const {
  if (Descriptor.kernarg_preload & amdhsa::KERNARG_PRELOAD_SPEC_LENGTH)
    return {entry(), entry() + 256};
  return {entry()};
}

const Section *Object::sectionAt(uint64_t Address) const {
  for (const Section &Candidate : Sections)
    if (Candidate.contains(Address))
      return &Candidate;
  return nullptr;
}

StringRef Object::functionAt(uint64_t Address) const {
  auto After = partition_point(Functions, [&](const FunctionSymbol &Function) {
    return Function.Address <= Address;
  });
  return After == Functions.begin() ? "" : std::prev(After)->Name;
}

static Error readOrigins(StringRef Contents, Object &Result) {
  constexpr uint64_t HeaderSize = 8, RowSize = 24;
  DataExtractor Data(Contents, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  uint64_t Offset = 0, End = 0;
  uint32_t Version = Data.getU32(&Offset), Rows = Data.getU32(&Offset);
  if (Version != 1 || Contents.size() != HeaderSize + Rows * RowSize)
    return createStringError(".sqtt_origins has a wrong version or size");
  while (Offset < Contents.size()) {
    OriginRow Row{Data.getU64(&Offset), Data.getU64(&Offset),
                  Data.getU32(&Offset)};
    uint32_t Kind = Data.getU32(&Offset);
    if (Kind > 1 || Row.Address < End)
      return createStringError(".sqtt_origins has a row of an unknown kind, or "
                               "out of order");
    Row.IsPlanted = Kind;
    End = Row.Address + Row.Size;
    Result.Origins.push_back(Row);
  }
  return Error::success();
}

static bool isLoaded(const SectionHeader &Header,
                     ElfFile::Elf_Phdr_Range Segments) {
  return any_of(Segments, [&](const ElfFile::Elf_Phdr &Segment) {
    uint64_t Start = Header.sh_addr - Segment.p_vaddr;
    return Segment.p_type == ELF::PT_LOAD && Start <= Segment.p_filesz &&
           Start + Header.sh_size <= Segment.p_filesz &&
           Header.sh_offset == Segment.p_offset + Start &&
           (Segment.p_flags & ELF::PF_X ||
            !(Header.sh_flags & ELF::SHF_EXECINSTR));
  });
}

static Error readSection(const ElfFile &Elf, const SectionHeader &Header,
                         Object &Result) {
  StringRef Name;
  ArrayRef<uint8_t> Contents;
  ElfFile::Elf_Phdr_Range Segments;
  if (Error E = Elf.getSectionName(Header).moveInto(Name))
    return E;
  if (Error E = Elf.getSectionContents(Header).moveInto(Contents))
    return E;
  if (Error E = Elf.program_headers().moveInto(Segments))
    return E;
  if (Name == ".sqtt_origins")
    return readOrigins(toStringRef(Contents), Result);
  if (Header.sh_flags & ELF::SHF_ALLOC)
    Result.Sections.push_back({Name, Header.sh_addr, toStringRef(Contents),
                               (Header.sh_flags & ELF::SHF_EXECINSTR) != 0,
                               isLoaded(Header, Segments)});
  return Error::success();
}

static Error readDescriptor(StringRef Name, uint64_t Address, Object &Result) {
  Kernel &TheKernel = Result.Kernels[Name];
  const Section *Home = Result.sectionAt(Address);
  if (!Home || !Home->contains(Address + sizeof TheKernel.Descriptor - 1))
    return createStringError("no section holds the descriptor of " + Name);
  TheKernel.DescriptorAddress = Address;
  std::memcpy(&TheKernel.Descriptor,
              Home->Contents.data() + (Address - Home->Address),
              sizeof TheKernel.Descriptor);
  if (Result.Chip->has(Feature::Wave32) &&
      TheKernel.Descriptor.kernel_code_properties &
          amdhsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32)
    TheKernel.WaveSize = 32;
  return Error::success();
}

static Error readSymbols(const ElfFile &Elf, const SectionHeader &Header,
                         Object &Result) {
  ElfFile::Elf_Sym_Range Symbols;
  StringRef Names, Name;
  if (Error E = Elf.symbols(&Header).moveInto(Symbols))
    return E;
  if (Error E = Elf.getStringTableForSymtab(Header).moveInto(Names))
    return E;
  for (const ElfFile::Elf_Sym &Symbol : Symbols) {
    if (Error E = Symbol.getName(Names).moveInto(Name))
      return E;
    if (Symbol.isUndefined())
      continue;
    if (Symbol.getType() == ELF::STT_FUNC)
      Result.Functions.push_back({Name, Symbol.st_value});
    else if (Symbol.getType() == ELF::STT_OBJECT && Name.consume_back(".kd"))
      if (Error E = readDescriptor(Name, Symbol.st_value, Result))
        return E;
  }
  return Error::success();
}

static void readKernelMetadata(msgpack::MapDocNode &Fields, Object &Result) {
  auto Number = [&](StringRef Key) -> std::optional<uint64_t> {
    msgpack::DocNode &Value = Fields[Key];
    if (Value.getKind() == msgpack::Type::Int)
      return Value.getInt();
    if (Value.getKind() == msgpack::Type::UInt)
      return Value.getUInt();
    return std::nullopt;
  };
  if (!Fields[".symbol"].isString())
    return;
  StringRef Name = Fields[".symbol"].getString();
  Name.consume_back(".kd");
  if (auto Found = Result.Kernels.find(Name); Found != Result.Kernels.end()) {
    Found->second.VgprCount = Number(".vgpr_count");
    Found->second.SgprCount = Number(".sgpr_count");
    Found->second.MaxWorkgroupSize = Number(".max_flat_workgroup_size");
  }
}

static Error readMetadata(const ElfFile &Elf, const SectionHeader &Header,
                          Object &Result) {
  Error NoteError = Error::success();
  for (const ElfFile::Elf_Note &Note : Elf.notes(Header, NoteError)) {
    msgpack::Document Metadata;
    if (Note.getType() != ELF::NT_AMDGPU_METADATA ||
        !Metadata.readFromBlob(Note.getDescAsStringRef(4), /*Multi=*/false) ||
        !Metadata.getRoot().isMap())
      continue;
    msgpack::DocNode &Kernels = Metadata.getRoot().getMap()["amdhsa.kernels"];
    for (msgpack::DocNode &Entry : Kernels.getArray(/*Convert=*/true))
      readKernelMetadata(Entry.getMap(/*Convert=*/true), Result);
  }
  return NoteError;
}

Expected<Object> Object::read(StringRef Path) {
  Object Result;
  if (Error E =
          errorOrToExpected(MemoryBuffer::getFile(Path)).moveInto(Result.File))
    return E;
  Expected<ElfFile> Elf = ElfFile::create(Result.File->getBuffer());
  if (!Elf)
    return Elf.takeError();
  Result.Chip =
      findGpuByElfMachine(Elf->getHeader().e_flags & ELF::EF_AMDGPU_MACH);
  if (Elf->getHeader().e_machine != ELF::EM_AMDGPU || !Result.Chip)
    return createStringError("it is no code object of a known processor");
  ElfFile::Elf_Shdr_Range Headers;
  if (Error E = Elf->sections().moveInto(Headers))
    return E;
  // Each of these needs what the ones before it have read.
  for (auto [Type, Read] : {std::pair(ELF::SHT_PROGBITS, &readSection),
                            std::pair(ELF::SHT_DYNSYM, &readSymbols),
                            std::pair(ELF::SHT_SYMTAB, &readSymbols),
                            std::pair(ELF::SHT_NOTE, &readMetadata)})
    for (const SectionHeader &Header : Headers)
      if (Header.sh_type == Type)
        if (Error E = Read(*Elf, Header, Result))
          return E;
  auto ByAddress = [](const auto &First, const auto &Second) {
    return First.Address < Second.Address;
  };
  sort(Result.Sections, ByAddress);
  sort(Result.Functions, ByAddress);
  return Result;
}

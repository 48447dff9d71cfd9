//===- KernelDescriptor.cpp - What a kernel asks of the hardware ----------===//

#include "Capture/Code/KernelDescriptor.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace sqtt;
using support::endian::read32le;
using ElfFile = object::ELF64LEFile;

/// Returns the bytes of \p Section, as far as they lie in the file.
static StringRef bytesOf(const ElfFile &Elf, const ElfFile::Elf_Shdr &Section) {
  return StringRef(reinterpret_cast<const char *>(Elf.base()), Elf.getBufSize())
      .substr(Section.sh_offset, Section.sh_size);
}

/// Calls \p Visit with the name of each kernel, and its descriptor's bytes.
static void forEachDescriptor(const ElfFile &Elf,
                              const ElfFile::Elf_Shdr &Table,
                              function_ref<void(StringRef, StringRef)> Visit) {
  auto Symbols = expectedToOptional(Elf.symbols(&Table));
  auto Names = expectedToOptional(Elf.getStringTableForSymtab(Table));
  if (!Symbols || !Names)
    return;
  for (const ElfFile::Elf_Sym &Symbol : *Symbols) {
    StringRef Name = expectedToOptional(Symbol.getName(*Names)).value_or("");
    if (!Name.consume_back(".kd"))
      continue;
    if (auto Section = expectedToOptional(Elf.getSection(Symbol.st_shndx)))
      if (StringRef Bytes = bytesOf(Elf, **Section)
                                .substr(Symbol.st_value - (*Section)->sh_addr);
          Bytes.size() >= sizeof(amdhsa::kernel_descriptor_t))
        Visit(Name, Bytes);
  }
}

namespace {
/// The strings and the unsigned numbers of one map in the metadata.
struct MetadataMap {
  SmallDenseMap<StringRef, StringRef> Strings;
  SmallDenseMap<StringRef, unsigned> Numbers;

  std::optional<unsigned> number(StringRef Key) const {
    auto It = Numbers.find(Key);
    return It == Numbers.end() ? std::nullopt : std::optional(It->second);
  }
};
using MapVisitor = function_ref<void(const MetadataMap &)>;
} // namespace

/// Visits each map in a MessagePack document. LLVM's reader of whole documents
/// does not survive damaged ones, so this reads one object at a time.
static void forEachMap(StringRef Packed, MapVisitor Visit) {
  constexpr size_t MaxDepth = 64;
  struct Container {
    bool IsMap;
    /// The keys and values that are still to come.
    uint64_t Remaining;
    StringRef Key;
    MetadataMap Entries;
  };
  std::vector<Container> Stack;
  msgpack::Reader Reader(Packed);
  for (msgpack::Object Object;
       Stack.size() < MaxDepth &&
       expectedToOptional(Reader.read(Object)).value_or(false);) {
    if (!Stack.empty()) {
      Container &Inner = Stack.back();
      bool IsString = Object.Kind == msgpack::Type::String;
      if (Inner.Remaining-- % 2 == 0)
        Inner.Key = IsString ? Object.Raw : "";
      else if (Inner.IsMap && IsString)
        Inner.Entries.Strings[Inner.Key] = Object.Raw;
      else if (Inner.IsMap && Object.Kind == msgpack::Type::UInt)
        Inner.Entries.Numbers[Inner.Key] = Object.UInt;
    }
    if (Object.Kind == msgpack::Type::Map)
      Stack.push_back({true, 2 * Object.Length, "", MetadataMap()});
    else if (Object.Kind == msgpack::Type::Array)
      Stack.push_back({false, Object.Length, "", MetadataMap()});
    for (; !Stack.empty() && !Stack.back().Remaining; Stack.pop_back())
      if (Stack.back().IsMap)
        Visit(Stack.back().Entries);
  }
}

static void readNotes(StringRef Notes, MapVisitor Visit) {
  constexpr size_t HeaderBytes = 12;
  while (Notes.size() >= HeaderBytes) {
    uint64_t Begin = HeaderBytes + alignTo(read32le(Notes.data()), 4),
             Size = read32le(Notes.data() + 4);
    if (read32le(Notes.data() + 8) == ELF::NT_AMDGPU_METADATA)
      forEachMap(Notes.substr(Begin, Size), Visit);
    Notes = Notes.substr(Begin + alignTo(Size, 4));
  }
}

static KernelDescriptor parse(StringRef Bytes) {
  const uint8_t *Fields = Bytes.bytes_begin();
  uint32_t Resources = read32le(Fields + amdhsa::COMPUTE_PGM_RSRC1_OFFSET);
  KernelDescriptor Result;
  Result.VgprBlocks = (Resources & 0x3F) + 1;
  Result.Sgprs = 16 * ((Resources >> 7 & 7) + 1);
  Result.LdsBytes = read32le(Fields + amdhsa::GROUP_SEGMENT_FIXED_SIZE_OFFSET);
  Result.IsWave32 = read32le(Fields + amdhsa::KERNEL_CODE_PROPERTIES_OFFSET) &
                    amdhsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32;
  Result.IsWgpMode = Resources & amdhsa::COMPUTE_PGM_RSRC1_GFX10_PLUS_WGP_MODE;
  return Result;
}

/// Visits the descriptors of \p Object, and then the maps of its metadata.
static void
readKernels(StringRef Object,
            function_ref<void(StringRef Kernel, StringRef Bytes)> OnDescriptor,
            MapVisitor OnMap) {
  // LLVM reads tables in place, and an object inside another file may lie at
  // any address.
  std::string Copy;
  if (!isAddrAligned(Align(8), Object.data()))
    Object = Copy.assign(Object.data(), Object.size());
  std::optional<ElfFile> Elf = expectedToOptional(ElfFile::create(Object));
  if (!Elf)
    return;
  auto Sections = expectedToOptional(Elf->sections());
  if (!Sections)
    return;
  for (const ElfFile::Elf_Shdr &Section : *Sections)
    if (Section.sh_type == ELF::SHT_SYMTAB ||
        Section.sh_type == ELF::SHT_DYNSYM)
      forEachDescriptor(*Elf, Section, OnDescriptor);
  for (const ElfFile::Elf_Shdr &Section : *Sections)
    if (Section.sh_type == ELF::SHT_NOTE)
      readNotes(bytesOf(*Elf, Section), OnMap);
}

std::optional<KernelDescriptor> sqtt::readKernelDescriptor(StringRef Object,
                                                           StringRef Kernel) {
  std::optional<KernelDescriptor> Result;
  std::string Symbol = (Kernel + ".kd").str();
  readKernels(
      Object,
      [&](StringRef Name, StringRef Bytes) {
        if (!Result && Name == Kernel)
          Result = parse(Bytes);
      },
      [&](const MetadataMap &Map) {
        if (!Result || Map.Strings.lookup(".symbol") != Symbol)
          return;
        Result->UsedVgprs = Map.number(".vgpr_count");
        Result->UsedAgprs = Map.number(".agpr_count");
        Result->UsedSgprs = Map.number(".sgpr_count");
      });
  return Result;
}

StringMap<unsigned> sqtt::readWaveSizes(StringRef Object) {
  StringMap<unsigned> Sizes;
  readKernels(
      Object,
      [&](StringRef Kernel, StringRef Bytes) {
        Sizes[Kernel] = parse(Bytes).IsWave32 ? 32 : 64;
      },
      [&](const MetadataMap &Map) {
        for (StringRef Key : {".entry_point", ".entry_point_symbol"})
          if (unsigned Lanes = Map.Numbers.lookup(".wavefront_size");
              Lanes && Map.Strings.count(Key))
            Sizes[Map.Strings.lookup(Key)] = Lanes;
      });
  return Sizes;
}

//===- KernelDescriptor.cpp - What a kernel asks of the hardware ----------===//

#include "Capture/KernelDescriptor.h"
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

/// Empty if they do not lie in the file.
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
    auto Found = Numbers.find(Key);
    return Found == Numbers.end() ? std::nullopt : std::optional(Found->second);
  }
};
using MapVisitor = function_ref<void(const MetadataMap &)>;
} // namespace

/// LLVM's reader of whole documents does not survive damaged ones, so this
/// reads item by item.
static void forEachMap(StringRef Packed, MapVisitor Visit) {
  constexpr size_t MaxDepth = 64;
  struct Container {
    bool IsMap;
    /// The keys and values that are still to come.
    uint64_t Left;
    StringRef Key;
    MetadataMap Read;
  };
  std::vector<Container> Nest;
  msgpack::Reader Items(Packed);
  for (msgpack::Object Item;
       Nest.size() < MaxDepth &&
       expectedToOptional(Items.read(Item)).value_or(false);) {
    if (!Nest.empty()) {
      Container &Inner = Nest.back();
      bool IsString = Item.Kind == msgpack::Type::String;
      if (Inner.Left-- % 2 == 0)
        Inner.Key = IsString ? Item.Raw : "";
      else if (Inner.IsMap && IsString)
        Inner.Read.Strings[Inner.Key] = Item.Raw;
      else if (Inner.IsMap && Item.Kind == msgpack::Type::UInt)
        Inner.Read.Numbers[Inner.Key] = Item.UInt;
    }
    if (Item.Kind == msgpack::Type::Map)
      Nest.push_back({true, 2 * Item.Length, "", MetadataMap()});
    else if (Item.Kind == msgpack::Type::Array)
      Nest.push_back({false, Item.Length, "", MetadataMap()});
    for (; !Nest.empty() && !Nest.back().Left; Nest.pop_back())
      if (Nest.back().IsMap)
        Visit(Nest.back().Read);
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
  const uint8_t *Data = Bytes.bytes_begin();
  uint32_t Resources = read32le(Data + amdhsa::COMPUTE_PGM_RSRC1_OFFSET);
  KernelDescriptor Result;
  Result.VgprBlocks = (Resources & 0x3F) + 1;
  Result.Sgprs = 16 * ((Resources >> 7 & 7) + 1);
  Result.LdsBytes = read32le(Data + amdhsa::GROUP_SEGMENT_FIXED_SIZE_OFFSET);
  Result.IsWave32 = read32le(Data + amdhsa::KERNEL_CODE_PROPERTIES_OFFSET) &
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

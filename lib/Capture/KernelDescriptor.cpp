//===- KernelDescriptor.cpp - What a kernel asks of the hardware ----------===//

#include "Capture/KernelDescriptor.h"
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

/// From the symbol \p Name of \p Table to the end of its section.
static StringRef bytesAt(const ElfFile &Elf, const ElfFile::Elf_Shdr &Table,
                         StringRef Name) {
  auto Symbols = expectedToOptional(Elf.symbols(&Table));
  auto Names = expectedToOptional(Elf.getStringTableForSymtab(Table));
  if (!Symbols || !Names)
    return {};
  for (const ElfFile::Elf_Sym &Symbol : *Symbols)
    if (expectedToOptional(Symbol.getName(*Names)) == Name)
      if (auto Section = expectedToOptional(Elf.getSection(Symbol.st_shndx)))
        return bytesOf(Elf, **Section)
            .substr(Symbol.st_value - (*Section)->sh_addr);
  return {};
}

/// Takes the counts from the map whose `.symbol` is \p Name. LLVM's reader of
/// whole documents does not survive damaged ones, so this reads item by item.
static void readMetadata(StringRef Packed, StringRef Name,
                         KernelDescriptor &Result) {
  // The root, its list of kernels, and one kernel.
  constexpr size_t KernelDepth = 3;
  msgpack::Reader Items(Packed);
  // For each open map or array: how many keys and values are still to come.
  SmallVector<uint64_t> Left;
  KernelDescriptor Own = Result;
  StringRef Key, Symbol;
  for (msgpack::Object Item;
       expectedToOptional(Items.read(Item)).value_or(false);) {
    StringRef Text = Item.Kind == msgpack::Type::String ? Item.Raw : "";
    if (Left.size() == KernelDepth && Left.back() % 2 == 0) {
      Key = Text;
    } else if (Left.size() == KernelDepth) {
      if (Key == ".symbol")
        Symbol = Text;
      else if (Item.Kind == msgpack::Type::UInt && Key == ".vgpr_count")
        Own.UsedVgprs = Item.UInt;
      else if (Item.Kind == msgpack::Type::UInt && Key == ".agpr_count")
        Own.UsedAgprs = Item.UInt;
      else if (Item.Kind == msgpack::Type::UInt && Key == ".sgpr_count")
        Own.UsedSgprs = Item.UInt;
    }
    if (!Left.empty())
      --Left.back();
    if (Item.Kind == msgpack::Type::Map || Item.Kind == msgpack::Type::Array)
      Left.push_back(Item.Length * (Item.Kind == msgpack::Type::Map ? 2 : 1));
    for (; !Left.empty() && !Left.back(); Left.pop_back()) {
      if (Left.size() != KernelDepth)
        continue;
      if (std::exchange(Symbol, "") == Name)
        Result = Own;
      Own = Result;
    }
  }
}

static void readNotes(StringRef Notes, StringRef Name,
                      KernelDescriptor &Result) {
  constexpr size_t HeaderBytes = 12;
  while (Notes.size() >= HeaderBytes) {
    uint64_t Begin = HeaderBytes + alignTo(read32le(Notes.data()), 4),
             Size = read32le(Notes.data() + 4);
    if (read32le(Notes.data() + 8) == ELF::NT_AMDGPU_METADATA)
      readMetadata(Notes.substr(Begin, Size), Name, Result);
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

std::optional<KernelDescriptor> sqtt::readKernelDescriptor(StringRef Object,
                                                           StringRef Kernel) {
  // LLVM reads tables in place, and an object inside another file may lie at
  // any address.
  std::string Copy;
  if (!isAddrAligned(Align(8), Object.data()))
    Object = Copy.assign(Object.data(), Object.size());
  std::optional<ElfFile> Elf = expectedToOptional(ElfFile::create(Object));
  if (!Elf)
    return std::nullopt;
  auto Sections = expectedToOptional(Elf->sections());
  if (!Sections)
    return std::nullopt;

  std::string Name = (Kernel + ".kd").str();
  StringRef Data;
  for (const ElfFile::Elf_Shdr &Section : *Sections)
    if (Data.empty() && (Section.sh_type == ELF::SHT_SYMTAB ||
                         Section.sh_type == ELF::SHT_DYNSYM))
      Data = bytesAt(*Elf, Section, Name);
  if (Data.size() < sizeof(amdhsa::kernel_descriptor_t))
    return std::nullopt;
  KernelDescriptor Result = parse(Data);
  for (const ElfFile::Elf_Shdr &Section : *Sections)
    if (Section.sh_type == ELF::SHT_NOTE)
      readNotes(bytesOf(*Elf, Section), Name, Result);
  return Result;
}

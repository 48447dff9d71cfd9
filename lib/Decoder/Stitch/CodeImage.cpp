//===- CodeImage.cpp - The code of an ELF file ----------------------------===//

#include "sqtt/Decoder/CodeImage.h"
#include "Decoder/Tokens/Window.h"
#include "sqtt/Format/Funcmap.h"
#include "sqtt/Format/Origins.h"
#include <elf.h>
#include <tuple>

using namespace sqtt;

class sqtt::CodeImageReader {
public:
  CodeImageReader(Bytes File, CodeImage &Image) : File(File), Image(Image) {}

  /// Returns what is wrong with the file, or nothing.
  std::string read();

private:
  std::optional<Bytes> range(uint64_t Offset, uint64_t Size) const {
    if (Offset > File.Size || Size > File.Size - Offset)
      return std::nullopt;
    return Bytes(File.Data + Offset, Size);
  }
  template <typename T>
  std::optional<std::vector<T>> table(uint64_t Offset, uint64_t Count) const {
    std::optional<Bytes> Raw = range(Offset, Count * sizeof(T));
    if (!Raw)
      return std::nullopt;
    std::vector<T> Entries(Count);
    if (Count)
      std::memcpy(Entries.data(), Raw->Data, Raw->Size);
    return Entries;
  }
  void readSegments(const Elf64_Ehdr &Header);
  void readSymbols(const std::vector<Elf64_Shdr> &Headers, unsigned Type);
  void sortFunctions();
  void findOwnSections(const std::vector<Elf64_Shdr> &Headers,
                       size_t NamesIndex);

  Bytes File;
  CodeImage &Image;
};

static bool holdsCode(const Elf64_Shdr &Section) {
  return Section.sh_type == SHT_PROGBITS && Section.sh_flags & SHF_EXECINSTR &&
         Section.sh_size;
}

std::string CodeImageReader::read() {
  constexpr unsigned AmdGpuMachine = 224;
  if (File.Size < sizeof(Elf64_Ehdr) ||
      std::memcmp(File.Data, ELFMAG, SELFMAG) != 0 ||
      File.Data[EI_CLASS] != ELFCLASS64)
    return "not a code object: it is no 64-bit ELF file";
  auto Header = loadUnaligned<Elf64_Ehdr>(File.Data);
  if (Header.e_machine != AmdGpuMachine && Header.e_machine != EM_NONE)
    return "not a code object: its ELF machine is " +
           std::to_string(Header.e_machine) +
           ", and only AMDGPU (224) is supported";
  Image.Machine = Header.e_flags & 0xFF;
  auto Headers = table<Elf64_Shdr>(Header.e_shoff, Header.e_shnum);
  if (!Headers)
    return "the code object is cut short: its section table lies past its end";
  for (const Elf64_Shdr &Section : *Headers) {
    if (!holdsCode(Section))
      continue;
    std::optional<Bytes> Code = range(Section.sh_offset, Section.sh_size);
    if (!Code || Section.sh_addr + Section.sh_size < Section.sh_addr)
      return "the code object is cut short: its code lies past its end";
    Image.Sections.push_back({Section.sh_addr, *Code});
  }
  std::sort(Image.Sections.begin(), Image.Sections.end(),
            [](const auto &A, const auto &B) {
              return std::pair(A.Address, A.Code.Data) <
                     std::pair(B.Address, B.Code.Data);
            });
  readSegments(Header);
  readSymbols(*Headers, SHT_SYMTAB);
  if (Image.Functions.empty())
    readSymbols(*Headers, SHT_DYNSYM);
  sortFunctions();
  findOwnSections(*Headers, Header.e_shstrndx);
  return "";
}

void CodeImageReader::findOwnSections(const std::vector<Elf64_Shdr> &Headers,
                                      size_t NamesIndex) {
  constexpr size_t MaxNameBytes = 32;
  if (NamesIndex >= Headers.size())
    return;
  Bytes Names =
      range(Headers[NamesIndex].sh_offset, Headers[NamesIndex].sh_size)
          .value_or(Bytes());
  std::string_view Text(reinterpret_cast<const char *>(Names.Data), Names.Size);
  for (const Elf64_Shdr &Section : Headers) {
    std::optional<Bytes> Contents = range(Section.sh_offset, Section.sh_size);
    if (Section.sh_name >= Text.size() || !Contents)
      continue;
    std::string_view Name = Text.substr(Section.sh_name, MaxNameBytes);
    Name = Name.substr(0, Name.find('\0'));
    if (Name == FuncmapSection)
      Image.Funcmaps.push_back(*Contents);
    else if (Name == OriginsSection)
      Image.Origins = *Contents;
  }
}

void CodeImageReader::readSegments(const Elf64_Ehdr &Header) {
  if (auto Segments = table<Elf64_Phdr>(Header.e_phoff, Header.e_phnum))
    for (const Elf64_Phdr &Segment : *Segments)
      if (Segment.p_type == PT_LOAD)
        Image.LoadSize =
            std::max(Image.LoadSize, Segment.p_vaddr + Segment.p_memsz);
}

// Names are only a convenience, so a damaged symbol table is ignored.
void CodeImageReader::readSymbols(const std::vector<Elf64_Shdr> &Headers,
                                  unsigned Type) {
  constexpr size_t MaxName = 65536;
  auto Table =
      std::find_if(Headers.begin(), Headers.end(),
                   [&](const Elf64_Shdr &S) { return S.sh_type == Type; });
  if (Table == Headers.end() || Table->sh_link >= Headers.size())
    return;
  const Elf64_Shdr &Strings = Headers[Table->sh_link];
  auto Names = range(Strings.sh_offset, Strings.sh_size);
  auto Symbols =
      table<Elf64_Sym>(Table->sh_offset, Table->sh_size / sizeof(Elf64_Sym));
  if (!Names || !Symbols)
    return;
  std::string_view Text(reinterpret_cast<const char *>(Names->Data),
                        Names->Size);
  for (const Elf64_Sym &Symbol : *Symbols) {
    // Hand-written kernels often have no type.
    bool IsFunction = ELF64_ST_TYPE(Symbol.st_info) == STT_FUNC ||
                      (ELF64_ST_TYPE(Symbol.st_info) == STT_NOTYPE &&
                       ELF64_ST_BIND(Symbol.st_info) == STB_GLOBAL);
    if (!IsFunction || Symbol.st_shndx >= Headers.size() ||
        !holdsCode(Headers[Symbol.st_shndx]) || Symbol.st_name >= Text.size())
      continue;
    std::string_view Name = Text.substr(Symbol.st_name, MaxName);
    Image.Functions.push_back(
        {Name.substr(0, Name.find('\0')), Symbol.st_value, Symbol.st_size});
  }
}

// A function without a size runs up to the next one.
void CodeImageReader::sortFunctions() {
  std::vector<CodeImage::Function> &Functions = Image.Functions;
  std::sort(Functions.begin(), Functions.end(),
            [](const auto &A, const auto &B) {
              return std::tie(A.Address, B.Size, A.Name) <
                     std::tie(B.Address, A.Size, B.Name);
            });
  Functions.erase(std::unique(Functions.begin(), Functions.end(),
                              [](const auto &A, const auto &B) {
                                return A.Address == B.Address;
                              }),
                  Functions.end());
  for (size_t I = 0; I < Functions.size(); ++I) {
    uint64_t MaxSize = Image.codeAt(Functions[I].Address).Size;
    if (I + 1 < Functions.size())
      MaxSize =
          std::min(MaxSize, Functions[I + 1].Address - Functions[I].Address);
    Functions[I].Size =
        Functions[I].Size ? std::min(Functions[I].Size, MaxSize) : MaxSize;
  }
}

std::optional<CodeImage> CodeImage::read(Bytes File, std::string &Problem) {
  CodeImage Image;
  Problem = CodeImageReader(File, Image).read();
  if (!Problem.empty())
    return std::nullopt;
  return Image;
}

/// Returns the last of the sorted \p Ranges that begins at or before
/// \p Address, or null.
template <typename T>
static const T *lastAtOrBefore(const std::vector<T> &Ranges, uint64_t Address) {
  auto After =
      std::partition_point(Ranges.begin(), Ranges.end(), [&](const T &Range) {
        return Range.Address <= Address;
      });
  return After == Ranges.begin() ? nullptr : &After[-1];
}

Bytes CodeImage::codeAt(uint64_t Address) const {
  const Section *Holder = lastAtOrBefore(Sections, Address);
  if (!Holder || Address - Holder->Address >= Holder->Code.Size)
    return {};
  uint64_t Skip = Address - Holder->Address;
  return {Holder->Code.Data + Skip, Holder->Code.Size - Skip};
}

const CodeImage::Function *CodeImage::functionAt(uint64_t Address) const {
  const Function *Holder = lastAtOrBefore(Functions, Address);
  return Holder && Address - Holder->Address < Holder->Size ? Holder : nullptr;
}

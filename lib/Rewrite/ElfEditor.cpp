//===- ElfEditor.cpp - Add to a linked ELF file ---------------------------===//

#include "Rewrite/ElfEditor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Decompressor.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::rewrite;

constexpr uint64_t PageBytes = 4096, MaxAddress = 1 << 30, NoteHeaderBytes = 12;
constexpr StringLiteral CodeSectionName = ".text.sqtt";

template <typename Entry> static StringRef bytesOf(ArrayRef<Entry> Table) {
  return {reinterpret_cast<const char *>(Table.data()),
          Table.size() * sizeof(Entry)};
}

static void setExtent(ElfEditor::File::Elf_Phdr &Segment, uint64_t Offset,
                      uint64_t Address, uint64_t Size) {
  Segment.p_offset = Offset;
  Segment.p_vaddr = Address;
  Segment.p_paddr = Address;
  Segment.p_filesz = Size;
  Segment.p_memsz = Size;
}

Error ElfEditor::readTables(const File &Elf) {
  for (auto [Index, Section] : enumerate(Sections)) {
    if (Section.sh_name >= SectionNames.size())
      return createStringError("a section has no name");
    if (Section.sh_type == ELF::SHT_NOBITS)
      continue;
    if (Error Err = Elf.getSectionContents(Section).takeError())
      return Err;
    if (Section.sh_type == ELF::SHT_RELA) {
      if (Error Err = Elf.relas(Section).takeError())
        return Err;
    } else if (Section.sh_type == ELF::SHT_REL ||
               Section.sh_type == ELF::SHT_RELR) {
      return createStringError("its relocations have no addends");
    } else if (Section.sh_type == ELF::SHT_SYMTAB ||
               Section.sh_type == ELF::SHT_DYNSYM) {
      Expected<File::Elf_Sym_Range> Table = Elf.symbols(&Section);
      if (!Table)
        return Table.takeError();
      Expected<StringRef> Names = Elf.getStringTableForSymtab(Section);
      if (!Names)
        return Names.takeError();
      for (const File::Elf_Sym &Symbol : *Table)
        if (auto Name = expectedToOptional(Symbol.getName(*Names));
            Name && Symbol.isDefined())
          Symbols[Name->str()] = Symbol.st_value;
    } else if (Section.sh_type == ELF::SHT_NOTE) {
      Error Err = Error::success();
      for (const File::Elf_Note &Note : Elf.notes(Section, Err))
        if (Note.getType() == ELF::NT_AMDGPU_METADATA &&
            Note.getName() == "AMDGPU") {
          if (NoteSection)
            return joinErrors(
                std::move(Err),
                createStringError("it has several notes of metadata"));
          StringRef Document = Note.getDescAsStringRef(4);
          Metadata = Document;
          NoteSection = Index;
          NoteOffset = Note.getName().data() - Bytes.data() - NoteHeaderBytes;
          MetadataOffset = Document.data() - Bytes.data();
        }
      if (Err)
        return Err;
    }
  }
  return Error::success();
}

Expected<ElfEditor> ElfEditor::open(StringRef Object) {
  ElfEditor Editor;
  Editor.Bytes = Object;
  Expected<File> Elf = File::create(Editor.Bytes);
  if (!Elf)
    return Elf.takeError();
  Editor.Header = Elf->getHeader();
  if (Editor.Header.e_type != ELF::ET_DYN)
    return createStringError("it is not linked; run ld.lld -shared on it");
  Expected<File::Elf_Phdr_Range> Segments = Elf->program_headers();
  if (!Segments)
    return Segments.takeError();
  Expected<File::Elf_Shdr_Range> Sections = Elf->sections();
  if (!Sections)
    return Sections.takeError();
  Expected<StringRef> Names = Elf->getSectionStringTable(*Sections);
  if (!Names)
    return Names.takeError();
  constexpr size_t MaxEntries = ELF::SHN_LORESERVE - 16;
  if (Names->empty() || Editor.Header.e_shstrndx >= Sections->size() ||
      Sections->size() > MaxEntries || Segments->size() > MaxEntries)
    return createStringError(
        "it has no names for its sections, or too many of them");
  Editor.Segments = Segments->vec();
  Editor.Sections = Sections->vec();
  Editor.SectionNames = *Names;
  for (const File::Elf_Phdr &Segment : *Segments)
    if (Segment.p_vaddr > MaxAddress || Segment.p_memsz > MaxAddress ||
        !expectedToOptional(Elf->getSegmentContents(Segment)))
      return createStringError("a segment is damaged, or lies beyond 1 GiB");
  if (Error Err = Editor.readTables(*Elf))
    return Err;
  return Editor;
}

uint64_t ElfEditor::freeAddress() const {
  uint64_t End = 0;
  for (const File::Elf_Phdr &Segment : Segments)
    End = std::max<uint64_t>(End, Segment.p_vaddr + Segment.p_memsz);
  return alignTo(End, PageBytes);
}

char *ElfEditor::dataAt(uint64_t Address, uint64_t Size) {
  for (const File::Elf_Phdr &Segment : Segments)
    if (uint64_t Offset = Address - Segment.p_vaddr;
        Segment.p_type == ELF::PT_LOAD && Offset <= Segment.p_filesz &&
        Size <= Segment.p_filesz - Offset)
      return &Bytes[Segment.p_offset + Offset];
  return nullptr;
}

std::optional<size_t> ElfEditor::findSection(StringRef Name) const {
  for (auto [Index, Section] : enumerate(Sections))
    if (Name == &SectionNames[Section.sh_name] &&
        Section.sh_type != ELF::SHT_NOBITS)
      return Index;
  return std::nullopt;
}

Expected<std::string> ElfEditor::section(StringRef Name) const {
  std::optional<size_t> Index = findSection(Name);
  if (!Index)
    return "";
  const File::Elf_Shdr &Section = Sections[*Index];
  StringRef Contents =
      StringRef(Bytes).substr(Section.sh_offset, Section.sh_size);
  if (!(Section.sh_flags & ELF::SHF_COMPRESSED))
    return Contents.str();
  auto Packed = object::Decompressor::create(Name, Contents, /*IsLE=*/true,
                                             /*Is64Bit=*/true);
  if (!Packed)
    return Packed.takeError();
  if (Packed->getDecompressedSize() > MaxAddress)
    return createStringError("its section " + Name + " unpacks to over 1 GiB");
  std::string Unpacked;
  if (Error Err = Packed->resizeAndDecompress(Unpacked))
    return Err;
  return Unpacked;
}

uint64_t ElfEditor::append(StringRef Contents, uint64_t Alignment) {
  Bytes.resize(alignTo(Bytes.size(), Alignment));
  Bytes += Contents;
  return Bytes.size() - Contents.size();
}

ElfEditor::File::Elf_Shdr &ElfEditor::addSection(StringRef Name) {
  File::Elf_Shdr &Section = Sections.emplace_back(File::Elf_Shdr{});
  Section.sh_name = SectionNames.size();
  Section.sh_type = ELF::SHT_PROGBITS;
  Section.sh_addralign = 1;
  SectionNames.append(Name).push_back('\0');
  return Section;
}

void ElfEditor::setSection(StringRef Name, StringRef Contents) {
  std::optional<size_t> Index = findSection(Name);
  // Symbols may point into a loaded section, so that stays under another name.
  if (Index && Sections[*Index].sh_flags & ELF::SHF_ALLOC) {
    Sections[*Index].sh_name = SectionNames.size();
    SectionNames.append(".rodata.original").push_back('\0');
    Index.reset();
  }
  File::Elf_Shdr &Section = Index ? Sections[*Index] : addSection(Name);
  Section.sh_flags = Section.sh_flags & ~uint64_t(ELF::SHF_COMPRESSED);
  Section.sh_addralign = 1;
  Section.sh_offset = append(Contents, 1);
  Section.sh_size = Contents.size();
}

template <typename Entry>
MutableArrayRef<Entry> ElfEditor::entriesOf(const File::Elf_Shdr &Table) {
  return {reinterpret_cast<Entry *>(&Bytes[Table.sh_offset]),
          Table.sh_size / sizeof(Entry)};
}

void ElfEditor::moveSymbols(const NewCode &Code, size_t CodeSection) {
  for (const File::Elf_Shdr &Table : Sections) {
    if (Table.sh_type != ELF::SHT_SYMTAB && Table.sh_type != ELF::SHT_DYNSYM)
      continue;
    for (File::Elf_Sym &Symbol : entriesOf<File::Elf_Sym>(Table)) {
      auto First = Code.Moved.find(Symbol.st_value);
      bool IsLabel = Symbol.getType() == ELF::STT_NOTYPE &&
                     Symbol.getBinding() == ELF::STB_LOCAL;
      if (First == Code.Moved.end() || Symbol.getType() == ELF::STT_SECTION ||
          Symbol.st_shndx >= CodeSection ||
          !(Sections[Symbol.st_shndx].sh_flags & ELF::SHF_EXECINSTR) ||
          !(IsLabel || Code.Entries.count(Symbol.st_value)))
        continue;
      uint64_t Begin = First->second.first, End = Begin;
      for (auto It = First;
           It != Code.Moved.end() && It->first - First->first < Symbol.st_size;
           ++It)
        End = std::max(End, It->second.second);
      Symbol.st_value = Begin;
      Symbol.st_size = End - Begin;
      Symbol.st_shndx = CodeSection;
    }
  }
}

Error ElfEditor::moveRelocations(const NewCode &Code) {
  for (const File::Elf_Shdr &Table : Sections) {
    if (Table.sh_type != ELF::SHT_RELA || !(Table.sh_flags & ELF::SHF_ALLOC))
      continue;
    for (File::Elf_Rela &Relocation : entriesOf<File::Elf_Rela>(Table)) {
      constexpr uint64_t MaxInstructionBytes = 16;
      if (auto Patched = Code.Moved.upper_bound(Relocation.r_offset);
          Patched != Code.Moved.begin() &&
          Relocation.r_offset - std::prev(Patched)->first < MaxInstructionBytes)
        return notUnderstood(std::prev(Patched)->first,
                             "is changed by the loader");
      if (Relocation.getType(/*isMips64EL=*/false) ==
              ELF::R_AMDGPU_RELATIVE64 &&
          Code.Entries.count(Relocation.r_addend))
        Relocation.r_addend = int64_t(Code.Moved.at(Relocation.r_addend).first);
    }
  }
  return Error::success();
}

// The new metadata may be longer than the old.
void ElfEditor::moveNote(uint64_t AddressOverOffset) {
  File::Elf_Shdr &Section = Sections[NoteSection];
  uint64_t Begin = Section.sh_offset;
  std::string Notes = Bytes.substr(Begin, Section.sh_size);
  support::endian::write32le(&Notes[NoteOffset - Begin + 4],
                             NewMetadata.size());
  NewMetadata.resize(alignTo(NewMetadata.size(), 4));
  Notes.replace(MetadataOffset - Begin, alignTo(Metadata.size(), 4),
                NewMetadata);
  Section.sh_offset = append(Notes, 8);
  Section.sh_addr = Section.sh_flags & ELF::SHF_ALLOC
                        ? Section.sh_offset + AddressOverOffset
                        : 0;
  Section.sh_size = Notes.size();
  for (File::Elf_Phdr &Segment : Segments)
    if (Segment.p_type == ELF::PT_NOTE &&
        Begin - Segment.p_offset < Segment.p_filesz) {
      setExtent(Segment, Section.sh_offset, Section.sh_addr, Section.sh_size);
    }
}

Expected<std::string> ElfEditor::finish(const NewCode &Code) {
  if (Error Err = moveRelocations(Code))
    return Err;
  moveSymbols(Code, Sections.size());
  auto AddSegment = [&](uint64_t Offset, uint64_t Address, unsigned Flags) {
    File::Elf_Phdr Segment{};
    Segment.p_type = ELF::PT_LOAD;
    Segment.p_flags = Flags;
    setExtent(Segment, Offset, Address, Bytes.size() - Offset);
    Segment.p_align = PageBytes;
    Segments.insert(find_if(reverse(Segments),
                            [](const File::Elf_Phdr &Other) {
                              return Other.p_type == ELF::PT_LOAD;
                            })
                        .base(),
                    Segment);
  };
  File::Elf_Shdr &Text = addSection(CodeSectionName);
  Text.sh_flags = ELF::SHF_ALLOC | ELF::SHF_EXECINSTR;
  Text.sh_addr = Code.Address;
  Text.sh_offset = append(Code.Bytes, PageBytes);
  Text.sh_size = Code.Bytes.size();
  Text.sh_addralign = 256;
  AddSegment(Text.sh_offset, Code.Address, ELF::PF_R | ELF::PF_X);

  // A last segment holds the table of segments, and the metadata if it changed.
  const uint64_t AddressOverOffset = Code.Address - Text.sh_offset,
                 TableBytes = (Segments.size() + 1) * sizeof(File::Elf_Phdr);
  Header.e_phoff = append(std::string(TableBytes, '\0'), PageBytes);
  if (!NewMetadata.empty())
    moveNote(AddressOverOffset);
  AddSegment(Header.e_phoff, Header.e_phoff + AddressOverOffset, ELF::PF_R);
  for (File::Elf_Phdr &Segment : Segments)
    if (Segment.p_type == ELF::PT_PHDR) {
      setExtent(Segment, Header.e_phoff, Header.e_phoff + AddressOverOffset,
                TableBytes);
    }
  Bytes.replace(Header.e_phoff, TableBytes, bytesOf(ArrayRef(Segments)));
  Header.e_phnum = Segments.size();

  // HIP takes the end of the table of sections for the end of the file.
  Sections[Header.e_shstrndx].sh_offset = append(SectionNames, 1);
  Sections[Header.e_shstrndx].sh_size = SectionNames.size();
  Header.e_shoff = append(bytesOf(ArrayRef(Sections)), 8);
  Header.e_shnum = Sections.size();
  Bytes.replace(0, sizeof Header, bytesOf(ArrayRef(Header)));
  return std::move(Bytes);
}

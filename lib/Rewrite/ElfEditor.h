//===- ElfEditor.h - Add to a linked ELF file -------------------*- C++ -*-===//

#ifndef SQTT_LIB_REWRITE_ELFEDITOR_H
#define SQTT_LIB_REWRITE_ELFEDITOR_H

#include "Rewrite/Layout.h"
#include "llvm/Object/ELF.h"

namespace sqtt::rewrite {

/// Everything that the file has keeps its address and its offset. New contents
/// go to its end, and so do the tables of segments and sections.
class ElfEditor {
public:
  using File = llvm::object::ELF64LEFile;

  /// Fails unless the file is linked, and its tables are sound.
  static llvm::Expected<ElfEditor> open(llvm::StringRef Object);

  /// The first address of a page after all segments.
  uint64_t freeAddress() const;
  /// The address of each symbol, by name.
  const std::map<std::string, uint64_t> &symbols() const { return Symbols; }
  /// The \p Size bytes that are loaded at \p Address, or null.
  char *dataAt(uint64_t Address, uint64_t Size);

  /// The contents of the first section of that name, uncompressed. They are
  /// empty if there is none.
  llvm::Expected<std::string> section(llvm::StringRef Name) const;
  /// Adds a section that is not loaded. One of that name gives way to it.
  void setSection(llvm::StringRef Name, llvm::StringRef Contents);

  /// The MessagePack document of the metadata note, or "".
  llvm::StringRef metadata() const { return Metadata; }
  void setMetadata(std::string Document) { NewMetadata = std::move(Document); }

  /// Adds \p Code, makes symbols and relocations follow it, and returns the
  /// file.
  llvm::Expected<std::string> finish(const NewCode &Code);

private:
  llvm::Error readTables(const File &Elf);
  std::optional<size_t> findSection(llvm::StringRef Name) const;
  File::Elf_Shdr &addSection(llvm::StringRef Name);
  /// Appends to the file, and returns the offset.
  uint64_t append(llvm::StringRef Contents, uint64_t Alignment);
  template <typename Entry>
  llvm::MutableArrayRef<Entry> entriesOf(const File::Elf_Shdr &Table);
  void moveSymbols(const NewCode &Code, size_t CodeSection);
  llvm::Error moveRelocations(const NewCode &Code);
  void moveNote(uint64_t AddressOverOffset);

  std::string Bytes, SectionNames, Metadata, NewMetadata;
  File::Elf_Ehdr Header = {};
  std::vector<File::Elf_Phdr> Segments;
  std::vector<File::Elf_Shdr> Sections;
  std::map<std::string, uint64_t> Symbols;
  /// The section that has the metadata, and where in the file that begins.
  size_t NoteSection = 0;
  uint64_t NoteOffset = 0, MetadataOffset = 0;
};

} // namespace sqtt::rewrite

#endif // SQTT_LIB_REWRITE_ELFEDITOR_H

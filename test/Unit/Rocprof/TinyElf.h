//===- TinyElf.h - The least that is a code object --------------*- C++ -*-===//

#ifndef SQTT_TEST_UNIT_TINYELF_H
#define SQTT_TEST_UNIT_TINYELF_H

#include "DropIn.h"
#include <elf.h>

namespace sqtt::test {

/// An ELF file whose one section holds `Kernel`.
struct TinyElf {
  Elf64_Ehdr Header = {};
  Elf64_Shdr Null = {}, Text = {};
  uint32_t Code[std::size(Kernel)] = {};

  TinyElf() {
    std::copy_n(ELFMAG, SELFMAG, Header.e_ident);
    Header.e_ident[EI_CLASS] = ELFCLASS64;
    Header.e_ident[EI_DATA] = ELFDATA2LSB;
    Header.e_type = ET_DYN;
    Header.e_machine = EM_AMDGPU;
    Header.e_shoff = offsetof(TinyElf, Null);
    Header.e_shentsize = sizeof Text;
    Header.e_shnum = 2;
    Text.sh_type = SHT_PROGBITS;
    Text.sh_flags = SHF_ALLOC | SHF_EXECINSTR;
    Text.sh_addr = Kernel[0].Address;
    Text.sh_offset = offsetof(TinyElf, Code);
    Text.sh_size = sizeof Code;
    for (size_t I = 0; I < std::size(Kernel); ++I)
      Code[I] = Kernel[I].Bits;
  }

  Status load(const DropIn &Library, Handle Decoder,
              uint64_t Id = ObjectId) const {
    return Library.load(Decoder, Id, LoadAddress, LoadSize, this, sizeof *this);
  }
};

} // namespace sqtt::test

#endif // SQTT_TEST_UNIT_TINYELF_H

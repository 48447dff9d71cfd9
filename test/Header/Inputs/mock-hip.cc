// A runtime that loads real code objects into the host's memory, and runs
// nothing. Instead, the first synchronisation leaves 7 in the first cell of
// each blob.

#include "hip/hip_runtime_api.h"
#include <cstdlib>
#include <cstring>
#include <elf.h>
#include <list>
#include <map>
#include <string>
#include <vector>

struct MockModule {
  std::vector<char> Memory = std::vector<char>(1 << 20);
  std::map<std::string, Elf64_Sym> Symbols;
};

static std::list<MockModule> &modules() {
  static std::list<MockModule> All;
  return All;
}

static auto &variables() {
  static std::map<const void *, std::pair<MockModule *, const char *>> All;
  return All;
}

/// \p Image is a code object, or a bundle with one.
static MockModule *load(const char *Image) {
  while (std::memcmp(Image, ELFMAG, SELFMAG))
    ++Image;
  MockModule &Loaded = modules().emplace_back();
  const auto *Header = reinterpret_cast<const Elf64_Ehdr *>(Image);
  const auto *Sections =
      reinterpret_cast<const Elf64_Shdr *>(Image + Header->e_shoff);
  const Elf64_Sym *Symbols = nullptr;
  for (const Elf64_Shdr *At = Sections; At != Sections + Header->e_shnum;
       ++At) {
    if (At->sh_addr && At->sh_type == SHT_PROGBITS)
      std::memcpy(&Loaded.Memory[At->sh_addr], Image + At->sh_offset,
                  At->sh_size);
    if (At->sh_type != SHT_DYNSYM)
      continue;
    Symbols = reinterpret_cast<const Elf64_Sym *>(Image + At->sh_offset);
    for (size_t I = 0; I < At->sh_size / sizeof *Symbols; ++I)
      Loaded.Symbols[Image + Sections[At->sh_link].sh_offset +
                     Symbols[I].st_name] = Symbols[I];
  }
  for (const Elf64_Shdr *At = Sections; At != Sections + Header->e_shnum; ++At)
    for (size_t I = 0;
         At->sh_type == SHT_RELA && I < At->sh_size / sizeof(Elf64_Rela); ++I) {
      const Elf64_Rela &Fix =
          reinterpret_cast<const Elf64_Rela *>(Image + At->sh_offset)[I];
      char *Value = &Loaded.Memory[Symbols[ELF64_R_SYM(Fix.r_info)].st_value +
                                   Fix.r_addend];
      std::memcpy(&Loaded.Memory[Fix.r_offset], &Value, sizeof Value);
    }
  return &Loaded;
}

extern "C" {

void *__hipRegisterFatBinary(const char *const *Wrapper) {
  return load(Wrapper[1]);
}
void __hipRegisterVar(MockModule *Module, const void *Shadow, const char *,
                      const char *Name) {
  variables()[Shadow] = {Module, Name};
}
void __hipUnregisterFatBinary() {}
void __hipRegisterFunction() {}
void __hipPopCallConfiguration() {}
void hipLaunchKernel() {}

const char *hipGetErrorString(hipError_t) { return "named symbol not found"; }

hipError_t hipDeviceSynchronize() {
  for (MockModule &Loaded : modules())
    for (const auto &[Name, Symbol] : Loaded.Symbols)
      if (Name.rfind("__sqtt_profile_", 0) == 0)
        Loaded.Memory[Symbol.st_value + 32] = 7;
  return hipSuccess;
}

hipError_t hipModuleLoadData(hipModule_t *Module, const void *Image) {
  *Module = load(static_cast<const char *>(Image));
  return hipSuccess;
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t *Address, size_t *Size,
                              hipModule_t Module, const char *Name) {
  auto Found = Module->Symbols.find(Name);
  if (Found == Module->Symbols.end() || std::getenv("MOCK_LACKS_SYMBOLS"))
    return hipErrorNotFound;
  *Address = &Module->Memory[Found->second.st_value];
  *Size = Found->second.st_size;
  return hipSuccess;
}

hipError_t hipMemcpy(void *To, const void *From, size_t Size, hipMemcpyKind) {
  std::memcpy(To, From, Size);
  return hipSuccess;
}

hipError_t hipMemcpyFromSymbol(void *To, const void *Symbol, size_t Size,
                               size_t Offset, hipMemcpyKind Kind) {
  auto [Module, Name] = variables().at(Symbol);
  void *Address = nullptr;
  size_t Whole = 0;
  hipError_t Status = hipModuleGetGlobal(&Address, &Whole, Module, Name);
  return Status
             ? Status
             : hipMemcpy(To, static_cast<char *>(Address) + Offset, Size, Kind);
}

} // extern "C"

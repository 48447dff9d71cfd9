//===- Kernels.cpp - The registers that kernels are given -----------------===//

#include "Rewrite/Kernels.h"
#include "TraceAnalysis/Occupancy/OccupancyLimit.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::rewrite;

constexpr unsigned MaxVgprs = 256, AgprAlignment = 4;
/// On gfx9, the count of SGPRs includes VCC, XNACK_MASK and FLAT_SCRATCH. It is
/// stated in steps of 8, and allotted in steps of 16.
constexpr unsigned MaxGfx9Sgprs = 102, ReservedSgprs = 6, SgprStep = 8;
/// These fields have six bits, but for four of the SGPRs.
constexpr unsigned FieldMask = 63, SgprShift = 6, SgprMask = 15;

static std::optional<uint64_t> numberIn(msgpack::MapDocNode Map,
                                        StringRef Key) {
  auto It = Map.find(Key);
  if (It == Map.end() || It->second.getKind() != msgpack::Type::UInt)
    return std::nullopt;
  return It->second.getUInt();
}

/// Returns the entry of each kernel, by the symbol of its descriptor.
static std::optional<StringMap<msgpack::MapDocNode>>
readMetadata(StringRef Blob, msgpack::Document &Metadata) {
  bool IsRead = false;
  // LLVM's reader traps on a key that is a map or an array.
  CrashRecoveryContext::Enable();
  CrashRecoveryContext().RunSafely(
      [&] { IsRead = Metadata.readFromBlob(Blob, /*Multi=*/false); });
  if (!IsRead || !Metadata.getRoot().isMap())
    return std::nullopt;
  StringMap<msgpack::MapDocNode> Entries;
  msgpack::MapDocNode &Root = Metadata.getRoot().getMap();
  if (auto List = Root.find("amdhsa.kernels");
      List != Root.end() && List->second.isArray())
    for (msgpack::DocNode &Entry : List->second.getArray())
      if (Entry.isMap())
        if (auto Symbol = Entry.getMap().find(".symbol");
            Symbol != Entry.getMap().end() && Symbol->second.isString())
          Entries[Symbol->second.getString()] = Entry.getMap();
  return Entries;
}

Expected<std::vector<Kernel>> Kernel::readAll(ElfEditor &Elf, const Gpu &Chip,
                                              msgpack::Document &Metadata) {
  StringMap<msgpack::MapDocNode> Entries;
  if (!Elf.metadata().empty()) {
    auto Read = readMetadata(Elf.metadata(), Metadata);
    if (!Read)
      return createStringError("its metadata is damaged");
    Entries = std::move(*Read);
  }
  std::vector<Kernel> Kernels;
  for (const auto &[Symbol, Address] : Elf.symbols()) {
    StringRef Name = Symbol;
    if (!Name.consume_back(".kd"))
      continue;
    Kernel &Added = Kernels.emplace_back();
    const char *Bytes = Elf.dataAt(Address, sizeof Added.Descriptor);
    if (!Bytes)
      return createStringError("the descriptor of '" + Name +
                               "' lies outside the segments");
    memcpy(&Added.Descriptor, Bytes, sizeof Added.Descriptor);
    Added.Name = Name;
    Added.DescriptorAddress = Address;
    bool IsWave32 = Chip.hasWaveSize(32) &&
                    Added.Descriptor.kernel_code_properties &
                        amdhsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32;
    Added.Arch = {&Chip, IsWave32 ? 32U : 64U};
    if (auto Entry = Entries.find(Symbol); Entry != Entries.end()) {
      Added.Fields = Entry->second;
      Added.MaxGroupSize =
          std::min<uint64_t>(Added.MaxGroupSize,
                             numberIn(Entry->second, ".max_flat_workgroup_size")
                                 .value_or(UINT64_MAX));
    }
  }
  if (Kernels.empty())
    return createStringError("it has no kernel with a descriptor, as HSA code "
                             "objects of version 3 and later do");
  sort(Kernels, [](const Kernel &A, const Kernel &B) {
    return std::pair(A.entry().Address, A.Name) <
           std::pair(B.entry().Address, B.Name);
  });
  return Kernels;
}

KernelEntry Kernel::entry() const {
  return {DescriptorAddress + Descriptor.kernel_code_entry_byte_offset,
          (Descriptor.kernarg_preload & amdhsa::KERNARG_PRELOAD_SPEC_LENGTH) !=
              0};
}

unsigned Kernel::vgprs() const {
  return ((Descriptor.compute_pgm_rsrc1 & FieldMask) + 1) *
         Arch.Processor->Unit.vgprEncoding(Arch.WaveSize);
}

unsigned Kernel::vgprsBeforeAgprs() const {
  if (Arch.Processor->Unit.Agprs != AgprFile::Shared)
    return std::min(vgprs(), MaxVgprs);
  return std::min(vgprs(), ((Descriptor.compute_pgm_rsrc3 & FieldMask) + 1) *
                               AgprAlignment);
}

unsigned Kernel::sgprs() const {
  if (!Arch.Processor->Unit.Sgprs)
    return reg::Vcc;
  return alignTo(((Descriptor.compute_pgm_rsrc1 >> SgprShift & SgprMask) + 1) *
                     SgprStep,
                 Arch.Processor->Unit.SgprGranule);
}

/// The number of registers from \p Begin to the last of \p Registers below \p
/// End.
static unsigned extentOf(const RegisterSet &Registers, unsigned Begin,
                         unsigned End) {
  while (End > Begin && !Registers[End - 1])
    --End;
  return End - Begin;
}

unsigned Kernel::vgprsWith(unsigned Vgprs, const RegisterSet &Used) const {
  unsigned Agprs = std::min(extentOf(Used, reg::FirstAgpr, reg::Scc),
                            vgprs() - vgprsBeforeAgprs());
  return std::max<unsigned>(
      vgprs(), alignTo(alignTo(Vgprs, AgprAlignment) + Agprs,
                       Arch.Processor->Unit.vgprEncoding(Arch.WaveSize)));
}

std::optional<unsigned> Kernel::wavesWith(unsigned Vgprs) const {
  KernelDemand Demand{Vgprs,
                      sgprs(),
                      Descriptor.group_segment_fixed_size,
                      Arch.WaveSize,
                      divideCeil(MaxGroupSize, Arch.WaveSize),
                      Arch.has(Feature::WgpMode) &&
                          !(Descriptor.compute_pgm_rsrc1 &
                            amdhsa::COMPUTE_PGM_RSRC1_GFX10_PLUS_WGP_MODE)};
  std::optional<OccupancyLimit> Limit =
      computeOccupancyLimit(Demand, Arch.Processor->Unit);
  return Limit ? std::optional(Limit->Waves) : std::nullopt;
}

KernelAllotment Kernel::allotment() const {
  // A launch may have smaller workgroups, which fill a SIMD better.
  Kernel OneWave = *this;
  if (!Descriptor.group_segment_fixed_size || !wavesWith(vgprs()))
    OneWave.MaxGroupSize = Arch.WaveSize;
  return {vgprs(), sgprs(), OneWave.wavesWith(vgprs()).value_or(0)};
}

RegisterSet Kernel::allotted() const {
  return registerRange(0, std::min(sgprs(), reg::Vcc)) |
         registerRange(reg::FirstVgpr, vgprsBeforeAgprs()) |
         registerRange(reg::FirstAgpr,
                       std::min(vgprs() - vgprsBeforeAgprs(), MaxVgprs));
}

RegisterSet Kernel::obtainable(const RegisterSet &Used) const {
  unsigned Vgprs = vgprsBeforeAgprs();
  // Hand-written code may name an AGPR as the VGPR that it is in the file.
  bool NamesAgprsAsVgprs =
      extentOf(Used, reg::FirstVgpr, reg::FirstAgpr) > Vgprs &&
      extentOf(Used, reg::FirstAgpr, reg::Scc);
  for (; Vgprs < MaxVgprs && !NamesAgprsAsVgprs; Vgprs += AgprAlignment)
    if (unsigned Needed = vgprsWith(Vgprs + AgprAlignment, Used);
        Needed > vgprs() && !wavesWith(Needed))
      break;
  return registerRange(0,
                       Arch.Processor->Unit.Sgprs ? MaxGfx9Sgprs : reg::Vcc) |
         registerRange(reg::FirstVgpr, Vgprs);
}

bool Kernel::grow(const RegisterSet &Used, const RegisterSet &Scratch) {
  auto SetField = [](uint32_t &Word, unsigned Shift, unsigned Mask,
                     unsigned Value) {
    Word = (Word & ~(Mask << Shift)) | Value << Shift;
  };
  bool HasChanged = false;
  auto Raise = [&](StringRef Key, uint64_t Count) {
    if (Fields && numberIn(*Fields, Key).value_or(Count) < Count) {
      (*Fields)[Key] = Count;
      HasChanged = true;
    }
  };
  const UnitHardware &Unit = Arch.Processor->Unit;
  unsigned Vgprs = extentOf(Scratch, reg::FirstVgpr, reg::FirstAgpr);
  if (Vgprs > vgprsBeforeAgprs()) {
    unsigned Total = vgprsWith(Vgprs, Used);
    SetField(Descriptor.compute_pgm_rsrc1, 0, FieldMask,
             Total / Unit.vgprEncoding(Arch.WaveSize) - 1);
    if (Unit.Agprs == AgprFile::Shared)
      SetField(Descriptor.compute_pgm_rsrc3, 0, FieldMask,
               divideCeil(Vgprs, AgprAlignment) - 1);
  }
  uint64_t Agprs = Fields ? numberIn(*Fields, ".agpr_count").value_or(0) : 0;
  Raise(".vgpr_count",
        Agprs
            ? std::min<uint64_t>(alignTo(Vgprs, AgprAlignment) + Agprs, vgprs())
            : Vgprs);

  unsigned Sgprs =
      extentOf(Scratch, 0, reg::Vcc) + (Unit.Sgprs ? ReservedSgprs : 0);
  if (Unit.Sgprs && divideCeil(Sgprs, SgprStep) - 1 >
                        (Descriptor.compute_pgm_rsrc1 >> SgprShift & SgprMask))
    SetField(Descriptor.compute_pgm_rsrc1, SgprShift, SgprMask,
             divideCeil(Sgprs, SgprStep) - 1);
  Raise(".sgpr_count", Sgprs);
  return HasChanged;
}

void Kernel::write(ElfEditor &Elf, uint64_t Entry) {
  Descriptor.kernel_code_entry_byte_offset = int64_t(Entry - DescriptorAddress);
  memcpy(Elf.dataAt(DescriptorAddress, sizeof Descriptor), &Descriptor,
         sizeof Descriptor);
}

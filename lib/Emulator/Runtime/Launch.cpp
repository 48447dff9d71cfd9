//===- Launch.cpp - What the runtime sets up for a kernel -----------------===//

#include "Emulator/Runtime/Launch.h"
#include "Emulator/Instructions/Operations.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace llvm::amdhsa;
using namespace sqtt;
using namespace sqtt::emulator;

constexpr uint64_t MaxBuffer = uint64_t(1) << 32, MaxSegment = 1 << 16;

static void store(std::vector<uint8_t> &Bytes, size_t Offset, size_t Size,
                  uint64_t Value) {
  memcpy(&Bytes[Offset], &Value, std::min(Size, sizeof Value));
}

Expected<Argument> Argument::parse(StringRef Text) {
  std::string Kind = Text.split('=').first.lower();
  StringRef ValueText = Text.split('=').second;
  auto Fail = [&](const Twine &Problem) {
    return createStringError("--arg " + Text + ": " + Problem);
  };
  uint64_t Number = 0;
  if (Kind == "buffer") {
    if (!sys::fs::file_size(ValueText, Number) && Number > MaxBuffer)
      return Fail("a buffer has at most 4 GiB");
    auto File = MemoryBuffer::getFile(ValueText);
    if (!File)
      return Fail(File.getError().message());
    return Argument{arrayRefFromStringRef((*File)->getBuffer()), true};
  }
  if (Kind == "zeros") {
    if (!to_integer(ValueText, Number) || Number > MaxBuffer)
      return Fail("give a number of bytes, up to 4 GiB");
    return Argument{std::vector<uint8_t>(Number), true};
  }
  if (std::string Bytes; Kind == "bytes") {
    if (ValueText.empty() || ValueText.size() % 2 ||
        !tryGetFromHex(ValueText, Bytes))
      return Fail("give two hexadecimal digits for each byte");
    return Argument{arrayRefFromStringRef(Bytes), false};
  }

  std::optional<Type> Ty = Type::parse(Kind);
  if (!Ty || !is_contained({8U, 16U, 32U, 64U}, Ty->Bits) || Kind == "f8")
    return Fail("expected i8 to i64, u8 to u64, f16, f32, f64, bytes, buffer "
                "or zeros, and then =VALUE");
  Value Parsed;
  int64_t Negative = 0;
  // As in LLVM's IR, i32 takes what fits with or without a sign.
  if (Ty->Kind == Type::Float ? !to_float(ValueText, Parsed.F)
      : ValueText.starts_with("-")
          ? Ty->Kind != Type::Signed || !to_integer(ValueText, Negative) ||
                !isIntN(Ty->Bits, Negative)
          : !to_integer(ValueText, Parsed.U) || !isUIntN(Ty->Bits, Parsed.U))
    return Fail("this is no value of that type");
  Parsed.U |= Negative;
  Argument Result{std::vector<uint8_t>(Ty->Bits / 8), false};
  store(Result.Bytes, 0, Ty->Bits / 8, Ty->encode(Parsed));
  return Result;
}

Error KernelLaunch::checkSizes() const {
  const auto &[X, Y, Z] = Options.GroupSize;
  if (double(X) * Y * Z > double(Kernel.MaxGroupSize))
    return createStringError(formatv("a work-group of {0}x{1}x{2} is too "
                                     "large: this kernel takes {3} threads",
                                     X, Y, Z, Kernel.MaxGroupSize));
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (uint64_t(Options.Groups[Axis]) * Options.GroupSize[Axis] > UINT32_MAX ||
        (Axis && Options.Groups[Axis] > UINT16_MAX))
      return createStringError("the grid is too large: 2^32 threads along x, "
                               "and 65,535 groups along y and z");
  // A work-group can use the LDS of one CU, which is half of a WGP.
  uint64_t MaxLds =
      Kernel.Chip->Unit.LdsBytes / (Kernel.Chip->has(Feature::WgpMode) ? 2 : 1);
  if (uint64_t(Kernel.Descriptor.group_segment_fixed_size) + Options.LdsBytes >
      MaxLds)
    return createStringError(
        formatv("a work-group has at most {0} bytes of LDS", MaxLds));
  if (Kernel.Descriptor.kernarg_size > MaxSegment ||
      Kernel.Descriptor.private_segment_fixed_size > 1 << 20)
    return createStringError("the kernel wants over 64 KiB of arguments, or 1 "
                             "MiB of scratch memory for a lane");
  return Error::success();
}

uint64_t KernelLaunch::hiddenArgument(StringRef Kind) {
  if (Kind == "hidden_hostcall_buffer")
    return Host.emplace(Global).address();
  // An empty region lets the first access name what is missing.
  if (Kind == "hidden_heap_v1")
    return Global.addMissing("malloc and new");
  if (Kind == "hidden_printf_buffer")
    return Global.addMissing("the buffered printf of OpenCL and of "
                             "-mprintf-kind=buffered");
  if (Kind.starts_with("hidden_block_count_") ||
      Kind.starts_with("hidden_group_size_"))
    return (Kind.contains("block") ? Options.Groups
                                   : Options.GroupSize)[Kind.back() % 'x' % 3];
  if (Kind == "hidden_dynamic_lds_size")
    return Options.LdsBytes;
  if (Kind != "hidden_grid_dims")
    return 0;
  return Options.Groups[2] * Options.GroupSize[2] > 1   ? 3
         : Options.Groups[1] * Options.GroupSize[1] > 1 ? 2
                                                        : 1;
}

Error KernelLaunch::placeArguments() {
  auto SizeOf = [](const Argument &Arg) {
    return Arg.IsBuffer ? 8 : Arg.Bytes.size();
  };
  std::vector<Parameter> Parameters;
  uint64_t End = 0;
  for (const Argument &Arg : Options.Arguments) {
    Parameters.push_back(
        {alignTo(End, std::min<uint64_t>(PowerOf2Ceil(SizeOf(Arg)), 8)),
         SizeOf(Arg), ""});
    End = Parameters.back().Offset + SizeOf(Arg);
  }
  Parameters = Kernel.Parameters.value_or(Parameters);
  size_t Wanted = count_if(Parameters,
                           std::not_fn(std::mem_fn(&Parameter::isHidden))),
         Next = 0;
  if (Wanted != Options.Arguments.size())
    return createStringError(
        formatv("kernel '{0}' takes {1}, and was given {2}", Kernel.Name,
                counted(Wanted, "argument"), Options.Arguments.size()));

  // A scalar load may read past the last argument.
  constexpr size_t Padding = 64;
  Segment.resize(Kernel.Descriptor.kernarg_size + Padding);
  for (const Parameter &Param : Parameters) {
    if (Param.Offset > MaxSegment || Param.Size > MaxSegment)
      return createStringError("an argument lies beyond 64 KiB");
    Segment.resize(
        std::max<size_t>(Segment.size(), Param.Offset + Param.Size + Padding));
    if (Param.isHidden()) {
      store(Segment, Param.Offset, Param.Size, hiddenArgument(Param.Kind));
      continue;
    }
    Argument &Arg = Options.Arguments[Next];
    if (SizeOf(Arg) != Param.Size)
      return createStringError(formatv(
          "argument {0} of '{1}' is {2}, and was given {3}", Next, Kernel.Name,
          Param.Kind == "global_buffer" ? "a pointer"
          : Param.Kind == "dynamic_shared_pointer"
              ? "an offset into the LDS of --lds, as u32"
              : counted(Param.Size, "byte"),
          Arg.IsBuffer ? "a buffer" : counted(SizeOf(Arg), "byte")));
    if (Arg.IsBuffer)
      store(Segment, Param.Offset, 8,
            Buffers[Next] =
                Global.add({"argument " + utostr(Next), std::move(Arg.Bytes)}));
    else
      copy(Arg.Bytes, Segment.begin() + Param.Offset);
    ++Next;
  }
  SegmentAddress =
      Global.add({"the kernel's arguments", Segment, /*IsArgument=*/true});
  return Error::success();
}

// The offsets are those of HSA's hsa_kernel_dispatch_packet_t.
void KernelLaunch::placePacket() {
  std::vector<uint8_t> Packet(64);
  store(Packet, 2, 2, hiddenArgument("hidden_grid_dims"));
  for (size_t Axis = 0; Axis < 3; ++Axis) {
    store(Packet, 4 + 2 * Axis, 2, Options.GroupSize[Axis]);
    store(Packet, 12 + 4 * Axis, 4,
          uint64_t(Options.Groups[Axis]) * Options.GroupSize[Axis]);
  }
  store(Packet, 24, 4, Kernel.Descriptor.private_segment_fixed_size);
  store(Packet, 28, 4, ldsBytes());
  store(Packet, 32, 8, CodeBase + Kernel.DescriptorAddress);
  store(Packet, 40, 8, SegmentAddress);
  PacketAddress = Global.add(
      {"the dispatch packet", std::move(Packet), /*IsArgument=*/true});
}

Expected<KernelLaunch> KernelLaunch::create(Executable Kernel,
                                            LaunchOptions Options) {
  KernelLaunch Launch;
  Launch.Kernel = std::move(Kernel);
  Launch.Options = std::move(Options);
  if (Error Err = Launch.checkSizes())
    return Err;
  Launch.CodeBase = Launch.Global.add({"the code object", Launch.Kernel.Image});
  Launch.Kernel.relocate(Launch.Global.at(Launch.CodeBase).Bytes,
                         Launch.CodeBase);
  if (Error Err = Launch.placeArguments())
    return Err;
  Launch.placePacket();
  return Launch;
}

uint64_t KernelLaunch::entry() const {
  // Firmware that preloads arguments skips the code that would load them.
  constexpr uint64_t Prologue = 256;
  return CodeBase + Kernel.DescriptorAddress +
         Kernel.Descriptor.kernel_code_entry_byte_offset +
         (Kernel.Descriptor.kernarg_preload ? Prologue : 0);
}

void KernelLaunch::initialize(Wave &W) const {
  const kernel_descriptor_t &Descriptor = Kernel.Descriptor;
  uint32_t Resources = Descriptor.compute_pgm_rsrc2;
  constexpr size_t DynamicStack = 1 << 16;
  W.Pc = entry();
  W.Mode = Descriptor.compute_pgm_rsrc1 >>
               COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_32_SHIFT &
           0xFF;
  W.ScratchBytes = Descriptor.private_segment_fixed_size +
                   (Descriptor.kernel_code_properties &
                            KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK
                        ? DynamicStack
                        : 0);

  // The user SGPRs that a kernel may ask for, each with its size and its value,
  // in the order of their bits: the scratch buffer, the packet, the queue, the
  // arguments, the dispatch's id, and two more for scratch.
  const struct {
    unsigned Words;
    uint64_t Value[2];
  } UserRegisters[] = {{4, {StackBufferBase, AddsLaneId | UINT32_MAX}},
                       {2, {PacketAddress}},
                       {2, {0}},
                       {2, {SegmentAddress}},
                       {2, {1}},
                       {2, {0}},
                       {1, {W.ScratchBytes}}};
  unsigned Next = 0;
  for (auto [Bit, Sgprs] : enumerate(UserRegisters))
    for (unsigned Word = 0;
         Descriptor.kernel_code_properties >> Bit & 1 && Word < Sgprs.Words;
         ++Word)
      W.Scalars[Next++] = Sgprs.Value[Word / 2] >> 32 * (Word % 2);
  size_t Preloaded = size_t(4) * AMDHSA_BITS_GET(Descriptor.kernarg_preload,
                                                 KERNARG_PRELOAD_SPEC_OFFSET);
  for (unsigned Remaining = AMDHSA_BITS_GET(Descriptor.kernarg_preload,
                                            KERNARG_PRELOAD_SPEC_LENGTH);
       Remaining && Next < 32 && Preloaded + 4 <= Segment.size();
       --Remaining, Preloaded += 4)
    W.Scalars[Next++] = support::endian::read32le(&Segment[Preloaded]);

  const auto &Group = W.Group.Index;
  Next = Resources >> 1 & 31;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (W.Chip.Gen != Generation::Gfx12 &&
        Resources & COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X << Axis)
      W.Scalars[Next++] = Group[Axis];
  // On gfx90a the wave's offset into scratch memory follows. Each wave has a
  // scratch memory of its own here.
  if (W.Chip.Matrix == MatrixCore::Gfx90a &&
      Resources & COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT)
    W.Scalars[Next + bool(Resources &
                          COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO)] = 0;
  if (W.Chip.Gen == Generation::Gfx12) {
    W.Scalars[reg::FirstTtmp + 9] = Group[0];
    W.Scalars[reg::FirstTtmp + 7] = Group[1] | Group[2] << 16;
    W.Scalars[reg::FirstTtmp + 8] = W.Index << 25;
  }

  unsigned Count = std::min(W.Size, groupSize() - W.Index * W.Size);
  W.Scalars[reg::Exec] = maxUIntN(Count);
  W.Scalars[reg::Exec + 1] = maxUIntN(Count) >> 32;
  const auto &[X, Y, Z] = Options.GroupSize;
  uint32_t IdMask = maxUIntN(
      uint64_t(10) *
      (AMDHSA_BITS_GET(Resources, COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID) +
       1));
  for (unsigned Lane = 0, Thread = W.Index * W.Size; Lane < Count;
       ++Lane, ++Thread)
    W.vector(reg::FirstVgpr)[Lane] =
        (Thread % X | Thread / X % Y << 10 | Thread / X / Y << 20) & IdMask;
}

//===- TraceSettings.cpp - What rocprofv3 is to trace ---------------------===//
//
// The limits are those in the sources of rocprofiler-sdk and aqlprofile.
//
//===----------------------------------------------------------------------===//

#include "Record/TraceSettings.h"
#include "Record/KernelPattern.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

constexpr uint64_t MiB = 1 << 20, LargestBuffer = 2047 * MiB;

Expected<uint64_t> sqtt::parseBufferSize(StringRef Text) {
  StringRef Rest = Text.trim();
  uint64_t Count = 0;
  bool IsNumber =
      !Rest.consumeInteger(Rest.starts_with_insensitive("0x") ? 0 : 10, Count);
  std::string Suffix = Rest.trim().lower();
  StringRef Unit = Suffix;
  if (!Unit.consume_back("ib"))
    Unit.consume_back("b");
  uint64_t Bytes = StringSwitch<uint64_t>(Unit)
                       .Case("", 1)
                       .Case("k", 1024)
                       .Case("m", MiB)
                       .Case("g", 1024 * MiB)
                       .Default(0);
  if (!IsNumber || !Bytes)
    return createStringError("--att-buffer-size takes a size such as 512M, "
                             "and not '" +
                             Text + "'");
  return SaturatingMultiply(Count, Bytes);
}

unsigned TraceSettings::tracedEngines() const {
  uint32_t Present = Gpu.Engines && Gpu.Engines < 32
                         ? maskTrailingOnes<uint32_t>(Gpu.Engines)
                         : UINT32_MAX;
  return popcount(EngineMask & Present);
}

uint64_t TraceSettings::largestBuffer() const {
  uint64_t LargestOnEngine =
      Gpu.Format ? infoOf(*Gpu.Format).MaxEngineBufferMiB * MiB : 0;
  // A GPU that is not known may be any.
  for (const TraceFormatInfo &Format : allTraceFormats())
    if (!Gpu.Format && Format.MaxEngineBufferMiB)
      LargestOnEngine = Format.MaxEngineBufferMiB * MiB;
  if (!LargestOnEngine)
    return LargestBuffer;
  // A mask may name engines that the GPU does not have.
  return std::min(LargestBuffer,
                  LargestOnEngine * (Gpu.Engines ? tracedEngines() : 1));
}

/// rocprofv3 lists every number of a range, so a huge one would fill memory.
static Error checkIteration(StringRef List) {
  constexpr uint64_t LongestRange = 100000;
  for (StringRef Range : split(List, ',')) {
    auto [FirstText, LastText] = Range.split('-');
    uint64_t First = 0, Last = 0;
    if (!to_integer(FirstText.trim(), First, 10) ||
        !to_integer((Range.contains('-') ? LastText : FirstText).trim(), Last,
                    10) ||
        !First || Last < First || Last - First >= LongestRange)
      return createStringError(
          "--iteration counts a kernel's launches from 1, as in 3 or 2-4,9, "
          "and a range has 100,000 at most; it cannot be '" +
          List + "'");
  }
  return Error::success();
}

static Error checkUnit(const TraceSettings &Settings) {
  const LocalGpu &Gpu = Settings.Gpu;
  bool IsRdna = Gpu.Format && !Gpu.hasSimdMask();
  if (Settings.TargetCu > 15U)
    return createStringError("--att-target-cu is from 0 to 15");
  if (IsRdna && Settings.SimdSelect > 3U)
    return createStringError("--att-simd-select is the number of one SIMD on " +
                             Gpu.Processor + ", from 0 to 3");
  if (Settings.SimdSelect > 15U ||
      (Gpu.hasSimdMask() && Settings.SimdSelect == 0U))
    return createStringError(
        "--att-simd-select is a mask of SIMDs on gfx9, from 0x1 to 0xF");
  if (Settings.Activity && IsRdna)
    return createStringError("--att-activity needs gfx9, and this GPU is " +
                             Gpu.Processor);
  if (Settings.Activity == 0U || Settings.Activity > 16U)
    return createStringError("--att-activity is from 1 to 16; 8 is usual");
  if (!Settings.tracedEngines())
    return createStringError(
        "--att-shader-engine-mask names none of the GPU's engines");
  return Error::success();
}

Error TraceSettings::complete() {
  for (auto [Flag, Pattern] : {std::pair("--kernel", &Kernel),
                               std::pair("--exclude-kernel", &ExcludeKernel)})
    if (!isValidKernelPattern(*Pattern))
      return createStringError(Twine(Flag) + " takes a regular expression, " +
                               "and '" + *Pattern +
                               "' is none; any text is written .*, and a "
                               "bracket needs a backslash");
  erase_if(Iteration,
           [](char Byte) { return StringRef("[] ").contains(Byte); });
  if (!Iteration.empty())
    if (Error Err = checkIteration(Iteration))
      return Err;
  if (Error Err = checkUnit(*this))
    return Err;

  // On RDNA, rocprofv3 would trace SIMD 3 of WGP 1, which a small grid does not
  // reach and a small GPU does not have.
  if (Gpu.Format) {
    bool HasMask = Gpu.hasSimdMask();
    TargetCu = TargetCu.value_or(HasMask ? 1 : 0);
    SimdSelect = SimdSelect.value_or(HasMask ? 0xF : 0);
  }
  if (Gpu.Engines && Gpu.Engines < 32)
    EngineMask &= maskTrailingOnes<uint32_t>(Gpu.Engines);
  uint64_t Smallest = std::max(MiB, tracedEngines() * MiB / 4);
  uint64_t Largest = Gpu.Format ? largestBuffer() : LargestBuffer;
  // rocprofv3 calls its limit 2 GB, so that size is taken to mean the limit.
  if (BufferSize == 2048 * MiB)
    BufferSize = LargestBuffer;
  if (BufferSize && (BufferSize < Smallest || BufferSize > Largest))
    return createStringError(
        formatv("--att-buffer-size is from {0}K to {1}M for this GPU and these "
                "engines",
                Smallest / 1024, Largest / MiB)
            .str());
  BufferSize = BufferSize.value_or(
      std::min(256 * MiB * std::min(tracedEngines(), 4U), largestBuffer()));
  return Error::success();
}

std::vector<std::string> TraceSettings::flags() const {
  std::vector<std::string> Words;
  auto Add = [&](StringRef Flag, const std::string &Value) {
    // rocprofv3 would take a word that begins with a dash for a flag.
    if (StringRef(Value).starts_with("-"))
      Words.push_back((Flag + "=" + Value).str());
    else if (!Value.empty())
      Words.insert(Words.end(), {Flag.str(), Value});
  };
  auto Decimal = [](auto Number) { return Number ? utostr(*Number) : ""; };
  Add("--att-target-cu", Decimal(TargetCu));
  Add("--att-simd-select", SimdSelect && Gpu.hasSimdMask()
                               ? "0x" + utohexstr(*SimdSelect)
                               : Decimal(SimdSelect));
  Add("--att-shader-engine-mask", "0x" + utohexstr(EngineMask));
  Add("--att-buffer-size", Decimal(BufferSize));
  Add("--att-activity", Decimal(Activity));
  if (SerializeAll)
    Words.emplace_back("--att-serialize-all");
  Add("--kernel-include-regex", Kernel);
  Add("--kernel-exclude-regex", ExcludeKernel);
  Add("--kernel-iteration-range", Iteration);
  return Words;
}

//===- Options.cpp - What to instrument, and how --------------------------===//

#include "sqtt/Transforms/Options.h"
#include "Analysis/Places.h"
#include "Format/ProfileDump.h"
#include "Transforms/OptionTable.h"
#include "sqtt/Target/Gpu.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace sqtt;

static bool isOneOf(StringRef Text, ArrayRef<StringRef> Words) {
  return any_of(Words,
                [&](StringRef Word) { return Text.equals_insensitive(Word); });
}

static bool meansOff(StringRef Text) {
  return isOneOf(Text, {"0", "n", "no", "false", "off", "none"});
}

static Error expected(const Twine &Description) {
  return createStringError("expected " + Description);
}

// Each of these converts one type of value from and to text.
namespace {
struct SwitchText {
  static Expected<bool> parse(StringRef Text) {
    if (isOneOf(Text, {"1", "y", "yes", "true", "on"}))
      return true;
    if (meansOff(Text))
      return false;
    return expected("1, yes, true or on; or 0, no, false or off");
  }
  static std::string print(bool Value) { return Value ? "1" : "0"; }
};

template <uint32_t Max> struct NumberText {
  static Expected<uint32_t> parse(StringRef Text) {
    uint32_t Value = 0;
    if (!to_integer(Text, Value, 10) || Value > Max)
      return expected("a decimal number from 0 to " + Twine(Max));
    return Value;
  }
  static std::string print(uint32_t Value) { return utostr(Value); }
};

struct NameText {
  static Expected<std::string> parse(StringRef Text) { return Text.str(); }
  static std::string print(const std::string &Value) { return Value; }
};

struct ProcessorText {
  static Expected<std::string> parse(StringRef Text) { return Text.lower(); }
  static std::string print(const std::string &Value) { return Value; }
};

struct ThresholdText {
  static Expected<FunctionThreshold> parse(StringRef Text) {
    FunctionThreshold Value;
    if (meansOff(Text))
      return Value;
    if (Text.consume_front_insensitive("cost:"))
      Value.Model = CostModel::Weighted;
    if (!to_integer(Text, Value.Size, 10))
      return expected("a size N or cost:N in decimal, or off");
    return Value;
  }
  static std::string print(FunctionThreshold Value) {
    return (Value.Model == CostModel::Weighted ? "cost:" : "") +
           utostr(Value.Size);
  }
};

struct ChunksText {
  static Expected<std::optional<ChunkLimits>> parse(StringRef Text) {
    if (meansOff(Text))
      return std::nullopt;
    auto [Accesses, Gap] = Text.split(':');
    ChunkLimits Value;
    if (!to_integer(Accesses, Value.MaxAccesses, 10) || !Value.MaxAccesses ||
        !to_integer(Gap, Value.MaxGap, 10))
      return expected("N:M in decimal with N above 0, or off");
    return Value;
  }
  static std::string print(std::optional<ChunkLimits> Value) {
    return Value ? utostr(Value->MaxAccesses) + ':' + utostr(Value->MaxGap)
                 : "off";
  }
};

struct SpacesText {
  static Expected<TracedSpaces> parse(StringRef Text) {
    TracedSpaces Value;
    if (meansOff(Text))
      return Value;
    // A comma would end a pass's parameters, so `+` separates items too.
    SmallVector<StringRef, 2> Entries;
    SplitString(Text, Entries, ",+");
    bool AllKnown = all_of(Entries, [&](StringRef Entry) {
      Entry = Entry.trim();
      Value.Memory |= isOneOf(Entry, {"memory"});
      Value.Lds |= isOneOf(Entry, {"lds"});
      return isOneOf(Entry, {"memory", "lds"});
    });
    if (!AllKnown || !Value.any())
      return expected("memory, lds, both with a comma or + between, or off");
    return Value;
  }
  static std::string print(TracedSpaces Value) {
    if (Value.Memory)
      return Value.Lds ? "memory+lds" : "memory";
    return Value.Lds ? "lds" : "off";
  }
};

struct BoundaryText {
  static Expected<Boundary> parse(StringRef Text) {
    if (isOneOf(Text, {"none", "off", "0"}))
      return Boundary::None;
    if (isOneOf(Text, {"asm", "compiler", "clobber", "1"}))
      return Boundary::Assembly;
    if (isOneOf(Text, {"fence", "on", "hw", "2"}))
      return Boundary::Fence;
    return expected("none, asm or fence");
  }
  static std::string print(Boundary Value) {
    if (Value == Boundary::None)
      return "none";
    return Value == Boundary::Assembly ? "asm" : "fence";
  }
};

/// An enum, whose values are called \p Names in their order.
template <typename Enum, const auto &Names> struct EnumText {
  static Expected<Enum> parse(StringRef Text) {
    for (auto [Index, Name] : enumerate(Names))
      if (Text.equals_insensitive(Name))
        return static_cast<Enum>(Index);
    return expected(join(drop_end(Names), ", ") + " or " +
                    ArrayRef(Names).back());
  }
  static std::string print(Enum Value) {
    return Names[static_cast<size_t>(Value)].str();
  }
};
constexpr StringLiteral ModeNames[] = {"real", "static"};
constexpr StringLiteral FormatNames[] = {"amd", "compact"};
constexpr StringLiteral WeightNames[] = {"waves", "drop", "lanes"};

template <HardwareId Id> struct MaskText {
  static Expected<uint32_t> parse(StringRef Text) {
    uint64_t Value = ~uint64_t(0);
    if (Text != "-1" && !to_integer(Text, Value))
      return expected("a mask in decimal, hexadecimal or octal, or -1 for all");
    if (!(Value & fullMask(Id)))
      return createStringError("no wave would send a marker: set one of the "
                               "bits 0x%X, or give -1 for all",
                               fullMask(Id));
    return static_cast<uint32_t>(Value);
  }
  static std::string print(uint32_t Value) { return "0x" + utohexstr(Value); }
};
} // namespace

template <auto Member, typename Text>
static constexpr OptionInfo row(StringLiteral Name, StringLiteral Variable,
                                StringLiteral Values, StringLiteral Help,
                                bool IsStored = true) {
  return {Name,
          Variable,
          Values,
          Help,
          IsStored,
          [](Options &Opts, StringRef Value) -> Error {
            auto Parsed = Text::parse(Value.trim());
            if (Parsed)
              Opts.*Member = std::move(*Parsed);
            return Parsed.takeError();
          },
          [](const Options &Opts) { return Text::print(*(Opts.*Member)); },
          [](const Options &Opts) { return (Opts.*Member).isGiven(); },
          [](Options &To, const Options &From) { To.*Member = From.*Member; }};
}

constexpr OptionInfo Table[] = {
    row<&Options::Functions, ThresholdText>(
        "instrument-functions", "SQTT_INSTRUMENT_FUNCTIONS", "N|cost:N",
        "Puts a scope round each function whose size, in instructions or by "
        "weighted cost, is above N."),
    row<&Options::Barriers, SwitchText>("instrument-barriers",
                                        "SQTT_INSTRUMENT_BARRIERS", "",
                                        "Puts a point at each barrier."),
    row<&Options::MemoryChunks, ChunksText>(
        "instrument-memory", "SQTT_INSTRUMENT_MEMORY", "N:M",
        "Puts a point after each group of up to N memory accesses that are at "
        "most M instructions apart."),
    row<&Options::Addresses, SpacesText>(
        "trace-addresses", "SQTT_TRACE_ADDRESSES", "memory|lds|memory,lds",
        "Records every lane's address before each access to device memory, to "
        "LDS, or to both."),
    row<&Options::Records, EnumText<AddressFormat, FormatNames>>(
        "address-format", "SQTT_ADDRESS_FORMAT", "amd|compact",
        "Chooses between the address records that AMD's tools read and our "
        "shorter ones."),
    row<&Options::Ordering, BoundaryText>(
        "mem-barrier", "SQTT_MEM_BARRIER", "none|asm|fence",
        "Chooses what keeps the compiler from moving memory accesses across a "
        "marker."),
    row<&Options::SchedulingBarriers, SwitchText>(
        "sched-barriers", "SQTT_SCHED_BARRIERS", "",
        "Keeps the scheduler from moving arithmetic across a marker."),
    row<&Options::WaveMask, MaskText<HardwareId::WaveSlot>>(
        "scope-wave", "SQTT_SCOPE_WAVE", "mask",
        "Lets only the waves in these wave slots send markers."),
    row<&Options::SimdMask, MaskText<HardwareId::Simd>>(
        "scope-simd", "SQTT_SCOPE_SIMD", "mask",
        "Lets only the waves on these SIMDs send markers."),
    row<&Options::ComputeUnitMask, MaskText<HardwareId::ComputeUnit>>(
        "scope-cu", "SQTT_SCOPE_CU", "mask",
        "Lets only the waves on these CUs (from gfx10 on, WGPs) send markers."),
    row<&Options::WorkgroupMask, MaskText<HardwareId::WorkgroupSlot>>(
        "scope-wg", "SQTT_SCOPE_WG", "mask",
        "Lets only the waves in these work-group slots of a CU, which are not "
        "block indices, send markers."),
    row<&Options::CleanCopy, SwitchText>(
        "scope-clone", "SQTT_SCOPE_CLONE", "",
        "Makes the waves outside scope-cu and scope-wg run a copy of the "
        "kernel that has no markers."),
    row<&Options::ClockBits, NumberText<ClockLayout::MaxBits>>(
        "shader-clock-bits", "SQTT_SHADER_CLOCK_BITS", "N",
        "Puts N bits of the shader clock, at most 29, in each marker's first "
        "word from gfx12 on."),
    row<&Options::ClockShift, NumberText<31>>(
        "shader-clock-shift", "SQTT_SHADER_CLOCK_SHIFT", "N",
        "Leaves out the N lowest bits of the shader clock that markers carry."),
    row<&Options::Mode, EnumText<MarkerMode, ModeNames>>(
        "mode", "SQTT_MARKER_MODE", "real|static",
        "Chooses between scopes that send markers and scopes that are only "
        "debug information."),
    row<&Options::Defer, SwitchText>(
        "defer", "SQTT_DEFER", "",
        "Makes the plugin leave the late passes to the link.",
        /*IsStored=*/false),
    row<&Options::ProfileGenerate, SwitchText>(
        "generate", "SQTT_PROFILE_GENERATE", "", "Plants profile counters.",
        /*IsStored=*/false),
    row<&Options::SampleBits, NumberText<ProfileBlob::MaxSampleBits>>(
        "sample-bits", "SQTT_PROFILE_SAMPLE_BITS", "N",
        "Lets only one work-group in 2^N add to the profile counters, where N "
        "is at most 16.",
        /*IsStored=*/false),
    row<&Options::ProfileFile, NameText>(
        "file", "SQTT_PROFILE_USE", "file",
        "Weighs the branches by this profile, of counters or of samples.",
        /*IsStored=*/false),
    row<&Options::Divergent, EnumText<DivergentWeights, WeightNames>>(
        "divergent", "SQTT_PROFILE_DIVERGENT", "waves|drop|lanes",
        "Chooses how a profile weighs a branch on which the lanes of a wave "
        "disagree.",
        /*IsStored=*/false),
    row<&Options::Processor, ProcessorText>(
        "cpu", "", "name",
        "Gives the processor of the functions that name none.",
        /*IsStored=*/false),
    row<&Options::Early, SwitchText>(
        "early", "", "",
        "Says that LLVM's optimiser is still to run, as sqtt-early does.",
        /*IsStored=*/false),
};

ArrayRef<OptionInfo> sqtt::optionTable() { return Table; }

std::string OptionInfo::flag() const {
  if (!Variable.starts_with("SQTT_PROFILE_"))
    return ("sqtt-marker-" + Name).str();
  return join(split(Variable.lower(), '_'), "-");
}

std::string OptionInfo::defaultText() const {
  std::string Text = Print(Options());
  if (Values.empty())
    return meansOff(Text) ? "off" : "on";
  if (Values == "mask")
    return "all";
  return Text.empty() ? "none" : Text;
}

const OptionInfo *sqtt::findOption(StringRef Name) {
  const OptionInfo *Match =
      find_if(Table, [&](const OptionInfo &Row) { return Row.Name == Name; });
  return Match == std::end(Table) ? nullptr : Match;
}

Error Options::set(StringRef Name, StringRef Text) {
  const OptionInfo *Row = findOption(Name);
  if (!Row)
    return createStringError("unknown option " + quoted(Name));
  if (Error Err = Row->Parse(*this, Text))
    return createStringError("bad value " + quoted(Text) + " for " + Name +
                             ": " + toString(std::move(Err)));
  return Error::success();
}

void Options::fillFrom(const Options &Other) {
  for (const OptionInfo &Row : Table)
    if (!Row.IsGiven(*this) && Row.IsGiven(Other))
      Row.Copy(*this, Other);
  if (Features.empty())
    Features = Other.Features;
  if (Problem.empty())
    Problem = Other.Problem;
}

Error Options::validate() const {
  if (!Problem.empty())
    return createStringError(Problem);
  // A program can assign values that no text would have given.
  Options Scratch;
  for (const OptionInfo &Row : Table)
    if (Row.IsGiven(*this))
      if (Error Err = Scratch.set(Row.Name, Row.Print(*this)))
        return Err;
  if (*MemoryChunks && Addresses->any())
    return createStringError(
        "instrument-memory (SQTT_INSTRUMENT_MEMORY) conflicts with "
        "trace-addresses (SQTT_TRACE_ADDRESSES): choose one");
  if (*ProfileGenerate && !ProfileFile->empty())
    return createStringError("generate (SQTT_PROFILE_GENERATE) conflicts with "
                             "file (SQTT_PROFILE_USE): choose one");
  if (!clock().isValid())
    return createStringError(
        "shader-clock-bits (SQTT_SHADER_CLOCK_BITS) %u and shader-clock-shift "
        "(SQTT_SHADER_CLOCK_SHIFT) %u reach past bit 31 of the clock: their "
        "sum must be at most 32",
        *ClockBits, *ClockShift);
  return Error::success();
}

Expected<Options> Options::fromParameters(StringRef Parameters) {
  Options Result;
  SmallVector<StringRef, 4> Entries;
  SplitString(Parameters, Entries, ";");
  for (StringRef Entry : Entries) {
    auto [Name, Text] = Entry.split('=');
    const OptionInfo *Row = findOption(Name);
    bool IsBareSwitch = Row && Row->Values.empty() && Name == Entry;
    if (Error Err = Result.set(Name, IsBareSwitch ? "1" : Text))
      return Err;
  }
  return Result;
}

std::string Options::toParameters() const {
  SmallVector<std::string, 4> Entries;
  for (const OptionInfo &Row : Table)
    if (Row.IsGiven(*this))
      Entries.push_back((Row.Name + "=" + Row.Print(*this)).str());
  return join(Entries, ";");
}

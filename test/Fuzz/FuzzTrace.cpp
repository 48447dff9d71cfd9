//===- FuzzTrace.cpp - Decode any bytes, by each route --------------------===//
//
// An input is a byte of options, a byte for the size of chunks, two bytes for
// each of 31 instructions, and then the trace.
//
//===----------------------------------------------------------------------===//

#include "Fuzz.h"
#include "Unit/Decoder/Recorder.h"

using namespace sqtt;
using namespace sqtt::test;

constexpr size_t CodeLength = 31, PrefixBytes = 2 + 2 * CodeLength;
constexpr uint64_t Entry = 0x100;

namespace {

/// The same code is at `Entry` of every object, and of every 64 KiB.
class InputCode final : public CodeSource {
public:
  explicit InputCode(const uint8_t *Code) : Code(Code) {}

  std::optional<CodeInfo> describe(TraceFormat, Pc Where) override {
    constexpr unsigned Classes = static_cast<unsigned>(InstClass::Padding) + 1;
    constexpr uint8_t Sizes[] = {4, 8, 16, 0};
    uint64_t Index = (Where.Address % 0x10000 - Entry) / 4;
    if (Index >= CodeLength)
      return std::nullopt;
    uint8_t Kind = Code[2 * Index], Operand = Code[2 * Index + 1];
    return CodeInfo{static_cast<InstClass>(Kind % 32 % Classes),
                    Sizes[Kind / 32 % 4],
                    static_cast<PcArithmetic>(Kind / 128 * (1 + Operand % 2)),
                    0, 4 * static_cast<int8_t>(Operand)};
  }

private:
  const uint8_t *Code;
};

} // namespace

static void requireSame(const Recorder &A, const Recorder &B,
                        const char *Route) {
  if (std::string Difference = A.differenceFrom(B); !Difference.empty())
    fail(Route + Difference);
}

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  if (Size < PrefixBytes)
    return 0;
  auto IsSet = [&](unsigned Bit) { return (Data[0] >> Bit & 1) != 0; };
  Bytes Trace(Data + PrefixBytes, Size - PrefixBytes);
  InputCode Code(Data + 2);
  DecoderOptions Options;
  Options.Rules = IsSet(0) ? TimingRules::Amd016 : TimingRules::Default;
  Options.Code = IsSet(1) ? nullptr : &Code;
  Options.KeepTimelines = !IsSet(2);
  Options.Stitching.EditTimes = !IsSet(3);
  Options.Stitching.AssumedEntry = {IsSet(4) ? Entry : 0, 0};
  if (!identifyTrace(Trace).HasHeader)
    Options.TracedCu = guessTracedCu(Trace);

  Recorder Whole = record(Trace, Options);
  size_t Count = 0;
  auto Chunks = [&] { return 1 + Count++ * 37 % (1 + Data[1]); };
  requireSame(record(Trace, Options, Chunks), Whole, "in chunks, ");
  Options.AvoidFastPaths = true;
  requireSame(record(Trace, Options), Whole, "by the plain route, ");
  return 0;
}

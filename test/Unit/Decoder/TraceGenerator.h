//===- TraceGenerator.h - Random programs, and their traces -----*- C++ -*-===//

#ifndef SQTT_TEST_UNIT_TRACEGENERATOR_H
#define SQTT_TEST_UNIT_TRACEGENERATOR_H

#include "sqtt/Decoder/Decoder.h"
#include <random>

namespace sqtt::test {

constexpr TraceFormat AllFormats[] = {TraceFormat::Gfx9, TraceFormat::Gfx10,
                                      TraceFormat::Gfx11, TraceFormat::Gfx12,
                                      TraceFormat::Gfx1250};

/// The same numbers with every standard library, unlike its distributions.
class Random {
public:
  explicit Random(uint64_t Seed) : Engine(Seed) {}

  uint64_t bits() { return Engine(); }
  uint64_t below(uint64_t Limit) { return Engine() % Limit; }
  bool oneIn(uint64_t Count) { return below(Count) == 0; }

private:
  std::mt19937_64 Engine;
};

/// A kernel that loops, and a function that it calls. Each instruction takes
/// four bytes.
struct Program final : CodeSource {
  static constexpr uint64_t ObjectId = 7, Entry = 0x100;

  std::vector<CodeInfo> Code;
  /// The index of the function's first instruction.
  size_t Function = 0;

  std::optional<CodeInfo> describe(TraceFormat, Pc Inst) override {
    uint64_t Index = (Inst.Address - Entry) / 4;
    if (Inst.Object != ObjectId || Index >= Code.size())
      return std::nullopt;
    return Code[Index];
  }
};

enum class Condition : uint8_t {
  /// Every wave runs from its start to its end, undisturbed.
  Clean,
  /// There are traps, context switches, losses and tokens out of place too.
  Disturbed,
  /// The bytes of a disturbed trace are then flipped, cut and spliced.
  Damaged,
};

struct GeneratedTrace {
  std::vector<uint8_t> Data;
  Program Code;
  /// The traced waves that ran to their end.
  size_t Waves = 0;

  Bytes bytes() const { return {Data.data(), Data.size()}; }
  /// For decoding it with its code.
  DecoderOptions options(TimingRules Rules = TimingRules::Default);
};

/// Long waves run thousands of instructions, and now and then sleep while the
/// others run hundreds.
GeneratedTrace generateTrace(TraceFormat Format, Condition Kind, uint64_t Seed,
                             bool HasLongWaves = false);

} // namespace sqtt::test

#endif // SQTT_TEST_UNIT_TRACEGENERATOR_H

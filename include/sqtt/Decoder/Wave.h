//===- Wave.h - A wave that was traced in detail ----------------*- C++ -*-===//

#ifndef SQTT_DECODER_WAVE_H
#define SQTT_DECODER_WAVE_H

#include "sqtt/Decoder/Anomaly.h"
#include "sqtt/Decoder/Buffer.h"
#include "sqtt/Decoder/Code.h"
#include <algorithm>

namespace sqtt {

/// One executed instruction, in 16 bytes. Its times count from its wave's
/// `Begin`, and its stall and duration saturate at MaxDuration.
class Instruction {
public:
  static constexpr int64_t MaxDuration = INT32_MAX;
  /// The stall's field has 24 bits. A longer stall than this is stored as the
  /// distance from its end to the record's end, with all bits inverted.
  static constexpr int64_t MaxShortStall = (1 << 23) - 1;
  static constexpr uint32_t StallField = (1 << 24) - 1;
  static constexpr uint32_t MaxCode = (1U << 20) - 1;
  /// `NoOpcode` marks a record whose token has no opcode, and `MadeUp` a record
  /// that has no token at all.
  static constexpr uint8_t NoOpcode = 255, MadeUp = 254;

  /// Packs a category and an opcode into one number, the record's type.
  static constexpr uint32_t typeOf(Category Kind, uint8_t Opcode) {
    return uint32_t(Opcode) << 4 | static_cast<uint32_t>(Kind);
  }

  Instruction() = default;
  Instruction(int64_t Start, int64_t Stall, int64_t Duration, uint32_t Type)
      : Tag(Type) {
    setTimes(Start, Stall, Duration);
  }

  /// Makes a record without saturating. The stall must be at most
  /// MaxShortStall, and the duration at most MaxDuration.
  static Instruction unchecked(int64_t Start, uint32_t Stall, uint32_t Duration,
                               uint32_t Type) {
    Instruction Record;
    Record.StartAndStall = static_cast<uint64_t>(Start) << 24 | Stall;
    Record.Duration = Duration;
    Record.Tag = Type;
    return Record;
  }

  /// Returns when the wave first tried to issue the instruction.
  int64_t start() const { return static_cast<int64_t>(StartAndStall) >> 24; }
  /// Returns the cycles from start() until the instruction issued.
  uint32_t stall() const { return stallOf(StartAndStall, Duration); }
  /// Decodes the stall in the low 24 bits of \p Field, for a record of that
  /// duration.
  static uint32_t stallOf(uint32_t Field, uint32_t Duration) {
    if (__builtin_expect(Field & (MaxShortStall + 1), 0))
      return Duration - (~Field & StallField);
    return Field & StallField;
  }
  /// Returns the stall plus the cycles of issue (on gfx9) or of execution (from
  /// gfx10 on).
  uint32_t duration() const { return Duration; }
  int64_t end() const { return start() + Duration; }

  uint32_t type() const { return Tag & 0xFFF; }
  Category category() const { return static_cast<Category>(Tag & 0xF); }
  /// Returns the hardware's own class, which is finer than the category. See
  /// opcodeName().
  uint8_t opcode() const { return Tag >> 4 & 0xFF; }
  /// Returns the instruction's index in the wave's CodeTable, or 0 if its pc is
  /// unknown.
  uint32_t code() const { return Tag >> 12; }

  void setTimes(int64_t Start, int64_t Stall, int64_t Cycles) {
    Duration = std::clamp<int64_t>(Cycles, 0, MaxDuration);
    int64_t Field = std::max<int64_t>(Stall, 0);
    if (Field > MaxShortStall)
      Field =
          StallField - std::clamp<int64_t>(Duration - Stall, 0, MaxShortStall);
    StartAndStall = static_cast<uint64_t>(Start) << 24 | Field;
  }
  void setDuration(int64_t Cycles) { setTimes(start(), stall(), Cycles); }
  void setType(uint32_t Type, uint32_t Code = 0) { Tag = Code << 12 | Type; }
  /// Returns type() and code() packed into one word.
  uint32_t tag() const { return Tag; }
  void setTag(uint32_t Value) { Tag = Value; }

private:
  // The drop-in library and the stall profile read these bytes as they lie.
  uint64_t StartAndStall = 0;
  uint32_t Duration = 0;
  uint32_t Tag = 0;
};

/// Returns the hardware's name for the opcode of \p I, such as "valu_mai".
std::string_view opcodeName(TraceFormat Format, const Instruction &I);

/// What a wave is doing, with AMD's numbers.
enum class WaveState : int32_t { // NOLINT(performance-enum-size): AMD's layout.
  Empty,
  /// The wave has not yet issued its first instruction.
  Idle,
  Exec,
  Wait,
  Stall,
};

std::string_view nameOf(WaveState State);

struct StateSpan {
  WaveState State = WaveState::Empty;
  int32_t Cycles = 0;
};

/// Says that the instruction at `Index` has the pc `Where`. The pc is unknown
/// if the token that carries it never came.
struct Anchor {
  size_t Index = 0;
  Pc Where;
};

enum class Confidence : uint8_t {
  /// Every token since an anchor fitted its instruction.
  Exact,
  /// The pc was found again after a fault, from the tokens that follow it.
  Recovered,
  Unknown,
};

/// The first point at which a wave's tokens did not fit its code.
struct StitchFailure {
  Anomaly Cause = Anomaly::Mismatch;
  /// The index of the record. It is past the last one if the wave ended early.
  size_t Index = 0;
  int64_t Time = 0;
  /// The instruction that should have come next.
  Pc Where;
  InstClass Expected = InstClass::Unknown;
};

struct StitchResult {
  /// The number of records of each confidence. A record of Category::Context
  /// counts only if it has a pc.
  size_t Exact = 0, Recovered = 0, Unknown = 0;
  /// The indices of the recovered records, as sorted ranges [first, last).
  std::vector<std::pair<size_t, size_t>> RecoveredRanges;
  std::optional<StitchFailure> Failure;
};

/// What is known of a wave besides its records.
struct WaveInfo {
  Place Where;
  Launch By;
  /// The number of the wave's threads on gfx9. It is 0 on later hardware.
  uint8_t Threads = 0;
  /// How often it was saved or restored.
  uint8_t Contexts = 0;
  /// Whether its start and its end are in the trace. Otherwise `Begin` and
  /// `End` are the times at which it was first and last seen.
  bool HasStart = false, HasEnd = false;
  /// Whether an `s_barrier_wait` may have left no token.
  bool MayOmitBarrierWaits = true;
  int64_t Begin = 0, End = 0;
  /// The byte offset of the token that started the wave.
  uint64_t Offset = 0;
  Pc Entry;

  int64_t timeOf(const Instruction &I) const { return Begin + I.start(); }
};

struct Wave : WaveInfo {
  Buffer<Instruction> Instructions;
  /// The wave's states, laid end to end from `Begin`.
  Buffer<StateSpan> Timeline;
  std::vector<Anchor> Anchors;
  /// Indices of instructions before which tokens may be missing.
  std::vector<size_t> Gaps;

  /// Stitching sets these two. The table belongs to the stitcher.
  const CodeTable *Code = nullptr;
  StitchResult Stitch;

  Pc pcOf(const Instruction &I) const {
    return Code ? Code->pc(I.code()) : Pc();
  }
  Confidence confidenceOf(size_t Index) const;
};

/// The next records of a wave. The arrays and `Stitch` describe only these
/// records, and their indices count from the first of them. The timeline goes
/// on from that of the previous chunk, and need not cover the same cycles.
/// `End`, `HasEnd` and `Contexts` are final only in the wave's last chunk,
/// which is also the only one that may have no instruction.
struct WaveChunk : Wave {
  static constexpr unsigned MaxInFlight = 64;

  /// A number below MaxInFlight that no other unfinished wave has, for a
  /// consumer's arrays.
  uint8_t Index = 0;
  /// The number of the wave's instructions in earlier chunks.
  uint64_t First = 0;
  bool IsLast = false;
  /// The start() of the wave's next instruction, or in the last chunk the
  /// wave's lifetime. It is INT64_MAX if the wave has since been asleep for so
  /// long that the decoder could not wait for it.
  int64_t NextStart = 0;
  /// A time that no watermark has passed yet. An instruction that took so long
  /// that the watermark had to pass it should count as issued at this time.
  int64_t NotBefore = INT64_MIN;

  bool isFirst() const { return First == 0; }
};

} // namespace sqtt

#endif // SQTT_DECODER_WAVE_H

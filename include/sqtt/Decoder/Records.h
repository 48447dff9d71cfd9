//===- Records.h - What a trace says besides its waves ----------*- C++ -*-===//
//
// Times are cycles of the shader clock since the trace began. Each engine has
// a clock of its own.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_DECODER_RECORDS_H
#define SQTT_DECODER_RECORDS_H

#include <cstdint>
#include <string_view>

namespace sqtt {

/// The position of an instruction. `Address` is a virtual address in the ELF
/// file that the trace loaded with the id `Object`. If that id is 0, it is an
/// address on the GPU.
struct Pc {
  uint64_t Address = 0;
  uint64_t Object = 0;
  /// How far `sqtt instrument` moved the instruction, and whether it planted
  /// it. These take no part in comparisons.
  int32_t Displacement = 0;
  bool IsPlanted = false;

  bool isKnown() const { return Address || Object; }
  /// The address that reports give, which is that in the original object.
  uint64_t originalAddress() const { return Address - Displacement; }
  Pc operator+(int64_t Offset) const { return {Address + Offset, Object}; }
  friend bool operator==(Pc A, Pc B) {
    return A.Address == B.Address && A.Object == B.Object;
  }
  friend bool operator!=(Pc A, Pc B) { return !(A == B); }
  friend bool operator<(Pc A, Pc B) {
    return A.Object != B.Object ? A.Object < B.Object : A.Address < B.Address;
  }
};

/// What kind of instruction ran. The numbers are AMD's.
enum class Category : uint8_t {
  None,
  Smem,
  Salu,
  Vmem,
  Flat,
  Lds,
  Valu,
  /// A branch that was taken, and one that was not.
  Jump,
  Next,
  /// An instruction that the sequencer completes by itself, such as a wait.
  Immed,
  /// Time in a trap handler, or swapped out.
  Context,
  Message,
  Bvh,
};
constexpr unsigned CategoryCount = 13;

std::string_view nameOf(Category Kind);

/// Where a wave runs within a shader engine.
struct Place {
  /// The compute unit. From gfx10 on, it is 128 times the shader array plus the
  /// workgroup processor.
  uint8_t Cu = 0;
  uint8_t Simd = 0;
  uint8_t Slot = 0;
};

/// The pipe that started a wave, and the workgroup that the wave belongs to.
struct Launch {
  /// The command processor's micro-engine, and the pipe within it.
  uint8_t Me = 0, Pipe = 0;
  /// `Workgroup` is a tag that is unique within a compute unit, and not an
  /// index in the grid.
  bool HasWorkgroup = false;
  uint8_t Workgroup = 0;
  uint8_t Cluster = 0;
};

/// A wave started or ended, anywhere in the engine.
struct Occupancy {
  int64_t Time = 0;
  Pc Entry;
  Place Where;
  bool IsStart = false;
  /// This is set only in a start.
  Launch By;
};

/// A word from `s_ttracedata` or `s_ttracedata_imm`.
struct ShaderData {
  int64_t Time = 0;
  uint32_t Value = 0;
  Place Where;
  bool IsImmediate = false;
  bool FromTrapHandler = false;
};

/// An event that decides which wave the words of a slot belong to.
struct WaveChange {
  enum Kind : uint8_t {
    Start,
    End,
    Save,
    Restore,
    /// A save or a restore on gfx9, where only their order tells them apart.
    Switch,
    /// Tokens were lost, in any slot.
    Loss,
  };
  Kind What = Start;
  Place Where;
  int64_t Time = 0;
  uint64_t Offset = 0;
  /// This is set only in a start.
  Pc Entry;
};

/// What four counters of a gfx9 compute unit counted since their last sample.
struct CounterSample {
  int64_t Time = 0;
  uint16_t Values[4] = {};
  uint8_t Cu = 0, Bank = 0;
};

/// One moment on the shader clock and on the GPU's constant reference clock.
struct ClockPair {
  int64_t Time = 0;
  uint64_t Reference = 0;
};

/// A memory instruction of the SIMD that shares the traced one's memory paths.
struct OtherSimdInstruction {
  int64_t Time = 0;
  uint16_t Cycles = 0;
  uint8_t Cu = 0;
  Category Kind = Category::None;
};

/// A kernel launch, from the registers that it set.
struct Dispatch {
  int64_t Time = 0;
  uint64_t Offset = 0;
  Pc Entry;
  uint8_t Me = 0, Pipe = 0;
  uint32_t WorkgroupSize[3] = {};
  uint32_t Vgprs = 0, Sgprs = 0, UserSgprs = 0, LdsBytes = 0;
  bool InvalidatesScalarCache = false, InvalidatesVectorCache = false;
  bool RestoresContext = false, UsesScratch = false;
  uint8_t WaveSize = 64;
  /// From gfx10 to gfx12, whether each workgroup keeps to one half of a WGP.
  bool IsCuMode = false;

  /// Returns the four flags on caches, context and scratch as AMD's bits.
  unsigned flags() const {
    return InvalidatesScalarCache | InvalidatesVectorCache << 1 |
           RestoresContext << 2 | UsesScratch << 3;
  }
};

/// The kinds of event, with AMD's numbers.
enum class EventKind : uint8_t {
  PartialFlush = 1,
  BottomOfPipe = 2,
  SaveContext = 3,
  CacheFlush = 5,
  PacketLoss = 6,
  CodeObjectLoad = 7,
  CodeObjectUnload = 8,
  /// The trace unit held the shaders up.
  TraceStallBegin = 9,
  TraceStallEnd = 10,
  TraceFlush = 11,
  /// The shaders were throttled to save power.
  ThrottleBegin = 12,
  ThrottleEnd = 13,
  Rinse = 16,
  SpmSample = 17,
};

std::string_view nameOf(EventKind Kind);

struct LoadedObject {
  uint64_t Id = 0;
  uint64_t Address = 0;
  /// The object's size in memory.
  uint64_t Size = 0;
};

struct Event {
  int64_t Time = 0;
  uint64_t Offset = 0;
  EventKind Kind = EventKind::PartialFlush;
  uint8_t Me = 0, Pipe = 0;
  bool IsPerPipe = false, IsBottomOfPipe = false;
  /// This is set only for a load or an unload.
  LoadedObject Object;

  /// Returns the two flags as AMD's bits.
  uint16_t flags() const { return IsPerPipe | IsBottomOfPipe << 1; }
};

} // namespace sqtt

#endif // SQTT_DECODER_RECORDS_H

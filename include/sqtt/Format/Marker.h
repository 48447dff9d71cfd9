//===- Marker.h - The marker word -------------------------------*- C++ -*-===//
//
// The 32-bit word that a wave writes into the thread trace, with and without a
// slice of the shader clock. docs/reference/marker-format.md describes the
// format.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_FORMAT_MARKER_H
#define SQTT_FORMAT_MARKER_H

#include <cstdint>
#include <string_view>

namespace sqtt {

/// What a word does to its wave's stack of scopes: its two low bits.
enum class MarkerAction : uint8_t {
  Point = 0,
  Exit = 1,
  Enter = 2,
  /// An exit and then an enter, at one time.
  Transition = 3,
};

constexpr uint32_t MaxMarkerId = (1U << 30) - 1;

/// Only the low eight bits of `s_ttracedata_imm` reach the trace.
constexpr uint32_t MaxImmediateWord = 0xFF;

constexpr uint32_t markerWord(uint32_t Id, MarkerAction Action) {
  return Id << 2 | static_cast<uint32_t>(Action);
}
constexpr uint32_t markerId(uint32_t Word) { return Word >> 2; }
constexpr MarkerAction markerAction(uint32_t Word) {
  return static_cast<MarkerAction>(Word & 3);
}

/// Closes the innermost scope without naming it.
constexpr uint32_t BareExitWord = markerWord(0, MarkerAction::Exit);

/// Which bits of the shader clock stand in the top bits of a header.
struct ClockLayout {
  /// Zero means that headers carry no clock.
  uint32_t Bits = 0;
  /// The lowest bit of the clock that is kept.
  uint32_t Shift = 0;

  static constexpr uint32_t MaxBits = 29;

  constexpr bool isPacked() const { return Bits != 0; }
  constexpr bool isValid() const {
    return Bits <= MaxBits && Shift <= 32 && Bits + Shift <= 32;
  }
  /// The largest id that fits beside the clock. The layout must be valid.
  constexpr uint32_t maxId() const { return MaxMarkerId >> Bits; }
  /// The header that a wave sends for \p Word when its clock reads \p Clock.
  constexpr uint32_t pack(uint32_t Word, uint32_t Clock) const {
    return isPacked() ? Word | (Clock >> Shift) << (32 - Bits) : Word;
  }
  /// \p Header without its clock.
  constexpr uint32_t word(uint32_t Header) const {
    return Header & (~0U >> Bits);
  }

  friend constexpr bool operator==(ClockLayout A, ClockLayout B) {
    return A.Bits == B.Bits && A.Shift == B.Shift;
  }
  friend constexpr bool operator!=(ClockLayout A, ClockLayout B) {
    return !(A == B);
  }
};

/// Names of the points that the passes plant by themselves.
namespace point_name {
constexpr std::string_view Barrier = "barrier";
constexpr std::string_view BarrierSignal = "barrier_signal";
constexpr std::string_view BarrierWait = "barrier_wait";
constexpr std::string_view MemoryLoad = "vmem_load";
constexpr std::string_view MemoryStore = "vmem_store";
} // namespace point_name

/// Whether trace tools give a point called \p Name a meaning of its own.
bool isReservedPointName(std::string_view Name);

} // namespace sqtt

#endif // SQTT_FORMAT_MARKER_H

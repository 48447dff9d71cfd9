//===- UserData.h - What the profiler tells the decoder ---------*- C++ -*-===//
//
// rocprofiler writes packets to two registers that do nothing else. Graphics
// drivers put other things there, so the words count only once the protocol is
// switched on.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DECODER_USERDATA_H
#define SQTT_LIB_DECODER_USERDATA_H

#include "Decoder/Registers.h"

namespace sqtt {

namespace user_data {
constexpr uint32_t PacketRegister = 0xC342, ClockRegister = 0xC343;
constexpr uint32_t EnableWord = 0x434F5200;

/// sqtt-run loads an object of this id and no size, to say that its times are
/// made up.
constexpr uint64_t EmulatorObject = 0x53515454'52554E00;

enum Opcode : uint8_t {
  CodeObject = 4,
  ClockReading = 5,
  AgentInfo = 6,
  ShortClockReading = 7,
};

/// The types of a CodeObject packet. Each but the last has one word of value.
enum ObjectField : uint8_t {
  Flags,
  SizeLow,
  AddressLow,
  AddressHigh,
  SizeHigh,
  IdLow,
  IdHigh,
  NoValue,
};

constexpr uint32_t header(Opcode Op, uint32_t Type = 0, uint32_t Extra = 0) {
  return Extra << 12 | Type << 8 | Op;
}
} // namespace user_data

class UserData {
public:
  UserData(TraceFormat Format, Output &Out) : Format(Format), Out(Out) {}

  /// Takes a write to any register outside the compute block.
  void write(const RegisterWrite &Write);

private:
  void packetWord(const RegisterWrite &Write);
  void loadOrUnload(const RegisterWrite &Write);
  void clockWord(const RegisterWrite &Write);
  void enable();

  TraceFormat Format;
  Output &Out;
  bool IsEnabled = false;

  /// The field whose value is the next word.
  std::optional<uint8_t> NextField;
  uint32_t Staged[RegisterWrite::PipeCount][user_data::NoValue] = {};
  /// One bit for each field that was staged since the last word of another
  /// kind.
  unsigned StagedInARow = 0;

  uint8_t ClockOpcode = 0;
  uint32_t ClockWordsLeft = 0, ClockWordIndex = 0;
  uint32_t ReferenceLow = 0, ReferenceHigh = 0;
  std::optional<ClockPair> PairBeforeEnabling;
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_USERDATA_H

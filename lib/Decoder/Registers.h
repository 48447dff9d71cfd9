//===- Registers.h - Kernel launches, from register writes ------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_REGISTERS_H
#define SQTT_LIB_DECODER_REGISTERS_H

#include "Decoder/Output.h"

namespace sqtt {

/// A write to a register by the command processor, in any format.
struct RegisterWrite {
  int64_t Time = 0;
  uint64_t Offset = 0;
  uint8_t Me = 0, Pipe = 0;
  uint32_t Address = 0, Data = 0;

  static constexpr unsigned PipeCount = 8;
  unsigned pipeIndex() const { return Me * 4 + Pipe; }
  Event event(EventKind Kind) const {
    return {Time, Offset, Kind, Me, Pipe, false, false, {}};
  }
};

/// Offsets from COMPUTE_DISPATCH_INITIATOR.
enum ComputeRegister : uint8_t {
  DispatchInitiator = 0x00,
  NumThreadX = 0x07,
  ProgramLow = 0x0C,
  ProgramHigh = 0x0D,
  Resources1 = 0x12,
  Resources2 = 0x13,
  /// On gfx9, a write to this register reports an event.
  EventReport = 0x7F,
};

/// The compute registers of each pipe.
class ComputeRegisters {
public:
  ComputeRegisters(TraceFormat Format, Output &Out)
      : Format(Format), Out(Out) {}

  void write(const RegisterWrite &Write);
  /// Reports the dispatch that \p Initiator starts, if it starts one.
  void dispatch(const RegisterWrite &Initiator);
  /// Returns the pc at which the waves of a pipe begin.
  Pc entry(const Launch &Launcher) const;

  /// The family of processors that a gfx9 trace's header names.
  unsigned HeaderFamily = 0;

private:
  /// The processor in whose units the registers count.
  const Gpu &gpu() const;

  TraceFormat Format;
  Output &Out;
  uint32_t Values[RegisterWrite::PipeCount][Resources2 + 1] = {};
};

} // namespace sqtt

#endif // SQTT_LIB_DECODER_REGISTERS_H

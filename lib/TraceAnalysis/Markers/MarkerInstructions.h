//===- MarkerInstructions.h - Which code serves only markers ----*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERINSTRUCTIONS_H
#define SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERINSTRUCTIONS_H

#include "sqtt/Capture/Program.h"
#include <mutex>

namespace sqtt {

enum class InstructionRole : uint8_t {
  Kernel,
  /// It would be dead if no word were sent.
  Marker,
  /// `s_ttracedata` and `s_ttracedata_imm`.
  Send,
};

/// Tells from machine code alone what markers cost, whoever compiled them. It
/// may be used from several threads.
class MarkerInstructions {
public:
  MarkerInstructions(Program &Code, TraceFormat Format)
      : Code(Code), Format(Format) {}

  InstructionRole roleOf(Pc PC);

private:
  Program &Code;
  const TraceFormat Format;
  std::mutex Lock;
  /// The roles other than Kernel, by the start of a function and then by
  /// address.
  std::map<Pc, std::map<uint64_t, InstructionRole>> Functions;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_MARKERS_MARKERINSTRUCTIONS_H

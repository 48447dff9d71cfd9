//===- TimedListing.h - The cycles in rocprofv2's code.json -----*- C++ -*-===//

#ifndef SQTT_LIB_CAPTURE_CODE_TIMEDLISTING_H
#define SQTT_LIB_CAPTURE_CODE_TIMEDLISTING_H

#include "sqtt/Capture/Discovery.h"

namespace sqtt {

/// An instruction, and rocprofv2's own totals over the traced waves.
struct TimedInstruction {
  std::string Text;
  uint64_t Hits = 0, Cycles = 0;
};

/// Reads the listing beside a capture of rocprofv2. It has no addresses, so it
/// cannot be matched to the trace. The result is empty if there is no such
/// file, and an error names the file.
llvm::Expected<std::vector<TimedInstruction>>
readTimedListing(const DispatchFiles &Files);

} // namespace sqtt

#endif // SQTT_LIB_CAPTURE_CODE_TIMEDLISTING_H

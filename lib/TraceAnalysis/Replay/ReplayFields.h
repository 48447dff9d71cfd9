//===- ReplayFields.h - What the views of a replay share --------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_REPLAY_REPLAYFIELDS_H
#define SQTT_LIB_TRACEANALYSIS_REPLAY_REPLAYFIELDS_H

#include "TraceAnalysis/Replay/Forecast.h"
#include "TraceAnalysis/Stalls/ProfileFields.h"

namespace sqtt {

const Fields<GainRange> &gainFields();
/// Such as "8% to 12%", or "10%" if both ends round to that.
std::string describeGain(Cell Gain);

/// The field `replay`, which says what was replayed.
const ViewFields<DispatchProfile> &replayFields();
/// Writes the heading of a record with that field. It returns whether there was
/// a replay; if not, the heading says why.
bool printReplayHeading(TextWriter &Out, Cell Dispatch, llvm::StringRef Units);

/// The flag --instructions, and requireForecast() with its value.
Parameter replayedInstructionsFlag();
void requireReplay(const ViewContext &Context);
llvm::Error checkReplayedInstructions(const Arguments &Flags);

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REPLAY_REPLAYFIELDS_H

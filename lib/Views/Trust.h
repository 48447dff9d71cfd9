//===- Trust.h - Can I trust this capture? ----------------------*- C++ -*-===//

#ifndef SQTT_LIB_VIEWS_TRUST_H
#define SQTT_LIB_VIEWS_TRUST_H

#include "Views/Survey.h"

namespace sqtt {

struct Trust {
  Survey Covered;
  /// Of the records that were stitched, those that have a source line.
  uint64_t WithSource = 0;
  /// Whether only the first waves of each engine were stitched.
  bool IsSample = false;
};

struct TrustOptions {
  SurveyOptions Waves;
  /// Waves are stitched until about this many records were.
  uint64_t SampleRecords = 1 << 21;
};

Trust assessTrust(Capture &Open, const TrustOptions &Options);

/// Reads the debug information of the kernels in \p Covered, and warns of any
/// damage that has been met. Returns whether there is some.
bool noteDamagedLines(Capture &Open, Survey &Covered);
/// The same, or else adds a note if none of its records has a source line.
void noteMissingLines(Capture &Open, Survey &Covered, uint64_t WithSource);

} // namespace sqtt

#endif // SQTT_LIB_VIEWS_TRUST_H

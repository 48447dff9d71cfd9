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

/// Adds a note to \p Covered if few of its records have a source line.
void noteMissingLines(Survey &Covered, uint64_t WithSource);

} // namespace sqtt

#endif // SQTT_LIB_VIEWS_TRUST_H

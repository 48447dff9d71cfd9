//===- Dpp.h - Which lane a DPP instruction reads ---------------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_DPP_H
#define SQTT_LIB_EMULATOR_DPP_H

#include "Emulator/Wave.h"

namespace sqtt::emulator {

class Dpp {
public:
  /// Takes the modifiers of \p Own, if it has those of DPP.
  static std::optional<Dpp> take(Statement &Own);
  /// Moves \p Values between lanes, and returns the lanes that write a result.
  uint64_t apply(const Wave &W, Lanes &Values) const;

private:
  /// Negative where a lane has no source.
  std::array<int, 64> From = {};
  uint64_t Enabled = 0;
  bool ReadsZero = false, ReadsInactive = false;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_DPP_H

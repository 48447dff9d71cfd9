//===- Dpp.h - Which lane a DPP instruction reads ---------------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_INSTRUCTIONS_DPP_H
#define SQTT_LIB_EMULATOR_INSTRUCTIONS_DPP_H

#include "Emulator/Instructions/Statement.h"

namespace sqtt::emulator {

/// Data-parallel primitives: modifiers that make each lane take its first
/// source from another lane.
class Dpp {
public:
  /// Takes the modifiers of \p Stmt, if it has those of DPP.
  static std::optional<Dpp> take(Statement &Stmt);
  /// Moves \p Values between lanes, and returns the lanes that write a result.
  uint64_t apply(const Wave &W, Lanes &Values) const;

private:
  /// The lane that each lane reads, or a negative number if it has none.
  std::array<int, 64> SourceLane = {};
  uint64_t Enabled = 0;
  bool ReadsZero = false, ReadsInactive = false;
};

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_INSTRUCTIONS_DPP_H

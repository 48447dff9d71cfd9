//===- ModuleState.h - What one pass leaves for the next --------*- C++ -*-===//
//
// The one reader and writer of `!sqtt.options`, `!sqtt.ledger` and
// `!sqtt.clock`. Linking appends tuples and MLIR drops them, so the reader
// merges what repeats and works with nothing.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_MODULESTATE_H
#define SQTT_LIB_TRANSFORMS_MODULESTATE_H

#include "sqtt/Format/Funcmap.h"
#include "sqtt/Transforms/Options.h"
#include <vector>

namespace sqtt {

/// A marker as the funcmap will list it. The ledger has one for each marker.
struct LedgerEntry {
  FuncmapMarker Marker;
  /// The size that a function had when it was marked, or 0 for other markers.
  uint64_t Size = 0;
  /// 0 until ids are assigned.
  uint32_t Id = 0;
};

struct ModuleState {
  std::vector<LedgerEntry> Ledger;
  /// The layout of the module's headers, once one of them is packed.
  ClockLayout Clock;
};

/// Keeps the state that one of our passes wrote for the next, if no other pass
/// changes the module in between, so that it need not be read again.
class ModuleStateCache : public llvm::AnalysisInfoMixin<ModuleStateCache> {
  friend llvm::AnalysisInfoMixin<ModuleStateCache>;
  static llvm::AnalysisKey Key;

public:
  struct Result {
    std::optional<ModuleState> State;
  };
  Result run(llvm::Module &, llvm::ModuleAnalysisManager &) { return {}; }
};

/// Gives \p Opts the stored options that it was not given. If linked modules
/// disagree on one of these, that is an error unless \p AllowConflicts.
llvm::Error readStoredOptions(const llvm::Module &M, Options &Opts,
                              bool AllowConflicts);
void writeStoredOptions(llvm::Module &M, const Options &Opts);

llvm::Expected<ModuleState> readModuleState(const llvm::Module &M);
void writeModuleState(llvm::Module &M, const ModuleState &State);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_MODULESTATE_H

//===- Plan.h - Which markers go where --------------------------*- C++ -*-===//

#ifndef SQTT_LIB_REWRITE_PLAN_H
#define SQTT_LIB_REWRITE_PLAN_H

#include "Capture/Code/DebugInfo.h"
#include "Rewrite/Layout.h"
#include "Rewrite/PlantedBlock.h"
#include "sqtt/Rewrite/Rewrite.h"

namespace sqtt::rewrite {

/// What the units of one object share.
struct ObjectContext {
  const RewriteOptions &Options;
  DebugInfo &Debug;
  RewrittenObject &Result;
  Funcmap Map = {};
  /// The ids of the barriers' points and of the regions, by kind and name.
  std::map<std::pair<MarkerKind, std::string>, uint32_t> NamedIds = {};
  /// Whether each of the options' places has a site, and whether each region
  /// has code and markers.
  std::vector<bool> HasSite = {}, HasCode = {}, IsMarked = {};
  /// The names of regions that overlap, the larger first.
  std::set<std::pair<llvm::StringRef, llvm::StringRef>> Overlaps = {};
};

struct UnitPlan {
  /// Each of these has one element for each instruction of the unit. The code
  /// is still text.
  std::vector<Planted> Code;
  std::vector<RegisterSet> Scratch;
  bool IsEmpty = true;
};

/// \p IsChosen says which instructions may get markers, and \p Available which
/// registers the kernels have, or can be given.
UnitPlan planMarkers(ObjectContext &Context, InstructionReader &Reader,
                     const CodeUnit &Unit, const FreeRegisters &Registers,
                     const RegisterSet &Available,
                     llvm::function_ref<bool(uint64_t Address)> IsChosen);

} // namespace sqtt::rewrite

#endif // SQTT_LIB_REWRITE_PLAN_H

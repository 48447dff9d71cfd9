//===- ResolveMarkers.h - Names that are still pending ----------*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_INSTRUMENT_RESOLVEMARKERS_H
#define SQTT_LIB_TRANSFORMS_INSTRUMENT_RESOLVEMARKERS_H

namespace sqtt {

class PassContext;

/// Does all that `sqtt-resolve-markers` does, and then gives a name to each
/// marker that still lacks one: a choice among the literals that may reach it,
/// and a stand-in for any other, so that its scope stays balanced.
void settleMarkerNames(PassContext &Ctx);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_INSTRUMENT_RESOLVEMARKERS_H

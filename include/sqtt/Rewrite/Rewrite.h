//===- Rewrite.h - Plant markers in a compiled code object ------*- C++ -*-===//

#ifndef SQTT_REWRITE_REWRITE_H
#define SQTT_REWRITE_REWRITE_H

#include "sqtt/Capture/Diagnostic.h"
#include "sqtt/TraceAnalysis/Region.h"

namespace sqtt {

struct RewriteOptions {
  /// Address records for device memory, and for LDS and permutes.
  bool TracesMemory = false, TracesLds = false;
  /// Without this, the records have AMD's format.
  bool IsCompact = true;
  bool MarksBarriers = false;
  /// Each becomes a scope.
  std::vector<CodeRegion> Regions;
  /// If there are any, only the accesses and barriers there are marked.
  std::vector<CodePlace> Places;
  /// If there are any, only these kernels are marked, with the functions of the
  /// object. Each is a symbol, or a part of a demangled name.
  std::vector<std::string> Kernels;
  /// The CUs that send markers, or the WGPs from gfx10 on.
  uint32_t ComputeUnitMask = UINT32_MAX;
};

/// An access, a barrier or a region that got no marker.
struct SkippedSite {
  uint64_t Address = 0;
  std::string Instruction;
  /// A name that scripts can match, such as `no_free_vgpr`, and its meaning.
  llvm::StringRef Cause, Explanation;
};

/// What a kernel's descriptor allots to each wave, and the waves that a SIMD
/// can then hold.
struct KernelAllotment {
  unsigned Vgprs = 0, Sgprs = 0, Waves = 0;
};

struct RewrittenKernel {
  std::string Name;
  KernelAllotment Before, After;
};

struct RewrittenObject {
  /// The new object. It is empty if every site had to be skipped.
  std::string Bytes;
  std::string Processor;
  /// The accesses that were asked for, and those of them that got a record.
  uint64_t Sites = 0, InstrumentedSites = 0;
  uint64_t MarkedBarriers = 0, MarkedRegions = 0;
  std::vector<SkippedSite> Skipped;
  std::vector<RewrittenKernel> Kernels;
  std::vector<Diagnostic> Diagnostics;
};

/// Returns \p Object, a linked code object, with markers. An object that is not
/// wholly understood is an error, which does not name the file.
llvm::Expected<RewrittenObject>
rewriteCodeObject(llvm::StringRef Object, const RewriteOptions &Options);

} // namespace sqtt

#endif // SQTT_REWRITE_REWRITE_H

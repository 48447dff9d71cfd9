//===- MarkerSites.h - The markers of a function ----------------*- C++ -*-===//
//
// Finds markers in each form that they take before they are lowered.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_ANALYSIS_MARKERSITES_H
#define SQTT_ANALYSIS_MARKERSITES_H

#include "sqtt/Analysis/Placeholder.h"
#include "llvm/IR/PassManager.h"
#include <optional>
#include <vector>

namespace llvm {
class Instruction;
} // namespace llvm

namespace sqtt {

struct MarkerSite {
  enum class Form : uint8_t {
    /// A call to one of the undefined functions that device headers declare.
    /// Its name is Pending, and is operand 0 even of an exit.
    Sentinel,
    /// `llvm.amdgcn.s.ttracedata` or its immediate form, as a Word.
    Intrinsic,
    Placeholder,
    /// The assembly of <sqtt/markers.h>, which works without the passes. Its
    /// operands are not those of a placeholder.
    Header,
  };

  llvm::CallBase *Call = nullptr;
  Form Written = Form::Placeholder;
  Placeholder Marker;
};

/// A call that claims to be a marker and is not a valid one.
struct MalformedMarker {
  llvm::CallBase *Call = nullptr;
  std::string Message;
};

struct MarkerSites {
  /// In the order of the function's blocks and instructions.
  std::vector<MarkerSite> Sites;
  std::vector<MalformedMarker> Malformed;
};

class MarkerSiteAnalysis : public llvm::AnalysisInfoMixin<MarkerSiteAnalysis> {
  friend llvm::AnalysisInfoMixin<MarkerSiteAnalysis>;
  static llvm::AnalysisKey Key;

public:
  using Result = MarkerSites;
  Result run(llvm::Function &F, llvm::FunctionAnalysisManager &);
};

/// The operation of \p F, if it is a sentinel.
std::optional<Placeholder::Operation>
sentinelOperation(const llvm::Function &F);

/// Whether \p Inst is a marker in any of the forms above.
bool isMarker(const llvm::Instruction &Inst);

/// Whether \p Inst only informs the optimiser, so that its neighbours are
/// neighbours in the machine code.
bool isHint(const llvm::Instruction &Inst);

/// The kind of metadata that tags the code which supports a marker. It only
/// keeps such code out of size estimates; no marker depends on it.
constexpr llvm::StringLiteral SupportCodeTag = "sqtt";

} // namespace sqtt

#endif // SQTT_ANALYSIS_MARKERSITES_H

//===- CodeLabels.h - Scopes that the code alone defines --------*- C++ -*-===//
//
// A marker says when a wave enters a scope. A label says of an instruction that
// it belongs to one, so it needs no marker, but only traced waves show it.
// Static scopes, regions, loops and phases are all labels.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRACEANALYSIS_REGIONS_CODELABELS_H
#define SQTT_LIB_TRACEANALYSIS_REGIONS_CODELABELS_H

#include "TraceAnalysis/Core/CodeModel.h"
#include <set>

namespace sqtt {

struct CodeLabel {
  /// One of "scope", "function", "region", "loop" and "phase".
  llvm::StringRef Kind;
  std::string Name, Location;

  bool operator<(const CodeLabel &Other) const {
    return std::tie(Kind, Name, Location) <
           std::tie(Other.Kind, Other.Name, Other.Location);
  }
};

/// A label of one instruction.
struct LabelUse {
  const CodeLabel *Label = nullptr;
  /// Whether the instruction begins a visit even if the wave is already in it.
  bool BeginsVisit = false;
  /// Whether a visit that begins here lacks its start.
  bool IsPastBeginning = false;
  /// Whether a visit that ends here only tested whether to make one.
  bool EndsEmptyVisit = false;
};
using LabelUses = llvm::SmallVector<LabelUse, 4>;

/// It may be used from several threads, and its labels live as long as it does.
class CodeLabeller {
public:
  explicit CodeLabeller(Capture &TheCapture) : Model(TheCapture) {}
  virtual ~CodeLabeller() = default;

  /// Whether the kernel that begins at \p Entry may have labels.
  virtual bool covers(Pc Entry) = 0;
  /// Returns the outermost label first.
  LabelUses labelsOf(Pc Where) {
    const StaticInstruction *Inst = Model.at(Where);
    std::scoped_lock Guard(Lock);
    return Inst ? findLabels(*Inst) : LabelUses();
  }

  CodeModel Model;

protected:
  /// Only one thread at a time calls this.
  virtual LabelUses findLabels(const StaticInstruction &Inst) = 0;
  const CodeLabel *intern(CodeLabel Label) {
    return &*Labels.insert(std::move(Label)).first;
  }

private:
  std::mutex Lock;
  std::set<CodeLabel> Labels;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_REGIONS_CODELABELS_H

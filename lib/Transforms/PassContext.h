//===- PassContext.h - What every transform is given ------------*- C++ -*-===//
//
// A transform is a function of a PassContext. The context reads the module's
// stored state before the transform runs and writes it back afterwards. It also
// keeps the analyses current, and reports diagnostics.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_TRANSFORMS_PASSCONTEXT_H
#define SQTT_LIB_TRANSFORMS_PASSCONTEXT_H

#include "Transforms/ModuleState.h"
#include "Transforms/Targets.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace sqtt {

/// Function attributes by which passes tell each other what is done.
namespace attr {
/// The function's markers are lowered, so no more may be planted.
constexpr llvm::StringLiteral Instrumented = "sqtt-instrumented";
/// The function has a scope. The value is the text of its enter, which a clone
/// keeps.
constexpr llvm::StringLiteral Scope = "sqtt-scope";
/// The function is a wrapper, and was inlined wherever this module called it.
constexpr llvm::StringLiteral Wrapper = "sqtt-wrapper";
/// The function is a copy that gets no markers. On the early copy of a kernel,
/// the value is the kernel's name.
constexpr llvm::StringLiteral Clean = "sqtt-clean";
constexpr llvm::StringLiteral Recorded = "sqtt-scopes-recorded";
constexpr llvm::StringLiteral Barriers = "sqtt-barriers-marked";
constexpr llvm::StringLiteral Chunks = "sqtt-memory-chunked";
constexpr llvm::StringLiteral Addresses = "sqtt-addresses-traced";
} // namespace attr

/// What a message is about: an instruction, a function, or the whole module.
struct Subject {
  const llvm::Function *F = nullptr;
  const llvm::Instruction *Inst = nullptr;

  Subject() = default;
  Subject(const llvm::Function &F) : F(&F) {}
  Subject(const llvm::Instruction &Inst) : F(Inst.getFunction()), Inst(&Inst) {}
};

/// Sends messages to the module's LLVMContext. The plan printer overrides it.
class Reporter {
public:
  Reporter(llvm::LLVMContext &Context, const char *PassName)
      : Context(Context), PassName(PassName) {}
  virtual ~Reporter() = default;

  /// A missed-optimisation remark. \p About must not be the whole module.
  virtual void remark(Subject About, const llvm::Twine &Message);
  virtual void warn(Subject About, const llvm::Twine &Message);
  void error(Subject About, const llvm::Twine &Message);

private:
  llvm::LLVMContext &Context;
  const char *PassName;
};

/// Builds a marker's supporting code with the source location of the
/// instruction that caused the marker, and tags that code with SupportCodeTag.
class MarkerBuilder : public llvm::IRBuilder<llvm::ConstantFolder,
                                             llvm::IRBuilderCallbackInserter> {
public:
  MarkerBuilder(llvm::BasicBlock::iterator Before, const llvm::DebugLoc &Cause);
  /// Builds before \p Cause, with its location.
  explicit MarkerBuilder(llvm::Instruction &Cause)
      : MarkerBuilder(Cause.getIterator(), Cause.getDebugLoc()) {}
};

/// Calls an intrinsic that returns nothing, and tells LLVM that it touches none
/// of the kernel's memory.
void addHarmlessIntrinsic(llvm::IRBuilderBase &Builder, llvm::Intrinsic::ID Id,
                          llvm::ArrayRef<llvm::Value *> Operands = {});

/// Adds a boundary across which the scheduler moves no instruction.
void addSchedBarrier(llvm::IRBuilderBase &Builder);

/// Where paths meet, the back end looks at the last possible write of each, and
/// gives up scalar loads if that is assembly. It knows barriers to be harmless,
/// so this adds one that makes no code.
void endWithoutClobber(llvm::IRBuilderBase &Builder);

class PassContext {
public:
  using Transform = void (*)(PassContext &);

  /// Runs \p Body, unless \p M is for another target or a pass has already
  /// failed on it. Returns whether \p M may have changed.
  static bool run(llvm::Module &M, llvm::ModuleAnalysisManager &MAM,
                  const Options &GivenOpts, Reporter &Report, Transform Body);

  llvm::Module &M;
  llvm::ModuleAnalysisManager &MAM;
  llvm::FunctionAnalysisManager &FAM;
  Options Opts;
  /// Ledger entries without an id are derived from the placeholders afterwards.
  ModuleState State;

  /// The functions that \p M defines now.
  std::vector<llvm::Function *> functions() const;
  /// Returns the functions that lack \p DoneAttribute and gives it to them, so
  /// that a second run adds nothing. Those that can hold no marker are left
  /// out, with a remark that names \p JobName.
  std::vector<llvm::Function *> claimFunctions(llvm::StringRef DoneAttribute,
                                               llvm::StringRef JobName);

  /// Valid until \p F is reported as changed.
  llvm::ArrayRef<MarkerSite> sites(llvm::Function &F) const;
  /// Replaces the marker at \p Site by a placeholder for \p Marker, with the
  /// same operands.
  static void rewrite(const MarkerSite &Site, const Placeholder &Marker);

  /// Says that State must be written back to the module.
  void stateChanged() { IsStateStale = true; }
  /// Drops the analyses of \p F. Call it after any change to the function.
  void changed(llvm::Function &F);
  /// Call this instead if \p F was given new markers, so that it and its
  /// callers are also declared to have their effects.
  void planted(llvm::Function &F);
  /// Takes that back, because \p F has lost all its markers again.
  void unplanted(llvm::Function &F) { Planted.remove(&F); }
  /// Deletes \p F, which must have no use.
  void erase(llvm::Function &F);

  /// Reports an error if \p F has no target that markers support.
  std::optional<Target> target(const llvm::Function &F);
  /// The funcmap row for name or pattern \p Index of \p Site.
  FuncmapMarker funcmapRow(const MarkerSite &Site, unsigned Index) const;

  void skipped(Subject About, const llvm::Twine &Site,
               const llvm::Twine &Reason) {
    Report.remark(About, "skipped " + Site + ": " + Reason);
  }
  void remark(Subject About, const llvm::Twine &Message) {
    Report.remark(About, Message);
  }
  void warn(Subject About, const llvm::Twine &Message) {
    Report.warn(About, Message);
  }
  /// Reports an error, and marks the module as failed.
  void error(Subject About, const llvm::Twine &Message);
  bool hasFailed() const;

private:
  PassContext(llvm::Module &M, llvm::ModuleAnalysisManager &MAM,
              Options GivenOpts, Reporter &Report);
  bool start();
  void finish();
  void refreshLedger();

  Reporter &Report;
  const llvm::Function *TargetModel = nullptr;
  llvm::SetVector<llvm::Function *> Planted;
  bool IsStateStale = false;
};

inline llvm::FunctionAnalysisManager &
functionAnalyses(llvm::Module &M, llvm::ModuleAnalysisManager &MAM) {
  return MAM.getResult<llvm::FunctionAnalysisManagerModuleProxy>(M)
      .getManager();
}

/// Registers all of our analyses, so that a transform or a printer works under
/// any pass manager.
void ensureAnalyses(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);

/// Whether passes may touch \p M: it is for AMD's GPUs, and none has failed.
bool isOpenToPasses(const llvm::Module &M);
/// After this no pass touches the module, so one cause gives one error.
void markAsFailed(llvm::Module &M);

/// Whether every function that \p M defines is instrumented.
bool isFinished(const llvm::Module &M);

/// Whether \p F is a wrapper that is left only because another unit may call
/// it.
bool isExportedWrapper(const llvm::Function &F);

/// Deletes a marker. A result that its front end asked for becomes 0.
void eraseMarker(llvm::CallBase &Call);

/// Takes \p Globals out of `llvm.used` and `llvm.compiler.used`, and then
/// deletes, in order, each that has no use left.
void eraseGlobals(llvm::Module &M, llvm::ArrayRef<llvm::GlobalValue *> Globals);

/// The first place in \p F where a marker may stand.
llvm::BasicBlock::iterator firstMarkerPlace(llvm::Function &F);

#define SQTT_PASS(Class, Body, Name, Help) void Body(PassContext &Ctx);
/// These return whether they changed the module.
#define SQTT_STATELESS_PASS(Class, Body, Name, Help)                           \
  bool Body(llvm::Module &M, llvm::ModuleAnalysisManager &MAM,                 \
            const Options &Opts, Reporter &Report);
#include "sqtt/Transforms/Passes.def"

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_PASSCONTEXT_H

//===- Places.h - Names and source locations as text ------------*- C++ -*-===//

#ifndef SQTT_LIB_ANALYSIS_PLACES_H
#define SQTT_LIB_ANALYSIS_PLACES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include <string>

namespace llvm {
class DILocation;
class Instruction;
class raw_ostream;
} // namespace llvm

namespace sqtt {

/// \p Text in double quotes, on one line, with control characters escaped.
std::string quoted(llvm::StringRef Text);

/// Whether \p Name is that of the artificial function of a static scope.
bool isStaticLabel(llvm::StringRef Name);

/// The location of \p Inst or, if that is inside a function such as HIP's
/// `__syncthreads`, of the call. Null without debug information.
const llvm::DILocation *userLocation(const llvm::Instruction &Inst);

/// `file:line` of that location and of each call that it was inlined into,
/// joined by " -> ", as a funcmap holds it. The frames of static scopes are no
/// calls. Empty without debug information.
std::string inlineChain(const llvm::Instruction &Inst);

/// `file:line` of the definition of \p F. Empty without debug information.
std::string definitionPlace(const llvm::Function &F);

/// A word or two for \p Inst: its opcode, or what it calls.
std::string describeInstruction(const llvm::Instruction &Inst);

/// Starts lines that name a place in one function.
class PlacePrinter {
public:
  PlacePrinter(llvm::raw_ostream &OS, const llvm::Function &F);
  /// Writes `  %block file:line:column: `, the location only if it is known.
  llvm::raw_ostream &at(const llvm::Instruction &Inst);

private:
  llvm::raw_ostream &OS;
  llvm::ModuleSlotTracker Slots;
};

} // namespace sqtt

#endif // SQTT_LIB_ANALYSIS_PLACES_H

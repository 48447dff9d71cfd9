//===- MarkerOperands.h - The names and words a marker may get --*- C++ -*-===//

#ifndef SQTT_LIB_ANALYSIS_MARKEROPERANDS_H
#define SQTT_LIB_ANALYSIS_MARKEROPERANDS_H

#include "Analysis/ValueOrigins.h"
#include <string>

namespace llvm {
class Constant;
} // namespace llvm

namespace sqtt {

/// A string constant that a name operand may point to.
struct NameLiteral {
  std::string Text;
  llvm::Constant *Pointer = nullptr;
};

struct PossibleNames {
  /// Sorted by text, so that the order owes nothing to use lists.
  llvm::SmallVector<NameLiteral, 1> Literals;
  /// Whether the name may also be something that is not in Literals.
  bool IsIncomplete = false;

  /// Whether the name is certainly the text of Literals.front().
  bool isUnique() const {
    return !IsIncomplete && !Literals.empty() &&
           Literals.front().Text == Literals.back().Text;
  }
};

PossibleNames findPossibleNames(OriginFinder &Finder, llvm::Value *Name,
                                bool ThroughCalls);

struct PossibleWords {
  /// Sorted and distinct.
  llvm::SmallVector<uint32_t, 1> Words;
  /// Whether the word may also be something that is not in Words.
  bool IsIncomplete = false;
};

/// The constants that the word of a numeric marker may be.
PossibleWords findPossibleWords(OriginFinder &Finder, llvm::Value *Word);

} // namespace sqtt

#endif // SQTT_LIB_ANALYSIS_MARKEROPERANDS_H

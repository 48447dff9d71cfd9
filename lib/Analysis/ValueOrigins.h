//===- ValueOrigins.h - Where a value comes from ----------------*- C++ -*-===//
//
// Follows a value back through selects, phis, stack slots, constant tables and
// arguments. It changes nothing, so it also serves `optnone` code.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_ANALYSIS_VALUEORIGINS_H
#define SQTT_LIB_ANALYSIS_VALUEORIGINS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace llvm {
class AllocaInst;
class Argument;
class DataLayout;
class Instruction;
class LoadInst;
class Value;
} // namespace llvm

namespace sqtt {

struct Origins {
  /// The value equals one of these, pointer casts apart.
  llvm::SmallVector<llvm::Value *, 2> Sources;
  /// Whether it may also equal something that could not be followed.
  bool IsIncomplete = false;
};

/// Remembers what it finds, so it must not outlive the deletion of any
/// instruction that it may have seen, nor a new store.
class OriginFinder {
public:
  explicit OriginFinder(const llvm::DataLayout &Layout) : Layout(Layout) {}

  /// With \p ThroughCalls, an argument stands for what its callers pass.
  Origins find(llvm::Value *Start, bool ThroughCalls);

  /// What a pointer points to: an object, and the offset into it if that is a
  /// constant.
  struct PointerTarget {
    llvm::Value *Object = nullptr;
    std::optional<int64_t> Offset;
  };
  PointerTarget targetOf(llvm::Value *Pointer);

private:
  using Values = llvm::SmallVector<llvm::Value *, 2>;
  /// The stores and copies into a stack slot; nothing if its address escapes.
  using Writers = std::optional<llvm::SmallVector<llvm::Instruction *, 2>>;

  std::optional<Values> loadedValues(llvm::LoadInst &Load);
  std::optional<Values> slotValues(llvm::LoadInst &Load, PointerTarget From);
  std::optional<Values> tableValues(llvm::LoadInst &Load,
                                    PointerTarget From) const;
  llvm::Value *nearestStoredValue(llvm::LoadInst &Load, PointerTarget From);
  const Origins &passedValues(llvm::Argument &Arg);

  const llvm::DataLayout &Layout;
  llvm::DenseMap<llvm::Value *, PointerTarget> Targets;
  llvm::DenseMap<llvm::AllocaInst *, Writers> Slots;
  llvm::DenseMap<llvm::Argument *, Origins> Arguments;
  unsigned Depth = 0;
};

} // namespace sqtt

#endif // SQTT_LIB_ANALYSIS_VALUEORIGINS_H

//===- MemoryAccesses.h - What touches memory -------------------*- C++ -*-===//
//
// Describes every instruction that reads or writes memory in the terms of an
// address record, or says why no record can describe it.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_ANALYSIS_MEMORYACCESSES_H
#define SQTT_ANALYSIS_MEMORYACCESSES_H

#include "sqtt/Format/AddressRecord.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/PassManager.h"
#include <vector>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace sqtt {

/// One read or write that an instruction makes. A copy makes two, and its load
/// is listed first.
struct MemoryAccess {
  enum class Space : uint8_t {
    /// Global, flat, constant, buffer and image memory.
    Device,
    /// LDS, and the permutes that go through its crossbar.
    Lds,
    Private,
    /// Memory that is reached by other means than vector instructions, or by
    /// means that are not known.
    Other,
  };

  llvm::Instruction *Inst = nullptr;
  Space Where = Space::Other;
  AddressRecord Record;
  /// Why no address record can describe the access, or empty if one can. With
  /// an obstacle, only Inst, Where and Record.Kind are valid.
  llvm::StringRef Obstacle;

  /// A pointer, a vector of pointers for a gather or scatter, a buffer
  /// intrinsic's lane offset, or a permute's index.
  llvm::Value *Address = nullptr;
  /// The operands of a buffer intrinsic; null otherwise, also for a fat
  /// pointer.
  llvm::Value *Descriptor = nullptr;
  llvm::Value *ScalarOffset = nullptr;
  llvm::Value *Index = nullptr;
  /// The vector of flags of a masked intrinsic, or null.
  llvm::Value *Mask = nullptr;
  /// Bytes that the instruction adds to Address.
  int64_t Offset = 0;
  /// Bytes that it adds for each lane, when it loads straight into LDS.
  unsigned LaneStride = 0;
  /// Bytes that a lane accesses at each address; 0 if that is not known until
  /// run time.
  uint32_t Width = 0;
};

class MemoryAccessAnalysis
    : public llvm::AnalysisInfoMixin<MemoryAccessAnalysis> {
  friend llvm::AnalysisInfoMixin<MemoryAccessAnalysis>;
  static llvm::AnalysisKey Key;

public:
  /// In the order of the function's blocks and instructions.
  using Result = std::vector<MemoryAccess>;
  Result run(llvm::Function &F, llvm::FunctionAnalysisManager &);
};

} // namespace sqtt

#endif // SQTT_ANALYSIS_MEMORYACCESSES_H

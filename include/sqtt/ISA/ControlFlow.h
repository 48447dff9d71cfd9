//===- ControlFlow.h - A function's branches and loops ----------*- C++ -*-===//

#ifndef SQTT_ISA_CONTROLFLOW_H
#define SQTT_ISA_CONTROLFLOW_H

#include "sqtt/Decoder/Code.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>

namespace sqtt {

/// Instructions are named by their indices in their function.
struct Loop {
  const Loop *Parent = nullptr;
  /// 0 for an outermost loop.
  unsigned Depth = 0;
  /// Of its header.
  Pc Where;
  /// The first instruction from there that leaves a record.
  uint32_t Header = 0;
  /// In order of address, with those of inner loops.
  std::vector<uint32_t> Members;
  /// Whether its first block tests for the end and is not its last, so that the
  /// header runs once more than the body. This is that block's last
  /// instruction.
  std::optional<uint32_t> TopTest;

  bool contains(const Loop *Inner) const {
    while (Inner && Inner->Depth > Depth)
      Inner = Inner->Parent;
    return Inner == this;
  }
};

/// Loops are the cycles of the graph, nested by their headers. A jump backwards
/// that closes no cycle makes none.
class ControlFlow {
public:
  struct Node {
    Pc Where;
    CodeInfo Info;
    /// Of a branch within the function, also of a long one through `s_setpc`.
    std::optional<uint32_t> Target;
    bool IsTarget = false;
    /// The innermost.
    const Loop *In = nullptr;
  };

  /// Reads the \p Size bytes from \p Begin, as readFunction() does.
  ControlFlow(CodeSource &Code, TraceFormat Format, Pc Begin, uint64_t Size);
  ControlFlow(const ControlFlow &) = delete;

  std::optional<uint32_t> indexOf(Pc Where) const;
  llvm::SmallVector<uint32_t, 2> successors(uint32_t Index) const;

  std::vector<Node> Nodes;
  /// Inner ones first.
  std::deque<Loop> Loops;

private:
  void findLoops();
  void finishLoops();
};

} // namespace sqtt

#endif // SQTT_ISA_CONTROLFLOW_H

//===- ControlFlow.h - A function's branches and loops ----------*- C++ -*-===//

#ifndef SQTT_ISA_CONTROLFLOW_H
#define SQTT_ISA_CONTROLFLOW_H

#include "sqtt/Decoder/Code.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>

namespace sqtt {

/// A loop of a function. It names instructions by their indices in the
/// function.
struct Loop {
  const Loop *Parent = nullptr;
  /// 0 for an outermost loop.
  unsigned Depth = 0;
  /// The address at which the loop is entered.
  Pc Where;
  /// The first instruction from there on that leaves a record in a trace.
  uint32_t Header = 0;
  /// Its instructions in order of address, with those of inner loops.
  std::vector<uint32_t> Members;
  /// Set if the loop tests for its end at the top, so that the header runs once
  /// more than the body. It is the last instruction of that test.
  std::optional<uint32_t> TopTest;

  bool contains(const Loop *Inner) const {
    while (Inner && Inner->Depth > Depth)
      Inner = Inner->Parent;
    return Inner == this;
  }
};

/// The graph of one function's instructions. Its loops are the cycles of that
/// graph, so a jump backwards that closes no cycle is not a loop.
class ControlFlow {
public:
  struct Node {
    Pc Where;
    CodeInfo Info;
    /// Where it leads, if it is a branch within the function. That includes a
    /// long branch through `s_setpc`.
    std::optional<uint32_t> Target;
    bool IsTarget = false;
    /// The innermost loop that holds it, or null.
    const Loop *In = nullptr;
  };

  /// Reads the \p Size bytes from \p Begin, as readFunction() does.
  ControlFlow(CodeSource &Code, TraceFormat Format, Pc Begin, uint64_t Size);
  ControlFlow(const ControlFlow &) = delete;

  std::optional<uint32_t> indexOf(Pc PC) const;
  llvm::SmallVector<uint32_t, 2> successors(uint32_t Index) const;

  std::vector<Node> Nodes;
  /// Inner loops come first.
  std::deque<Loop> Loops;

private:
  void findLoops();
  void collectMembers();
  void describeHeader(Loop &L) const;
};

} // namespace sqtt

#endif // SQTT_ISA_CONTROLFLOW_H

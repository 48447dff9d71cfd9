//===- Program.h - The instructions of an object, as a graph ----*- C++ -*-===//

#ifndef SQTT_TEST_REWRITE_CHECKER_PROGRAM_H
#define SQTT_TEST_REWRITE_CHECKER_PROGRAM_H

#include "Instruction.h"
#include "Object.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include <queue>

namespace sqtt::checker {

enum class Provenance : uint8_t { Original, Copied, Planted };

/// The modes of a wave that change what vector instructions do.
enum WaveMode : uint8_t {
  /// VSKIP is set, so they do nothing.
  SkipsVectors = 1,
  /// M0 is added to the numbers of their sources, or of their result.
  IndexesSources = 2,
  IndexesResult = 4,
  /// The wave has given its VGPRs back.
  HasNoVgprs = 8
};

/// An instruction at its address.
struct Node {
  const Instruction *Inst = nullptr;
  uint64_t Address = 0;
  /// Its address in the original. For planted code, this is the address of the
  /// instruction that it stands before.
  uint64_t Origin = 0;
  Provenance Source = Provenance::Original;
  /// Each WaveMode that is on before it, on some path.
  uint8_t Modes = 0;

  bool isPlanted() const { return Source == Provenance::Planted; }
  uint64_t end() const { return Address + Inst->Bytes.size(); }
};

/// Nodes that run one after the other. A function has its own blocks for each
/// call of it, so that a return leads back only to that call.
struct Block {
  llvm::ArrayRef<Node> Nodes;
  llvm::SmallVector<unsigned, 2> Successors;
};

/// `s_getpc_b64`, and the additions that turn its result into an address.
struct PcArithmetic {
  const Node *AddLow = nullptr, *AddHigh = nullptr;
  uint64_t Result = 0;
};

class Program {
public:
  Program(const Object &File, InstructionCache &Cache);

  const Object &File;
  const Gpu &Chip;
  /// All code, sorted by address, without the gaps of the new section.
  std::vector<Node> Nodes;
  /// The code that can be reached from a kernel or a function.
  std::vector<Block> Blocks;
  /// The first block of each kernel, and of each function that nothing calls,
  /// by its address.
  std::map<uint64_t, unsigned> Entries;

  /// Each of these returns null if no instruction begins there.
  const Node *at(uint64_t Address) const;
  const Node *next(const Node &Previous) const;
  const Node *target(const Node &Branch) const;

  /// The wave size of the kernel at or before \p Address.
  unsigned waveSizeAt(uint64_t Address) const;
  /// Returns nothing unless two constants are added to what \p GetPc gives.
  std::optional<PcArithmetic> pcArithmetic(const Node &GetPc) const;
  /// The blocks that can run after the entries of \p TheKernel.
  llvm::BitVector blocksOf(const Kernel &TheKernel) const;

  /// Calls `Visit(Node, State &)` along all paths from the entries, until
  /// `State::merge`, which says whether it changed anything, changes nothing.
  template <typename State, typename Visitor>
  void propagate(Visitor Visit) const;

  /// Calls `Visit(Node, uint64_t &State)` along all paths that begin after
  /// \p Start, which is in \p Home. A path ends when that returns false.
  template <typename Visitor>
  void follow(const Block &Home, const Node &Start, Visitor Visit) const;

private:
  void decode(llvm::StringRef Code, Node First, InstructionCache &Cache);
  void findModes();

  std::map<uint64_t, unsigned> WaveSizes;
};

/// Fills the blocks and the entries of \p Code from its nodes.
void buildBlocks(Program &Code);

template <typename State, typename Visitor>
void Program::propagate(Visitor Visit) const {
  std::vector<std::optional<State>> Before(Blocks.size());
  llvm::BitVector IsQueued(Blocks.size());
  // Taking the lowest address first settles a loop before the code after it.
  using Item = std::pair<const Node *, unsigned>;
  std::priority_queue<Item, std::vector<Item>, std::greater<>> Queue;
  auto Reach = [&](unsigned Index, const State &Incoming) {
    if (!Before[Index])
      Before[Index] = Incoming;
    else if (!Before[Index]->merge(Incoming))
      return;
    if (!IsQueued[Index])
      Queue.emplace(Blocks[Index].Nodes.begin(), Index);
    IsQueued.set(Index);
  };
  for (auto [Address, Index] : Entries)
    Reach(Index, State());
  while (!Queue.empty()) {
    unsigned Index = Queue.top().second;
    Queue.pop();
    IsQueued.reset(Index);
    State Current = Before[Index].value_or(State());
    for (const Node &Step : Blocks[Index].Nodes)
      Visit(Step, Current);
    for (unsigned Successor : Blocks[Index].Successors)
      Reach(Successor, Current);
  }
}

template <typename Visitor>
void Program::follow(const Block &Home, const Node &Start,
                     Visitor Visit) const {
  using Path = std::pair<unsigned, uint64_t>;
  llvm::SmallDenseSet<Path, 8> Seen;
  llvm::SmallVector<Path, 8> Paths;
  auto Walk = [&](const Block &Current, const Node *First, uint64_t State) {
    for (const Node &Step : llvm::make_range(First, Current.Nodes.end()))
      if (!Visit(Step, State))
        return;
    for (unsigned Successor : Current.Successors)
      if (Seen.insert({Successor, State}).second)
        Paths.emplace_back(Successor, State);
  };
  Walk(Home, &Start + 1, 0);
  while (!Paths.empty()) {
    auto [Index, State] = Paths.pop_back_val();
    Walk(Blocks[Index], Blocks[Index].Nodes.begin(), State);
  }
}

/// Adds \p Other to \p Set, and returns whether that changed it.
template <typename Bits> bool unite(Bits &Set, const Bits &Other) {
  Bits Old = Set;
  Set |= Other;
  return Set != Old;
}

} // namespace sqtt::checker

#endif // SQTT_TEST_REWRITE_CHECKER_PROGRAM_H

//===- Checks.h - The checks of a rewritten object --------------*- C++ -*-===//

#ifndef SQTT_TEST_REWRITE_CHECKER_CHECKS_H
#define SQTT_TEST_REWRITE_CHECKER_CHECKS_H

#include "Program.h"
#include "llvm/ADT/Twine.h"

namespace sqtt::checker {

/// What one check has found, by address. Each address keeps its first message.
class Faults {
public:
  void add(uint64_t Address, const llvm::Twine &Message) {
    if (!Messages.count(Address))
      Messages.emplace(Address, Message.str());
  }
  void add(const Node &Place, const llvm::Twine &Message) {
    add(Place.Address, Message);
  }

  std::map<uint64_t, std::string> Messages;
};

struct Rewrite {
  const Program &Original, &Rewritten;
};

/// The original's bytes are in place, the new code disassembles, the copies
/// equal the original, and symbols, branches and pc arithmetic lead to the
/// places that they led to.
void checkCopies(const Rewrite &Pair, Faults &Found);
/// Planted code has only harmless kinds of instructions, and uses the vector
/// unit only in the wave's plain mode.
void checkPlantedCode(const Rewrite &Pair, Faults &Found);
/// Planted code splits no clause, nor on gfx9 a run of memory instructions.
void checkClauses(const Rewrite &Pair, Faults &Found);
/// The original code never reads what planted code wrote.
void checkValues(const Rewrite &Pair, Faults &Found);
/// Planted code uses no register that a load may still write.
void checkLoads(const Rewrite &Pair, Faults &Found);
/// No pair of instructions that has a planted one lacks wait states.
void checkWaitStates(const Rewrite &Pair, Faults &Found);
/// On RDNA, no wait for an ALU is missing that the original did not lack.
void checkAluWaits(const Rewrite &Pair, Faults &Found);
/// Descriptors and metadata cover the registers, and say all else as before.
void checkDescriptors(const Rewrite &Pair, Faults &Found);

/// The sites are the accesses to memory and to LDS, and the permutes.
struct SiteCounts {
  /// Those of the original that can run.
  unsigned Reachable = 0;
  /// Those that follow planted code which reads their address and sends words.
  unsigned Recorded = 0;
};
SiteCounts countSites(const Rewrite &Pair);

/// The planted nodes that stand directly before \p Copy, and name it as their
/// origin.
llvm::ArrayRef<Node> plantedBefore(const Program &Code, const Node &Copy);
/// Of all planted code, only address records use the vector unit.
bool hasAddressRecord(llvm::ArrayRef<Node> Planted);

} // namespace sqtt::checker

#endif // SQTT_TEST_REWRITE_CHECKER_CHECKS_H

//===- AluWaits.cpp - The waits of gfx11 and gfx12 for their ALUs ---------===//
//
// Each hazard is looked for in both objects. Planted code can cause one between
// two instructions of the original, as when it is the first to give an SGPR to
// the vector unit. So every hazard counts that the original does not have.
//
//===----------------------------------------------------------------------===//

#include "Checks.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::checker;

namespace {
/// The fields of `s_wait_alu`. A field of zeros waits for all such writes.
enum AluCounter : uint16_t {
  ScalarAluToSgpr = 0x1,
  VectorAluToVcc = 0x2,
  VectorAluToSgpr = 0xE00,
  VectorAluToVgpr = 0xF000
};
} // namespace

static bool waitsFor(const Instruction &Inst, AluCounter Counter) {
  return Inst.isAluWait() && !(Inst.immediate() & Counter);
}

namespace {
struct SgprWrites {
  /// The SGPRs that the vector unit has read in a way that makes a later write
  /// slow to arrive.
  RegisterSet Exposed;
  /// The exposed SGPRs that each unit has written, with no wait since.
  RegisterSet ByScalarAlu, ByVectorAlu;

  bool merge(const SgprWrites &Other) {
    bool Changed = unite(Exposed, Other.Exposed);
    Changed |= unite(ByScalarAlu, Other.ByScalarAlu);
    Changed |= unite(ByVectorAlu, Other.ByVectorAlu);
    return Changed;
  }

  void wait(const Instruction &Inst) {
    if (waitsFor(Inst, ScalarAluToSgpr))
      ByScalarAlu.reset();
    if (waitsFor(Inst, VectorAluToVcc))
      ByVectorAlu &= ~Vcc;
    if (waitsFor(Inst, VectorAluToSgpr))
      ByVectorAlu &= Vcc;
  }

  void read(const Node &Step, Faults &Found) const {
    for (auto [Written, Unit] :
         {std::pair(&ByScalarAlu, "scalar"), std::pair(&ByVectorAlu, "vector")})
      if (RegisterSet Early = *Written & Step.Inst->Reads; Early.any())
        Found.add(Step, Twine("it does not wait for the ") + Unit +
                            " unit's write of " + nameOfFirst(Early));
  }

  void write(const Instruction &Inst) {
    (Inst.isVectorAlu() ? ByVectorAlu : ByScalarAlu) |= Inst.Writes & Exposed;
  }
};
} // namespace

/// On gfx12, a pair of SGPRs is exposed from the time that the vector unit
/// first reads one of them.
static void findSgprHazards(const Program &Code, Faults &Found) {
  static const RegisterSet EvenRegisters = [] {
    RegisterSet Registers;
    for (unsigned Register = 0; Register < reg::Null; Register += 2)
      Registers.set(Register);
    return Registers;
  }();
  Code.propagate<SgprWrites>([&](const Node &Step, SgprWrites &State) {
    const Instruction &Inst = *Step.Inst;
    State.wait(Inst);
    if (!Inst.isScalarAlu() && !Inst.isVectorAlu()) {
      // These issue only when all SGPRs are written.
      if (Inst.Op.startsWith({"s_", "buffer_", "tbuffer_", "image_"}))
        State.ByScalarAlu = State.ByVectorAlu = RegisterSet();
      return;
    }
    RegisterSet Reads = Inst.Reads & Sgprs;
    if (Inst.isVectorAlu()) {
      RegisterSet Pairs = (Reads | Reads >> 1) & EvenRegisters;
      State.Exposed |= Pairs | Pairs << 1;
    } else {
      // The scalar unit waits for the vector unit's results by itself.
      if (overlap(Reads, Vcc))
        State.ByVectorAlu &= ~Vcc;
      if (overlap(Reads & ~Vcc, State.Exposed))
        State.ByVectorAlu &= Vcc;
    }
    State.read(Step, Found);
    // Only the last write of VCC counts.
    if (overlap(Inst.Writes, Vcc))
      (Inst.isVectorAlu() ? State.ByScalarAlu : State.ByVectorAlu) &= ~Vcc;
    State.write(Inst);
  });
}

/// On gfx11 in a wave of 64, an SGPR is exposed from its use as a lane mask
/// until its next write.
static void findLaneMaskHazards(const Program &Code, Faults &Found) {
  Code.propagate<SgprWrites>([&](const Node &Step, SgprWrites &State) {
    const Instruction &Inst = *Step.Inst;
    State.wait(Inst);
    if (Inst.isScalarAlu() || Inst.isVectorAlu()) {
      State.read(Step, Found);
      State.write(Inst);
    }
    State.Exposed &= ~Inst.Writes;
    if (Inst.LaneMask.any() && Code.waveSizeAt(Step.Address) == 64)
      State.Exposed |= Inst.LaneMask & Sgprs;
  });
}

/// Whether all results of the vector unit are in their VGPRs after \p Inst.
static bool drainsVectorAlu(const Instruction &Inst) {
  return waitsFor(Inst, VectorAluToVgpr) ||
         (Inst.usesLanes() && !Inst.isVectorAlu());
}

/// On gfx11.0, a transcendental result is not ready until six other vector
/// instructions, or two transcendental ones, have issued.
static void findEarlyUses(const Program &Code, const Block &Home,
                          const Node &Producer, Faults &Found) {
  constexpr uint64_t OneTranscendental = 8;
  RegisterSet Result = Producer.Inst->Writes & Vgprs;
  Code.follow(Home, Producer, [&](const Node &Step, uint64_t &Issued) {
    const Instruction &Inst = *Step.Inst;
    if (!Inst.isVectorAlu())
      return !drainsVectorAlu(Inst);
    if (overlap(Inst.Reads, Result))
      Found.add(Step, "it does not wait for " + Producer.Inst->Text);
    Issued += 1 + (Inst.IsTranscendental ? OneTranscendental : 0);
    return Issued % OneTranscendental < 6 && Issued / OneTranscendental < 2;
  });
}

/// On gfx11 in a wave of 64, an instruction must not read two fresh results if
/// the scalar unit changed EXEC between their writes. At most two other vector
/// instructions stand between the writes, and four between the second and the
/// read.
static void findMixedForwarding(const Program &Code, const Block &Home,
                                const Node &First, Faults &Found) {
  // A path's state is a count of vector instructions, and this flag.
  constexpr uint64_t ExecChanged = 4;
  RegisterSet FirstResult = First.Inst->Writes & Vgprs;
  auto FindReads = [&](const Node &Second) {
    RegisterSet SecondResult = Second.Inst->Writes & Vgprs;
    for (const Block &Other : Code.Blocks) {
      if (&Second < Other.Nodes.begin() || &Second >= Other.Nodes.end())
        continue;
      Code.follow(Other, Second, [&](const Node &Step, uint64_t &Issued) {
        const Instruction &Inst = *Step.Inst;
        if (!Inst.isVectorAlu())
          return !drainsVectorAlu(Inst);
        if (overlap(Inst.Reads, FirstResult) &&
            overlap(Inst.Reads, SecondResult))
          Found.add(Step,
                    "it reads results from both sides of a change of EXEC");
        return ++Issued <= 4 &&
               !overlap(Inst.Writes, FirstResult | SecondResult);
      });
    }
  };
  Code.follow(Home, First, [&](const Node &Step, uint64_t &State) {
    const Instruction &Inst = *Step.Inst;
    if (!Inst.isVectorAlu()) {
      State |= overlap(Inst.Writes, Exec) ? ExecChanged : 0;
      return !drainsVectorAlu(Inst);
    }
    if (overlap(Inst.Writes, FirstResult))
      return false;
    if (State & ExecChanged && overlap(Inst.Writes, Vgprs))
      FindReads(Step);
    return ++State % ExecChanged <= 2;
  });
}

static Faults findHazards(const Program &Code) {
  Faults Found;
  if (Code.Chip.Gen == Generation::Gfx12)
    findSgprHazards(Code, Found);
  if (Code.Chip.Gen != Generation::Gfx11)
    return Found;
  findLaneMaskHazards(Code, Found);
  bool IsGfx115 = StringRef(Code.Chip.Name).starts_with("gfx115");
  for (const Block &Home : Code.Blocks)
    for (const Node &Step : Home.Nodes) {
      if (!Step.Inst->isVectorAlu() || !overlap(Step.Inst->Writes, Vgprs))
        continue;
      if (Step.Inst->IsTranscendental && !IsGfx115)
        findEarlyUses(Code, Home, Step, Found);
      if (Code.waveSizeAt(Step.Address) == 64)
        findMixedForwarding(Code, Home, Step, Found);
    }
  return Found;
}

void checker::checkAluWaits(const Rewrite &Pair, Faults &Found) {
  Faults Before = findHazards(Pair.Original),
         After = findHazards(Pair.Rewritten);
  for (const auto &[Address, Message] : After.Messages)
    if (const Node &Step = *Pair.Rewritten.at(Address);
        Step.isPlanted() || !Before.Messages.count(Step.Origin))
      Found.add(Address, Message);
}

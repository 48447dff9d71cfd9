//===- Scoreboard.cpp - What a wave must wait for -------------------------===//

#include "Emulator/Machine/Scoreboard.h"

using namespace sqtt;
using namespace sqtt::emulator;

constexpr const char *EarlyUse = "is used before the wait for its load",
                     *EarlyRead = "is read too soon after the vector unit "
                                  "wrote it: a wait state is missing";

/// The wait states that gfx9 needs after the vector unit wrote \p Source.
static int64_t afterVectorWrite(const Gpu &Chip, const AsmOperand &Source,
                                ReadPurpose Purpose) {
  // For gfx90a and for its successors, indexed by ReadPurpose. llc gives a lane
  // mask 2, but the hand-written GEMMs that AMD ships in aiter give it 1.
  constexpr int64_t AfterScalarResult[2][8] = {{0, 0, 5, 4, 0, 0, 4, 0},
                                               {0, 2, 5, 4, 2, 2, 4, 1}},
                    AfterVectorResult[2][8] = {{0, 0, 0, 0, 0, 2, 0, 0},
                                               {0, 0, 0, 0, 1, 2, 0, 0}};
  bool IsLater = Chip.Matrix != MatrixCore::Gfx90a;
  if (!IsLater && Source.Register == reg::Exec &&
      Purpose == ReadPurpose::LaneSelect)
    return 0;
  return (Source.Kind == AsmOperand::Scalar
              ? AfterScalarResult
              : AfterVectorResult)[IsLater][static_cast<size_t>(Purpose)];
}

void Scoreboard::passStates(unsigned Count, bool InVectorUnit) {
  States += Count;
  if (InVectorUnit || Chip->Gen == Generation::Gfx9)
    Matrix.passStates(Count);
}

bool Scoreboard::isAwaited(const RegisterState &State,
                           Halves UsedHalves) const {
  for (unsigned Half : {0, 1})
    for (unsigned QueueIndex = 0;
         QueueIndex < QueueCount && UsedHalves >> Half & 1; ++QueueIndex)
      if (State.Awaited[Half][QueueIndex] > Finished[QueueIndex])
        return true;
  return false;
}

const char *Scoreboard::checkRead(const AsmOperand &Source, ReadPurpose Purpose,
                                  Halves UsedHalves) {
  bool IsScalar = Source.Kind == AsmOperand::Scalar;
  int64_t Needed = afterVectorWrite(*Chip, Source, Purpose);
  for (unsigned Index = 0; Index < Source.Count; ++Index) {
    const RegisterState &State = Registers[Source.Register + Index];
    if (isAwaited(State, UsedHalves))
      return EarlyUse;
    if (Chip->Gen == Generation::Gfx9 &&
        statesSince(State.VectorWrite) < Needed)
      return EarlyRead;
    unsigned Number = Source.Register + Index;
    if (Chip->Gen != Generation::Gfx12 || !IsScalar || Number >= reg::Null ||
        Purpose == ReadPurpose::VectorMemory)
      continue;
    if (Unsettled[Number])
      return "is read after the scalar unit wrote it: s_wait_alu is missing";
    if (Purpose != ReadPurpose::Scalar)
      ReadByVectorUnit.set(Number / 2);
  }
  return Matrix.checkRead(Source, Purpose != ReadPurpose::Scalar &&
                                      Purpose != ReadPurpose::VectorMemory);
}

const char *Scoreboard::checkMatrixOperand(const AsmOperand &Operand,
                                           unsigned Needed) const {
  for (unsigned Index = 0; Operand.isRegister() && Index < Operand.Count;
       ++Index) {
    const RegisterState &State = Registers[Operand.Register + Index];
    if (isAwaited(State, BothHalves))
      return EarlyUse;
    if (statesSince(State.VectorWrite) < Needed)
      return EarlyRead;
  }
  return nullptr;
}

const char *Scoreboard::checkWrite(const AsmOperand &Result, bool ByVectorUnit,
                                   Halves UsedHalves) {
  for (unsigned Index = 0; Index < Result.Count; ++Index) {
    RegisterState &State = Registers[Result.Register + Index];
    if (isAwaited(State, UsedHalves))
      return "is written before the wait for its load";
    if (ByVectorUnit)
      State.VectorWrite = States;
    unsigned Number = Result.Register + Index;
    if (Result.Kind != AsmOperand::Scalar)
      continue;
    if (Number == reg::M0)
      M0Write = States;
    Unsettled[Number] = !ByVectorUnit && ReadByVectorUnit[Number / 2];
  }
  return Matrix.checkWrite(Result);
}

const char *Scoreboard::checkM0(unsigned Needed) const {
  return statesSince(M0Write) < Needed
             ? "is read too soon after it was written: a wait state is missing"
             : nullptr;
}

void Scoreboard::makeRoom(MemoryQueue Queue) {
  // Before gfx12, scalar loads count with LDS. They finish in any order, so a
  // full counter says nothing of them.
  if (Queue == MemoryQueue::Scalar && Chip->has(Feature::SplitWaitCounters))
    return;
  MemoryQueue Ordered = Queue == MemoryQueue::Scalar ? MemoryQueue::Lds : Queue;
  unsigned Capacity =
      Ordered == MemoryQueue::Lds && Chip->Gen == Generation::Gfx9 ? 15 : 63;
  wait(Ordered, Capacity - 1);
}

void Scoreboard::issue(MemoryQueue Queue, int64_t Time,
                       const AsmOperand &Result, Halves UsedHalves) {
  auto QueueIndex = static_cast<size_t>(Queue);
  makeRoom(Queue);
  Running[QueueIndex].push_back(Time);
  for (unsigned Index = 0;
       Result.Kind != AsmOperand::Off && Index < Result.Count; ++Index)
    for (unsigned Half : {0, 1})
      if (UsedHalves >> Half & 1)
        Registers[Result.Register + Index].Awaited[Half][QueueIndex] =
            Finished[QueueIndex] + Running[QueueIndex].size();
}

int64_t Scoreboard::wait(MemoryQueue Queue, unsigned Limit) {
  auto QueueIndex = static_cast<size_t>(Queue);
  int64_t Time = 0;
  for (; Running[QueueIndex].size() > Limit &&
         !(Queue == MemoryQueue::Scalar && Limit);
       Running[QueueIndex].pop_front(), ++Finished[QueueIndex])
    Time = Running[QueueIndex].front();
  return Time;
}

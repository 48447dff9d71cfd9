//===- Scoreboard.cpp - What a wave must wait for -------------------------===//

#include "Emulator/Scoreboard.h"

using namespace sqtt;
using namespace sqtt::emulator;

/// On gfx942, after the vector unit wrote an SGPR or a VGPR. Indexed by Use.
constexpr int64_t AfterScalarResult[] = {0, 2, 5, 4, 2, 2, 4},
                  AfterVectorResult[] = {0, 0, 0, 0, 1, 2, 0};

bool Scoreboard::isAwaited(const Register &Own, Halves Which) const {
  for (unsigned Half : {0, 1})
    for (unsigned In = 0; In < QueueCount && Which >> Half & 1; ++In)
      if (Own.Awaited[Half][In] > Finished[In])
        return true;
  return false;
}

const char *Scoreboard::checkRead(const Operand &Source, Use For,
                                  Halves Which) {
  bool IsScalar = Source.Kind == Operand::Scalar;
  int64_t Needed = (IsScalar ? AfterScalarResult
                             : AfterVectorResult)[static_cast<size_t>(For)];
  for (unsigned Index = 0; Index < Source.Count; ++Index) {
    const Register &Own = at(Source, Index);
    if (isAwaited(Own, Which))
      return "is used before the wait for its load";
    if (Chip->Gen == Generation::Gfx9 && statesSince(Own.VectorWrite) < Needed)
      return "is read too soon after the vector unit wrote it: a wait state is "
             "missing";
    unsigned Number = Source.Register + Index;
    if (Chip->Gen != Generation::Gfx12 || !IsScalar || Number >= Null ||
        For == Use::VectorMemory)
      continue;
    if (Unsettled[Number])
      return "is read after the scalar unit wrote it: s_wait_alu is missing";
    if (For != Use::Scalar)
      ReadByVectorUnit.set(Number / 2);
  }
  return nullptr;
}

const char *Scoreboard::checkWrite(const Operand &Result, bool ByVectorUnit,
                                   Halves Which) {
  for (unsigned Index = 0; Index < Result.Count; ++Index) {
    Register &Own = at(Result, Index);
    if (isAwaited(Own, Which))
      return "is written before the wait for its load";
    if (ByVectorUnit)
      Own.VectorWrite = States;
    unsigned Number = Result.Register + Index;
    if (Result.Kind != Operand::Scalar)
      continue;
    if (Number == M0)
      M0Write = States;
    Unsettled[Number] = !ByVectorUnit && ReadByVectorUnit[Number / 2];
  }
  return nullptr;
}

const char *Scoreboard::checkM0(unsigned Needed) const {
  return statesSince(M0Write) < Needed
             ? "is read too soon after it was written: a wait state is missing"
             : nullptr;
}

void Scoreboard::makeRoom(Queue In) {
  // Before gfx12, scalar loads count with LDS. They finish in any order, so a
  // full counter says nothing of them.
  if (In == Queue::Scalar && Chip->Gen == Generation::Gfx12)
    return;
  Queue Ordered = In == Queue::Scalar ? Queue::Lds : In;
  unsigned Capacity =
      Ordered == Queue::Lds && Chip->Gen == Generation::Gfx9 ? 15 : 63;
  wait(Ordered, Capacity - 1);
}

void Scoreboard::issue(Queue In, int64_t Time, const Operand &Result,
                       Halves Which) {
  auto Own = static_cast<size_t>(In);
  makeRoom(In);
  Running[Own].push_back(Time);
  for (unsigned Index = 0; Result.Kind != Operand::Off && Index < Result.Count;
       ++Index)
    for (unsigned Half : {0, 1})
      if (Which >> Half & 1)
        at(Result, Index).Awaited[Half][Own] =
            Finished[Own] + Running[Own].size();
}

int64_t Scoreboard::wait(Queue In, unsigned Left) {
  auto Own = static_cast<size_t>(In);
  int64_t Time = 0;
  for (; Running[Own].size() > Left && !(In == Queue::Scalar && Left);
       Running[Own].pop_front(), ++Finished[Own])
    Time = Running[Own].front();
  return Time;
}

//===- MatrixScoreboard.cpp - Products that are still running -------------===//

#include "Emulator/Machine/MatrixScoreboard.h"

using namespace sqtt;
using namespace sqtt::emulator;

constexpr const char *EarlyRead = "is read too soon after a matrix instruction "
                                  "wrote it: a wait state is missing";

void MatrixScoreboard::passStates(unsigned Count) {
  for (RunningProduct &Product : Running)
    Product.Age += int(Count);
  while (!Running.empty() && !Running.back().isYounger(MaxMatrixWaitStates))
    Running.pop_back();
}

void MatrixScoreboard::issue(const MatrixInstruction &Inst) {
  Running.push_front({Inst, waitStatesOf(Inst)});
}

const MatrixScoreboard::RunningProduct *
MatrixScoreboard::latestWriter(const AsmOperand &Registers) const {
  for (const RunningProduct &Product : Running)
    if (shareVectorRegister(Product.Inst.D, Registers))
      return &Product;
  return nullptr;
}

const char *MatrixScoreboard::checkRead(const AsmOperand &Source,
                                        bool ByVectorUnit) const {
  const RunningProduct *Writer = latestWriter(Source);
  return Writer && Writer->isYounger(ByVectorUnit
                                         ? Writer->Needs.BeforeVectorRead
                                         : Writer->Needs.BeforeMemoryRead)
             ? EarlyRead
             : nullptr;
}

const char *MatrixScoreboard::checkWrite(const AsmOperand &Result) const {
  if (const RunningProduct *Writer = latestWriter(Result);
      Writer && Writer->isYounger(Writer->Needs.BeforeResultWrite))
    return "is written too soon after a matrix instruction wrote it: a wait "
           "state is missing";
  for (const RunningProduct &Reader : Running)
    if (Reader.Needs.BeforeAddendWrite &&
        shareVectorRegister(Reader.Inst.C, Result))
      return Reader.isYounger(Reader.Needs.BeforeAddendWrite)
                 ? "is written while a matrix instruction still reads it: a "
                   "wait state is missing"
                 : nullptr;
  return nullptr;
}

const char *
MatrixScoreboard::checkSource(const MatrixInstruction &Inst,
                              AsmOperand MatrixInstruction::*Source) const {
  const RunningProduct *Writer = latestWriter(Inst.*Source);
  if (!Writer)
    return nullptr;
  MatrixInstruction Reader = Inst;
  Reader.A = Reader.B = Reader.C = Reader.Index = Reader.ScaleA =
      Reader.ScaleB = {};
  Reader.*Source = Inst.*Source;
  return Writer->isYounger(waitStatesBetween(Writer->Inst, Reader)) ? EarlyRead
                                                                    : nullptr;
}

const char *MatrixScoreboard::checkDoubleFma() const {
  for (const RunningProduct &Product : Running)
    if (Product.isYounger(Product.Needs.BeforeDoubleFma))
      return "it follows a product of doubles too soon: a wait state is "
             "missing";
  return nullptr;
}

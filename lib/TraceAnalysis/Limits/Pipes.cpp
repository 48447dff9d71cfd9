//===- Pipes.cpp - The parts of a CU that instructions hold ---------------===//

#include "TraceAnalysis/Limits/Pipes.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace sqtt;

StringRef sqtt::nameOf(Pipe Used) {
  constexpr StringLiteral Names[PipeCount] = {"matrix", "vector", "scalar",
                                              "lds", "load_store"};
  return Names[static_cast<size_t>(Used)];
}

StringRef sqtt::describe(Pipe Used) {
  constexpr StringLiteral Descriptions[PipeCount] = {
      "the matrix pipe", "the vector unit", "the scalar unit", "LDS",
      "the load and store path"};
  return Descriptions[static_cast<size_t>(Used)];
}

std::optional<Pipe> sqtt::pipeOf(InstKind Kind) {
  switch (Kind) {
  case InstKind::Matrix:
    return Pipe::Matrix;
  case InstKind::Vector:
    return Pipe::Vector;
  case InstKind::Scalar:
  case InstKind::ScalarLoad:
    return Pipe::Scalar;
  case InstKind::LdsRead:
  case InstKind::LdsWrite:
    return Pipe::Lds;
  case InstKind::Load:
  case InstKind::Store:
  case InstKind::Scratch:
    return Pipe::LoadStore;
  default:
    return std::nullopt;
  }
}

static const Gpu &chipOf(const DispatchProfile &Profile) {
  const Gpu *Named =
      findTracedGpu(Profile.Model->capture().processor(), Profile.Info.Format);
  return Named ? *Named : assumedGpu(Profile.Info.Format);
}

PipeModel::PipeModel(const DispatchProfile &Profile)
    : Chip(chipOf(Profile)), Peaks(peaksOf(Chip.Gen)), Lanes(Profile.WaveSize) {
}

double PipeModel::cyclesOf(const StaticInstruction &Inst,
                           double IssueCycles) const {
  constexpr unsigned BankBytes = 4;
  switch (pipeOf(Inst.Kind).value_or(Pipe::Vector)) {
  case Pipe::Matrix:
    return Inst.Matrix ? Inst.Matrix->Cycles : IssueCycles;
  case Pipe::Vector:
    return IssueCycles;
  case Pipe::Scalar:
    return Peaks.IssueCycles;
  case Pipe::Lds:
    return double(Lanes) * std::max(Inst.Bytes, BankBytes) /
           (BankBytes * Chip.Memory.Banks);
  case Pipe::LoadStore:
    return Peaks.pathCycles(Lanes, Inst.Bytes);
  }
  llvm_unreachable("a pipe has no rate");
}

unsigned sqtt::flopsOfLane(const ParsedInstruction &Inst) {
  unsigned Flops = 0;
  for (const AsmOperation &Half : Inst.Operations) {
    StringRef Name = Half.Mnemonic;
    Name.consume_front("v_");
    Name.consume_front("dual_");
    unsigned Elements = Name.consume_front("pk_") ? 2 : 1;
    auto [Operation, Type] = Name.split('_');
    if (Type.starts_with("f") || Type.starts_with("bf") ||
        Type.starts_with("mix"))
      Flops += Elements * StringSwitch<unsigned>(Operation)
                              .Cases({"add", "sub", "subrev", "mul"}, 1)
                              .StartsWith("fma", 2)
                              .StartsWith("mad", 2)
                              .Case("mac", 2)
                              .StartsWith("dot2", 4)
                              .Default(0);
  }
  return Flops;
}

void PipeModel::add(Work &Sum, const StaticInstruction &Inst,
                    uint64_t Executions, uint64_t IssueCycles) const {
  std::optional<Pipe> Used = pipeOf(Inst.Kind);
  if (!Used || !Executions)
    return;
  auto Count = double(Executions);
  Sum[*Used] += Count * cyclesOf(Inst, double(IssueCycles) / Count);
  if (Used == Pipe::Matrix) {
    Sum.MatrixFlops += Inst.Matrix ? Count * double(Inst.Matrix->Flops) : 0;
    Sum.HasUnknownMatrix |= !Inst.Matrix;
  } else if (Used == Pipe::Vector) {
    Sum.VectorFlops += Count * Lanes * flopsOfLane(Inst);
  } else if (isShared(*Used)) {
    (Used == Pipe::Lds ? Sum.LdsBytes : Sum.MemoryBytes) +=
        Count * Lanes * Inst.Bytes;
  }
}

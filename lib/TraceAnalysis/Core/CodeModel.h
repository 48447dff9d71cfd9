//===- CodeModel.h - A capture's parsed instructions ------------*- C++ -*-===//

#ifndef SQTT_LIB_TRACEANALYSIS_CORE_CODEMODEL_H
#define SQTT_LIB_TRACEANALYSIS_CORE_CODEMODEL_H

#include "sqtt/Capture/Capture.h"
#include "sqtt/ISA/ControlFlow.h"
#include "sqtt/ISA/ParsedInstruction.h"
#include <mutex>

namespace sqtt {

/// An instruction at its place in a capture's code.
struct StaticInstruction : ParsedInstruction {
  using ParsedInstruction::ParsedInstruction;

  Pc Where;
  /// The text to show. A branch names its target by address.
  std::string Text;
  /// The cost on the capture's processor, if it is a matrix instruction.
  std::optional<MatrixCost> Matrix;
  /// Its function and its index there. Null if no function could be read.
  const ControlFlow *Function = nullptr;
  uint32_t Index = 0;

  /// The innermost loop that holds it, or null.
  const Loop *loop() const {
    return Function ? Function->Nodes[Index].In : nullptr;
  }
  bool loadsToLds() const {
    return Kind == InstKind::Load && Registers.Writes.none();
  }
};

/// Parses a capture's instructions, each when it is first needed. It may be
/// used from several threads, and what it returns lives as long as it does.
class CodeModel {
public:
  explicit CodeModel(Capture &TheCapture) : TheCapture(TheCapture) {}

  /// Returns null if there is no code at \p PC.
  const StaticInstruction *at(Pc PC);
  /// The nearest arithmetic instruction that made a value which \p Consumer
  /// reads, if it is in the same block and within ProducerDistance
  /// instructions. Otherwise null.
  const StaticInstruction *producerOf(const StaticInstruction &Consumer);
  /// Whether the code after \p Wait may depend on \p Access having finished.
  /// The search ends at the next wait for \p Counter, or after
  /// NextInstructions.
  bool isNeededAfter(const StaticInstruction &Wait,
                     const StaticInstruction &Access, WaitCounter Counter);
  static constexpr unsigned NextInstructions = 32, ProducerDistance = 8;

  /// The innermost frame that has a line. Its file is empty if there is none.
  SourceFrame lineOf(Pc PC);
  Capture &capture() { return TheCapture; }

private:
  const ControlFlow *functionAt(TraceFormat Format, Pc PC);
  std::optional<StaticInstruction> read(Pc PC);
  bool drainsLdsLoadsEarly(const StaticInstruction &Wait, WaitCounter Counter);

  Capture &TheCapture;
  std::mutex Lock;
  std::map<Pc, std::optional<StaticInstruction>> Instructions;
  std::map<Pc, ControlFlow> Functions;
};

} // namespace sqtt

#endif // SQTT_LIB_TRACEANALYSIS_CORE_CODEMODEL_H

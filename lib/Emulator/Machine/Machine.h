//===- Machine.h - Runs the waves of a launch -------------------*- C++ -*-===//
//
// The machine is one shader engine with a few compute units. Its times are made
// up: every instruction takes one turn of its SIMD, and memory has fixed
// latencies.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_EMULATOR_MACHINE_MACHINE_H
#define SQTT_LIB_EMULATOR_MACHINE_MACHINE_H

#include "Emulator/Runtime/Launch.h"

namespace sqtt::emulator {

struct MachineOptions {
  static constexpr unsigned MaxComputeUnits = 8;

  /// Work-groups are dealt to them in turn.
  unsigned ComputeUnits = 4;
  unsigned TracedCu = 0;
  /// The limit for all waves together.
  uint64_t MaxInstructions = 50'000'000;
  bool LogsAccesses = false;
  /// Whether a run goes on although a wait state is missing.
  bool IgnoresWaitStates = false;
  /// Gets the output of `printf` and `assert` as it comes.
  PrintHandler Print = [](llvm::StringRef, bool) {};
};

/// Calls \p OnEnd for each wave as it ends, and returns the thread trace. The
/// results are in the launch's memory.
llvm::Expected<std::vector<uint8_t>>
run(KernelLaunch &Launch, const MachineOptions &Options,
    llvm::function_ref<void(const Wave &)> OnEnd);

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_MACHINE_MACHINE_H

//===- Samples.h - Traces as LLVM's sample profile --------------*- C++ -*-===//

#ifndef SQTT_LIB_PGO_SAMPLES_H
#define SQTT_LIB_PGO_SAMPLES_H

#include "TraceAnalysis/Stalls/DispatchProfile.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/StringSaver.h"

namespace sqtt {

/// A sample profile in which one sample is one execution by a wave.
class SampleProfile {
public:
  /// With \p AssumesDeclarations, a function without a declaration line is
  /// taken to be declared at the line of its first instruction.
  explicit SampleProfile(bool AssumesDeclarations)
      : AssumesDeclarations(AssumesDeclarations) {}

  /// The error says what the debug information lacks.
  llvm::Error add(const DispatchProfile &Profile);
  /// Writes the profile in LLVM's extensible binary format.
  llvm::Error write(llvm::raw_ostream &OS) const;

  /// The instruction records that were counted, and those left out because they
  /// have no pc or no line.
  uint64_t CountedRecords = 0, RecordsWithoutPc = 0, RecordsWithoutLine = 0;

private:
  llvm::Error addFunction(const DispatchProfile &Profile,
                          const ControlFlow &Function);

  bool AssumesDeclarations;
  llvm::sampleprof::SampleProfileMap Functions;
  llvm::BumpPtrAllocator Storage;
  /// The profile only points to its names.
  llvm::UniqueStringSaver Names{Storage};
};

} // namespace sqtt

#endif // SQTT_LIB_PGO_SAMPLES_H

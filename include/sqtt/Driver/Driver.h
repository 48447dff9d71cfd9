//===- Driver.h - Instrument IR that is given as bytes ----------*- C++ -*-===//
//
// This is sqtt-opt as a function. It suits a compiler that is built on another
// version of LLVM, since only bytes pass between the two. A compiler that
// shares our LLVM can pass its module to sqtt/Transforms/Instrument.h instead.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_DRIVER_DRIVER_H
#define SQTT_DRIVER_DRIVER_H

#include "sqtt/Transforms/Options.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <string>
#include <vector>

namespace sqtt {

enum class OutputKind : uint8_t {
  /// Bitcode for bitcode, and text for text.
  SameAsInput,
  Text,
  Bitcode,
  Assembly,
  Object,
  None,
};

struct DriverOptions {
  /// If it is not empty, it replaces the module's triple.
  std::string Triple;
  /// The processor of the functions that name none, such as `gfx942`.
  std::string Processor;
  /// Features to add to every function, such as `+wavefrontsize64`.
  std::string Features;

  /// The passes to run, each entry in the syntax of `opt -passes=`. A profile
  /// pass that the options ask for runs first, unless an entry names it.
  std::vector<std::string> Pipeline = {"sqtt-late"};
  /// The options of the passes. They win over a pass's parameters.
  Options Overrides;
  /// These apply where neither Overrides nor a parameter gives an option.
  Options Defaults;
  bool VerifyEach = false;

  OutputKind Output = OutputKind::SameAsInput;
  /// Leaves out of text the attributes that LLVM 22.1 adds by itself, and that
  /// earlier builds of LLVM cannot read.
  bool PortableText = false;
  /// Fills DriverResult::Remarks.
  bool CollectRemarks = false;

  /// Turns a crash of LLVM on damaged input into an error. For that, LLVM's
  /// handlers of signals and of fatal errors are installed, and stay so.
  bool RecoverFromCrashes = true;
  /// Saves the time of freeing the module, in a process that is about to end.
  bool LeakModule = false;
};

struct DriverMessage {
  llvm::DiagnosticSeverity Severity = llvm::DS_Error;
  /// A place in the source or in the input. It is empty for a bad option.
  std::string Location;
  std::string Text;

  /// `LOCATION: TEXT`, or the text alone.
  std::string str() const;
};

/// Turns \p Err into a message. The file of an llvm::FileError is its location.
DriverMessage toMessage(llvm::Error Err);

struct DriverResult {
  /// It is empty if there is an error.
  std::string Output;
  /// All optimisation remarks, as YAML.
  std::string Remarks;
  /// The errors and warnings, in the order in which they arose.
  std::vector<DriverMessage> Messages;

  bool hasErrors() const;
};

/// Reads the text or bitcode in \p Input, runs the pipeline, and writes the
/// result. Bitcode must not be from a newer LLVM than ours, but text may be:
/// see docs/reference/llvm-versions.md. Several threads may call this at once,
/// and it reads no environment variable.
DriverResult runDriver(llvm::MemoryBufferRef Input,
                       const DriverOptions &Opts = {});

} // namespace sqtt

#endif // SQTT_DRIVER_DRIVER_H

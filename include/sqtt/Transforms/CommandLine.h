//===- CommandLine.h - Options from flags and variables ---------*- C++ -*-===//
//
// For programs and plugins. Nothing else in the library reads the environment
// or registers a flag.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TRANSFORMS_COMMANDLINE_H
#define SQTT_TRANSFORMS_COMMANDLINE_H

#include "sqtt/Transforms/Options.h"
#include "llvm/Support/CommandLine.h"
#include <deque>

namespace sqtt {

struct OptionInfo;

/// Registers a flag for each option. There can be one such object in a process,
/// and it must outlive the parsing of the command line.
class OptionFlags {
public:
  explicit OptionFlags(llvm::cl::OptionCategory &Category);

  /// The options given as flags. A bad value sets Options::Problem.
  Options read() const;
  /// Where the flag of the option \p Name stands among the arguments, or 0.
  unsigned position(llvm::StringRef Name) const;

private:
  struct Flag {
    const OptionInfo *Row = nullptr;
    std::string Name, Help;
    std::unique_ptr<llvm::cl::opt<std::string>> Value;
  };
  std::deque<Flag> Flags;
};

/// The options given as `SQTT_*` variables. An empty variable counts as unset,
/// and one whose option is given in \p Overrides is not read. A bad value sets
/// Options::Problem.
Options readEnvironment(const Options &Overrides = {});

} // namespace sqtt

#endif // SQTT_TRANSFORMS_COMMANDLINE_H

//===- Command.h - The commands of sqtt, as a library -----------*- C++ -*-===//
//
// The `sqtt` program and the Python package run the same commands. They differ
// only in their Frontend. No command keeps global state, so several may run at
// once on different threads.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_COMMAND_COMMAND_H
#define SQTT_COMMAND_COMMAND_H

#include "sqtt/Support/Arguments.h"
#include "sqtt/Table/Table.h"
#include <atomic>
#include <functional>

namespace sqtt {

struct Diagnostic;
class DispatchSelection;
class TextWriter;
struct View;

/// Where a command's answers go.
class Frontend {
public:
  virtual ~Frontend() = default;

  /// Takes the command's result, which is one record. \p PrintText lays it out
  /// for a terminal. The command may still fail afterwards, as for a capture
  /// without waves, whose result says why it has none.
  virtual llvm::Error
  show(Table Result,
       llvm::function_ref<void(TextWriter &, Cell)> PrintText) = 0;
  /// Takes warnings and notes that the command's output has no room for.
  virtual void diagnose(llvm::ArrayRef<Diagnostic> Diagnostics) = 0;
  /// Takes the files of source whose text an output now holds.
  virtual void listSources(llvm::ArrayRef<std::string>) {}
  /// Hears which dispatches the command is about to decode.
  virtual void onSelection(const DispatchSelection &) {}
  /// Hears that a stage of the command begins. It gets a few words for the
  /// activity, and the stage's expected portion of the work that is left.
  virtual void onStage(llvm::StringRef, double) {}
  /// Hears that another program will run until the next stage begins.
  virtual void onHandOver() {}
  /// Takes the share of the stage that is done, from any thread.
  virtual void onProgress(double) {}
  /// Hears that the command begins to write a document to standard output by
  /// itself, so that nothing else may go there.
  virtual void onOwnDocument() {}

  /// The columns that text may take.
  unsigned Width = 100;
  /// The rows of a ranking, unless --top says otherwise.
  size_t DefaultTop = SIZE_MAX;
  /// Once this holds, the command fails soon, and leaves no file.
  std::shared_ptr<const std::atomic<bool>> Stop;
  /// A command sets this if it wants an exit status other than 0 or 1.
  int ExitStatus = 0;
};

struct Command {
  /// Its operands, for the help.
  llvm::StringRef Operands;
  /// A command line that shows its use, without `sqtt`.
  llvm::StringRef Example;
  std::vector<Parameter> Parameters = {};
  /// The records that it may give to Frontend::show().
  std::vector<FieldSchema> Schemas = {};
  /// The arguments must have been checked; see run().
  std::function<llvm::Error(const Arguments &, Frontend &)> Body = {};

  /// Checks \p Given against the parameters, and runs the command.
  llvm::Error run(Arguments Given, Frontend &Client) const {
    if (llvm::Error Err = Given.check(Parameters))
      return Err;
    return Body(Given, Client);
  }
};

/// A row of the registry. A command's schema is built only when it is needed.
struct CommandEntry {
  llvm::StringRef Name;
  /// One line, for the help.
  llvm::StringRef Description;
  Command (*Create)();
  /// It is null unless the command is a row of TraceAnalysis/Views.def.
  View (*CreateView)() = nullptr;
};

/// Every view, and then the commands that compare, convert and export.
llvm::ArrayRef<CommandEntry> commands();

/// The command that shows \p TheView, with its flags and the selectors.
Command viewCommand(const View &TheView);

/// The flat table at \p Path in a command's result. If the result has
/// `dispatches`, the path is taken below each of them; see flatten().
llvm::Expected<Table> tableOf(const Table &Result, llvm::StringRef Path);

} // namespace sqtt

#endif // SQTT_COMMAND_COMMAND_H

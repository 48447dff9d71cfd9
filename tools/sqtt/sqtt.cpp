//===- sqtt.cpp - Read thread traces --------------------------------------===//

#include "Heap.h"
#include "ProgramCommands.h"
#include "Support/InitProgram.h"
#include "Terminal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <deque>

using namespace llvm;
using namespace sqtt;

ArrayRef<CommandEntry> sqtt::allCommands() {
  static const auto Entries = [] {
    std::vector<CommandEntry> Merged = {
        {"record", "Trace an application with rocprofv3, and give the summary",
         recordCommand}};
    append_range(Merged, commands());
    Merged.insert(
        Merged.end(),
        {{"dump", "Print a trace's tokens, waves, instructions or markers",
          dumpCommand},
         {"funcmap", "List what a code object's marker ids mean",
          funcmapCommand},
         {"instrument", "Plant markers in a compiled code object",
          instrumentCommand},
         {"schema", "Describe the fields of each command's JSON",
          schemaCommand}});
    return Merged;
  }();
  return Entries;
}

Command sqtt::createCommand(const CommandEntry &Entry) {
  Command Created = Entry.Create();
  if (!Created.Schemas.empty())
    append_range(Created.Parameters, Terminal::formatParameters());
  return Created;
}

namespace {
/// A command's parameters, as options of LLVM's parser.
class CommandLine {
public:
  CommandLine(const Command &Chosen, cl::SubCommand &Subcommand,
              cl::OptionCategory &Category)
      : Operands(cl::Positional, cl::desc(Chosen.Operands), cl::sub(Subcommand),
                 cl::cat(Category)) {
    for (const Parameter &Flag : Chosen.Parameters)
      if (Flag.Kind == Parameter::Switch)
        Switches.emplace_back(Flag.Name, cl::desc(Flag.Help),
                              cl::sub(Subcommand), cl::cat(Category));
      else
        Values.emplace_back(Flag.Name, cl::desc(Flag.Help),
                            cl::value_desc(Flag.ValueName), cl::sub(Subcommand),
                            cl::cat(Category));
  }

  Arguments arguments() const {
    Arguments Given;
    Given.Operands.assign(Operands.begin(), Operands.end());
    for (const cl::opt<bool> &Switch : Switches)
      if (Switch)
        Given.add(Switch.ArgStr);
    for (const cl::list<std::string> &Flag : Values)
      for (const std::string &Value : Flag)
        Given.add(Flag.ArgStr, Value);
    return Given;
  }

private:
  cl::list<std::string> Operands;
  std::deque<cl::opt<bool>> Switches;
  std::deque<cl::list<std::string>> Values;
};
} // namespace

/// Whether the words name a capture, and no command. A word that is no file and
/// is close to a command is left for the parser to correct.
static bool wantsSummary(ArrayRef<const char *> Words) {
  if (Words.empty())
    return false;
  StringRef First = Words.front();
  if (First.starts_with("-"))
    return any_of(Words,
                  [](const char *Word) { return sys::fs::exists(Word); });
  unsigned Typos =
      sys::fs::exists(First) || First.find_first_of("/.") != StringRef::npos
          ? 0
          : 2;
  return none_of(allCommands(), [&](const CommandEntry &Entry) {
    return First.edit_distance(Entry.Name) <= Typos;
  });
}

/// Removes `--` and the application's words from those of `sqtt record`. LLVM's
/// parser would take `@name` among them for a file of flags.
static std::vector<std::string>
takeApplication(SmallVectorImpl<const char *> &Words) {
  auto *Dashes = find(Words, StringRef("--"));
  if (Dashes == Words.end() || StringRef(Words[1]) != "record")
    return {};
  std::vector<std::string> Application(Dashes, Words.end());
  Words.erase(Dashes, Words.end());
  return Application;
}

/// Runs LLVM's parser. It ends the program at an error, unless that is wanted
/// as JSON.
static Error parseFlags(ArrayRef<const char *> Words, Terminal &Client) {
  Client.WantsJson = any_of(Words, [](StringRef Word) {
    return Word == "--json" || Word == "-json";
  });
  std::string Complaint;
  raw_string_ostream OS(Complaint);
  if (cl::ParseCommandLineOptions(
          Words.size(), Words.data(),
          "Tools for AMD thread traces. `sqtt CAPTURE` gives the summary.\n",
          Client.WantsJson ? &OS : nullptr))
    return Error::success();
  // The parser writes its complaints about values straight to standard error.
  StringRef Message = StringRef(Complaint).rtrim();
  Message.consume_front("sqtt: ");
  return createStringError(
      Message.empty() ? "a flag lacks its value, or has a bad one" : Message);
}

static Error run(SmallVector<const char *> Words, Terminal &Client) {
  std::vector<std::string> Application = takeApplication(Words);
  if (wantsSummary(ArrayRef(Words).drop_front()))
    Words.insert(Words.begin() + 1, "summary");

  // Only the command that is named gets its flags, which saves time.
  cl::OptionCategory Category("Options");
  std::deque<cl::SubCommand> Subcommands;
  Command Chosen;
  std::optional<CommandLine> Flags;
  std::string Example = "capture";
  for (const CommandEntry &Entry : allCommands()) {
    Subcommands.emplace_back(Entry.Name, Entry.Description);
    if (Words.size() < 2 || Entry.Name != Words[1])
      continue;
    Chosen = createCommand(Entry);
    Flags.emplace(Chosen, Subcommands.back(), Category);
    Example = (Entry.Name + " " + Chosen.Example).str();
  }
  for (cl::SubCommand *Subcommand : cl::getRegisteredSubcommands())
    cl::HideUnrelatedOptions(Category, *Subcommand);
  Example = "\nEXAMPLE:\n  sqtt " + Example + "\n";
  cl::extrahelp ExampleHelp(Example);
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "sqtt " SQTT_VERSION "\n"; });
  if (Error Err = parseFlags(Words, Client))
    return Err;
  if (!Flags)
    return createStringError("no command was given; see sqtt --help");

  Arguments Given = Flags->arguments();
  append_range(Given.Operands, Application);
  if (Error Err = Client.chooseFormat(Given))
    return Err;
  return Chosen.run(std::move(Given), Client);
}

/// Runs the command, reports its errors, and returns the exit status.
static int runAndReport(ArrayRef<char *> Words) {
  Terminal Client;
  return Client.finish(run({Words.begin(), Words.end()}, Client));
}

int main(int Argc, char **Argv) {
  startHeapOnHugePages();
  InitProgram Process(Argc, Argv);
  // So that a limit on file sizes is a failed write, which is cleaned up after.
  std::signal(SIGXFSZ, SIG_IGN);
  int Status = runAndReport(ArrayRef(Argv, Argc));
  // `sqtt record` outlives a signal so as to wait for its application. A shell
  // stops its script only if the command dies by the signal.
  if (int Signal = Status - 128; is_contained(EndingSignals, Signal))
    raise(Signal);
  return Status;
}

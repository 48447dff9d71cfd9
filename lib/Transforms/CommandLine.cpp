//===- CommandLine.cpp - Options from flags and variables -----------------===//

#include "sqtt/Transforms/CommandLine.h"
#include "Analysis/Places.h"
#include "Transforms/OptionTable.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace sqtt;

static void apply(Options &Opts, const OptionInfo &Row, const Twine &Source,
                  StringRef Text) {
  if (Error Err = Row.Parse(Opts, Text))
    Opts.Problem +=
        ((Opts.Problem.empty() ? "" : "; ") + Twine("bad value ") +
         quoted(Text) + " for " + Source + ": " + toString(std::move(Err)))
            .str();
}

OptionFlags::OptionFlags(cl::OptionCategory &Category) {
  for (const OptionInfo &Row : optionTable()) {
    if (Row.Variable.empty())
      continue;
    Flag &Added = Flags.emplace_back();
    Added.Row = &Row;
    Added.Name = Row.flag();
    Added.Help = (Row.Help + " Default: " + Row.defaultText() + " [" +
                  Row.Variable + "]")
                     .str();
    bool IsSwitch = Row.Values.empty();
    Added.Value = std::make_unique<cl::opt<std::string>>(
        StringRef(Added.Name), cl::desc(Added.Help), cl::cat(Category),
        cl::value_desc(IsSwitch ? StringLiteral("0|1") : Row.Values),
        // Without a value, this one runs its pass on the variable's file.
        IsSwitch || Row.Name == "file" ? cl::ValueOptional : cl::ValueRequired);
  }
}

Options OptionFlags::read() const {
  Options Result;
  for (const Flag &Registered : Flags) {
    if (!Registered.Value->getNumOccurrences())
      continue;
    StringRef Text = *Registered.Value;
    bool IsBareSwitch = Text.empty() && Registered.Row->Values.empty();
    if (!Text.empty() || Registered.Row->Name != "file")
      apply(Result, *Registered.Row, "-" + Registered.Name,
            IsBareSwitch ? "1" : Text);
  }
  return Result;
}

unsigned OptionFlags::position(StringRef Name) const {
  for (const Flag &Registered : Flags)
    if (Registered.Row->Name == Name)
      return Registered.Value->getPosition();
  return 0;
}

Options sqtt::readEnvironment(const Options &Overrides) {
  Options Result;
  for (const OptionInfo &Row : optionTable()) {
    if (Row.Variable.empty() || Row.IsGiven(Overrides))
      continue;
    std::string Text = sys::Process::GetEnv(Row.Variable).value_or("");
    if (!StringRef(Text).trim().empty())
      apply(Result, Row, Row.Variable, Text);
  }
  return Result;
}

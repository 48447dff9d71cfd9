//===- sqtt-pass-reference.cpp - The manual's tables of passes ------------===//
//
// Prints the table of passes, or that of their options, as Markdown.
//
//===----------------------------------------------------------------------===//

#include "Transforms/OptionTable.h"
#include "sqtt/Transforms/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace sqtt;

static std::string code(StringRef Text) {
  return Text.empty() ? "" : ("`" + Text + "`").str();
}

static void printRow(ArrayRef<std::string> Cells) {
  outs() << "| " << join(Cells, " | ") << " |\n";
}

static void printPasses() {
  outs() << "| Pass | Meaning |\n|---|---|\n";
  for (const PassDescription &Pass : passDescriptions())
    printRow({code(Pass.Name), Pass.Help.str()});
}

static void printOptions() {
  outs() << "| Parameter | Flag | Variable | Values | Default | Meaning |\n"
            "|---|---|---|---|---|---|\n";
  for (const OptionInfo &Option : optionTable()) {
    StringRef Values = Option.Values.empty() ? "on|off" : Option.Values.data();
    printRow({code(Option.Name),
              Option.Variable.empty() ? "" : code("-" + Option.flag()),
              code(Option.Variable),
              join(map_range(split(Values, '|'), code), ", "),
              Option.defaultText(), Option.Help.str()});
  }
}

int main(int Argc, char **Argv) {
  StringRef Table = Argc == 2 ? Argv[1] : "";
  if (Table != "passes" && Table != "options") {
    errs() << "usage: sqtt-pass-reference passes|options\n";
    return 1;
  }
  Table == "passes" ? printPasses() : printOptions();
}

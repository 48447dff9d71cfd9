//===- Failure.cpp - An error, as a JSON document has it ------------------===//

#include "Failure.h"

using namespace sqtt;

Fields<Failure> sqtt::failureFields() {
  auto ErrorFields =
      Fields<Failure>("CommandError")
          .add("message", "What went wrong, as standard error has it.",
               &Failure::Message)
          .add("exit_status", "The command's exit status.",
               &Failure::ExitStatus)
          .add("findings", diagnosticFields(),
               "The warnings and notes that went to standard error before it.",
               &Failure::Diagnostics);
  return Fields<Failure>("Failure")
      .include(versionFields(), Itself)
      .add("error", ErrorFields, "Why the command failed.", Itself);
}

//===- Messages.cpp - Diagnostics in the usual form -----------------------===//

#include "Messages.h"
#include "Driver/Messages.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace sqtt;

static void print(DiagnosticSeverity Severity, const Twine &Place,
                  const Twine &Message) {
  std::string Prefix = "sqtt-opt";
  if (!Place.isTriviallyEmpty())
    Prefix += (": " + Place).str();
  if (Severity == DS_Error)
    WithColor::error(errs(), Prefix);
  else if (Severity == DS_Warning)
    WithColor::warning(errs(), Prefix);
  else if (Severity == DS_Remark)
    WithColor::remark(errs(), Prefix);
  else
    WithColor::note(errs(), Prefix);
  errs() << StringRef(Message.str()).rtrim() << '\n';
}

void sqtt::printError(const Twine &Place, const Twine &Message) {
  print(DS_Error, Place, Message);
}

bool MessagePrinter::handleDiagnostics(const DiagnosticInfo &Info) {
  auto [Place, Text] = describe(Info, InputName);
  print(Info.getSeverity(), Place, Text);
  return true;
}

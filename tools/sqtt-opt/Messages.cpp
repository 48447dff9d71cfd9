//===- Messages.cpp - Diagnostics in the usual form -----------------------===//

#include "Messages.h"
#include "Analysis/Places.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Function.h"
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

void sqtt::printWarning(const Twine &Place, const Twine &Message) {
  print(DS_Warning, Place, Message);
}

bool MessagePrinter::handleDiagnostics(const DiagnosticInfo &Info) {
  const DiagnosticInfoWithLocationBase *Located = nullptr;
  std::string Message;
  if (const auto *Problem = dyn_cast<DiagnosticInfoUnsupported>(&Info)) {
    Located = Problem;
    Message = Problem->getMessage().str();
  } else if (const auto *Remark =
                 dyn_cast<DiagnosticInfoIROptimization>(&Info)) {
    Located = Remark;
    Message = Remark->getMsg();
  } else {
    raw_string_ostream OS(Message);
    DiagnosticPrinterRawOStream Printer(OS);
    Info.print(Printer);
  }

  // The prefix tells our messages from the compiler's. Here all are ours.
  StringRef Text = Message;
  Text.consume_front("sqtt: ");
  if (Located && Located->isLocationAvailable())
    print(Info.getSeverity(), Located->getLocationStr(), Text);
  else if (Located)
    print(Info.getSeverity(), InputName,
          "in function " + quoted(Located->getFunction().getName()) + ": " +
              Text);
  else
    print(Info.getSeverity(), InputName, Text);
  return true;
}

//===- Messages.cpp - Diagnostics as text ---------------------------------===//

#include "Driver/Messages.h"
#include "Analysis/Places.h"
#include "Transforms/PassContext.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"

using namespace llvm;
using namespace sqtt;

void sqtt::warn(const Module &M, const Twine &Message) {
  Reporter(M.getContext(), "sqtt").warn({}, Message);
}

std::pair<std::string, std::string> sqtt::describe(const DiagnosticInfo &Info,
                                                   StringRef InputName) {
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
    return {Located->getLocationStr(), Text.str()};
  if (Located)
    return {InputName.str(), "in function " +
                                 quoted(Located->getFunction().getName()) +
                                 ": " + Text.str()};
  return {InputName.str(), Text.str()};
}

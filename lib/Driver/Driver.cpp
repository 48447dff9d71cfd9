//===- Driver.cpp - Run the stages, and collect their messages ------------===//

#include "sqtt/Driver/Driver.h"
#include "Analysis/Places.h"
#include "Driver/Compilation.h"
#include "Driver/CrashGuard.h"
#include "Transforms/PassContext.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMRemarkStreamer.h"
#include "llvm/Remarks/RemarkStreamer.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace sqtt;

std::string DriverMessage::str() const {
  return Location.empty() ? Text : Location + ": " + Text;
}

bool DriverResult::hasErrors() const {
  return any_of(Messages, [](const DriverMessage &Message) {
    return Message.Severity == DS_Error;
  });
}

void Compilation::warn(const Twine &Message) const {
  Reporter(Context, "sqtt").warn({}, Message);
}

static DriverMessage describe(const DiagnosticInfo &Info, StringRef InputName) {
  const DiagnosticInfoWithLocationBase *Located = nullptr;
  std::string FullText;
  if (const auto *Unsupported = dyn_cast<DiagnosticInfoUnsupported>(&Info)) {
    Located = Unsupported;
    FullText = Unsupported->getMessage().str();
  } else if (const auto *Remark =
                 dyn_cast<DiagnosticInfoIROptimization>(&Info)) {
    Located = Remark;
    FullText = Remark->getMsg();
  } else {
    raw_string_ostream OS(FullText);
    DiagnosticPrinterRawOStream Printer(OS);
    Info.print(Printer);
  }

  // The prefix tells our messages from a compiler's, but here all are ours.
  StringRef Text = StringRef(FullText).rtrim();
  Text.consume_front("sqtt: ");
  DriverMessage Message{Info.getSeverity(), InputName.str(), Text.str()};
  if (Located && Located->isLocationAvailable())
    Message.Location = Located->getLocationStr();
  else if (Located)
    Message.Text = "in function " + quoted(Located->getFunction().getName()) +
                   ": " + Message.Text;
  return Message;
}

DriverMessage sqtt::toMessage(Error Err) {
  DriverMessage Message;
  handleAllErrors(
      std::move(Err),
      [&](const FileError &InFile) {
        Message.Location = InFile.getFileName();
        Message.Text += InFile.messageWithoutFileInfo();
      },
      [&](const ErrorInfoBase &Other) { Message.Text += Other.message(); });
  Message.Text.resize(StringRef(Message.Text).rtrim().size());
  return Message;
}

namespace {
struct MessageCollector final : DiagnosticHandler {
  MessageCollector(DriverResult &Result, StringRef InputName)
      : Result(Result), InputName(InputName) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    Result.Messages.push_back(describe(Info, InputName));
    return true;
  }

  DriverResult &Result;
  StringRef InputName;
};
} // namespace

static Error runStages(Compilation &Job, MemoryBufferRef Input,
                       DriverResult &Result) {
  if (Error Err = Job.readInput(Input))
    return Err;
  if (Error Err = Job.runPipeline(); Err || Result.hasErrors())
    return Err;
  return Job.writeOutput().moveInto(Result.Output);
}

static void compile(MemoryBufferRef Input, const DriverOptions &Opts,
                    DriverResult &Result) {
  raw_string_ostream RemarkStream(Result.Remarks);
  auto Context = std::make_unique<LLVMContext>();
  Context->setDiagnosticHandler(
      std::make_unique<MessageCollector>(Result, Input.getBufferIdentifier()),
      /*RespectFilters=*/true);
  if (Opts.CollectRemarks)
    cantFail(setupLLVMOptimizationRemarks(*Context, RemarkStream, "", "yaml",
                                          /*RemarksWithHotness=*/false));
  auto Job = std::make_unique<Compilation>(Opts, *Context);
  if (Error Err = runStages(*Job, Input, Result))
    Result.Messages.push_back(toMessage(std::move(Err)));
  if (Opts.LeakModule) {
    BuryPointer(std::move(Job));
    BuryPointer(std::move(Context));
  }
}

DriverResult sqtt::runDriver(MemoryBufferRef Input, const DriverOptions &Opts) {
  initializeTargets();
  DriverResult Result;
  auto Compile = [&] { compile(Input, Opts, Result); };
  if (!Opts.RecoverFromCrashes)
    Compile();
  else if (Error Crash = runWithCrashGuard(Input, Compile))
    Result.Messages.push_back(toMessage(std::move(Crash)));
  if (Result.hasErrors())
    Result.Output.clear();
  return Result;
}

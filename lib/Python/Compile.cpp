//===- Compile.cpp - sqtt-opt as a function -------------------------------===//

#include "Python/Compile.h"
#include "Driver/Guard.h"
#include "Driver/Messages.h"
#include "Driver/Output.h"
#include "Driver/Pipeline.h"
#include "Transforms/OptionTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;
using namespace sqtt;
using namespace sqtt::python;

constexpr StringLiteral InputName = "<ir>";

namespace {

struct MessageKeeper final : DiagnosticHandler {
  explicit MessageKeeper(Compiled &Result) : Result(Result) {}
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    auto [Place, Text] = describe(Info, InputName);
    if (Info.getSeverity() == DS_Error || Info.getSeverity() == DS_Warning)
      (Info.getSeverity() == DS_Error ? Result.Errors : Result.Warnings)
          .push_back(Place + ": " + StringRef(Text).rtrim().str());
    return true;
  }

  Compiled &Result;
};

} // namespace

static Error readSettings(const Compilation &Job, Options &Opts) {
  for (const auto &[Name, Value] : Job.Settings) {
    const OptionInfo *Row = findOption(Name);
    if (!Row || Row->Variable.empty())
      return createStringError("there is no option '" + Twine(Name) + "'");
    if (Error Why = Row->Parse(Opts, Value))
      return createStringError(Twine(Name) + "=" + Value + ": " +
                               toString(std::move(Why)));
  }
  return Opts.validate();
}

static Error run(const Compilation &Job, Compiled &Result) {
  Registration How;
  How.ExtendDefaultPipelines = false;
  if (Error Why = readSettings(Job, How.Overrides))
    return Why;
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<MessageKeeper>(Result),
                               /*RespectFilters=*/true);
  Expected<Input> In = readInput({Job.Source, InputName},
                                 {"", Job.Processor, Job.Features}, Context);
  if (!In)
    return In.takeError();
  if (Error Why = runPipeline(*In, Job.Steps, How, /*VerifyEach=*/false);
      Why || !Result.Errors.empty())
    return Why;
  bool IsBitcode = StringRef(Job.Source).starts_with("BC\xC0\xDE");
  Expected<SmallString<0>> Bytes =
      render(*In, IsBitcode ? OutputKind::Bitcode : OutputKind::Text);
  if (!Bytes)
    return Bytes.takeError();
  Result.Output = Bytes->str();
  return Error::success();
}

Compiled sqtt::python::compile(const Compilation &Job) {
  Compiled Result;
  auto Keep = [&](Error Why) {
    handleAllErrors(
        std::move(Why),
        [&](const FileError &In) {
          Result.Errors.push_back(In.getFileName().str() + ": " +
                                  In.messageWithoutFileInfo());
        },
        [&](const ErrorInfoBase &Other) {
          Result.Errors.push_back(Other.message());
        });
  };
  Keep(runGuarded(Job.Source.size(), [&] { Keep(run(Job, Result)); }));
  return Result;
}

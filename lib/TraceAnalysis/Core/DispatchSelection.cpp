//===- DispatchSelection.cpp - The dispatches that a user means -----------===//

#include "sqtt/TraceAnalysis/DispatchSelection.h"
#include "Capture/Code/CodeObject.h"
#include "Support/ShortNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

std::string sqtt::listDispatchFlags(ArrayRef<DispatchFiles> Dispatches) {
  constexpr size_t MaxShown = 12;
  std::string Text;
  for (const DispatchFiles &Files : Dispatches.take_front(MaxShown))
    Text += formatv("\n--dispatch={0}{1} --process={2}", Files.Number,
                    Files.Agent ? " --agent=" + utostr(*Files.Agent) : "",
                    Files.Process);
  return Text +
         (Dispatches.size() > MaxShown ? "\n...; sqtt info lists all" : "");
}

static bool isChosen(const DispatchFiles &Files,
                     const DispatchSelector &Selector) {
  StringRef Process = Files.Process;
  uint64_t Wanted = 0;
  return (!to_integer(Selector.Dispatch, Wanted, 10) ||
          Files.Number == Wanted) &&
         (!Selector.Agent || Files.Agent == Selector.Agent) &&
         (Selector.Process.empty() || Process == Selector.Process ||
          Process.ends_with("/" + Selector.Process));
}

/// It is an error if no file of any dispatch is a trace.
static Error checkForTraces(ArrayRef<DispatchFiles> Dispatches) {
  Error Problems = Error::success();
  for (DispatchFiles Files : Dispatches) {
    Files.Objects = {};
    Capture TheCapture(std::move(Files), {});
    for (auto [Index, Engine] : enumerate(TheCapture.files().Engines)) {
      TraceIdentity Identity = TheCapture.identify(Index);
      if (Identity.Format || TheCapture.isBlank(Index)) {
        consumeError(std::move(Problems));
        return Error::success();
      }
      Problems = joinErrors(
          std::move(Problems),
          createFileError(Engine.File.name(),
                          createStringError(Twine(Identity.Problem))));
    }
    if (TheCapture.files().Engines.empty())
      for (const Diagnostic &Diag : TheCapture.files().Diagnostics)
        Problems = joinErrors(std::move(Problems),
                              createStringError(Twine(Diag.Message)));
  }
  return Problems;
}

static Expected<std::vector<ObjectFile>>
givenObjects(ArrayRef<std::string> Specs) {
  std::vector<ObjectFile> Given;
  for (const std::string &Spec : Specs) {
    Expected<ObjectFile> Object = parseObjectSpec(Spec);
    if (!Object)
      return Object.takeError();
    // Kept open, since a pipe can be read only once.
    consumeError(Object->File.open().takeError());
    if (Error Err = CodeObject::open(*Object).takeError())
      return Err;
    Given.push_back(std::move(*Object));
  }
  return Given;
}

Error DispatchSelection::select(const DispatchSelector &Selector) {
  std::optional<TimingRules> Rules =
      parseTimingRules(StringRef(Selector.Compat).lower());
  if (!Rules)
    return createStringError("--compat=" + Selector.Compat +
                             " is unknown; there is only 0.1.6");
  Options.Rules = *Rules;
  Options.AssumeEntry = Selector.AssumeEntry;
  uint64_t Ignored = 0;
  bool IsName =
      !Selector.Dispatch.empty() && !to_integer(Selector.Dispatch, Ignored, 10);
  if (IsName && !Selector.Kernel.empty())
    return createStringError(
        "--dispatch=" + Selector.Dispatch +
        " is no number, and --kernel names the kernel already");
  Decode.KernelFilter = IsName ? Selector.Dispatch : Selector.Kernel;

  Expected<std::vector<ObjectFile>> Given = givenObjects(Selector.Objects);
  if (!Given)
    return Given.takeError();
  Expected<std::vector<DispatchFiles>> Found =
      findDispatches(Selector.Paths, *Given);
  if (!Found)
    return Found.takeError();
  copy_if(
      *Found, std::back_inserter(Dispatches),
      [&](const DispatchFiles &Files) { return isChosen(Files, Selector); });
  if (Dispatches.empty())
    return createStringError("there is no such dispatch; these were found:" +
                             listDispatchFlags(*Found));
  if (!Selector.Engines.empty()) {
    for (DispatchFiles &Files : Dispatches)
      erase_if(Files.Engines, [&](const EngineFile &E) {
        return !is_contained(Selector.Engines, E.Number);
      });
    erase_if(Dispatches,
             [](const DispatchFiles &Files) { return Files.Engines.empty(); });
    for (unsigned Wanted : Selector.Engines)
      if (none_of(Dispatches, [&](const DispatchFiles &Files) {
            return is_contained(
                map_range(Files.Engines, std::mem_fn(&EngineFile::Number)),
                Wanted);
          }))
        return createStringError("there is no trace of engine " +
                                 Twine(Wanted) + "; sqtt info lists them");
  }
  if (Error Err = checkForTraces(Dispatches))
    return Err;
  return Decode.KernelFilter.empty() ? Error::success()
                                     : filterByKernel(Selector);
}

/// Opens each dispatch for \p Visit, which decodes it \p Passes times, and
/// reports the progress.
static Error
visitDispatches(const DispatchSelection &Selection, unsigned Passes,
                function_ref<Error(Capture &, const DispatchFiles &)> Visit) {
  for (auto [Index, Files] : enumerate(Selection.Dispatches)) {
    std::atomic<uint64_t> DoneBytes = 0;
    uint64_t AllBytes = 0;
    CaptureOptions WithProgress = Selection.Options;
    if (Selection.OnProgress)
      WithProgress.OnProgress = [&, Index = Index](uint64_t Bytes) {
        double Done = double(DoneBytes += Bytes) / double(AllBytes);
        Selection.OnProgress((double(Index) + std::min(Done, 1.0)) /
                             double(Selection.Dispatches.size()));
      };
    Capture TheCapture(Files, WithProgress);
    AllBytes = Passes * TheCapture.traceBytes();
    if (Error Err = Visit(TheCapture, Files))
      return Err;
    if (Error Err = TheCapture.checkNotCutShort())
      return Err;
  }
  return Error::success();
}

// Only the trace says which kernel a dispatch ran. Case counts as long as some
// name matches in it, so that `gemm` and `GEMM` can be told apart.
Error DispatchSelection::filterByKernel(const DispatchSelector &Selector) {
  std::set<std::string> Names;
  std::vector<DispatchFiles> InThisCase, InAnyCase;
  if (Error Err = visitDispatches(
          *this, 1, [&](Capture &TheCapture, const DispatchFiles &Files) {
            bool Matches = false, MatchesInAnyCase = false;
            for (const KernelInfo &Kernel :
                 decodeWithoutStitching(TheCapture).Kernels) {
              Matches |=
                  Kernel.matches(Decode.KernelFilter, /*IgnoreCase=*/false);
              MatchesInAnyCase |=
                  Kernel.matches(Decode.KernelFilter, /*IgnoreCase=*/true);
              Names.insert(Kernel.name());
            }
            if (MatchesInAnyCase)
              (Matches ? InThisCase : InAnyCase).push_back(Files);
            return Error::success();
          }))
    return Err;
  Decode.IgnoreKernelCase = InThisCase.empty();
  Dispatches = std::move(InThisCase.empty() ? InAnyCase : InThisCase);
  if (Dispatches.empty())
    return createStringError(
        "no kernel's name contains '" + Decode.KernelFilter + "'" +
        (Names.empty()
             ? ""
             : "; these ran:\n" +
                   join(abbreviateNames(to_vector(Names), Selector.NameWidth),
                        "\n")));
  return Error::success();
}

/// Noise after a sound header decodes to waves too, but to far more tokens that
/// make no sense, and to no wave of any length.
static bool holdsWave(const Capture &TheCapture, size_t Engine) {
  struct RecordCounter final : TraceConsumer {
    void onWave(Wave &W) override {
      ++Records;
      LongestWave = std::max(LongestWave, W.Instructions.size());
    }
    void onOccupancy(Batch<Occupancy> More) override { Records += More.Size; }
    void onShaderData(Batch<ShaderData> More) override { Records += More.Size; }
    size_t Records = 0, LongestWave = 0;
  };
  // The first wave is nearly always near the start.
  constexpr size_t FirstPrefix = 512, Growth = 8, TooLongForChance = 32;
  for (size_t Prefix = FirstPrefix;; Prefix *= Growth) {
    RecordCounter Counter;
    Anomalies Found =
        TheCapture.decode(Engine, Counter, {/*KeepTimelines=*/false, Prefix})
            .Found;
    if (Counter.LongestWave >= TooLongForChance ||
        Counter.Records > Found.count(Anomaly::UnknownToken) +
                              Found.count(Anomaly::ImpossibleToken))
      return true;
    if (Prefix >= TheCapture.bytes(Engine).Size)
      return false;
  }
}

Error DispatchSelection::requireWaves() const {
  for (DispatchFiles Files : Dispatches) {
    Files.Objects = {};
    Capture TheCapture(std::move(Files), {});
    for (size_t Engine = 0; Engine < TheCapture.files().Engines.size();
         ++Engine)
      if (holdsWave(TheCapture, Engine))
        return Error::success();
  }
  const DispatchFiles &First = Dispatches.front();
  bool IsOneFile = Dispatches.size() == 1 && First.Engines.size() == 1;
  return createFileError(
      IsOneFile ? First.Engines[0].File.name() : First.Process,
      createStringError("the capture is empty or wholly damaged: no wave can "
                        "be read from it"));
}

Error DispatchSelection::forEach(unsigned Passes,
                                 function_ref<Error(Capture &)> Visit) const {
  // Finding a scope or a wave takes a pass of its own.
  Passes += !TheSlice.Scope.empty() || TheSlice.Wave;
  return visitDispatches(*this, Passes,
                         [&](Capture &TheCapture, const DispatchFiles &) {
                           return Visit(TheCapture);
                         });
}

//===- CodeDiagnostics.cpp - Code that is missing or wrong ----------------===//

#include "Capture/Code/CodeObject.h"
#include "Support/Text.h"
#include "TraceAnalysis/Core/Diagnostics.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

static void explainMissingCode(Capture &TheCapture, DispatchInfo &Info, Pc PC,
                               uint64_t Waves) {
  std::string WaveCount =
      formatv("{0} traced {1}", Waves, Waves == 1 ? "wave" : "waves");
  std::string Reason, Advice = "Give it with --code-object FILE,base=ADDR.";
  if (PC.Object)
    Advice = formatv("Give it with --code-object FILE,id={0}.", PC.Object);
  if (std::string Origin = TheCapture.code().originOf(PC); !Origin.empty())
    Reason = "'" + Origin + "' has nothing there, so it may be the wrong code";
  else if (std::vector<ObjectFile> Unused =
               TheCapture.code().unusedUserObjects();
           !Unused.empty())
    Reason = formatv(
        "'{0}' was given with {1}, where no wave ran", Unused[0].File.name(),
        Unused[0].Id ? "id=" + std::to_string(Unused[0].Id.value_or(0))
                     : formatv("base={0:x}", Unused[0].Base.value_or(0)).str());
  else if (Info.CaptureTool == Producer::Rocprofv2)
    Reason = "rocprofv2 saves no code objects, and no addresses in a listing";
  else if (Info.CaptureTool == Producer::Rocprofv3 && PC.Object)
    Reason = formatv(
        "{0}_*_code_object_id_{1}.out is missing, and no readable code.json "
        "lists it; the process may have died before it wrote them",
        sys::path::filename(Info.Process), PC.Object);
  else
    Reason = "no code object was found for it";
  Info.Diagnostics.push_back(
      {Diagnostic::Warning, "no_code",
       formatv("there is no code at {0}, so {1} got categories but not all "
               "pcs: {2}",
               toString(PC), WaveCount, Reason),
       Advice});
}

static void checkLoadSize(Capture &TheCapture, DispatchInfo &Info, Pc Entry) {
  const CodeObject *Object = TheCapture.code().objectOf(Entry);
  uint64_t LoadSize = Object ? Object->image().loadSize() : 0;
  for (const EngineInfo &Engine : Info.Engines) {
    auto Load = Engine.LoadSizes.find(Entry.Object);
    if (!LoadSize || Load == Engine.LoadSizes.end())
      continue;
    // Loaders round the size up to their pages.
    if (Load->second >= LoadSize && alignTo(LoadSize, 4096) >= Load->second)
      return;
    Info.Diagnostics.push_back(
        {Diagnostic::Warning, "wrong_code_object",
         formatv("'{0}' may be the wrong code object: it takes {1} bytes of "
                 "memory, and object {2} of the trace took {3}",
                 Object->name(), LoadSize, Entry.Object, Load->second)});
    return;
  }
}

// Damage to a trace affects waves at random, whereas the wrong code fails them
// all. Code of another kernel fails within the first few records, and a stale
// build of the same kernel fails later.
static void explainMismatch(Capture &TheCapture, DispatchInfo &Info,
                            const KernelInfo &Kernel,
                            const CodeMismatch &First) {
  constexpr size_t EarlyMismatchIndex = 8;
  const KernelTally &Tally = Kernel.Tally;
  uint64_t Offset = byteOffsetAt(TheCapture, First.Engine, First.Failure.Time);
  std::string Text = TheCapture.code().text(First.Failure.Where);
  std::string Detail = formatv(
      "first at instruction {0} of wave {1} of engine {2}, cycle {3} (byte "
      "{4}): expected {5}, found {6}",
      First.Failure.Index, First.WaveNumber, First.Engine, First.Failure.Time,
      Offset,
      Text.empty() ? "no further instruction"
                   : "`" + Text + "` at " + toString(First.Failure.Where),
      First.TracedOpcode);
  Diagnostic Diag{Diagnostic::Warning,
                  std::string(nameOf(First.Failure.Cause)),
                  formatv("{0}, in {1:N} of {2}; {3}",
                          meaningOf(First.Failure.Cause), Tally.MismatchedWaves,
                          counted(Tally.StitchedWaves, "wave"), Detail),
                  "",
                  First.Engine,
                  First.Failure.Time,
                  Offset};
  if (Tally.MismatchedWaves == Tally.StitchedWaves &&
      First.Failure.Cause != Anomaly::UnknownInstruction &&
      (Tally.StitchedWaves > 1 || !Info.IsIncomplete)) {
    bool IsWrong = Tally.LatestMismatchIndex < EarlyMismatchIndex;
    Diag.Kind = IsWrong ? "wrong_code_object" : "stale_code_object";
    Diag.Message = formatv(
        "'{0}' is {1}{2}: no wave{3} fits it; {4}",
        TheCapture.code().originOf(Kernel.Entry),
        IsWrong ? "the wrong code object" : "stale, not the build that ran",
        Tally.StitchedWaves == 1 ? ", or else the trace is damaged" : "",
        Tally.StitchedWaves < Tally.Waves.Traced
            ? formatv(" that was stitched ({0:N} of {1:N})",
                      Tally.StitchedWaves, Tally.Waves.Traced)
                  .str()
            : "",
        Detail);
    Diag.Advice = "Give the file that ran with --code-object. Do not trust "
                  "recovered pcs.";
  }
  Info.Diagnostics.push_back(std::move(Diag));
}

void sqtt::diagnoseCode(Capture &TheCapture, DispatchInfo &Info) {
  append_range(Info.Diagnostics, TheCapture.code().diagnostics());
  constexpr size_t MaxKernels = 16;
  std::set<uint64_t> Checked;
  for (const KernelInfo &Kernel :
       ArrayRef(Info.Kernels).take_front(MaxKernels)) {
    const KernelTally &Tally = Kernel.Tally;
    if (Tally.FirstMissingPc)
      explainMissingCode(TheCapture, Info, *Tally.FirstMissingPc,
                         Tally.StitchedWaves);
    if (Tally.StitchedWaves && Checked.insert(Kernel.Entry.Object).second)
      checkLoadSize(TheCapture, Info, Kernel.Entry);
    if (Tally.FirstMismatch)
      explainMismatch(TheCapture, Info, Kernel, *Tally.FirstMismatch);
  }
}

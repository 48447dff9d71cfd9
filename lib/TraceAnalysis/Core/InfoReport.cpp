//===- InfoReport.cpp - The report of sqtt info ---------------------------===//

#include "TraceAnalysis/Core/InfoReport.h"
#include "Support/Text.h"
#include "Table/TextTable.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

static std::string verdictOf(const DispatchInfo &Info) {
  if (!Info.hasTrace())
    return "no trace";
  if (Info.IsIncomplete)
    return "data lost";
  if (!Info.Waves.Instructions)
    return "empty";
  bool HasWarning = any_of(Info.Diagnostics, [](const Diagnostic &Own) {
    return Own.Severity == Diagnostic::Warning;
  });
  return HasWarning ? "warnings" : "sound";
}

static uint64_t withCode(const StitchCounts &Pcs) {
  return Pcs.Exact + Pcs.Recovered;
}

static void printRows(raw_ostream &OS, ArrayRef<CaptureHealth> Dispatches,
                      unsigned Width) {
  const DispatchInfo &First = Dispatches.front().Info;
  bool ProcessesDiffer = any_of(Dispatches, [&](const CaptureHealth &Own) {
    return Own.Info.Process != First.Process;
  });
  bool AgentsDiffer = any_of(Dispatches, [&](const CaptureHealth &Own) {
    return Own.Info.Agent != First.Agent;
  });
  TextTable Rows({{"process", TextTable::Path},
                  {"agent"},
                  {"dispatch"},
                  {"kernel", TextTable::Name},
                  {"target", TextTable::Word, true},
                  {"waves", TextTable::Number, true},
                  {"traced"},
                  {"ended", TextTable::Number, true},
                  {"code"},
                  {"source", TextTable::Number, true},
                  {"state", TextTable::Word}});
  for (const CaptureHealth &Own : Dispatches) {
    const DispatchInfo &Info = Own.Info;
    const WaveCounts &Waves = Info.Waves;
    std::string Kernel =
        Info.Kernels.empty() ? "-" : Info.Kernels.front().name();
    if (Info.Kernels.size() > 1)
      Kernel = formatv("(+{0}) {1}", Info.Kernels.size() - 1, Kernel);
    std::string Verdict = verdictOf(Info);
    if (Own.IsSample && Verdict == "sound")
      Verdict += " so far";
    Rows.add({ProcessesDiffer ? Info.Process : "",
              AgentsDiffer && Info.Agent ? std::to_string(*Info.Agent) : "",
              std::to_string(Info.Number), Kernel,
              Info.Target.empty() ? "-" : Info.Target, grouped(Waves.Seen),
              grouped(Waves.Traced), grouped(Waves.Finished),
              percentage(withCode(Waves.Pcs), Waves.Pcs.total()),
              percentage(Own.RecordsWithSource, Waves.Pcs.total()), Verdict});
  }
  Rows.print(OS, Width);
}

static void printKernels(raw_ostream &OS, const DispatchInfo &Info,
                         unsigned Width) {
  constexpr size_t MaxKernels = 5;
  std::vector<std::string> Names = shortKernelNames(Info, 2 * Width / 3);
  for (auto [Kernel, Name] :
       zip(ArrayRef(Info.Kernels).take_front(MaxKernels), Names)) {
    std::string Text = Name + ": " + counted(Kernel.Tally.Waves.Seen, "wave");
    if (const std::optional<Dispatch> &Launch = Kernel.Tally.Launch)
      Text += formatv(
          ", workgroups of {0}x{1}x{2}, {3} VGPRs, {4:N} bytes of LDS{5}",
          Launch->WorkgroupSize[0], Launch->WorkgroupSize[1],
          Launch->WorkgroupSize[2], Launch->Vgprs, Launch->LdsBytes,
          Launch->UsesScratch ? ", scratch" : "");
    printWrapped(OS, "  Kernel     ", Text + ".", Width);
  }
  if (Info.Kernels.size() > MaxKernels)
    printWrapped(OS, "             ",
                 "And " + counted(Info.Kernels.size() - MaxKernels, "other") +
                     "; --json lists all.",
                 Width);
}

static void printDetails(raw_ostream &OS, const CaptureHealth &Own,
                         unsigned Width) {
  const DispatchInfo &Info = Own.Info;
  const WaveCounts &Waves = Info.Waves;
  printKernels(OS, Info, Width);
  printWrapped(OS, "  Sampled    ", describeSample(Info), Width);
  if (Waves.Seen)
    printWrapped(OS, "  Occupancy  ", describeOccupancy(Info), Width);
  if (!Waves.Instructions)
    return;
  std::string Text =
      formatv("{0}{1} in {2}. ", Info.IsIncomplete ? "At least " : "",
              counted(Waves.Instructions, "instruction"),
              counted(Waves.Traced, "wave"));
  if (Own.IsSample)
    Text += formatv("Of the first {0:N} (--all stitches every wave), pcs",
                    Waves.Pcs.total());
  else
    Text += "Pcs";
  Text += formatv(" are {0} exact, {1} recovered and {2} unknown.",
                  percentage(Waves.Pcs.Exact, Waves.Pcs.total()),
                  percentage(Waves.Pcs.Recovered, Waves.Pcs.total()),
                  percentage(Waves.Pcs.Unknown, Waves.Pcs.total()));
  printWrapped(OS, "  Traced     ", Text, Width);
}

void sqtt::printTrustText(raw_ostream &OS, ArrayRef<CaptureHealth> Dispatches,
                          unsigned Width) {
  constexpr size_t MaxDetailed = 3;
  printRows(OS, Dispatches, Width);
  bool IsBrief = Dispatches.size() > MaxDetailed;
  if (IsBrief) {
    OS << '\n';
    printWrapped(OS, "",
                 "First dispatch: " + describeSample(Dispatches.front().Info) +
                     " --dispatch=N says more of one.",
                 Width);
  }
  for (const CaptureHealth &Own : Dispatches) {
    std::vector<Diagnostic> Diagnostics = Own.Info.Diagnostics;
    erase_if(Diagnostics, [&](const Diagnostic &F) {
      return IsBrief && F.Severity == Diagnostic::Note && !F.IsAlwaysShown;
    });
    if (IsBrief && Diagnostics.empty())
      continue;
    OS << '\n' << titleOf(Own.Info, Width) << '\n';
    if (!IsBrief)
      printDetails(OS, Own, Width);
    printDiagnostics(OS, Diagnostics, Width);
  }
}

void sqtt::printTrustJson(raw_ostream &OS, ArrayRef<CaptureHealth> Dispatches) {
  json::Array List;
  for (const CaptureHealth &Own : Dispatches) {
    json::Object Entry = toJson(Own.Info);
    const StitchCounts &Pcs = Own.Info.Waves.Pcs;
    auto Share = [&](uint64_t Part) {
      return Pcs.total() ? json::Value(double(Part) / double(Pcs.total()))
                         : nullptr;
    };
    Entry["state"] = verdictOf(Own.Info);
    Entry["share_with_code"] = Share(withCode(Pcs));
    Entry["share_with_source"] = Share(Own.RecordsWithSource);
    Entry["shares_are_sampled"] = Own.IsSample;
    List.push_back(std::move(Entry));
  }
  printDispatchesJson(OS, std::move(List));
}

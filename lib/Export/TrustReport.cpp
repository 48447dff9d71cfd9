//===- TrustReport.cpp - The report of sqtt info --------------------------===//

#include "Export/TrustReport.h"
#include "Export/SurveyReport.h"
#include "Export/Table.h"
#include "Export/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

static std::string verdictOf(const Survey &Covered) {
  if (!Covered.hasTrace())
    return "no trace";
  if (Covered.IsIncomplete)
    return "data lost";
  if (!Covered.Waves.Instructions)
    return "empty";
  bool HasWarning = any_of(Covered.Findings, [](const Finding &Own) {
    return Own.Severity == Finding::Warning;
  });
  return HasWarning ? "warnings" : "sound";
}

static uint64_t withCode(const StitchCounts &Pcs) {
  return Pcs.Exact + Pcs.Recovered;
}

static void printRows(raw_ostream &OS, ArrayRef<Trust> Dispatches,
                      unsigned Width) {
  const Survey &First = Dispatches.front().Covered;
  bool ProcessesDiffer = any_of(Dispatches, [&](const Trust &Own) {
    return Own.Covered.Process != First.Process;
  });
  bool AgentsDiffer = any_of(Dispatches, [&](const Trust &Own) {
    return Own.Covered.Agent != First.Agent;
  });
  Table Rows({{"process", Table::Path},
              {"agent"},
              {"dispatch"},
              {"kernel", Table::Name},
              {"target", Table::Word, true},
              {"waves", Table::Number, true},
              {"traced"},
              {"ended", Table::Number, true},
              {"code"},
              {"source", Table::Number, true},
              {"state", Table::Word}});
  for (const Trust &Own : Dispatches) {
    const Survey &Covered = Own.Covered;
    const WaveCounts &Waves = Covered.Waves;
    std::string Kernel =
        Covered.Kernels.empty() ? "-" : Covered.Kernels.front().name();
    if (Covered.Kernels.size() > 1)
      Kernel = formatv("(+{0}) {1}", Covered.Kernels.size() - 1, Kernel);
    std::string Verdict = verdictOf(Covered);
    if (Own.IsSample && Verdict == "sound")
      Verdict += " so far";
    Rows.add(
        {ProcessesDiffer ? Covered.Process : "",
         AgentsDiffer && Covered.Agent ? std::to_string(*Covered.Agent) : "",
         std::to_string(Covered.Number), Kernel,
         Covered.Target.empty() ? "-" : Covered.Target, grouped(Waves.Seen),
         grouped(Waves.Traced), grouped(Waves.Finished),
         percentage(withCode(Waves.Pcs), Waves.Pcs.total()),
         percentage(Own.WithSource, Waves.Pcs.total()), Verdict});
  }
  Rows.print(OS, Width);
}

static void printKernels(raw_ostream &OS, const Survey &Covered,
                         unsigned Width) {
  constexpr size_t MaxKernels = 5;
  std::vector<std::string> Names = shortKernelNames(Covered, 2 * Width / 3);
  for (auto [Kernel, Name] :
       zip(ArrayRef(Covered.Kernels).take_front(MaxKernels), Names)) {
    std::string Text = Name + ": " + counted(Kernel.Tally.Waves.Seen, "wave");
    if (const std::optional<Dispatch> &Launch = Kernel.Tally.Launch)
      Text += formatv(
          ", workgroups of {0}x{1}x{2}, {3} VGPRs, {4:N} bytes of LDS{5}",
          Launch->WorkgroupSize[0], Launch->WorkgroupSize[1],
          Launch->WorkgroupSize[2], Launch->Vgprs, Launch->LdsBytes,
          Launch->UsesScratch ? ", scratch" : "");
    printWrapped(OS, "  Kernel     ", Text + ".", Width);
  }
  if (Covered.Kernels.size() > MaxKernels)
    printWrapped(OS, "             ",
                 "And " +
                     counted(Covered.Kernels.size() - MaxKernels, "other") +
                     "; --json lists all.",
                 Width);
}

static void printDetails(raw_ostream &OS, const Trust &Own, unsigned Width) {
  const Survey &Covered = Own.Covered;
  const WaveCounts &Waves = Covered.Waves;
  printKernels(OS, Covered, Width);
  printWrapped(OS, "  Sampled    ", describeSample(Covered), Width);
  if (Waves.Seen)
    printWrapped(OS, "  Occupancy  ", describeOccupancy(Covered), Width);
  if (!Waves.Instructions)
    return;
  std::string Text =
      formatv("{0}{1} in {2}. ", Covered.IsIncomplete ? "At least " : "",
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

void sqtt::printTrustText(raw_ostream &OS, ArrayRef<Trust> Dispatches,
                          unsigned Width) {
  constexpr size_t MaxDetailed = 3;
  printRows(OS, Dispatches, Width);
  bool IsBrief = Dispatches.size() > MaxDetailed;
  if (IsBrief) {
    OS << '\n';
    printWrapped(
        OS, "",
        "First dispatch: " + describeSample(Dispatches.front().Covered) +
            " --dispatch=N says more of one.",
        Width);
  }
  for (const Trust &Own : Dispatches) {
    std::vector<Finding> Findings = Own.Covered.Findings;
    erase_if(Findings, [&](const Finding &F) {
      return IsBrief && F.Severity == Finding::Note && !F.IsAlwaysShown;
    });
    if (IsBrief && Findings.empty())
      continue;
    OS << '\n' << titleOf(Own.Covered, Width) << '\n';
    if (!IsBrief)
      printDetails(OS, Own, Width);
    printFindings(OS, Findings, Width);
  }
}

void sqtt::printTrustJson(raw_ostream &OS, ArrayRef<Trust> Dispatches) {
  json::Array List;
  for (const Trust &Own : Dispatches) {
    json::Object Entry = toJson(Own.Covered);
    const StitchCounts &Pcs = Own.Covered.Waves.Pcs;
    auto Share = [&](uint64_t Part) {
      return Pcs.total() ? json::Value(double(Part) / double(Pcs.total()))
                         : nullptr;
    };
    Entry["state"] = verdictOf(Own.Covered);
    Entry["share_with_code"] = Share(withCode(Pcs));
    Entry["share_with_source"] = Share(Own.WithSource);
    Entry["shares_are_sampled"] = Own.IsSample;
    List.push_back(std::move(Entry));
  }
  printDispatchesJson(OS, std::move(List));
}

//===- Hotspots.cpp - Ranks code by its cycles ----------------------------===//

#include "TraceAnalysis/Hotspots/Hotspots.h"
#include "Capture/UserFrames.h"
#include "TraceAnalysis/Core/CaptureHealth.h"
#include "TraceAnalysis/Hotspots/CallPaths.h"
#include "TraceAnalysis/Loops/Loops.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

static void addLines(Hotspots &Result) {
  std::map<std::pair<std::string, unsigned>, LineCost> ByLine;
  for (const InstructionCost &Row : Result.Instructions) {
    SourceFrame Line =
        Row.Frames.empty() ? SourceFrame() : userFrames(Row.Frames).front();
    LineCost &Sum =
        ByLine.try_emplace({Line.File, Line.Line}, LineCost{Line, {}})
            .first->second;
    Sum.WaveCost += Row.WaveCost;
    Sum.Exposed += Row.Exposed;
    Result.RecordsWithSource += Row.Frames.empty() ? 0 : Row.WaveCost.Hits;
  }
  for (auto &Entry : ByLine)
    Result.Lines.push_back(std::move(Entry.second));
}

static void noteDominantLine(Hotspots &Result, uint64_t TotalCycles) {
  if (Result.Lines.empty())
    return;
  const LineCost &Hottest =
      *max_element(Result.Lines, [](const LineCost &A, const LineCost &B) {
        return A.WaveCost.cycles() < B.WaveCost.cycles();
      });
  Result.HasDominantLine =
      !Hottest.Line.File.empty() && Hottest.WaveCost.cycles() > TotalCycles / 2;
  if (Result.HasDominantLine)
    Result.Info.Diagnostics.push_back(
        {Diagnostic::Note, "dominant_line",
         formatv("one line, {0}, has {1:P0} of the cycles",
                 sys::path::filename(Hottest.Line.location()).str(),
                 double(Hottest.WaveCost.cycles()) / double(TotalCycles)),
         "The rankings by instruction, category and loop look inside it."});
}

static void addLoops(const DispatchProfile &Profile, Hotspots &Result) {
  std::map<Pc, LoopCost> ByHeader;
  for (const InstructionProfile &Row :
       make_second_range(Profile.Instructions)) {
    const Loop *Innermost = Row.Inst ? Row.Inst->loop() : nullptr;
    LoopCost &Sum = ByHeader[Innermost ? Innermost->Where : Pc()];
    if (Innermost && !Sum.WaveCost.Hits)
      Sum = {Innermost->Where, lineOf(*Profile.Model, *Innermost), {}};
    Sum.WaveCost += Row.WaveCost;
    Sum.Exposed += Row.Exposed.cycles();
  }
  append_range(Result.Loops, make_second_range(ByHeader));
}

Hotspots sqtt::rankHotspots(const DispatchProfile &Profile,
                            const HotspotOptions &Options) {
  Hotspots Result;
  Result.Info = Profile.Info;
  for (const auto &[Name, CategoryTotal] : Profile.Categories)
    Result.Categories.push_back({std::string(Name), CategoryTotal.WaveCost,
                                 CategoryTotal.Exposed.cycles()});

  Program &Code = Profile.Model->capture().code();
  CallPaths Paths;
  for (const auto &[PC, Row] : Profile.Instructions) {
    FunctionRange Function = Code.functionAt(PC).value_or(FunctionRange());
    Pc Begin{Function.Address, PC.Object};
    std::string Name =
        Function.Name.empty() ? toString(Begin) : demangled(Function.Name);
    Result.Instructions.push_back({PC, Row.Inst ? Row.Inst->Text : "", Name,
                                   Code.frames(PC), Row.WaveCost,
                                   Row.Exposed.cycles()});
    Paths.add(Begin, Result.Instructions.back());
  }
  Result.Paths = Paths.tree(Options.MaxRows);
  addLines(Result);
  addLoops(Profile, Result);
  diagnoseMissingLines(Profile.Model->capture(), Result.Info,
                       Result.RecordsWithSource);
  noteDominantLine(Result, Profile.Total.WaveCost.cycles());
  auto Weight = [&](const auto &Row) {
    return Options.RanksByExposed ? Row.Exposed : Row.WaveCost.cycles();
  };
  rankBy(Result.Categories, Weight, Options.MaxRows);
  rankBy(Result.Lines, Weight, Options.MaxRows);
  rankBy(Result.Loops, Weight, Options.MaxRows);
  rankBy(Result.Instructions, Weight, Options.MaxRows);
  return Result;
}

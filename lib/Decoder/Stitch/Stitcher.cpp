//===- Stitcher.cpp - Give a wave's instructions their pcs ----------------===//

#include "Decoder/Stitch/WaveStitcher.h"

using namespace sqtt;

struct Stitcher::Impl {
  Impl(TraceFormat Format, TimingRules Rules, CodeSource &Source,
       StitchOptions Options)
      : Graph(Format, Rules, Source), Trials(Graph), Options(Options) {}

  CodeGraph Graph;
  Matcher Trials;
  StitchOptions Options;
};

Stitcher::Stitcher(TraceFormat Format, TimingRules Rules, CodeSource &Source,
                   StitchOptions Options)
    : Self(std::make_unique<Impl>(Format, Rules, Source, Options)) {}

Stitcher::~Stitcher() = default;

const CodeTable &Stitcher::code() const { return Self->Graph; }

static void countByConfidence(Wave &W) {
  StitchResult &Result = W.Stitch;
  for (const Instruction &Record : W.Instructions) {
    Result.Exact += Record.code() != 0;
    Result.Unknown += !Record.code() && Record.category() != Category::Context;
  }
  for (auto [First, Last] : Result.RecoveredRanges)
    for (size_t Index = First; Index < Last; ++Index)
      Result.Recovered += W.Instructions[Index].code() != 0;
  Result.Exact -= Result.Recovered;
}

void Stitcher::stitch(Wave &W, Anomalies &Found) {
  W.Code = &Self->Graph;
  W.Stitch = {};
  if (W.Instructions.empty())
    return;
  WaveStitcher Walker(Self->Graph, Self->Trials, W, Found);
  Walker.run(Self->Options.AssumedEntry);
  if (Self->Options.EditTimes) {
    addHiddenWork(W, Self->Graph.format(), Walker.HiddenWork);
    insertSilentWaits(W, Walker.SilentWaits);
  }
  if (W.Stitch.Failure)
    countByConfidence(W);
  else
    W.Stitch.Exact = W.Instructions.size() - Walker.Contexts;
}

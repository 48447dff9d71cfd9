//===- Stitcher.cpp - Give a wave's instructions their pcs ----------------===//

#include "Decoder/Stitch/WaveStitcher.h"

using namespace sqtt;

struct Stitcher::Impl {
  Impl(TraceFormat Format, TimingRules Rules, CodeSource &Source,
       StitchOptions Options)
      : Graph(Format, Rules, Source), Lookahead(Graph), Options(Options) {}

  CodeGraph Graph;
  Matcher Lookahead;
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

void Stitcher::stitch(Wave &W, Anomalies &Faults) {
  W.Code = &Self->Graph;
  W.Stitch = {};
  if (W.Instructions.empty())
    return;
  WaveStitcher WaveStitch(Self->Graph, Self->Lookahead, W, Faults);
  WaveStitch.run(Self->Options.AssumedEntry);
  if (Self->Options.EditTimes) {
    addHiddenWork(W, Self->Graph.format(), WaveStitch.HiddenWork);
    insertSilentWaits(W, WaveStitch.SilentWaits);
  }
  if (W.Stitch.Failure)
    countByConfidence(W);
  else
    W.Stitch.Exact = W.Instructions.size() - WaveStitch.ContextRecords;
}

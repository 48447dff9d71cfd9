//===- Stitcher.cpp - Give a wave's instructions their pcs ----------------===//

#include "Decoder/Stitch/WaveStitcher.h"

using namespace sqtt;

struct Stitcher::Impl : StitchContext {
  using StitchContext::StitchContext;
};

Stitcher::Stitcher(TraceFormat Format, TimingRules Rules, CodeSource &Source,
                   StitchOptions Options)
    : Self(std::make_unique<Impl>(Format, Rules, Source, Options)) {}

Stitcher::~Stitcher() = default;

const CodeTable &Stitcher::code() const { return Self->Graph; }

void Stitcher::stitch(Wave &W, Anomalies &Faults) {
  WaveStitcher Whole(*Self, W, Faults, /*HasTimeline=*/true);
  Whole.finish();
  Whole.complete(W, 0, W.Instructions.size());
}

//===- OptionsTest.cpp - Options as text ----------------------------------===//

#include "sqtt/Transforms/Options.h"
#include <gtest/gtest.h>

using namespace llvm;
using namespace sqtt;

/// What \p Parameters come to, or "error".
static std::string normalized(StringRef Parameters) {
  std::optional<Options> Opts =
      expectedToOptional(Options::fromParameters(Parameters));
  return Opts && !errorToBool(Opts->validate()) ? Opts->toParameters()
                                                : "error";
}

TEST(Options, AcceptEverySpellingThatAmdDoes) {
  auto ExpectAll = [](const std::string &Name,
                      std::initializer_list<const char *> Spellings,
                      const std::string &Meaning) {
    std::string Start = Name + '=';
    for (const char *Text : Spellings)
      EXPECT_EQ(normalized(Start + Text), Start + Meaning) << Text;
  };
  ExpectAll("instrument-barriers", {"1", "y", "YES", "True", "on"}, "1");
  ExpectAll("instrument-barriers", {"0", "n", "no", "false", "OFF"}, "0");
  ExpectAll("instrument-functions", {"cost:10", "cost:010"}, "cost:10");
  ExpectAll("instrument-memory", {"off"}, "off");
  ExpectAll("trace-addresses", {"memory,lds", " lds , memory ", "lds+memory"},
            "memory+lds");
  ExpectAll("mem-barrier", {"none", "OFF", "0"}, "none");
  ExpectAll("mem-barrier", {"asm", "Compiler", "clobber", "1"}, "asm");
  ExpectAll("mem-barrier", {"fence", "on", "HW", "2"}, "fence");
  ExpectAll("scope-cu", {"9", "0x9", "011", "0x100000009"}, "0x9");
  ExpectAll("scope-cu", {"-1", "0xffffffff"}, "0xFFFFFFFF");
}

TEST(Options, RejectWhatWouldSilentlyDoNothing) {
  for (StringRef Text :
       {"instrument-functions=true",
        "instrument-functions=cost:", "instrument-functions=-1",
        "instrument-barriers=2", "instrument-memory=4", "instrument-memory=0:8",
        "trace-addresses=global", "trace-addresses=memory,x", "mem-barrier=3",
        "scope-cu=0", "scope-cu=0x100000000", "scope-simd=0x10",
        "scope-wave=-2", "shader-clock-bits=30", "shader-clock-bits=29",
        "barriers", "instrument-memory=1:0;trace-addresses=lds"})
    EXPECT_EQ(normalized(Text), "error") << Text.str();
}

TEST(Options, FillOnlyWhatWasNotGiven) {
  Options Explicit, Fallback;
  Explicit.Barriers = false;
  Fallback.Barriers = true;
  Fallback.ClockBits = 8;
  Explicit.fillFrom(Fallback);
  EXPECT_EQ(Explicit.toParameters(),
            "instrument-barriers=0;shader-clock-bits=8");
}

TEST(Options, CheckValuesThatAProgramAssigned) {
  Options Opts;
  Opts.MemoryChunks = ChunkLimits{0, 0};
  EXPECT_EQ(toString(Opts.validate()),
            "bad value \"0:0\" for instrument-memory: expected N:M in decimal "
            "with N above 0, or off");
}

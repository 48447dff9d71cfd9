//===- EachFormat.h - Tests that run on traces of each format ---*- C++ -*-===//

#ifndef SQTT_TEST_UNIT_EACHFORMAT_H
#define SQTT_TEST_UNIT_EACHFORMAT_H

#include "Recorder.h"
#include "TraceGenerator.h"
#include <gtest/gtest.h>

namespace sqtt::test {

class EachFormat : public testing::TestWithParam<TraceFormat> {
protected:
  /// Calls \p Check with \p Count traces of each kind, until one fails.
  template <typename Checker>
  void forTraces(std::initializer_list<Condition> Kinds, unsigned Count,
                 Checker Check) {
    for (Condition Kind : Kinds)
      for (unsigned Seed = 0; Seed < Count && !HasFailure(); ++Seed) {
        SCOPED_TRACE(testing::Message()
                     << "condition " << int(Kind) << ", seed " << Seed);
        GeneratedTrace Trace =
            generateTrace(GetParam(), Kind, Seed, HasLongWaves);
        Check(Trace);
      }
  }
  template <typename Checker> void forTraces(unsigned Count, Checker Check) {
    forTraces({Condition::Clean, Condition::Disturbed, Condition::Damaged},
              Count, Check);
  }

  ChunkSizes chunksUpTo(size_t MaxSize) {
    return [this, MaxSize] { return 1 + Rng.below(MaxSize); };
  }

  Random Rng{1};
  bool HasLongWaves = false;
};

} // namespace sqtt::test

#define SQTT_TEST_EACH_FORMAT(Suite)                                           \
  INSTANTIATE_TEST_SUITE_P(                                                    \
      , Suite, testing::ValuesIn(AllFormats),                                  \
      [](const auto &Info) { return std::string(nameOf(Info.param)); })

#endif // SQTT_TEST_UNIT_EACHFORMAT_H

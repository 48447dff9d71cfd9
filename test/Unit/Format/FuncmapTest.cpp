//===- FuncmapTest.cpp - Reading and writing funcmaps ---------------------===//

#include "sqtt/Format/Funcmap.h"
#include <gtest/gtest.h>
#include <random>

using namespace sqtt;
using namespace std::string_literals;

TEST(Funcmap, WritesEveryKindOfRow) {
  Funcmap Map;
  Map.Markers[1] = {MarkerKind::Scope, "a:b", "", 0};
  Map.Markers[2] = {MarkerKind::Function, "_Z1fv", "k.hip:3", 0};
  Map.Markers[3] = {MarkerKind::Point, "addr_trace_load", "h:1 -> k:9", 66};
  Map.Kernels = {{"main", "k.hip:7"}};
  Map.WaveSize = 32;
  Map.Clock = {12, 4};
  EXPECT_EQ(writeFuncmap(Map), "M:shader_clock_bits=12;shader_clock_shift=4\n"
                               "F:2:_Z1fv@k.hip:3\n"
                               "K:main@k.hip:7\n"
                               "W:32\n"
                               "U:1:a:b\n"
                               "P:3:addr_trace_load@h:1 -> k:9\n"
                               "R:3:extra_payload_count=66\n");
}

TEST(Funcmap, ReadsConcatenatedTablesWithAnyLineEnds) {
  ParsedFuncmap Parsed = parseFuncmap(
      "R:2:later=1;bare;extra_payload_count=3\r\nU:1:x \t\r\n\n\0P:2:y@a@b:1\0"s);
  EXPECT_TRUE(Parsed.Problems.empty());
  EXPECT_EQ(Parsed.Map.Markers[1].Name, "x");
  EXPECT_EQ(Parsed.Map.Markers[2],
            (FuncmapMarker{MarkerKind::Point, "y", "a@b:1", 3, "later=1"}));
}

TEST(Funcmap, SkipsBadRowsAndKeepsTheRest) {
  for (std::string Row :
       {"Q:1:x", "U", "U:+1:x", "U: 1:x", "U:4294967296:x", "U:2:", "U:2:@a:1",
        "K:", "W:wide", "R:1:extra_payload_count=-1", "M:shader_clock_bits=4",
        "M:shader_clock_bits=30;shader_clock_shift=0",
        "M:shader_clock_bits=8;shader_clock_shift=25"}) {
    ParsedFuncmap Parsed = parseFuncmap("U:1:good\n" + Row + "\n");
    ASSERT_EQ(Parsed.Problems.size(), 1U) << Row;
    EXPECT_EQ(Parsed.Problems[0].What, FuncmapProblem::Kind::BadRow) << Row;
    EXPECT_EQ(Parsed.Problems[0].Row, 2U) << Row;
    EXPECT_EQ(writeFuncmap(Parsed.Map), "U:1:good\n") << Row;
  }
}

TEST(Funcmap, ReportsIdsThatClashAndLetsTheLaterRowWin) {
  ParsedFuncmap Parsed = parseFuncmap("U:1:a\nU:2:same\n\0P:1:b\nU:2:same\n"s);
  ASSERT_EQ(Parsed.Problems.size(), 1U);
  EXPECT_EQ(Parsed.Problems[0].What, FuncmapProblem::Kind::Clash);
  EXPECT_EQ(Parsed.Problems[0].Message,
            "id 1 clashes: it is both scope 'a' and point 'b'");
  EXPECT_EQ(Parsed.Map.Markers[1].Name, "b");
}

TEST(Funcmap, ReportsAPayloadThatOnlyOneUnitSends) {
  ParsedFuncmap Parsed =
      parseFuncmap("P:1:x\n\0P:1:x\nR:1:extra_payload_count=1\n\0"s);
  ASSERT_EQ(Parsed.Problems.size(), 1U);
  EXPECT_EQ(Parsed.Problems[0].What, FuncmapProblem::Kind::Clash);
}

TEST(Funcmap, LeavesOrdinaryPercentSignsAlone) {
  EXPECT_EQ(parseFuncmap("U:1:50%41 %\n").Map.Markers[1].Name, "50%41 %");
  Funcmap Map;
  Map.Markers[1] = {MarkerKind::Scope, "50%41 %", "", 0};
  EXPECT_EQ(writeFuncmap(Map), "U:1:50%41 %\n");
}

TEST(Funcmap, AnyNameSurvivesARoundTrip) {
  const std::string Alphabet = "\0\n\r\t @%:;=0245AR\xC3\xA9"s;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937 Random(1);
  auto Text = [&](size_t Least) {
    std::string Made(Least + Random() % 8, ' ');
    for (char &C : Made)
      C = Alphabet[Random() % Alphabet.size()];
    return Made;
  };
  Funcmap Map;
  for (uint32_t Id = 1; Id <= 5000; ++Id)
    Map.Markers[Id] = {static_cast<MarkerKind>(Id % 3), Text(1), Text(0),
                       Id % 4};
  ParsedFuncmap Parsed = parseFuncmap(writeFuncmap(Map));
  EXPECT_TRUE(Parsed.Problems.empty());
  EXPECT_TRUE(Parsed.Map.Markers == Map.Markers);
}

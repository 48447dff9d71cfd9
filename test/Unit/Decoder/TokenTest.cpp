//===- TokenTest.cpp - What holds for the tokens of any trace -------------===//

#include "EachFormat.h"
#include "sqtt/Encoder/TraceText.h"

using namespace sqtt;
using namespace sqtt::test;

namespace {
struct TokenList {
  std::vector<Token> Tokens;
  uint64_t CoveredBits = 0;
};
} // namespace

static TokenList readTokens(Bytes Trace, const ChunkSizes &Next = wholeTrace) {
  TokenList Result;
  TokenReader Reader([&](const Token &T) {
    Result.Tokens.push_back(T);
    return true;
  });
  feedInChunks(Reader, Trace, Next);
  Result.CoveredBits = Reader.finish();
  return Result;
}

static auto fields(const Token &T) {
  return std::tuple(T.Layout->Name, T.Low, T.High, T.Time, T.BitOffset);
}

static void expectRoundTrip(TraceFormat Format, std::vector<uint8_t> Trace) {
  constexpr size_t LongestToken = 12;
  auto [Tokens, CoveredBits] = readTokens({Trace.data(), Trace.size()});
  ASSERT_GT(CoveredBits / 8 + LongestToken, Trace.size() - 1);
  std::string Text = ".format " + std::string(nameOf(Format)) + "\n";
  for (const Token &T : Tokens)
    Text.append(formatToken(Format, T)).append("\n");
  AssembledTrace Again = assembleTrace(Text);
  ASSERT_EQ(Again.Error, "") << "at line " << Again.Line;

  // The bits of a token that was cut short are not in the text.
  Trace.resize((CoveredBits + 7) / 8);
  if (CoveredBits % 8)
    Trace.back() &= 0xF;
  EXPECT_EQ(Again.Bytes, Trace);
}

using Tokens = EachFormat;
SQTT_TEST_EACH_FORMAT(Tokens);

TEST_P(Tokens, DoNotDependOnWhereChunksAreCut) {
  forTraces(3, [&](const GeneratedTrace &Trace) {
    TokenList Whole = readTokens(Trace.bytes());
    ASSERT_GT(Whole.Tokens.size(), 1000U);
    for (size_t MaxSize : {1, 20, 9000}) {
      TokenList Cut = readTokens(Trace.bytes(), chunksUpTo(MaxSize));
      EXPECT_EQ(Cut.CoveredBits, Whole.CoveredBits);
      ASSERT_EQ(Cut.Tokens.size(), Whole.Tokens.size());
      for (size_t I = 0; I < Cut.Tokens.size(); ++I)
        ASSERT_EQ(fields(Cut.Tokens[I]), fields(Whole.Tokens[I]));
    }
  });
}

TEST_P(Tokens, AssembleFromTheirTextToTheSameBytes) {
  forTraces(2, [](const GeneratedTrace &Trace) {
    expectRoundTrip(GetParam(), Trace.Data);
  });
}

// Random bits reach every token, and the bits that lie in no field.
TEST_P(Tokens, OfRandomBitsAssembleFromTheirTextToo) {
  forTraces({Condition::Clean}, 3, [&](GeneratedTrace &Trace) {
    Trace.Data.resize(16 * IdentityBytes);
    std::generate(Trace.Data.begin() + IdentityBytes, Trace.Data.end(),
                  [&] { return Rng.bits(); });
    expectRoundTrip(GetParam(), Trace.Data);
  });
}

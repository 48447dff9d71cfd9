//===- PlaceholderTest.cpp - The text of placeholders ---------------------===//

#include "sqtt/Analysis/Placeholder.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>
#include <random>

using namespace llvm;
using namespace sqtt;

static std::string reprinted(StringRef Text) {
  Expected<Placeholder> Parsed = Placeholder::parse(Text);
  return Parsed ? Parsed->str() : toString(Parsed.takeError());
}

TEST(Placeholder, ReadsWhatAFrontEndWouldWrite) {
  EXPECT_EQ(reprinted("enter  load A \n"), "enter load A");
  EXPECT_EQ(reprinted("exit load"), "exit");
  EXPECT_EQ(reprinted("point 100% $$"), "point 100%25 %24");
  EXPECT_EQ(reprinted("point (a)"), "point (a)");
}

TEST(Placeholder, KeepsEveryDetail) {
  for (StringRef Text :
       {"transition(function,id=3,clock=12:4) f@k.hip:3",
        "data(choice,id=1:2) a|b", "enter(pending)", "point(builtin) barrier",
        "address(masked,scattered,add=-8) addr_trace_buffer_load"})
    EXPECT_EQ(reprinted(Text), Text.str());
}

TEST(Placeholder, SaysWhatIsWrong) {
  EXPECT_EQ(reprinted("begin x"), "unknown operation \"begin\"");
  EXPECT_EQ(reprinted("enter"), "the name is missing");
  EXPECT_EQ(reprinted("enter(id=0) x"), "bad detail \"id=0\"");
  EXPECT_EQ(reprinted("enter(id=1:2) x"), "there must be one id for each name");
  EXPECT_EQ(reprinted("enter(id=1 x"), "')' is missing");
  EXPECT_EQ(reprinted("exit(pending)"), "only a user's name can vary");
  EXPECT_EQ(reprinted("address x"), "no address record has this name");
  EXPECT_EQ(reprinted("point x\ns_endpgm"), "it must be one line");
}

TEST(Placeholder, AnyNameStaysText) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937 Random(2);
  for (unsigned Round = 0; Round < 3000; ++Round) {
    Placeholder Marker(Placeholder::Enter);
    Marker.Named = Placeholder::Choice;
    for (unsigned Index = 0; Index < 2; ++Index)
      for (char &C : Marker.Names.emplace_back(1 + Random() % 6, ' '))
        C = static_cast<char>(Random() % (Round % 2 ? 256 : 64));
    std::string Text = Marker.str();
    ASSERT_TRUE(all_of(Text, [](char C) { return isPrint(C) && C != '$'; }));
    ASSERT_EQ(cantFail(Placeholder::parse(Text)).Names, Marker.Names) << Text;
  }
}

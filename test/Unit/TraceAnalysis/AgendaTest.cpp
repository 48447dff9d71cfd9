//===- AgendaTest.cpp - The queue of a replay -----------------------------===//

#include "TraceAnalysis/Replay/Agenda.h"
#include <gtest/gtest.h>
#include <random>
#include <set>
#include <tuple>

using namespace sqtt;

static auto keyOf(const Moment &Entry) {
  return std::tuple(Entry.Time, Entry.Order, Entry.Index);
}

TEST(Agenda, GivesMomentsInTheOrderOfASet) {
  for (unsigned Seed = 0; Seed < 20; ++Seed) {
    std::mt19937 Random(Seed);
    Agenda Pending;
    std::multiset<decltype(keyOf({}))> Expected;
    for (unsigned Round = 0; Round < 1000; ++Round) {
      // Few values make many ties.
      const int64_t Orders[] = {Moment::AtOnce, -1, 0, 1, Moment::OfPipe};
      Moment Added{int64_t(Random() % 4) - 1, Orders[Random() % 5],
                   Random() % 3};
      auto Action = Expected.empty() ? 0 : Random() % 3;
      if (Action == 0) {
        Pending.add(Added);
      } else {
        Moment First =
            Action == 1 ? Pending.exchangeFirst(Added) : Pending.takeFirst();
        ASSERT_EQ(keyOf(First), *Expected.begin()) << "seed " << Seed;
        Expected.erase(Expected.begin());
      }
      if (Action != 2)
        Expected.insert(keyOf(Added));
      ASSERT_EQ(Pending.empty(), Expected.empty());
    }
  }
}

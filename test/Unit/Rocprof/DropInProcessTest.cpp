//===- DropInProcessTest.cpp - Living in someone else's process -----------===//

#include "TinyElf.h"
#include <atomic>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace sqtt::test;

static bool stitches(const DropIn &Library, Handle Decoder) {
  Caller User;
  return User.parse(Library, Decoder) == Success && User.pcs() == KernelPcs;
}

/// Goes through the whole life of a handle.
static bool works(const DropIn &Library) {
  Handle Decoder;
  return Library.create(&Decoder) == Success &&
         TinyElf().load(Library, Decoder) == Success &&
         stitches(Library, Decoder) && Library.destroy(Decoder) == Success;
}

/// Whether \p Body returns true in a forked child.
template <typename Check> static bool holdsInChild(Check Body) {
  constexpr unsigned SecondsUntilHung = 120;
  pid_t Child = fork();
  if (Child == 0) {
    alarm(SecondsUntilHung);
    _exit(!Body());
  }
  int Result = -1;
  return Child > 0 && waitpid(Child, &Result, 0) == Child && Result == 0;
}

TEST(DropInProcess, ParsesOnOneHandleFromSeveralThreads) {
  constexpr int Threads = 8, Rounds = 25;
  DropIn Library;
  Handle Decoder;
  ASSERT_EQ(Library.create(&Decoder), Success);
  ASSERT_EQ(TinyElf().load(Library, Decoder), Success);
  // The first parses wait for each other, which they could not under a lock.
  std::atomic<int> Inside = 0, Good = 0;
  auto Work = [&](uint64_t Id) {
    Caller First;
    First.Answer = [&](RecordType Type) {
      for (Inside += Type == GfxipRecord; Inside < Threads;)
        std::this_thread::yield();
      return Success;
    };
    EXPECT_EQ(First.parse(Library, Decoder), Success);
    for (int Round = 0; Round < Rounds; ++Round)
      Good += TinyElf().load(Library, Decoder, Id) == Success &&
              stitches(Library, Decoder) &&
              Library.unload(Decoder, Id) == Success;
  };
  std::thread Workers[Threads];
  for (int I = 0; I < Threads; ++I)
    Workers[I] = std::thread(Work, 100 + I);
  for (std::thread &Worker : Workers)
    Worker.join();
  EXPECT_EQ(Good, Threads * Rounds);
  EXPECT_EQ(Library.destroy(Decoder), Success);
}

TEST(DropInProcess, DecodesInAChildForkedWhileAThreadUsesTheHandle) {
  DropIn Library;
  Handle Decoder;
  ASSERT_EQ(Library.create(&Decoder), Success);
  ASSERT_EQ(TinyElf().load(Library, Decoder), Success);
  // The thread must not be within the loader, whose lock a fork copies too.
  auto SetIsa =
      Library.find<Status(Handle, IsaCallback, void *)>("set_isa_callback");
  std::atomic<bool> IsDone = false;
  std::thread Busy([&] {
    while (!IsDone)
      SetIsa(Decoder, nullptr, nullptr);
  });
  for (int Round = 0; Round < 20 && !HasFailure(); ++Round)
    EXPECT_TRUE(holdsInChild(
        [&] { return stitches(Library, Decoder) && works(Library); }));
  IsDone = true;
  Busy.join();
  EXPECT_EQ(Library.destroy(Decoder), Success);
}

// The handler is registered before the library is opened, so it runs after any
// static destructor of the library.
TEST(DropInProcess, DecodesFromAnExitHandler) {
  constexpr int Decoded = 42;
  static const DropIn *Library;
  static Handle Decoder;
  auto Exit = [] {
    std::atexit([] {
      _exit(stitches(*Library, Decoder) && works(*Library) ? Decoded : 1);
    });
    Library = new DropIn;
    Library->create(&Decoder);
    TinyElf().load(*Library, Decoder);
    std::exit(!stitches(*Library, Decoder));
  };
  EXPECT_EXIT(Exit(), testing::ExitedWithCode(Decoded), "");
}

TEST(DropInProcess, CanBeClosedAndOpenedAgain) {
  for (int Round = 0; Round < 3; ++Round) {
    EXPECT_TRUE(works(DropIn()));
    EXPECT_FALSE(DropIn::isLoaded());
    // A handler for forks that outlived the library would crash here.
    EXPECT_TRUE(holdsInChild([] { return true; }));
  }
}

TEST(DropInProcess, PrintsNothing) {
  Caller Faulty({Prologue + "timestamp lost=1\n.kernel 0x200" + OneWave +
                 "wave_start count=32\n.bits 8 0x01"});
  Faulty.Buffers.emplace_back(64, 0xFF);
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  Status Parsed = Faulty.parseData(DropIn());
  Status Loaded = DropIn().load({}, 1, 0, 0, "not an ELF file", 15);
  bool Works = works(DropIn());
  std::string Errors = testing::internal::GetCapturedStderr();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  EXPECT_EQ(Errors, "");
  EXPECT_EQ(Parsed, InvalidShaderData);
  EXPECT_EQ(Loaded, InvalidArgument);
  EXPECT_TRUE(Works);
}

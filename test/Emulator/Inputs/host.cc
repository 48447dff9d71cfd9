// Runs a test kernel on the host: host KERNEL COUNT < input > output.

#include "kernel.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <ucontext.h>

static u32 In[InWords], Out[1 << 15], Count, Thread, Group;
static void (*Kernel)(const u32 *, u32 *, u32);
static ucontext_t Scheduler, Fibres[GroupSize];
static char Stacks[GroupSize][1 << 16];
static bool HasEnded[GroupSize];

u32 localId() { return Thread; }
u32 groupId() { return Group; }
void barrier() { swapcontext(&Fibres[Thread], &Scheduler); }

static void runThread() {
  Kernel(In, Out, Count);
  HasEnded[Thread] = true;
}

int main(int Argc, char **Argv) {
  if (Argc != 3 || !fread(In, sizeof In, 1, stdin))
    return 1;
  Kernel = reinterpret_cast<decltype(Kernel)>(dlsym(RTLD_DEFAULT, Argv[1]));
  Count = atoi(Argv[2]);
  for (Group = 0; Group < Groups; ++Group) {
    for (Thread = 0; Thread < GroupSize; ++Thread) {
      HasEnded[Thread] = false;
      getcontext(&Fibres[Thread]);
      Fibres[Thread].uc_stack = {Stacks[Thread], 0, sizeof Stacks[Thread]};
      Fibres[Thread].uc_link = &Scheduler;
      makecontext(&Fibres[Thread], runThread, 0);
    }
    for (u32 Running = 1; Running;)
      for (Running = Thread = 0; Thread < GroupSize; ++Thread)
        if (!HasEnded[Thread] && ++Running)
          swapcontext(&Scheduler, &Fibres[Thread]);
  }
  return !fwrite(Out, sizeof Out, 1, stdout);
}

//===- Heap.cpp - Set up malloc for a short run ---------------------------===//

#include "Heap.h"
#include "sqtt/TraceAnalysis/DispatchSelection.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/FileSystem.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

constexpr size_t Megabyte = 1 << 20, HugePageSize = 2 * Megabyte;

void sqtt::startHeapOnHugePages() {
  // Larger blocks get mappings of their own, which go back to the system when
  // they are freed.
  mallopt(M_MMAP_THRESHOLD, 4 * Megabyte);
  mallopt(M_TRIM_THRESHOLD, 16 * Megabyte);
  constexpr size_t Reserve = 12 * Megabyte, UsualPadding = Megabyte / 8;
  // A block that does not fit makes the heap grow by the reserve.
  mallopt(M_TOP_PAD, Reserve);
  char *EarlierEnd = static_cast<char *>(sbrk(0));
  void *volatile Block = std::malloc(Megabyte);
  auto Free = reinterpret_cast<uintptr_t>(Block);
  std::free(Block);
  mallopt(M_TOP_PAD, UsualPadding);
  char *End = static_cast<char *>(sbrk(0));
  // Another allocator has taken the place of glibc's.
  if (End == EarlierEnd)
    return;
  char *Begin =
      EarlierEnd + offsetToAlignedAddr(EarlierEnd, Align(HugePageSize));
  if (Begin >= End || madvise(Begin, End - Begin, MADV_HUGEPAGE) != 0)
    return;
  // The small pages before the first huge one are set aside, and never touched.
  size_t Gap = reinterpret_cast<uintptr_t>(Begin) - Free;
  [[maybe_unused]] static void *volatile SetAside = std::malloc(Gap);
}

void sqtt::shareHeapIfSmall(const DispatchSelection &Selection) {
  constexpr uint64_t MaxBytes = 4 * Megabyte;
  uint64_t Bytes = 0;
  for (const DispatchFiles &Files : Selection.Dispatches)
    for (const EngineFile &Engine : Files.Engines) {
      uint64_t Size = 0;
      if (sys::fs::file_size(Engine.File.path(), Size))
        return;
      Bytes += Size;
      if (Bytes > MaxBytes)
        return;
    }
  mallopt(M_ARENA_MAX, 1);
}

#else

void sqtt::startHeapOnHugePages() {}
void sqtt::shareHeapIfSmall(const DispatchSelection &) {}

#endif

//===- Buffer.cpp - An array that grows without a copy --------------------===//
//
// Page faults on fresh memory cost as much as decoding the records that fill
// it. So a large array gets a mapping of its own, in huge pages where the
// system has them.
//
//===----------------------------------------------------------------------===//

#include "sqtt/Decoder/Buffer.h"
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <sys/mman.h>

using namespace sqtt;

constexpr size_t LargestOnHeap = 256 << 10, HugePage = 2 << 20;

/// Only an aligned range can have huge pages.
static void *mapAligned(size_t Bytes) {
  void *Mapped = mmap(nullptr, Bytes + HugePage, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Mapped == MAP_FAILED)
    throw std::bad_alloc();
  size_t Skipped = -reinterpret_cast<uintptr_t>(Mapped) % HugePage;
  char *Aligned = static_cast<char *>(Mapped) + Skipped;
  if (Skipped)
    munmap(Mapped, Skipped);
  munmap(Aligned + Bytes, HugePage - Skipped);
  return Aligned;
}

void *detail::growBlock(void *Block, size_t &Bytes, size_t Needed,
                        bool InHugePages) {
  if (Needed <= LargestOnHeap) {
    size_t NewBytes = std::min(std::max(Needed, 4 * Bytes), LargestOnHeap);
    void *Grown = std::realloc(Block, NewBytes);
    if (!Grown)
      throw std::bad_alloc();
    Bytes = NewBytes;
    return Grown;
  }
  size_t NewBytes = (std::max(Needed, Bytes + Bytes / 2) + HugePage - 1) /
                    HugePage * HugePage;
  void *Grown = mapAligned(NewBytes);
  madvise(Grown, NewBytes, InHugePages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  if (Bytes <= LargestOnHeap) {
    std::copy_n(static_cast<char *>(Block), Bytes, static_cast<char *>(Grown));
    std::free(Block);
  } else if (mremap(Block, Bytes, NewBytes, MREMAP_MAYMOVE | MREMAP_FIXED,
                    Grown) == MAP_FAILED) {
    munmap(Grown, NewBytes);
    throw std::bad_alloc();
  }
  Bytes = NewBytes;
  return Grown;
}

void detail::freeBlock(void *Block, size_t Bytes) {
  if (Bytes <= LargestOnHeap)
    std::free(Block);
  else
    munmap(Block, Bytes);
}

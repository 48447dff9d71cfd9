//===- Heap.h - Set up malloc for a short run -------------------*- C++ -*-===//
//
// A small capture is decoded in a few hundredths of a second, and the system
// would take a fifth of that to hand out the heap one small page at a time.
// These functions do nothing unless the C library is glibc.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_TOOLS_SQTT_HEAP_H
#define SQTT_TOOLS_SQTT_HEAP_H

namespace sqtt {

class DispatchSelection;

/// Asks for huge pages for the first megabytes of the main thread's heap.
void startHeapOnHugePages();

/// Lets all threads use that heap if the traces of \p Selection are so small
/// that heaps of their own would cost more than waiting for each other does. It
/// has no effect once a second thread has allocated.
void shareHeapIfSmall(const DispatchSelection &Selection);

} // namespace sqtt

#endif // SQTT_TOOLS_SQTT_HEAP_H

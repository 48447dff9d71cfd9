//===- Handles.cpp - What a handle of the 0.2 interface holds -------------===//
//
// The table must work from an exit handler, so nothing in it has a static
// destructor. It must work in a forked child too, so a fork never copies a lock
// that is held.
//
//===----------------------------------------------------------------------===//

#include "Rocprof/Handles.h"
#include <pthread.h>

using namespace sqtt;
using namespace sqtt::rocprof;

static pthread_mutex_t TableLock = PTHREAD_MUTEX_INITIALIZER;
/// Exists only while there are handles, so that unloading leaks nothing.
static std::map<uint64_t, Settings> *Table = nullptr;
static uint64_t LastId = 0;

static void lock() { pthread_mutex_lock(&TableLock); }
static void unlock() { pthread_mutex_unlock(&TableLock); }

__attribute__((constructor)) static void guardForks() {
  pthread_atfork(lock, unlock, unlock);
}

namespace {
struct Locked {
  Locked() { lock(); }
  ~Locked() { unlock(); }
  Locked(const Locked &) = delete;
  Locked &operator=(const Locked &) = delete;
};
} // namespace

amd::Handle rocprof::createHandle() {
  Locked Guard;
  if (!Table)
    Table = new std::map<uint64_t, Settings>;
  Table->emplace(++LastId, Settings());
  return {LastId};
}

bool rocprof::destroyHandle(amd::Handle Decoder) {
  Locked Guard;
  if (!Table || !Table->erase(Decoder.Id))
    return false;
  if (Table->empty())
    delete std::exchange(Table, nullptr);
  return true;
}

amd::Status
rocprof::withSettings(amd::Handle Decoder,
                      const std::function<amd::Status(Settings &)> &Use) {
  Locked Guard;
  if (!Table || !Table->count(Decoder.Id))
    return amd::InvalidArgument;
  return Use(Table->at(Decoder.Id));
}

//===- Spool.cpp - Arrays that overflow into a file -----------------------===//

#include "Support/Files/Spool.h"
#include "Support/SignalCleanup.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;
using namespace sqtt;

Spool::~Spool() {
  if (File >= 0)
    ::close(File);
}

void Spool::openFile() {
  DeferredSignals UntilItHasNoName;
  SmallString<128> Path;
  Failure = sys::fs::createTemporaryFile("sqtt", "spool", File, Path);
  if (!Failure)
    Failure = sys::fs::remove(Path);
}

// A regular file takes part of a block only when it has no room for the rest.
void Spool::noteTransfer(ssize_t Bytes) {
  if (Bytes != BlockBytes)
    Failure = Bytes < 0 ? errnoAsErrorCode()
                        : std::make_error_code(std::errc::no_space_on_device);
}

Spool::BlockId Spool::write(const void *Block) {
  std::scoped_lock Guard(Lock);
  BlockId Id = Used;
  if (Free.empty()) {
    ++Used;
  } else {
    std::pop_heap(Free.begin(), Free.end(), std::greater());
    Id = Free.back();
    Free.pop_back();
  }
  if (Id < BlocksInMemory) {
    if (Id == Memory.size())
      Memory.push_back(std::make_unique<char[]>(BlockBytes));
    std::memcpy(Memory[Id].get(), Block, BlockBytes);
    return Id;
  }
  if (File < 0 && !Failure)
    openFile();
  if (!Failure)
    noteTransfer(::pwrite(File, Block, BlockBytes,
                          off_t(Id - BlocksInMemory) * off_t(BlockBytes)));
  return Id;
}

void Spool::read(BlockId Id, void *Block) {
  std::scoped_lock Guard(Lock);
  if (Id < BlocksInMemory) {
    std::memcpy(Block, Memory[Id].get(), BlockBytes);
    return;
  }
  if (!Failure)
    noteTransfer(::pread(File, Block, BlockBytes,
                         off_t(Id - BlocksInMemory) * off_t(BlockBytes)));
  if (Failure)
    std::memset(Block, 0, BlockBytes);
}

void Spool::release(ArrayRef<BlockId> Ids) {
  if (Ids.empty())
    return;
  std::scoped_lock Guard(Lock);
  for (BlockId Id : Ids) {
    Free.push_back(Id);
    std::push_heap(Free.begin(), Free.end(), std::greater());
  }
}

Error Spool::check() {
  std::scoped_lock Guard(Lock);
  if (!Failure)
    return Error::success();
  SmallString<128> Folder;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Folder);
  return createFileError(
      Folder, createStringError(
                  "cannot keep a temporary file here: " + Failure.message() +
                  "; set TMPDIR to a writable folder with enough room"));
}

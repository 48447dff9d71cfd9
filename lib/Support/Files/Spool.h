//===- Spool.h - Arrays that overflow into a file ---------------*- C++ -*-===//

#ifndef SQTT_LIB_SUPPORT_FILES_SPOOL_H
#define SQTT_LIB_SUPPORT_FILES_SPOOL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <mutex>

namespace sqtt {

/// Stores blocks of bytes. The first few megabytes stay in memory, and the rest
/// go to a temporary file that has no name, so nothing can leave it behind.
/// Several threads may use it at once.
class Spool {
public:
  static constexpr size_t BlockBytes = 1 << 14;
  using BlockId = uint32_t;

  Spool() = default;
  Spool(const Spool &) = delete;
  ~Spool();

  BlockId write(const void *Block);
  /// After a failure, this may give zeros.
  void read(BlockId Id, void *Block);
  void release(llvm::ArrayRef<BlockId> Ids);
  /// Fails if any block was lost.
  llvm::Error check();

private:
  static constexpr BlockId BlocksInMemory = 256;
  void openFile();
  void noteTransfer(ssize_t Bytes);

  std::mutex Lock;
  std::vector<std::unique_ptr<char[]>> Memory;
  /// A heap of the blocks that are free, with the lowest first.
  std::vector<BlockId> Free;
  BlockId Used = 0;
  int File = -1;
  std::error_code Failure;
};

/// An array of plain records that is written once and read in order. It holds
/// only one block itself.
// NOLINTBEGIN(readability-identifier-naming): the names of standard containers.
template <typename T> class SpooledArray {
  static_assert(std::is_trivially_copyable_v<T>);
  static constexpr size_t PerBlock = Spool::BlockBytes / sizeof(T);
  /// Room for a whole block, of which the last bytes may be unused.
  static constexpr size_t Room =
      PerBlock + (Spool::BlockBytes % sizeof(T) != 0);

public:
  explicit SpooledArray(Spool &Storage) : Storage(&Storage) {}
  SpooledArray(SpooledArray &&) = default;
  SpooledArray &operator=(SpooledArray &&) = delete;
  ~SpooledArray() { Storage->release(Blocks); }

  size_t size() const { return Blocks.size() * PerBlock + Tail.size(); }
  bool empty() const { return size() == 0; }
  void push_back(const T &Value) { append(&Value, 1); }
  void append(const T *Values, size_t Count) {
    while (Count) {
      size_t Taken = std::min(Count, PerBlock - Tail.size());
      Tail.insert(Tail.end(), Values, Values + Taken);
      Values += Taken;
      Count -= Taken;
      if (Tail.size() < PerBlock)
        return;
      Tail.resize(Room);
      Blocks.push_back(Storage->write(Tail.data()));
      Tail.clear();
    }
  }

  /// Reads the records in order. The array must not change meanwhile.
  class Reader {
  public:
    explicit Reader(const SpooledArray &Array) : Array(&Array) { load(); }
    Reader(Reader &&) = default;
    Reader &operator=(Reader &&) = default;

    const T &operator*() const { return *Next; }
    void operator++() {
      if (++Next == End)
        load();
    }
    bool atEnd() const { return Next == End; }
    bool operator!=(std::nullptr_t) const { return !atEnd(); }

  private:
    void load() {
      if (Loaded < Array->Blocks.size()) {
        Block.resize(Room);
        Array->Storage->read(Array->Blocks[Loaded], Block.data());
        End = (Next = Block.data()) + PerBlock;
      } else if (Loaded == Array->Blocks.size()) {
        End = (Next = Array->Tail.data()) + Array->Tail.size();
      }
      ++Loaded;
    }

    const SpooledArray *Array;
    std::vector<T> Block;
    const T *Next = nullptr, *End = nullptr;
    size_t Loaded = 0;
  };
  Reader begin() const { return Reader(*this); }
  std::nullptr_t end() const { return nullptr; }

private:
  Spool *Storage;
  std::vector<Spool::BlockId> Blocks;
  std::vector<T> Tail;
};
// NOLINTEND(readability-identifier-naming)

} // namespace sqtt

#endif

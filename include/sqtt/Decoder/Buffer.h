//===- Buffer.h - An array that grows without a copy ------------*- C++ -*-===//

#ifndef SQTT_DECODER_BUFFER_H
#define SQTT_DECODER_BUFFER_H

#include <cstddef>

#include <cstring>
#include <type_traits>
#include <utility>

namespace sqtt {

namespace detail {
/// Grows \p Block, which has \p Bytes bytes, to at least \p Needed, and sets
/// \p Bytes to its new size. Throws std::bad_alloc if there is no memory.
void *growBlock(void *Block, size_t &Bytes, size_t Needed, bool InHugePages);
void freeBlock(void *Block, size_t Bytes);
} // namespace detail

/// A vector of plain records. It grows in place, so a wave of gigabytes is
/// never held twice, and it leaves new elements uninitialised.
// NOLINTBEGIN(readability-identifier-naming): the names of standard containers.
template <typename T> class Buffer {
  static_assert(std::is_trivially_copyable_v<T> &&
                (sizeof(T) & (sizeof(T) - 1)) == 0);

public:
  Buffer() = default;
  Buffer(const Buffer &Other) {
    resize(Other.Size);
    if (Size)
      std::memcpy(static_cast<void *>(Data), Other.Data, Size * sizeof(T));
  }
  Buffer(Buffer &&Other) noexcept { swap(Other); }
  Buffer &operator=(Buffer Other) noexcept {
    swap(Other);
    return *this;
  }
  ~Buffer() { detail::freeBlock(Data, Capacity * sizeof(T)); }

  void swap(Buffer &Other) noexcept {
    std::swap(Data, Other.Data);
    std::swap(Size, Other.Size);
    std::swap(Capacity, Other.Capacity);
  }

  size_t size() const { return Size; }
  size_t capacity() const { return Capacity; }
  bool empty() const { return Size == 0; }
  T *data() { return Data; }
  const T *data() const { return Data; }
  T *begin() { return Data; }
  T *end() { return Data + Size; }
  const T *begin() const { return Data; }
  const T *end() const { return Data + Size; }
  T &operator[](size_t Index) { return Data[Index]; }
  const T &operator[](size_t Index) const { return Data[Index]; }
  T &back() { return Data[Size - 1]; }
  const T &back() const { return Data[Size - 1]; }

  /// Huge pages make a large array quicker to fill, but they round its memory
  /// up to megabytes.
  void reserve(size_t Count, bool InHugePages = true) {
    if (Count <= Capacity)
      return;
    size_t Bytes = Capacity * sizeof(T);
    Data = static_cast<T *>(
        detail::growBlock(Data, Bytes, Count * sizeof(T), InHugePages));
    Capacity = Bytes / sizeof(T);
  }
  void resize(size_t Count) {
    reserve(Count);
    Size = Count;
  }
  void clear() { Size = 0; }
  void push_back(T Value) {
    reserve(Size + 1);
    Data[Size++] = Value;
  }
  void pop_back() { --Size; }
  void append(const T *First, size_t Count) {
    resize(Size + Count);
    if (Count)
      std::memcpy(static_cast<void *>(end() - Count), First, Count * sizeof(T));
  }
  /// Removes the first \p Count elements.
  void drop_front(size_t Count) {
    Size -= Count;
    if (Count && Size)
      std::memmove(static_cast<void *>(Data), Data + Count, Size * sizeof(T));
  }

private:
  T *Data = nullptr;
  size_t Size = 0, Capacity = 0;
};
// NOLINTEND(readability-identifier-naming)

} // namespace sqtt

#endif // SQTT_DECODER_BUFFER_H

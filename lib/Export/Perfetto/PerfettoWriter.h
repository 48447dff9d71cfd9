//===- PerfettoWriter.h - Perfetto's protobuf packets -----------*- C++ -*-===//
//
// The few messages of Perfetto's schema that a timeline needs, on one packet
// sequence. Any text may be given: it is made printable here.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_EXPORT_PERFETTO_PERFETTOWRITER_H
#define SQTT_LIB_EXPORT_PERFETTO_PERFETTOWRITER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"
#include <map>
#include <memory>

namespace sqtt::perfetto {

/// Fields in protobuf's encoding.
class Message {
public:
  Message &number(unsigned Field, uint64_t Value);
  Message &bytes(unsigned Field, llvm::StringRef Value);
  Message &message(unsigned Field, const Message &Value) {
    return bytes(Field, Value.Data);
  }

  llvm::SmallString<96> Data;

private:
  void varint(uint64_t Value);
};

struct Track {
  /// 0 for the track above all others, which is not written.
  uint64_t Id = 0;
  /// The time of its last event. An earlier one is moved here, so that damage
  /// cannot pair an end with the wrong begin.
  uint64_t Latest = 0;
  /// For its user: the cycle from which another wave may have it.
  int64_t FreeFrom = INT64_MIN;
  /// By rank.
  std::map<unsigned, std::unique_ptr<Track>> Children;

  Track *child(unsigned Rank) const {
    auto It = Children.find(Rank);
    return It == Children.end() ? nullptr : It->second.get();
  }
};

class Writer;

/// An event's name and its debug annotations. All text but that of rareName()
/// is interned, and so kept in memory.
class Details {
public:
  explicit Details(Writer &Out) : Out(&Out) {}

  Details &name(llvm::StringRef Category, llvm::StringRef Name);
  Details &rareName(llvm::StringRef Category, llvm::StringRef Name);
  Details &number(llvm::StringRef Key, int64_t Value);
  Details &address(llvm::StringRef Key, uint64_t Value);
  Details &words(llvm::StringRef Key, llvm::ArrayRef<uint32_t> Values);
  /// These two add nothing for an empty text, or false.
  Details &text(llvm::StringRef Key, llvm::StringRef Value);
  Details &flag(llvm::StringRef Key, bool Value);

private:
  friend Writer;
  Details &annotate(llvm::StringRef Key, Message &Value);

  Writer *Out;
  Message Fields;
};

class Writer {
public:
  explicit Writer(llvm::raw_ostream &OS);

  /// The child of \p Parent with that \p Rank, by which children are shown. It
  /// is written when it is first asked for. With \p Unit it holds a counter.
  Track &track(Track &Parent, unsigned Rank, const llvm::Twine &Name,
               llvm::StringRef Unit = "");

  // Times are in nanoseconds.
  void begin(Track &On, uint64_t Time, const Details &Of);
  void end(Track &On, uint64_t Time, const Details &Of);
  void instant(Track &On, uint64_t Time, const Details &Of);
  void count(Track &On, uint64_t Time, uint64_t Value);

  Details details() { return Details(*this); }

private:
  friend Details;
  struct TextTable {
    unsigned Field;
    llvm::StringMap<uint64_t> Ids = {};
  };
  uint64_t intern(TextTable &In, llvm::StringRef Text);
  void event(Track &On, uint64_t Time, unsigned Type, const Message &Fields);
  void write(Message &Packet);

  llvm::raw_ostream &OS;
  uint64_t Tracks = 0;
  TextTable Categories, Names, Keys, Texts;
};

} // namespace sqtt::perfetto

#endif // SQTT_LIB_EXPORT_PERFETTO_PERFETTOWRITER_H

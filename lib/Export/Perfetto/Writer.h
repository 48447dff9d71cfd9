//===- Writer.h - Perfetto's protobuf packets -------------------*- C++ -*-===//
//
// The few messages of Perfetto's schema that a timeline needs, on one packet
// sequence. Any text may be given: it is made printable here.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_EXPORT_PERFETTO_WRITER_H
#define SQTT_LIB_EXPORT_PERFETTO_WRITER_H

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
    return bytes(Field, Value.Encoded);
  }

  llvm::SmallString<96> Encoded;

private:
  void varint(uint64_t Value);
};

struct Track {
  /// The root of all tracks has the id 0, and is not written.
  uint64_t Id = 0;
  /// The time of the track's last event. An earlier event is moved to this
  /// time, so that damage cannot pair an end with the wrong begin.
  uint64_t Latest = 0;
  /// The cycle from which another wave may use the track. The writer ignores
  /// it.
  int64_t FreeFrom = INT64_MIN;
  /// The child tracks, by their ranks.
  std::map<unsigned, std::unique_ptr<Track>> Children;

  Track *child(unsigned Rank) const {
    auto It = Children.find(Rank);
    return It == Children.end() ? nullptr : It->second.get();
  }
};

class Writer;

/// An event's name and its debug annotations. All text except that of
/// uniqueName() is interned, and so stays in memory.
class EventFields {
public:
  explicit EventFields(Writer &Out) : Out(&Out) {}

  EventFields &name(llvm::StringRef Category, llvm::StringRef Name);
  EventFields &uniqueName(llvm::StringRef Category, llvm::StringRef Name);
  EventFields &number(llvm::StringRef Key, int64_t Value);
  EventFields &address(llvm::StringRef Key, uint64_t Value);
  EventFields &words(llvm::StringRef Key, llvm::ArrayRef<uint32_t> Values);
  /// These two add nothing for an empty text, or for false.
  EventFields &text(llvm::StringRef Key, llvm::StringRef Value);
  EventFields &flag(llvm::StringRef Key, bool Value);

private:
  friend Writer;
  EventFields &annotate(llvm::StringRef Key, Message &Value);

  Writer *Out;
  Message Fields;
};

class Writer {
public:
  explicit Writer(llvm::raw_ostream &OS);

  /// Returns the child of \p Parent that has \p Rank, and writes it if it is
  /// new. Children are shown in order of rank. With \p Unit, the track holds a
  /// counter.
  Track &track(Track &Parent, unsigned Rank, const llvm::Twine &Name,
               llvm::StringRef Unit = "");

  // Times are in nanoseconds.
  void begin(Track &Target, uint64_t Time, const EventFields &Event);
  void end(Track &Target, uint64_t Time, const EventFields &Event);
  void instant(Track &Target, uint64_t Time, const EventFields &Event);
  void count(Track &Target, uint64_t Time, uint64_t Value);

  EventFields details() { return EventFields(*this); }

private:
  friend EventFields;
  struct TextTable {
    unsigned Field;
    llvm::StringMap<uint64_t> Ids = {};
  };
  uint64_t intern(TextTable &Table, llvm::StringRef Text);
  void event(Track &Target, uint64_t Time, unsigned Type,
             const Message &Fields);
  void write(Message &Packet);

  llvm::raw_ostream &OS;
  uint64_t Tracks = 0;
  TextTable Categories, Names, Keys, Texts;
};

} // namespace sqtt::perfetto

#endif // SQTT_LIB_EXPORT_PERFETTO_WRITER_H

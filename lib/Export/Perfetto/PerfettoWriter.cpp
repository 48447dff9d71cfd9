//===- PerfettoWriter.cpp - Perfetto's protobuf packets -------------------===//

#include "Export/Perfetto/PerfettoWriter.h"
#include "Support/Text.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;
using namespace sqtt::perfetto;

// The numbers of the schema's fields and values, by message.
// clang-format off
namespace {
namespace trace { constexpr unsigned Packet = 1; }
namespace packet {
constexpr unsigned Timestamp = 8, Sequence = 10, Event = 11, Interned = 12,
                   Flags = 13, Descriptor = 60, IsFirst = 87;
constexpr unsigned StateCleared = 1, NeedsState = 2;
} // namespace packet
namespace descriptor {
constexpr unsigned Id = 1, Name = 2, Parent = 5, Counter = 8, Ordering = 11,
                   Rank = 12, Merging = 15;
constexpr unsigned ByRank = 3, NeverMerge = 2;
} // namespace descriptor
namespace counter { constexpr unsigned UnitName = 6; }
namespace track_event {
constexpr unsigned CategoryId = 3, Annotation = 4, Type = 9, NameId = 10,
                   TrackId = 11, Name = 23, Value = 30;
constexpr unsigned Begin = 1, End = 2, Instant = 3, Count = 4;
} // namespace track_event
namespace annotation {
constexpr unsigned KeyId = 1, Bool = 2, Int = 4, Pointer = 7, Element = 12,
                   TextId = 17;
} // namespace annotation
namespace interned {
constexpr unsigned Categories = 1, Names = 2, Keys = 3, Texts = 29;
constexpr unsigned EntryId = 1, EntryText = 2;
} // namespace interned
} // namespace
// clang-format on

void Message::varint(uint64_t Value) {
  constexpr size_t Longest = 10;
  size_t Size = Data.size();
  Data.resize_for_overwrite(Size + Longest);
  Data.truncate(Size +
                encodeULEB128(Value, reinterpret_cast<uint8_t *>(&Data[Size])));
}

Message &Message::number(unsigned Field, uint64_t Value) {
  varint(Field << 3);
  varint(Value);
  return *this;
}

Message &Message::bytes(unsigned Field, StringRef Value) {
  constexpr unsigned HasLength = 2;
  varint(Field << 3 | HasLength);
  varint(Value.size());
  Data += Value;
  return *this;
}

Details &Details::name(StringRef Category, StringRef Name) {
  Fields.number(track_event::CategoryId, Out->intern(Out->Categories, Category))
      .number(track_event::NameId, Out->intern(Out->Names, Name));
  return *this;
}

Details &Details::rareName(StringRef Category, StringRef Name) {
  Fields.number(track_event::CategoryId, Out->intern(Out->Categories, Category))
      .bytes(track_event::Name, printable(Name));
  return *this;
}

Details &Details::annotate(StringRef Key, Message &Value) {
  Fields.message(track_event::Annotation,
                 Value.number(annotation::KeyId, Out->intern(Out->Keys, Key)));
  return *this;
}

Details &Details::number(StringRef Key, int64_t Value) {
  return annotate(Key, Message().number(annotation::Int, Value));
}

Details &Details::address(StringRef Key, uint64_t Value) {
  return annotate(Key, Message().number(annotation::Pointer, Value));
}

Details &Details::words(StringRef Key, ArrayRef<uint32_t> Values) {
  Message List;
  for (uint32_t Value : Values)
    List.message(annotation::Element, Message().number(annotation::Int, Value));
  return annotate(Key, List);
}

Details &Details::text(StringRef Key, StringRef Value) {
  if (Value.empty())
    return *this;
  return annotate(Key, Message().number(annotation::TextId,
                                        Out->intern(Out->Texts, Value)));
}

Details &Details::flag(StringRef Key, bool Value) {
  return Value ? annotate(Key, Message().number(annotation::Bool, 1)) : *this;
}

Writer::Writer(raw_ostream &OS)
    : OS(OS), Categories{interned::Categories}, Names{interned::Names},
      Keys{interned::Keys}, Texts{interned::Texts} {
  write(Message()
            .number(packet::Flags, packet::StateCleared)
            .number(packet::IsFirst, 1));
}

void Writer::write(Message &Packet) {
  Packet.number(packet::Sequence, 1);
  OS << Message().message(trace::Packet, Packet).Data;
}

uint64_t Writer::intern(TextTable &In, StringRef Text) {
  auto [It, IsNew] = In.Ids.try_emplace(Text, In.Ids.size() + 1);
  if (IsNew) {
    Message Entry;
    Entry.number(interned::EntryId, It->second)
        .bytes(interned::EntryText, printable(Text));
    write(Message().message(packet::Interned,
                            Message().message(In.Field, Entry)));
  }
  return It->second;
}

Track &Writer::track(Track &Parent, unsigned Rank, const Twine &Name,
                     StringRef Unit) {
  std::unique_ptr<Track> &Own = Parent.Children[Rank];
  if (Own)
    return *Own;
  Own = std::make_unique<Track>();
  Own->Id = ++Tracks;
  Message Fields;
  Fields.number(descriptor::Id, Own->Id)
      .bytes(descriptor::Name, printable(Name.str()));
  if (Parent.Id)
    Fields.number(descriptor::Parent, Parent.Id).number(descriptor::Rank, Rank);
  if (Unit.empty())
    Fields.number(descriptor::Ordering, descriptor::ByRank)
        .number(descriptor::Merging, descriptor::NeverMerge);
  else
    Fields.message(descriptor::Counter,
                   Message().bytes(counter::UnitName, Unit));
  write(Message().message(packet::Descriptor, Fields));
  return *Own;
}

void Writer::event(Track &On, uint64_t Time, unsigned Type,
                   const Message &Fields) {
  On.Latest = std::max(On.Latest, Time);
  Message Event = Fields, Packet;
  Event.number(track_event::Type, Type).number(track_event::TrackId, On.Id);
  write(Packet.number(packet::Timestamp, On.Latest)
            .number(packet::Flags, packet::NeedsState)
            .message(packet::Event, Event));
}

void Writer::begin(Track &On, uint64_t Time, const Details &Of) {
  event(On, Time, track_event::Begin, Of.Fields);
}

void Writer::end(Track &On, uint64_t Time, const Details &Of) {
  event(On, Time, track_event::End, Of.Fields);
}

void Writer::instant(Track &On, uint64_t Time, const Details &Of) {
  event(On, Time, track_event::Instant, Of.Fields);
}

void Writer::count(Track &On, uint64_t Time, uint64_t Value) {
  event(On, Time, track_event::Count,
        Message().number(track_event::Value, Value));
}

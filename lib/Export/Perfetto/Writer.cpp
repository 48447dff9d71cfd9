//===- Writer.cpp - Perfetto's protobuf packets ---------------------------===//

#include "Export/Perfetto/Writer.h"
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
  size_t Size = Encoded.size();
  Encoded.resize_for_overwrite(Size + Longest);
  Encoded.truncate(
      Size + encodeULEB128(Value, reinterpret_cast<uint8_t *>(&Encoded[Size])));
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
  Encoded += Value;
  return *this;
}

EventFields &EventFields::name(StringRef Category, StringRef Name) {
  Fields.number(track_event::CategoryId, Out->intern(Out->Categories, Category))
      .number(track_event::NameId, Out->intern(Out->Names, Name));
  return *this;
}

EventFields &EventFields::uniqueName(StringRef Category, StringRef Name) {
  Fields.number(track_event::CategoryId, Out->intern(Out->Categories, Category))
      .bytes(track_event::Name, printable(Name));
  return *this;
}

EventFields &EventFields::annotate(StringRef Key, Message &Value) {
  Fields.message(track_event::Annotation,
                 Value.number(annotation::KeyId, Out->intern(Out->Keys, Key)));
  return *this;
}

EventFields &EventFields::number(StringRef Key, int64_t Value) {
  return annotate(Key, Message().number(annotation::Int, Value));
}

EventFields &EventFields::address(StringRef Key, uint64_t Value) {
  return annotate(Key, Message().number(annotation::Pointer, Value));
}

EventFields &EventFields::words(StringRef Key, ArrayRef<uint32_t> Values) {
  Message List;
  for (uint32_t Value : Values)
    List.message(annotation::Element, Message().number(annotation::Int, Value));
  return annotate(Key, List);
}

EventFields &EventFields::text(StringRef Key, StringRef Value) {
  if (Value.empty())
    return *this;
  return annotate(Key, Message().number(annotation::TextId,
                                        Out->intern(Out->Texts, Value)));
}

EventFields &EventFields::flag(StringRef Key, bool Value) {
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
  OS << Message().message(trace::Packet, Packet).Encoded;
}

uint64_t Writer::intern(TextTable &Table, StringRef Text) {
  auto [It, IsNew] = Table.Ids.try_emplace(Text, Table.Ids.size() + 1);
  if (IsNew) {
    Message Entry;
    Entry.number(interned::EntryId, It->second)
        .bytes(interned::EntryText, printable(Text));
    write(Message().message(packet::Interned,
                            Message().message(Table.Field, Entry)));
  }
  return It->second;
}

Track &Writer::track(Track &Parent, unsigned Rank, const Twine &Name,
                     StringRef Unit) {
  std::unique_ptr<Track> &Child = Parent.Children[Rank];
  if (Child)
    return *Child;
  Child = std::make_unique<Track>();
  Child->Id = ++Tracks;
  Message Fields;
  Fields.number(descriptor::Id, Child->Id)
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
  return *Child;
}

void Writer::event(Track &Target, uint64_t Time, unsigned Type,
                   const Message &Fields) {
  Target.Latest = std::max(Target.Latest, Time);
  Message Event = Fields, Packet;
  Event.number(track_event::Type, Type).number(track_event::TrackId, Target.Id);
  write(Packet.number(packet::Timestamp, Target.Latest)
            .number(packet::Flags, packet::NeedsState)
            .message(packet::Event, Event));
}

void Writer::begin(Track &Target, uint64_t Time, const EventFields &Event) {
  event(Target, Time, track_event::Begin, Event.Fields);
}

void Writer::end(Track &Target, uint64_t Time, const EventFields &Event) {
  event(Target, Time, track_event::End, Event.Fields);
}

void Writer::instant(Track &Target, uint64_t Time, const EventFields &Event) {
  event(Target, Time, track_event::Instant, Event.Fields);
}

void Writer::count(Track &Target, uint64_t Time, uint64_t Value) {
  event(Target, Time, track_event::Count,
        Message().number(track_event::Value, Value));
}

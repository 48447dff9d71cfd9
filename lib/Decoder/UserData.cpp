//===- UserData.cpp - What the profiler tells the decoder -----------------===//

#include "Decoder/UserData.h"

using namespace sqtt;
using namespace user_data;

void UserData::write(const RegisterWrite &Write) {
  if (Write.Address == PacketRegister)
    packetWord(Write);
  else if (Write.Address == ClockRegister && Format == TraceFormat::Gfx9)
    clockWord(Write);
}

void UserData::enable() {
  IsEnabled = true;
  if (PairBeforeEnabling)
    Out.add(*PairBeforeEnabling);
}

void UserData::packetWord(const RegisterWrite &Write) {
  uint32_t Word = Write.Data;
  if (!IsEnabled && Word == EnableWord) {
    NextField.reset();
    PairBeforeEnabling.reset();
    ClockWordsLeft = 0;
    enable();
    return;
  }
  if (std::optional<uint8_t> Type = std::exchange(NextField, std::nullopt)) {
    if (*Type == Flags) {
      loadOrUnload(Write);
    } else if (*Type < NoValue) {
      Staged[Write.pipeIndex()][*Type] = Word;
      StagedInARow |= 1U << *Type;
    }
    return;
  }
  uint32_t Op = Word & 0xFF, Type = Word >> 8 & 0xF, Extra = Word >> 12;
  if (Op == CodeObject && Extra == 0) {
    if (Type != NoValue)
      NextField = Type;
    return;
  }
  StagedInARow = 0;
  if (IsEnabled && Op == AgentInfo && Type == 0)
    Out.Summary.ReferenceHz = uint64_t(1000) * Extra;
  if (IsEnabled && Op == AgentInfo && Type == 1)
    Out.Summary.CounterInterval = Extra;
}

void UserData::loadOrUnload(const RegisterWrite &Write) {
  // Some profilers send the enabling word to only one engine of each XCC. A
  // whole load packet enables the protocol too, since no driver's markers look
  // like one.
  constexpr unsigned AllFields =
      1 << SizeLow | 1 << SizeHigh | 1 << AddressLow | 1 << AddressHigh;
  if ((std::exchange(StagedInARow, 0) & AllFields) == AllFields && !IsEnabled)
    enable();
  if (!IsEnabled)
    return;

  const uint32_t *Fields = Staged[Write.pipeIndex()];
  auto Join = [&](ObjectField High, ObjectField Low) {
    return uint64_t(Fields[High]) << 32 | Fields[Low];
  };
  Event Record = Write.event(EventKind::CodeObjectLoad);
  Record.IsPerPipe = Format == TraceFormat::Gfx9;
  LoadedObject &Object = Record.Object;
  Object.Id = Write.Data >> 2 ? Write.Data >> 2 : Join(IdHigh, IdLow);
  if (Write.Data & 1) {
    std::optional<LoadedObject> Unloaded = Out.Objects.unload(Object.Id);
    if (!Unloaded)
      return;
    Record.Kind = EventKind::CodeObjectUnload;
    Object = *Unloaded;
  } else {
    Object.Address = Join(AddressHigh, AddressLow);
    // rocprofv2 sends the low half twice.
    Object.Size = Fields[SizeHigh] == Fields[SizeLow] ? Fields[SizeLow]
                                                      : Join(SizeHigh, SizeLow);
    if (!Out.load(Object, Write.Data & 2))
      return;
  }
  Out.add(Record);
}

void UserData::clockWord(const RegisterWrite &Write) {
  uint32_t Word = Write.Data;
  if (ClockWordsLeft == 0) {
    bool OnlyPlainPacket = !IsEnabled || Out.Policy.IgnoresShortClockPackets;
    if (OnlyPlainPacket && Word != header(ClockReading))
      return;
    ClockOpcode = Word & 0xFF;
    ClockWordIndex = 0;
    ClockWordsLeft = Word >> 12;
    if (ClockWordsLeft == 0)
      ClockWordsLeft = ClockOpcode == ClockReading        ? 3
                       : ClockOpcode == ShortClockReading ? 1
                                                          : 0;
    return;
  }
  --ClockWordsLeft;
  uint32_t Index = ClockWordIndex++;
  if (ClockOpcode == ClockReading && Index < 2) {
    (Index == 0 ? ReferenceLow : ReferenceHigh) = Word;
    return;
  }
  bool IsFreshReading = (ClockOpcode == ClockReading && Index == 2) ||
                        (ClockOpcode == ShortClockReading && Index == 0);
  if (!IsFreshReading)
    return;
  ReferenceHigh += Word < ReferenceLow;
  ReferenceLow = Word;
  ClockPair Pair{Write.Time, uint64_t(ReferenceHigh) << 32 | Word};
  if (IsEnabled)
    Out.add(Pair);
  else
    PairBeforeEnabling = Pair;
}

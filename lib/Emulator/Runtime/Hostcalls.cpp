//===- Hostcalls.cpp - The host's side of printf and assert ---------------===//

#include "Emulator/Runtime/Hostcalls.h"
#include "Emulator/Runtime/Printf.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace sqtt::emulator;

/// A wave holds one packet at a time, and the machine has fewer waves than
/// this.
constexpr uint64_t PacketCount = 512;

/// The first six fields and the layout of a packet are ROCm's. A link on a
/// stack is a packet's index with a tag above it, or 0 at the bottom.
struct Hostcalls::Buffer {
  uint64_t HeadersAddress, PayloadsAddress, DoorbellAddress, FreeStack,
      ReadyStack, IndexMask;
  /// An HSA signal. It has no mailbox, so ringing it sends no interrupt.
  uint64_t Doorbell[8];
  struct Header {
    uint64_t Next, Lanes;
    uint32_t Service, IsWaiting;
  } Headers[PacketCount];
  Slot Payloads[PacketCount][64];
};

Hostcalls::Hostcalls(Memory &Global)
    : Address(Global.add({"the buffer for host calls",
                          std::vector<uint8_t>(sizeof(Buffer))})) {
  auto &Shared = *reinterpret_cast<Buffer *>(Global.at(Address).Bytes.data());
  Shared.HeadersAddress = Address + offsetof(Buffer, Headers);
  Shared.PayloadsAddress = Address + offsetof(Buffer, Payloads);
  Shared.DoorbellAddress = Address + offsetof(Buffer, Doorbell);
  Shared.IndexMask = PacketCount - 1;
  for (uint64_t Index = 0; Index < PacketCount; ++Index)
    Shared.Headers[Index].Next =
        std::exchange(Shared.FreeStack, PacketCount | Index);
}

// The first word of a slot says how many of the others continue which message.
Error Hostcalls::continueMessage(Slot &Words, const PrintHandler &Print) {
  constexpr uint64_t Begins = 1, Ends = 2, LengthShift = 5, IdShift = 8;
  if (Words[0] & Begins) {
    Words[0] = (Words[0] & maxUIntN(IdShift) & ~Begins) | NextMessage
                                                              << IdShift;
    Messages.try_emplace(NextMessage++);
  }
  auto Message = Messages.find(Words[0] >> IdShift);
  if (Message == Messages.end())
    return createStringError("it continues a printf that was never begun");
  Message->second.append(reinterpret_cast<const char *>(&Words[1]),
                         8 * (Words[0] >> LengthShift & 7));
  if (!(Words[0] & Ends))
    return Error::success();
  // A message begins with a word that chooses the stream.
  StringRef Bytes = Message->second;
  std::string Text = formatPrintf(Bytes.substr(8));
  Print(Text, Bytes.starts_with("\1"));
  Words[0] = Text.size();
  Messages.erase(Message);
  return Error::success();
}

Error Hostcalls::serve(Memory &Global, const PrintHandler &Print) {
  constexpr uint32_t PrintfService = 2;
  auto &Shared = *reinterpret_cast<Buffer *>(Global.at(Address).Bytes.data());
  for (uint64_t Link = std::exchange(Shared.ReadyStack, 0); Link;) {
    Buffer::Header &Packet = Shared.Headers[Link % PacketCount];
    if (!std::exchange(Packet.IsWaiting, 0))
      return createStringError("the buffer for host calls is damaged");
    if (Packet.Service != PrintfService)
      return createStringError("it calls service " + Twine(Packet.Service) +
                               " of the host, and only printf is emulated");
    for (unsigned Lane = 0; Lane < 64; ++Lane)
      if (Packet.Lanes >> Lane & 1)
        if (Error Err = continueMessage(
                Shared.Payloads[Link % PacketCount][Lane], Print))
          return Err;
    Link = Packet.Next;
  }
  return Error::success();
}

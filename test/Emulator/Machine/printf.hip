// The host's side of printf. This file stands in for the device library; RealCode/printf.hip has the real one.

// RUN: rm -rf %t.out
// RUN: for cpu in gfx942 gfx1201; do \
// RUN:   %hip %device --offload-arch=$cpu -O2 -fno-builtin %s -o %t.hsaco && \
// RUN:   sqtt-run %t.hsaco --kernel print --group-size 2 -o %t.out | FileCheck %s --match-full-lines --strict-whitespace \
// RUN:   || exit 1; done
//      CHECK:lane 0: -5 4294967291 fb|  1.50|ab  |100% \x1B
// CHECK-NEXT:lane 1: -5 4294967291 fb|  1.50|ab  |100% \x1B
// CHECK-NEXT:no argument for no argument for Waves: 1.{{.*}}

// RUN: not sqtt-run %t.hsaco --kernel fail --group-size 1 -o %t.out 2>&1 > /dev/null | FileCheck %s --check-prefix=ASSERT
// ASSERT:      it is false
// ASSERT-NEXT: error: {{.*}} the kernel trapped

// RUN: not sqtt-run %t.hsaco --kernel allocate -o %t.out 2>&1 | FileCheck %s --check-prefix=HEAP
// HEAP: error: {{.*}} the emulator lacks malloc and new

#define DEVICE static __attribute__((device))
using Word = unsigned long;

struct Header {
  Word Next, Lanes;
  unsigned Service, Control;
};
struct Buffer {
  volatile Header *Headers;
  volatile Word (*Payloads)[64][8];
  Word Doorbell, Free, Ready, IndexMask;
};

DEVICE Word hiddenArgument(unsigned Offset) {
  return ((const Word *)__builtin_amdgcn_implicitarg_ptr())[Offset / 8];
}

/// Sends one word of a message. There is one wave, so one packet will do.
DEVICE Word send(Word Descriptor, Word Value) {
  auto *Shared = (volatile Buffer *)hiddenArgument(80);
  Word Link = Shared->Free, Index = Link & Shared->IndexMask;
  volatile Word *Slot = Shared->Payloads[Index][__builtin_amdgcn_workitem_id_x()];
  volatile Header &Packet = Shared->Headers[Index];
  Slot[0] = Descriptor | 1 << 5, Slot[1] = Value;
  Packet.Next = 0, Packet.Lanes = __builtin_amdgcn_ballot_w64(true), Packet.Service = 2, Packet.Control = 1;
  Shared->Ready = Link;
  while (Packet.Control)
    ;
  return Slot[0];
}

template <unsigned Size, typename... Words>
DEVICE void message(Word Stream, const char (&Format)[Size], Words... Arguments) {
  Word Descriptor = send(1, Stream);
  for (unsigned Start = 0; Start < Size; Start += 8) {
    Word Packed = 0;
    for (unsigned Byte = 0; Byte < 8 && Start + Byte < Size; ++Byte)
      Packed |= Word(Format[Start + Byte]) << 8 * Byte;
    send(Descriptor | (sizeof...(Words) || Start + 8 < Size ? 0 : 2), Packed);
  }
  unsigned Left = sizeof...(Words);
  (send(Descriptor | (--Left ? 0 : 2), Arguments), ...);
}

extern "C" __attribute__((global)) void print() {
  message(0, "lane %d: %d %u %hhx|%*.2f|%-4s|100%% %c\n", __builtin_amdgcn_workitem_id_x(), -5U, -5U, -5U, 6,
          __builtin_bit_cast(Word, 1.5), 'a' | 'b' << 8, 27);
  message(0, "no argument for %s\n");
}

extern "C" __attribute__((global)) void fail() {
  message(1, "it is false\n");
  __builtin_trap();
}

extern "C" __attribute__((global)) void allocate() { *(volatile int *)(hiddenArgument(96) + 64) = 1; }

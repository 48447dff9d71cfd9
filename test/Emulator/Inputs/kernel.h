// What a test kernel needs, on the GPU and on the host. Each kernel is
//
//   KERNEL(name) { ... In[...] ... Out[...] ... Count ... }
//
// On the host its threads are fibres, which change at barriers.

#ifndef SQTT_TEST_EXECUTION_KERNEL_H
#define SQTT_TEST_EXECUTION_KERNEL_H

#include <sqtt/markers.h>

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;
using Pair = u32 __attribute__((ext_vector_type(2)));

constexpr u32 GroupSize = 96, Groups = 3, Threads = GroupSize * Groups,
              InWords = 4096;

#ifdef __HIP__
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))
#define KERNEL(Name)                                                           \
  extern "C" __attribute__((global)) void Name(const u32 *In, u32 *Out,        \
                                               u32 Count)
#define INLINE static DEVICE inline __attribute__((always_inline))
INLINE u32 localId() { return __builtin_amdgcn_workitem_id_x(); }
INLINE u32 groupId() { return __builtin_amdgcn_workgroup_id_x(); }
INLINE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#else
#define DEVICE
#define SHARED static
#define KERNEL(Name) extern "C" void Name(const u32 *In, u32 *Out, u32 Count)
#define INLINE static inline
u32 localId();
u32 groupId();
void barrier();
#endif

#define OUT_OF_LINE static DEVICE __attribute__((noinline))
INLINE u32 globalId() { return groupId() * GroupSize + localId(); }
INLINE u32 bitsOf(float Real) {
  return Real == Real ? __builtin_bit_cast(u32, Real) : 1;
}

#endif // SQTT_TEST_EXECUTION_KERNEL_H

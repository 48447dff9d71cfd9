//===- Hot.h - Compile a loop for newer processors too ----------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_HOT_H
#define SQTT_LIB_DECODER_HOT_H

/// For the function given to runHot(), and for the large ones that it calls.
#define SQTT_INLINE __attribute__((always_inline)) inline

namespace sqtt {

#ifdef __x86_64__
template <auto Loop, typename... Arguments>
__attribute__((target("avx2,bmi,bmi2"),
               noinline)) auto runWithAvx2(Arguments... Given) {
  return Loop(Given...);
}
#endif

template <auto Loop, typename... Arguments>
__attribute__((noinline)) auto runPlainly(Arguments... Given) {
  return Loop(Given...);
}

/// Calls \p Loop, compiled for the best instructions that this processor has.
template <auto Loop, typename... Arguments> auto runHot(Arguments... Given) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return runWithAvx2<Loop>(Given...);
#endif
  return runPlainly<Loop>(Given...);
}

} // namespace sqtt

#endif // SQTT_LIB_DECODER_HOT_H

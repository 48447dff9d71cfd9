//===- Hot.h - Compile a loop for newer processors too ----------*- C++ -*-===//

#ifndef SQTT_LIB_DECODER_HOT_H
#define SQTT_LIB_DECODER_HOT_H

/// Marks the function that is given to runHot(), and the large ones that it
/// calls, so that they are compiled with its instruction set.
#define SQTT_INLINE __attribute__((always_inline)) inline

namespace sqtt {

#ifdef __x86_64__
template <auto Loop, typename... Arguments>
__attribute__((target("avx2,bmi,bmi2"),
               noinline)) auto runWithAvx2(Arguments... Args) {
  return Loop(Args...);
}
#endif

template <auto Loop, typename... Arguments>
__attribute__((noinline)) auto runPlainly(Arguments... Args) {
  return Loop(Args...);
}

/// Calls \p Loop, compiled for the best instructions that this processor has.
template <auto Loop, typename... Arguments> auto runHot(Arguments... Args) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    return runWithAvx2<Loop>(Args...);
#endif
  return runPlainly<Loop>(Args...);
}

} // namespace sqtt

#endif // SQTT_LIB_DECODER_HOT_H

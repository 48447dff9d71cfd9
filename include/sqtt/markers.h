/*===- markers.h - Thread-trace markers for device code -----------*- C -*-===*\
|*
|* For C, C++, HIP, OpenCL and OpenMP offload. Define SQTT_ENABLED=1 or
|* AMD_SQTT_MARKER_ENABLE=1 to switch markers on.
|*
|*   sqtt_marker_enter("name");  sqtt_marker_exit("name");
|*   sqtt_marker_point("name");  sqtt_marker_data("name", value);
|*   SQTT_SCOPE("name");         a scope until the end of the block
|*   sqtt_marker_enter_id(7);    sqtt_marker_exit_id(7);
|*   sqtt_marker_point_id(7);
|*
|* With a literal name of up to 128 bytes, these need nothing but clang 17 or
|* later. Any other name, and sqtt::ScopedMarker, need the SQTT passes, and
|* fail to link without them. Switched off, and in host code, a call makes no
|* code and, like assert, does not evaluate its arguments.
|*
\*===----------------------------------------------------------------------===*/

#ifndef SQTT_MARKERS_H
#define SQTT_MARKERS_H

/* The names here are AMD's, and the header is C. */
/* NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier) */

#define SQTT_FLAG_EXIT_PREV 1U
#define SQTT_FLAG_ENTER 2U
#define AMD_SQTT_MARKER_FLAG_EXIT_PREV SQTT_FLAG_EXIT_PREV
#define AMD_SQTT_MARKER_FLAG_ENTER SQTT_FLAG_ENTER

#ifndef SQTT_ENABLED
#define SQTT_ENABLED 0
#endif
#ifndef AMD_SQTT_MARKER_ENABLE
#define AMD_SQTT_MARKER_ENABLE 0
#endif

/* The header alone would send real markers, whatever this macro said. */
#ifdef SQTT_MARKER_MODE
#error "SQTT_MARKER_MODE is no macro: set it in the environment of sqtt-cc"
#endif

/* HIP defines __AMDGCN__ for the host as well. */
#if (SQTT_ENABLED || AMD_SQTT_MARKER_ENABLE) && defined(__AMDGCN__) &&         \
    (defined(__HIP_DEVICE_COMPILE__) || !defined(__HIP__))
#define SQTT_MARKERS_ACTIVE 1
#else
#define SQTT_MARKERS_ACTIVE 0
#endif

#ifdef __HIP__
#define SQTT_DETAIL_ANYWHERE __attribute__((host, device))
#else
#define SQTT_DETAIL_ANYWHERE
#endif

/* AMD's header gives its users these types. hipRTC and a bare GPU target have
 * no C library to take them from. */
#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__)
#elif defined(__HIPCC_RTC__) || (defined(__AMDGCN__) && __STDC_HOSTED__ &&     \
                                 !defined(__HIP__) && !defined(_OPENMP))
__extension__ typedef __UINT32_TYPE__ uint32_t;
#else
#include <stdint.h>
#endif

#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__)
typedef __constant const char *sqtt_marker_name;
#else
typedef const char *sqtt_marker_name;
#endif

/* Each call is a macro that begins with this, so that `::` may stand before it.
 */
#ifdef __cplusplus
typedef void sqtt_marker_detail_void;
#else
#define sqtt_marker_detail_void(...) ((void)(__VA_ARGS__))
#endif

#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__)
/* The macros name functions in an attribute and in parentheses, which OpenCL
 * takes for uses of their addresses. No pointer to a function is made. */
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#endif

#if SQTT_MARKERS_ACTIVE

/* Without debug information of its own, a marker gets the line of its call. */
#define SQTT_DETAIL_INLINE                                                     \
  SQTT_DETAIL_ANYWHERE __inline__                                              \
      __attribute__((always_inline, nodebug, nothrow))
#define SQTT_DETAIL_HELPER static __attribute__((unused)) SQTT_DETAIL_INLINE
#define SQTT_DETAIL_SENTINEL SQTT_DETAIL_ANYWHERE __attribute__((nothrow))

/* The calls come to these if the name is not a literal. Nothing defines them:
 * the passes find the name, and replace the call. */
#ifdef __cplusplus
extern "C" {
#endif
SQTT_DETAIL_SENTINEL void sqtt_marker_enter(sqtt_marker_name name);
/* Closes the innermost scope. The name is only for the reader. */
SQTT_DETAIL_SENTINEL void sqtt_marker_exit(sqtt_marker_name name);
SQTT_DETAIL_SENTINEL void sqtt_marker_point(sqtt_marker_name name);
/* Sends the value of the first active lane. */
SQTT_DETAIL_SENTINEL void sqtt_marker_data(sqtt_marker_name name,
                                           unsigned value);
#ifdef __cplusplus
}
#endif

#include "detail/marker-code.h"

SQTT_DETAIL_HELPER void sqtt_marker_enter_id(unsigned id) {
  sqtt_marker_detail_word(id << 2 | SQTT_FLAG_ENTER);
}
SQTT_DETAIL_HELPER void sqtt_marker_exit_id(unsigned id) {
  (void)id;
  sqtt_marker_detail_word(SQTT_FLAG_EXIT_PREV);
}
SQTT_DETAIL_HELPER void sqtt_marker_point_id(unsigned id) {
  sqtt_marker_detail_word(id << 2);
}

#ifdef __cplusplus
extern "C++" {
SQTT_DETAIL_HELPER void(sqtt_marker_enter)(unsigned id) {
  sqtt_marker_enter_id(id);
}
SQTT_DETAIL_HELPER void(sqtt_marker_exit)(unsigned id) {
  sqtt_marker_exit_id(id);
}
SQTT_DETAIL_HELPER void(sqtt_marker_point)(unsigned id) {
  sqtt_marker_point_id(id);
}
}
#endif

SQTT_DETAIL_HELPER void sqtt_marker_detail_leave(const void *guard) {
  (void)guard;
  sqtt_marker_exit("");
}
#define SQTT_DETAIL_JOIN(a, b) a##b
#define SQTT_DETAIL_SCOPE(number, ...)                                         \
  __attribute__((cleanup(sqtt_marker_detail_leave), unused)) const char        \
  SQTT_DETAIL_JOIN(sqtt_scope_, number) = (sqtt_marker_enter(__VA_ARGS__), 0)
#define SQTT_DETAIL_NUMBERED_SCOPE(number, ...)                                \
  SQTT_DETAIL_SCOPE(number, __VA_ARGS__)
/* From 22 on, clang's -pedantic warns of __COUNTER__. */
#define SQTT_SCOPE(...)                                                        \
  _Pragma("clang diagnostic push")                                             \
      _Pragma("clang diagnostic ignored \"-Wpedantic\"")                       \
          SQTT_DETAIL_NUMBERED_SCOPE(__COUNTER__, __VA_ARGS__)                 \
              _Pragma("clang diagnostic pop")

#else /* !SQTT_MARKERS_ACTIVE */

#define SQTT_DETAIL_INLINE SQTT_DETAIL_ANYWHERE inline

/* These take the arguments that the real calls take, and are never called. */
#define SQTT_DETAIL_UNUSED                                                     \
  static SQTT_DETAIL_ANYWHERE __inline__ __attribute__((unused))
#ifdef __cplusplus
extern "C++" {
#endif
SQTT_DETAIL_UNUSED void sqtt_marker_enter(sqtt_marker_name name) { (void)name; }
SQTT_DETAIL_UNUSED void sqtt_marker_exit(sqtt_marker_name name) { (void)name; }
SQTT_DETAIL_UNUSED void sqtt_marker_point(sqtt_marker_name name) { (void)name; }
SQTT_DETAIL_UNUSED void sqtt_marker_data(sqtt_marker_name name,
                                         unsigned value) {
  (void)name;
  (void)value;
}
SQTT_DETAIL_UNUSED void sqtt_marker_enter_id(unsigned id) { (void)id; }
SQTT_DETAIL_UNUSED void sqtt_marker_exit_id(unsigned id) { (void)id; }
SQTT_DETAIL_UNUSED void sqtt_marker_point_id(unsigned id) { (void)id; }
#ifdef __cplusplus
SQTT_DETAIL_UNUSED void sqtt_marker_enter(unsigned) {}
SQTT_DETAIL_UNUSED void sqtt_marker_exit(unsigned) {}
SQTT_DETAIL_UNUSED void sqtt_marker_point(unsigned) {}
}
#endif

/* The arguments count as used, and there is no code even at -O0. */
#define SQTT_DETAIL_SKIP(function, ...)                                        \
  sqtt_marker_detail_void(0 ? (function)(__VA_ARGS__) : (void)0)

#define sqtt_marker_enter(...) SQTT_DETAIL_SKIP(sqtt_marker_enter, __VA_ARGS__)
#define sqtt_marker_exit(...) SQTT_DETAIL_SKIP(sqtt_marker_exit, __VA_ARGS__)
#define sqtt_marker_point(...) SQTT_DETAIL_SKIP(sqtt_marker_point, __VA_ARGS__)
#define sqtt_marker_data(...) SQTT_DETAIL_SKIP(sqtt_marker_data, __VA_ARGS__)
#define sqtt_marker_enter_id(...)                                              \
  SQTT_DETAIL_SKIP(sqtt_marker_enter_id, __VA_ARGS__)
#define sqtt_marker_exit_id(...)                                               \
  SQTT_DETAIL_SKIP(sqtt_marker_exit_id, __VA_ARGS__)
#define sqtt_marker_point_id(...)                                              \
  SQTT_DETAIL_SKIP(sqtt_marker_point_id, __VA_ARGS__)
#define SQTT_SCOPE(...) sqtt_marker_enter(__VA_ARGS__)

#endif /* SQTT_MARKERS_ACTIVE */

/* AMD's other spelling of the same calls. */
#define amd_sqtt_marker_enter_string sqtt_marker_enter
#define amd_sqtt_marker_exit_string sqtt_marker_exit
#define amd_sqtt_marker_point_string sqtt_marker_point
#define amd_sqtt_marker_data_string sqtt_marker_data
#define amd_sqtt_marker_enter_id sqtt_marker_enter_id
#define amd_sqtt_marker_exit() sqtt_marker_exit_id(0)
#define amd_sqtt_marker_point_id sqtt_marker_point_id

#if defined(__cplusplus) && !defined(__OPENCL_CPP_VERSION__)
namespace sqtt {
/* Units that switch markers on and off must not share one definition. */
#if SQTT_MARKERS_ACTIVE
inline namespace markers_on {
#else
inline namespace markers_off {
#endif

/* A scope for as long as the object lives. Switched off it makes no code at -O1
 * and above; SQTT_SCOPE makes none at any level. */
class ScopedMarker {
public:
  SQTT_DETAIL_INLINE explicit ScopedMarker(const char *name) {
    sqtt_marker_enter(name);
  }
  SQTT_DETAIL_INLINE ~ScopedMarker() { sqtt_marker_exit(""); }
  ScopedMarker(const ScopedMarker &) = delete;
  ScopedMarker &operator=(const ScopedMarker &) = delete;
};

} /* inline namespace */
} /* namespace sqtt */
#endif

/* NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier) */

#endif /* SQTT_MARKERS_H */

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
|* Named markers need the SQTT passes, and fail to link without them. Switched
|* off, and in host code, each is a macro that makes no code and, like assert,
|* does not evaluate its arguments.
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

#if SQTT_MARKERS_ACTIVE

/* Without debug information of its own, a marker gets the line of its call. */
#define SQTT_DETAIL_INLINE                                                     \
  SQTT_DETAIL_ANYWHERE __inline__ __attribute__((always_inline, nodebug))
#define SQTT_DETAIL_HELPER static __attribute__((unused)) SQTT_DETAIL_INLINE
#define SQTT_DETAIL_SENTINEL SQTT_DETAIL_ANYWHERE __attribute__((nothrow))

#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__)
typedef __constant const char *sqtt_marker_name;
/* SQTT_SCOPE names a function in an attribute, which OpenCL takes for a use of
 * its address. No pointer to a function is made. */
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#else
typedef const char *sqtt_marker_name;
#endif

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

SQTT_DETAIL_HELPER void sqtt_marker_detail_word(unsigned word) {
  __builtin_amdgcn_sched_barrier(0);
  __builtin_amdgcn_s_ttracedata((int)word);
  __builtin_amdgcn_sched_barrier(0);
}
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
SQTT_DETAIL_HELPER void sqtt_marker_enter(unsigned id) {
  sqtt_marker_enter_id(id);
}
SQTT_DETAIL_HELPER void sqtt_marker_exit(unsigned id) {
  sqtt_marker_exit_id(id);
}
SQTT_DETAIL_HELPER void sqtt_marker_point(unsigned id) {
  sqtt_marker_point_id(id);
}
}
#endif

SQTT_DETAIL_HELPER void sqtt_marker_detail_leave(const void *guard) {
  (void)guard;
  sqtt_marker_exit("");
}
#define SQTT_DETAIL_JOIN(a, b) a##b
#define SQTT_DETAIL_SCOPE(name, number)                                        \
  __attribute__((cleanup(sqtt_marker_detail_leave), unused)) const char        \
  SQTT_DETAIL_JOIN(sqtt_scope_, number) = (sqtt_marker_enter(name), 0)
#define SQTT_DETAIL_NUMBERED_SCOPE(name, number) SQTT_DETAIL_SCOPE(name, number)
#define SQTT_SCOPE(name) SQTT_DETAIL_NUMBERED_SCOPE(name, __COUNTER__)

#else /* !SQTT_MARKERS_ACTIVE */

#define SQTT_DETAIL_INLINE SQTT_DETAIL_ANYWHERE inline
/* Counts as a use of x, and makes no code even at -O0. */
#define SQTT_DETAIL_IGNORE(x) ((void)sizeof((void)(x), 0))

#define sqtt_marker_enter(name) SQTT_DETAIL_IGNORE(name)
#define sqtt_marker_exit(name) SQTT_DETAIL_IGNORE(name)
#define sqtt_marker_point(name) SQTT_DETAIL_IGNORE(name)
#define sqtt_marker_data(name, value)                                          \
  SQTT_DETAIL_IGNORE(((void)(name), (value)))
#define sqtt_marker_enter_id(id) SQTT_DETAIL_IGNORE(id)
#define sqtt_marker_exit_id(id) SQTT_DETAIL_IGNORE(id)
#define sqtt_marker_point_id(id) SQTT_DETAIL_IGNORE(id)
#define SQTT_SCOPE(name) SQTT_DETAIL_IGNORE(name)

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

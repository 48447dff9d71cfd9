/*===- marker-code.h - Markers that need no compiler plugin -------*- C -*-===*\
|*
|* The inline assembly behind <sqtt/markers.h>. Do not include it yourself.
|*
|* A marker with a literal name is complete as it stands: it gives the name to
|* the assembler as numbers, and the assembler derives the id and writes the
|* funcmap's row. The id is a hash of the row, so units agree on it however they
|* are compiled, split and linked.
|*
|* The SQTT passes know each block by its first line, and replace it with a
|* placeholder (lib/Analysis/HeaderMarkers.cpp). That file relies on the first
|* lines, the order of the operands, and the names of two functions here.
|*
\*===----------------------------------------------------------------------===*/

#ifndef SQTT_DETAIL_MARKER_CODE_H
#define SQTT_DETAIL_MARKER_CODE_H

/* NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier) */
/* The formatter would break lines of assembly apart. */
/* clang-format off */

/* sqtt-cc defines this where only its own link can keep markers from changing a
 * kernel's results, and that link removes the directive. */
#ifdef SQTT_DETAIL_NEEDS_GUARDED_LINK
#define SQTT_DETAIL_CHECK_LINK "\n.error \"sqtt-cc compiled this code, and must link it too\""
#else
#define SQTT_DETAIL_CHECK_LINK ""
#endif

/* LLVM adds no waits inside assembly. docs/design/compiler.md explains these. */
#ifdef __GFX9__
#define SQTT_DETAIL_TRACE_M0 SQTT_DETAIL_CHECK_LINK "\n\ts_nop 0\n\ts_ttracedata"
#else
#define SQTT_DETAIL_TRACE_M0 SQTT_DETAIL_CHECK_LINK "\n\ts_nop 3\n\ts_ttracedata"
#endif

#ifdef __GFX10__
#define SQTT_DETAIL_BEFORE_M0 "\n\ts_waitcnt_depctr 0xffe3"
#else
#define SQTT_DETAIL_BEFORE_M0 ""
#endif

#if defined(__GFX10__)
#define SQTT_DETAIL_BEFORE_LANE_READ "\n\ts_mov_b32 null, 0"
#elif defined(__GFX11__)
#define SQTT_DETAIL_BEFORE_LANE_READ                                           \
  "\n\ts_mov_b32 %[lane], 0\n\ts_waitcnt_depctr 0xfffe"
#else
#define SQTT_DETAIL_BEFORE_LANE_READ ""
#endif

#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define SQTT_DETAIL_SEND_EXIT "\n\ts_ttracedata_imm 1"
#else
#define SQTT_DETAIL_SEND_EXIT "\n\ts_mov_b32 m0, 1" SQTT_DETAIL_TRACE_M0
#endif

/* Keeps arithmetic inside its scope. LLVM 20's scheduler may never end on such a
 * barrier under -g, and a header cannot tell whether -g was given. */
#if __clang_major__ == 20
#define SQTT_DETAIL_BOUNDARY (void)0
#else
#define SQTT_DETAIL_BOUNDARY __builtin_amdgcn_sched_barrier(0)
#endif
SQTT_DETAIL_HELPER void sqtt_marker_detail_boundary(void) {
  SQTT_DETAIL_BOUNDARY;
}

/* A payload is mixed with this, so that it is a value which the kernel does not
 * use. lib/Transforms/Lower/PrivateOperands.h says which fault of LLVM that avoids. */
SQTT_DETAIL_HELPER unsigned sqtt_marker_detail_zero(void) {
  unsigned zero;
  __asm__ __volatile__("; sqtt-header zero" : "=s"(zero) : "0"(0U));
  return zero;
}

/* Defines the symbol that a unit with ids from the passes has too. Such an id
 * could be a numeric marker's, so a link of both fails. A linker accepts several
 * definitions that are all the same number. */
#define SQTT_DETAIL_IDS                                                        \
  "__sqtt_marker_ids__link_several_units_with_sqtt_cc_or_SQTT_DEFER_and_full_LTO"
#define SQTT_DETAIL_CLAIM_IDS                                                  \
  "\n.ifndef .Lsqtt_numeric\n.set .Lsqtt_numeric, 1"                           \
  "\n.globl " SQTT_DETAIL_IDS "\n.hidden " SQTT_DETAIL_IDS                     \
  "\n.equiv " SQTT_DETAIL_IDS ", 1\n.endif"

/* A numeric marker. If lanes differ, LLVM takes the first one's word for M0. */
SQTT_DETAIL_HELPER void sqtt_marker_detail_word(unsigned word) {
  SQTT_DETAIL_BOUNDARY;
  __asm__ __volatile__("; sqtt-header word" SQTT_DETAIL_CLAIM_IDS
                       SQTT_DETAIL_TRACE_M0
                       :
                       : "{m0}"(word));
  SQTT_DETAIL_BOUNDARY;
}

/* SQTT_DETAIL_DECLARE_TEXT declares sqtt_text_: the text of a name if the front
 * end knows it, and otherwise null. SQTT_DETAIL_LENGTH is then its length. */
#if defined(__OPENCL_CPP_VERSION__)
#define SQTT_DETAIL_DECLARE_TEXT(...) const sqtt_marker_name sqtt_text_ = 0
#define SQTT_DETAIL_LENGTH 0UL
#elif defined(__OPENCL_C_VERSION__)
/* OpenCL has no strlen for constant memory, so only an array will do. */
#define SQTT_DETAIL_DECLARE_TEXT(...)                                          \
  typedef __typeof__(__VA_ARGS__) sqtt_array_;                                 \
  const sqtt_marker_name sqtt_text_ = __builtin_choose_expr(                   \
      __builtin_constant_p(__VA_ARGS__) &&                                     \
          !__builtin_types_compatible_p(sqtt_array_,                           \
                                        __typeof__(&(__VA_ARGS__)[0])),        \
      __VA_ARGS__, 0)
#define SQTT_DETAIL_LENGTH (sizeof(sqtt_array_) - 1)
#else
#ifdef __cplusplus
extern "C++" {
SQTT_DETAIL_HELPER constexpr const char *
sqtt_marker_detail_text(const char *name) {
  return name;
}
/* A numeric marker has no text. */
SQTT_DETAIL_HELPER constexpr const char *sqtt_marker_detail_text(unsigned) {
  return nullptr;
}
}
#define SQTT_DETAIL_NULL nullptr
#else
#define sqtt_marker_detail_text(...) (__VA_ARGS__)
#define SQTT_DETAIL_NULL 0
#endif
#define SQTT_DETAIL_DECLARE_TEXT(...)                                          \
  const char *const sqtt_text_ = __builtin_choose_expr(                        \
      __builtin_constant_p(                                                    \
          __builtin_strlen(sqtt_marker_detail_text(__VA_ARGS__))),             \
      (__VA_ARGS__), SQTT_DETAIL_NULL)
#define SQTT_DETAIL_LENGTH __builtin_strlen(sqtt_text_)
#endif

/* Any other name is left to the passes. The front end folds this test, as it
 * does any condition that is an integer, so only one arm makes code. */
#define SQTT_DETAIL_TEXT_FITS                                                  \
  (sqtt_text_ && SQTT_DETAIL_LENGTH > 0 && SQTT_DETAIL_LENGTH <= 128)

/* The operands that hold sqtt_text_: its length, and 16 numbers of 8 bytes. */
#define SQTT_DETAIL_BYTE(at, place)                                            \
  ((at) + (place) < SQTT_DETAIL_LENGTH                                         \
       ? (sqtt_text_[(at) + (place)] & 255UL) << 8 * (place)                   \
       : 0UL)
#define SQTT_DETAIL_8_BYTES(at)                                                \
  "i"(SQTT_DETAIL_BYTE(at, 0) | SQTT_DETAIL_BYTE(at, 1) |                      \
      SQTT_DETAIL_BYTE(at, 2) | SQTT_DETAIL_BYTE(at, 3) |                      \
      SQTT_DETAIL_BYTE(at, 4) | SQTT_DETAIL_BYTE(at, 5) |                      \
      SQTT_DETAIL_BYTE(at, 6) | SQTT_DETAIL_BYTE(at, 7))
#define SQTT_DETAIL_32_BYTES(at)                                               \
  SQTT_DETAIL_8_BYTES(at), SQTT_DETAIL_8_BYTES((at) + 8),                      \
      SQTT_DETAIL_8_BYTES((at) + 16), SQTT_DETAIL_8_BYTES((at) + 24)
#define SQTT_DETAIL_TEXT_OPERANDS                                              \
  SQTT_DETAIL_32_BYTES(0), SQTT_DETAIL_32_BYTES(32), SQTT_DETAIL_32_BYTES(64), \
      SQTT_DETAIL_32_BYTES(96), [length] "i"(SQTT_DETAIL_LENGTH)
/* How the assembly refers to the 16 numbers, after one output or two. */
#define SQTT_DETAIL_2_TO_16                                                    \
  "%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16"
#define SQTT_DETAIL_TEXT_AFTER_1 "%1," SQTT_DETAIL_2_TO_16
#define SQTT_DETAIL_TEXT_AFTER_2 SQTT_DETAIL_2_TO_16 ",%17"

/* Sets .Lsqtt_id to a hash of `text` and of `kind`. It always has nine digits,
 * far from the ids that people and the passes give out. */
#define SQTT_DETAIL_SET_ID(kind, text)                                         \
  "\n.set .Lsqtt_id, " #kind "\n.irp bytes, " text                             \
  "\n.set .Lsqtt_id, (.Lsqtt_id ^ \\bytes) * 0x2545F4914F6CDD1D"               \
  "\n.set .Lsqtt_id, .Lsqtt_id ^ ((.Lsqtt_id >> 32) & 0xFFFFFFFF)"             \
  "\n.endr"                                                                    \
  "\n.set .Lsqtt_id, 100000000 + (.Lsqtt_id & 0xFFFFFFFFFFFF) %% 900000000"

/* The start of a row, such as "U:123456789:". */
#define SQTT_DETAIL_ROW_START(letter)                                          \
  "\n.ascii \"" letter ":\""                                                   \
  "\n.irp unit, 100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1" \
  "\n.byte 48 + .Lsqtt_id / \\unit %% 10"                                      \
  "\n.endr"                                                                    \
  "\n.ascii \":\""

/* The name, with the funcmap's escapes for LF, CR, %, @ and a last blank. */
#define SQTT_DETAIL_ROW_NAME(text)                                             \
  "\n.set .Lsqtt_left, %[length]"                                              \
  "\n.irp bytes, " text "\n.irp shift, 0, 8, 16, 24, 32, 40, 48, 56"           \
  "\n.set .Lsqtt_c, (\\bytes >> \\shift) & 255"                                \
  "\n.set .Lsqtt_left, .Lsqtt_left - 1"                                        \
  "\n.if .Lsqtt_c == 10 || .Lsqtt_c == 13"                                   \
  "\n.byte 37, 48, 55 + .Lsqtt_c"                                              \
  "\n.elseif .Lsqtt_c == 37 || .Lsqtt_c == 64 || "                         \
  "(.Lsqtt_left == 0 && (.Lsqtt_c == 9 || .Lsqtt_c == 32))"                  \
  "\n.byte 37, 48 + .Lsqtt_c / 16, 48 + .Lsqtt_c %% 16"                        \
  "\n.elseif .Lsqtt_c"                                                         \
  "\n.byte .Lsqtt_c"                                                           \
  "\n.endif\n.endr\n.endr"                                                     \
  "\n.byte 10"

/* Writes a name's rows, once in an object, and sends its header. The section is
 * retained, and stands apart from one that the passes may have made. */
#define SQTT_DETAIL_SEND_HEADER(kind, text, letter, more_rows, flags)          \
  SQTT_DETAIL_SET_ID(kind, text)                                               \
  "\n.ifndef \".Lsqtt_row_" #kind "_" text "\""                                \
  "\n.set \".Lsqtt_row_" #kind "_" text "\", 1"                                \
  "\n.pushsection .sqtt_funcmap, \"aR\", @progbits, unique, 20000"             \
  SQTT_DETAIL_ROW_START(letter) SQTT_DETAIL_ROW_NAME(text) more_rows           \
  "\n.popsection\n.endif" SQTT_DETAIL_BEFORE_M0                                \
  "\n\ts_mov_b32 m0, .Lsqtt_id * 4 + " #flags SQTT_DETAIL_TRACE_M0

/* M0 is an output because LLVM warns of a clobber of it. */
#define SQTT_DETAIL_NAMED(operation, kind, letter, flags, ...)                 \
  sqtt_marker_detail_void(__extension__({                                      \
    SQTT_DETAIL_DECLARE_TEXT(__VA_ARGS__);                                     \
    if (SQTT_DETAIL_TEXT_FITS) {                                               \
      unsigned sqtt_m0_;                                                       \
      sqtt_marker_detail_boundary();                                           \
      __asm__ __volatile__("; sqtt-header " #operation                         \
                           SQTT_DETAIL_SEND_HEADER(kind,                       \
                               SQTT_DETAIL_TEXT_AFTER_1, letter, "", flags)    \
                           : "=&{m0}"(sqtt_m0_)                                \
                           : SQTT_DETAIL_TEXT_OPERANDS                         \
                           : "memory");                                        \
      sqtt_marker_detail_boundary();                                           \
    } else {                                                                   \
      (sqtt_marker_##operation)(__VA_ARGS__);                                  \
    }                                                                          \
  }))

#define sqtt_marker_enter(...) SQTT_DETAIL_NAMED(enter, 1, "U", 2, __VA_ARGS__)
#define sqtt_marker_point(...) SQTT_DETAIL_NAMED(point, 2, "P", 0, __VA_ARGS__)

#define sqtt_marker_exit(...)                                                  \
  sqtt_marker_detail_void(__extension__({                                      \
    SQTT_DETAIL_DECLARE_TEXT(__VA_ARGS__);                                     \
    if (!!sqtt_text_) {                                                        \
      unsigned sqtt_m0_;                                                       \
      sqtt_marker_detail_boundary();                                           \
      __asm__ __volatile__("; sqtt-header exit" SQTT_DETAIL_SEND_EXIT          \
                           : "=&{m0}"(sqtt_m0_)                                \
                           :                                                   \
                           : "memory");                                        \
      sqtt_marker_detail_boundary();                                           \
    } else {                                                                   \
      (sqtt_marker_exit)(__VA_ARGS__);                                         \
    }                                                                          \
  }))

/* The preprocessor cannot tell the comma between the arguments from one in a
 * template's, so __builtin_choose_expr takes them apart. The lane is read after
 * the header, whose three instructions are the wait that gfx9 needs. */
#define sqtt_marker_data(...)                                                  \
  sqtt_marker_detail_void(__extension__({                                      \
    SQTT_DETAIL_DECLARE_TEXT(__builtin_choose_expr(1, __VA_ARGS__));           \
    if (SQTT_DETAIL_TEXT_FITS) {                                               \
      const unsigned sqtt_value_ = __builtin_choose_expr(0, __VA_ARGS__);      \
      unsigned sqtt_m0_, sqtt_lane_;                                           \
      sqtt_marker_detail_boundary();                                           \
      __asm__ __volatile__(                                                    \
          "; sqtt-header data"                                                 \
          SQTT_DETAIL_SEND_HEADER(3, SQTT_DETAIL_TEXT_AFTER_2, "P",            \
              SQTT_DETAIL_ROW_START("R")                                       \
              "\n.ascii \"extra_payload_count=1\\n\"", 0)                      \
          SQTT_DETAIL_BEFORE_LANE_READ                                         \
          "\n\tv_readfirstlane_b32 %[lane], %[value]"                          \
          "\n\ts_mov_b32 m0, %[lane]" SQTT_DETAIL_TRACE_M0                     \
          : "=&{m0}"(sqtt_m0_), [lane] "=&s"(sqtt_lane_)                       \
          : SQTT_DETAIL_TEXT_OPERANDS,                                         \
            [value] "v"(sqtt_value_ ^ sqtt_marker_detail_zero())               \
          : "memory");                                                         \
      sqtt_marker_detail_boundary();                                           \
    } else {                                                                   \
      (sqtt_marker_data)(__VA_ARGS__);                                         \
    }                                                                          \
  }))

/* clang-format on */
/* NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier) */

#endif /* SQTT_DETAIL_MARKER_CODE_H */

; A flag wins over a parameter, that over a variable, and that over the module.
; RUN: sqtt-opt -sqtt-early -sqtt-marker-scope-wave=1 -sqtt-marker-scope-simd=1 -sqtt-marker-scope-cu=1 -sqtt-marker-scope-wg=1 %s \
; RUN:   | env SQTT_SCOPE_SIMD=2 SQTT_SCOPE_CU=2 SQTT_SCOPE_WG=bad \
; RUN:     sqtt-opt -passes='sqtt-serialize-metadata<scope-cu=3;scope-wg=3>' -sqtt-marker-scope-wg=4 | FileCheck %s
; CHECK: !"scope-wave", !"0x1", !"scope-simd", !"0x2", !"scope-cu", !"0x3", !"scope-wg", !"0x4"

; RUN: sqtt-opt -passes='sqtt-early<trace-addresses=memory,lds>,verify' %s | grep '"trace-addresses", !"memory+lds"'

; A pipeline prints with its options, in a form that parses.
; RUN: opt -load-pass-plugin=%plugin -passes='sqtt-early<trace-addresses=lds+memory;cpu=gfx942>' -print-pipeline-passes -disable-output %s \
; RUN:   | FileCheck %s --check-prefix=PRINTED
; PRINTED: sqtt-inline-sentinels<trace-addresses=memory+lds;cpu=gfx942;early=1>,sqtt-resolve-markers<
target triple = "amdgcn-amd-amdhsa"

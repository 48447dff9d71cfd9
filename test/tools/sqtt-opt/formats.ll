; Input is text, bitcode or standard input; the output's kind follows its name or a flag.
; RUN: rm -rf %t && mkdir -p "%t/a é" && cd "%t/a é"
; DEFINE: %{run} = %instrument -mcpu=gfx1100
; RUN: %{run} %s | FileCheck %s --check-prefix=TEXT
; RUN: llvm-as %s -o - | %{run} - | FileCheck %s --check-prefix=TEXT
; RUN: (printf '\357\273\277'; sed 's/$/\r/' %s) > "from windows.ll"
; RUN: %{run} "from windows.ll" -S -o text.bc && FileCheck %s --check-prefix=TEXT < text.bc
; RUN: %{run} %s -o "o ü.bc" && llvm-dis "o ü.bc" -o - | FileCheck %s --check-prefix=TEXT
; RUN: %{run} %s -filetype=bc | llvm-dis | FileCheck %s --check-prefix=TEXT
; TEXT: target triple = "amdgcn-amd-amdhsa"
; TEXT: s_ttracedata_imm 4
; TEXT: "target-cpu"="gfx1100"

; Machine code is what llc makes of the text.
; RUN: %{run} %s -o out.s && %{run} %s | llc -mcpu=gfx1100 | diff out.s -
; RUN: %{run} %s -o out.o && %{run} %s | llc -mcpu=gfx1100 -filetype=obj | cmp out.o -
; RUN: %{run} %s -filetype=obj | cmp out.o -
; RUN: %{run} %s -disable-output | count 0

; The output may be a link or a device.
; RUN: cp %s same.ll && ln -s same.ll link.ll && %{run} %s -o link.ll
; RUN: test -L link.ll && FileCheck %s --check-prefix=TEXT < same.ll
; RUN: %{run} %s -o /dev/stdout | FileCheck %s --check-prefix=TEXT

; RUN: not sqtt-opt -mcpu=gfx1100 -sqtt-early %s -o early.o 2>&1 | FileCheck %s --check-prefix=EARLY
; EARLY: error: {{.*}}markers are not lowered, and would trace nothing; add -sqtt-late
define amdgpu_kernel void @k() {
  call void asm sideeffect "; sqtt.point p", ""()
  ret void
}

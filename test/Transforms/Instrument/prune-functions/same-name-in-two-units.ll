; Local functions of one name in two units are not clones of each other.
; RUN: split-file %s %t && cd %t && export SQTT_INSTRUMENT_FUNCTIONS=2
; RUN: sqtt-opt -sqtt-mark-functions a.ll -o a.bc
; RUN: sqtt-opt -sqtt-mark-functions -passes=instcombine b.ll -o shrunk.bc
; RUN: llvm-link a.bc shrunk.bc | sqtt-opt -sqtt-late -mcpu=gfx942 | FileCheck %s --check-prefix=ONE
; ONE: c"F:1:local\0AK:a\0AK:b\0A\00"
; RUN: sqtt-opt -sqtt-mark-functions b.ll -o b.bc
; RUN: llvm-link a.bc b.bc | sqtt-opt -sqtt-late -mcpu=gfx942 | FileCheck %s --check-prefix=TWO
; TWO: c"F:1:local\0AF:2:local\0AK:a\0AK:b\0A\00"

;--- a.ll
define internal void @local(ptr %p) {
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %p
  ret void
}
define amdgpu_kernel void @a(ptr %p) {
  call void @local(ptr %p)
  ret void
}
;--- b.ll
define internal i32 @local(i32 %x) {
  %y = add i32 %x, 1
  %z = sub i32 %y, 1
  ret i32 %z
}
define amdgpu_kernel void @b() {
  %x = call i32 @local(i32 1)
  ret void
}

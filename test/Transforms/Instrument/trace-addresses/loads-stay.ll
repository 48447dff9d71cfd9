; The back end would move this load into the branch, and its record would name lanes that load nothing.
; REQUIRES: llvm-20
; RUN: env SQTT_TRACE_ADDRESSES=memory %instrument -mcpu=gfx942 %s -filetype=asm | FileCheck %s
; RUN: %instrument -mcpu=gfx942 %s -filetype=asm | FileCheck %s --check-prefix=PLAIN
; CHECK: global_load_dword
; CHECK-NOT: s_waitcnt vmcnt
; CHECK: s_and_saveexec_b64
; PLAIN: s_and_saveexec_b64
; PLAIN: global_load_dword
define void @f(ptr addrspace(1) %p, ptr addrspace(3) %q, i1 %c) {
  %value = load i32, ptr addrspace(1) %p
  %more = add i32 %value, 1
  br i1 %c, label %use, label %end
use:
  store i32 %more, ptr addrspace(3) %q
  br label %end
end:
  ret void
}

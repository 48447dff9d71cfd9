; Scalar instructions ignore EXEC, so the jump round a short marked block must stay.
; RUN: for cpu in gfx1100 gfx1200; do \
; RUN:   %instrument -mcpu=$cpu %s | %llc -mcpu=$cpu | FileCheck %s || exit 1; done
; CHECK:     s_cbranch_execz [[SKIP:.LBB[0-9_]+]]
; CHECK-NOT: {{^}}[[SKIP]]:
; CHECK:     s_ttracedata_imm
; CHECK:     {{^}}[[SKIP]]:
define i32 @f(i32 %t, i32 %v) {
entry:
  %c = icmp ugt i32 %t, 1000
  br i1 %c, label %rare, label %end
rare:
  call void asm sideeffect "; sqtt.point rare", ""()
  %w = add i32 %v, 7
  br label %end
end:
  %r = phi i32 [ %v, %entry ], [ %w, %rare ]
  ret i32 %r
}

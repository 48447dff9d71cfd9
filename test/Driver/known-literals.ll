; Text that our LLVM reads keeps its literals, even where the type named last is not theirs.
; RUN: sqtt-opt -S -mcpu=gfx942 %s | FileCheck %s

; CHECK: %pair = type { float, double }
; CHECK: fadd double %wide, 1.000000e-01
%real = type double
%pair = type { float, double }
define %real @add(%real %wide, %pair %unused, float %narrow) {
  %sum = fadd %real %wide, 0.1
  ret %real %sum
}

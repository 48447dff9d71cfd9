; Floating-point literals in the syntax of LLVM 23 keep their values. Nothing else that looks like one changes.
; RUN: sqtt-opt %s | FileCheck %s
; RUN: sed 's/f0x7C00/f0x17C00/' %s | not sqtt-opt 2>&1 | FileCheck %s --check-prefix=TOO-WIDE

; CHECK: @v1.5 = constant [9 x i8] c"float 0.1"
@v1.5 = constant [9 x i8] c"float 0.1" ; An odd " in a comment.
; CHECK-NEXT: @bits = constant [2 x float] [float 0x3FF921FB40000000, float 0x36A0000000000000]
@bits = constant [2 x float] [float f0x3FC90FDA, float f0x00000001]
; CHECK-NEXT: @rounded = constant { float, bfloat, double } { float 0x3FB99999A0000000, bfloat 0xR3DCD, double 1.000000e-01 }
@rounded = constant { float, bfloat, double } { float 1.000000e-01, bfloat 1.000980e-01, double 0.1 }
; CHECK-NEXT: @named = constant { bfloat, float, double } { bfloat 0xRFF80, float 0x7FF8000000000000, double -0.000000e+00 }
@named = constant { bfloat, float, double } { bfloat -inf, float +qnan, double -0.0 }
; CHECK-NEXT: @payloads = constant { float, half } { float 0x7FF0000020000000, half 0xHFE03 }
@payloads = constant { float, half } { float +snan(0x1), half -nan(0x3) }
; CHECK-NEXT: @old = constant { float, half } { float 0x3FF921FB40000000, half 0xH3C00 }
@old = constant { float, half } { float 0x3FF921FB40000000, half 0xH3C00 }

define half @join(i1 %a1.5) {
entry:
  br i1 %a1.5, label %b2.1, label %end
b2.1:
  br label %end
end:
  ; CHECK: phi half [ 0xH3C00, %entry ], [ 0xH7C00, %b2.1 ]
  ; TOO-WIDE: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: invalid IR
  %value = phi half [ 1.0, %entry ], [ f0x7C00, %b2.1 ]
  ret half %value
}

; Only a value without cost, at a join of three paths in instrumented code, is anchored.
; RUN: sqtt-opt -sqtt-late -mcpu=gfx942 %s | FileCheck %s --implicit-check-not=select
; A second run finds nothing to do.
; RUN: sqtt-opt -sqtt-late -sqtt-guard-back-end -mcpu=gfx942 %s | FileCheck %s --implicit-check-not=select

; CHECK-LABEL: define i32 @three_ways(
; CHECK:       [[ZERO:%.*]] = call i32 asm sideeffect "", "=s,0"(i32 0)
; CHECK:       [[TRUE:%.*]] = icmp eq i32 [[ZERO]], 0
; CHECK:       [[LOW:%.*]] = select i1 [[TRUE]], i32 %low, i32 0
; CHECK:       phi i32 [ [[LOW]], %free ], [ %product, %costly ], [ 0, %entry ]
define i32 @three_ways(i32 %way, i64 %wide) {
entry:
  call void asm sideeffect "; sqtt.point p", ""()
  switch i32 %way, label %join [i32 0, label %free  i32 1, label %costly]
free:
  %low = trunc i64 %wide to i32
  br label %join
costly:
  %product = mul i32 %way, %way
  br label %join
join:
  %value = phi i32 [%low, %free], [%product, %costly], [0, %entry]
  ret i32 %value
}

define i32 @unmarked(i32 %way, i64 %wide) {
entry:
  switch i32 %way, label %join [i32 0, label %free  i32 1, label %costly]
free:
  %low = trunc i64 %wide to i32
  br label %join
costly:
  br label %join
join:
  %value = phi i32 [%low, %free], [1, %costly], [0, %entry]
  ret i32 %value
}

define i32 @two_arms(i1 %way, i64 %wide) {
entry:
  call void asm sideeffect "; sqtt.point p", ""()
  br i1 %way, label %free, label %costly
free:
  %low = trunc i64 %wide to i32
  br label %join
costly:
  br label %join
join:
  %value = phi i32 [%low, %free], [1, %costly]
  ret i32 %value
}

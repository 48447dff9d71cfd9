; The device library's queries of the grid get no scope, even where nothing inlines them.
; RUN: sqtt-opt -sqtt-mark-functions -sqtt-marker-instrument-functions=1 -pass-remarks-missed=sqtt %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=sideeffect
; CHECK: skipped function "__ockl_get_local_size": it only gives an index or a size of the grid
target triple = "amdgcn-amd-amdhsa"
define i32 @__ockl_get_local_size(i32 %axis) {
  %size = add i32 %axis, 64
  ret i32 %size
}

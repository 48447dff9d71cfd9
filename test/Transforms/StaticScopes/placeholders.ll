; Static scopes from IR that has no debug information, and keeps its attributes.
; RUN: sqtt-opt -mcpu=gfx942 -sqtt-marker-mode=static -sqtt-early -sqtt-late -pass-remarks-missed=sqtt-record %s \
; RUN:   2> %t.err | FileCheck %s --implicit-check-not=funcmap --implicit-check-not=convergent
; RUN: FileCheck %s --check-prefix=SAYS < %t.err
; SAYS: "work" has no debug information, so its static scopes get a line table in which every line is 0
; SAYS: "k" has no debug information

; The caller needs a line table too, or inlining would lose the scopes.
; RUN: sqtt-opt -mcpu=gfx942 -sqtt-marker-mode=static -sqtt-early -O2 -sqtt-late %s \
; RUN:   | %llc -mcpu=gfx942 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %scopes list %t.hsaco | FileCheck %s --check-prefix=CODE
; CODE: v_sin_f32_e32 k@0 > work@0 > sqtt.scope:first@0
; CODE: v_cos_f32_e32 k@0 > work@0 > sqtt.scope:second@0
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: define internal float @work
; CHECK-NEXT: %sine = {{.*}} !dbg ![[SINE:[0-9]+]]
; CHECK-NEXT: %cosine = {{.*}} !dbg ![[COSINE:[0-9]+]]
; CHECK-NEXT: ret float
define internal float @work(float %x) memory(none) {
  call void asm sideeffect "; sqtt.enter first", ""()
  %sine = call float @llvm.amdgcn.sin.f32(float %x)
  call void asm sideeffect "; sqtt.transition second", ""()
  %cosine = call float @llvm.amdgcn.cos.f32(float %sine)
  call void asm sideeffect "; sqtt.exit", ""()
  ret float %cosine
}

define amdgpu_kernel void @k(ptr addrspace(1) %p, float %x) {
  %y = call float @work(float %x)
  store float %y, ptr addrspace(1) %p
  ret void
}

; CHECK: attributes #0 = { memory(none) "
; CHECK: ![[SINE]] = !DILocation(line: 0, scope: ![[FIRST:[0-9]+]], inlinedAt:
; CHECK: ![[FIRST]] = distinct !DISubprogram(name: "sqtt.scope:first", scope: {{.*}}DIFlagArtificial
; CHECK: ![[COSINE]] = !DILocation(line: 0, scope: ![[SECOND:[0-9]+]], inlinedAt:
; CHECK: ![[SECOND]] = distinct !DISubprogram(name: "sqtt.scope:second",

// sqtt funcmap and sqtt-run find the code objects in what compilers and linkers write.

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{compile} = %hip -O1 -fPIC -DSQTT_ENABLED=1 -fpass-plugin=%plugin %s
// DEFINE: %{both} = --offload-arch=gfx942:xnack- --offload-arch=gfx1100
// RUN: value() { sqtt-run "$@" --arg zeros=4 -o out > /dev/null && od -An -td4 out/arg0.bin | tr -d ' '; }

// Two units for two processors, from both drivers, of which one is compressed.
// RUN: %{compile} %{both} -DUNIT=1 --no-offload-new-driver --offload-compress -c -o a.o
// RUN: %{compile} %{both} -DUNIT=2 --offload-new-driver -c -o b.o
// RUN: ld.lld -shared a.o b.o -o lib.so
// RUN: ld.lld a.o b.o --unresolved-symbols=ignore-all -e 0 -o program
// RUN: llvm-ar rc lib.a a.o b.o
// REQUIRES: llvm-22
// RUN: for file in lib.so program lib.a; do sqtt funcmap $file | FileCheck %s --check-prefix=ALL && \
// RUN:   test $(value $file --kernel unit2) = 2 || exit 1; done
// ALL:     gfx1100, unit 1:
// ALL:       point{{ +}}in 1
// ALL:     gfx942:xnack-, unit 1:
// ALL:       point{{ +}}in 1
// ALL-DAG: gfx1100, unit 2:
// ALL-DAG: gfx942:xnack-, unit 2:
// ALL:       point{{ +}}in 2

// One code object has the JSON of a plain one, and several are a list of those.
// RUN: %{compile} %device --offload-arch=gfx942:xnack- -DUNIT=2 -o plain.hsaco
// RUN: sqtt funcmap --json plain.hsaco > plain.json
// RUN: sqtt funcmap --json lib.so --processor GFX942 --unit 2 | diff plain.json -
// RUN: sqtt funcmap --json a.o | %python -c "import json, sys; print([(c['processor'], c['unit'], \
// RUN:   c['markers'][0]['name']) for c in json.load(sys.stdin)['code_objects']])" | FileCheck %s --check-prefix=JSON
// JSON: [('gfx1100', 1, 'in 1'), ('gfx942:xnack-', 1, 'in 1')]

// The run says which copy it took, and its capture holds that code object.
// RUN: value lib.so --kernel shared 2>&1 | FileCheck %s --check-prefix=CHOSEN
// CHOSEN: note: running the kernel's copy for gfx1100, unit 1; --processor chooses among gfx1100, gfx942:xnack-; --unit chooses among 1, 2
// RUN: test $(value lib.so --kernel local --processor gfx942 --unit 2) = 20
// RUN: test -e out/1_gfx942_code_object_id_1.out
// RUN: sqtt-run lib.so --kernel unit2 --processor gfx942 --arg zeros=4 -o out
// RUN: sqtt markers out | grep 'in 2'

// Bundles alone, in each version and method of compression.
// RUN: for unit in 1 2; do %{compile} --offload-arch=gfx1201 -DUNIT=$unit --offload-device-only -o $unit.bundle || exit 1; done
// RUN: test $(value 1.bundle --kernel unit1) = 1
// RUN: for version in 1 2 3; do for method in zlib zstd; do \
// RUN:   %python %S/../Inputs/pack_bundles.py $version $method 1.bundle 2.bundle > packed && \
// RUN:   test $(value packed --kernel unit1)$(value packed --kernel unit2) = 12 || exit 1; done; done

// OpenMP, and the new driver of earlier versions, embed offload binaries.
// RUN: clang-offload-packager -o binary --image=file=plain.hsaco,triple=amdgcn-amd-amdhsa,arch=gfx942
// RUN: clang -c -x c /dev/null -Xclang -fembed-offload-object=binary -o embedded.o
// RUN: for file in binary embedded.o; do sqtt funcmap --json $file | diff plain.json - || exit 1; done

// RUN: for driver in offload no-offload; do \
// RUN:   %hip -c -fgpu-rdc --$driver-new-driver --offload-arch=gfx942 -DUNIT=1 %s -o $driver.o || exit 1; done
// RUN: %python %S/../Inputs/pack_bundles.py 4 zlib 1.bundle > newer
// RUN: head -c 100 packed > cut-packed && head -c 5000 1.bundle > cut-bundle && head -c 50 1.bundle > cut-list
// RUN: head -c 100 binary > cut-binary && llvm-objcopy --only-keep-debug lib.so lib.debug
// RUN: ( set +x; for file in offload.o no-offload.o newer cut-packed cut-bundle cut-list cut-binary lib.debug; do \
// RUN:     not sqtt funcmap $file; done; \
// RUN:   not sqtt funcmap lib.so --processor gfx950; not sqtt funcmap a.o --unit 2; \
// RUN:   not sqtt-run lib.so --kernel local -o no ) 2>&1 | FileCheck %s
// CHECK:      error: 'offload.o': it holds bitcode, {{.*}} name the linked program or library
// CHECK-NEXT: error: 'no-offload.o': it holds bitcode
// CHECK-NEXT: error: 'newer': a compressed bundle has version 4
// CHECK-NEXT: error: 'cut-packed': an offload bundle is damaged: its compressed data is cut short
// CHECK-NEXT: error: 'cut-bundle': an offload bundle is damaged: an entry lies beyond its end
// CHECK-NEXT: error: 'cut-list': an offload bundle is damaged: its list of entries is cut short
// CHECK-NEXT: error: 'cut-binary': an offload binary is damaged
// CHECK-NEXT: error: 'lib.debug': the content of its section .hip_fatbin was stripped
// CHECK-NEXT: error: 'lib.so': it has no code for gfx950; it has gfx1100 in 2 units, gfx942:xnack- in 2 units
// CHECK-NEXT: error: 'a.o': it has no unit 2; it has gfx1100, gfx942:xnack-
// CHECK-NEXT: error: 'lib.so': units 1, 2 each have a kernel 'local(int*)' of their own; choose one with --unit

#include <sqtt/markers.h>

struct dim3 {
  unsigned X, Y, Z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

#if UNIT == 1
__attribute__((global)) void unit1(int *Out) { sqtt_marker_point("in 1"), *Out = 1; }
#else
__attribute__((global)) void unit2(int *Out) { sqtt_marker_point("in 2"), *Out = 2; }
#endif

static __attribute__((global, used)) void local(int *Out) { *Out = 10 * UNIT; }

template <int Value> __attribute__((global)) void shared(int *Out) { *Out = Value; }
template __attribute__((global)) void shared<7>(int *);

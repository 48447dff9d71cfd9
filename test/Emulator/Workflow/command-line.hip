// The arguments, the grid, the files that a run leaves, and what is refused.

// RUN: rm -rf %t && mkdir -p "%t/é b" && cd %t
// RUN: %hip %device --offload-arch=gfx1201 -O2 %s -o k.hsaco
// RUN: printf '\1\0\0\0\2\0\0\0' > "é b/in=1.bin"
// DEFINE: %{arguments} = --arg i32=-5 --arg "buffer=é b/in=1.bin" --arg f32=1.5 --arg u8=200 \
// DEFINE:   --arg bytes=0700000008000000 --arg zeros=24
// DEFINE: %{run} = sqtt-run k.hsaco --kernel take %{arguments} --group-size 1

// RUN: %{run} -o "é b/out"
// RUN: od -An -td4 -w64 "é b/out/arg5.bin" | FileCheck %s --check-prefix=VALUES
// VALUES: -5 2 3 200 7 8
// RUN: ls "é b/out" | FileCheck %s --check-prefix=FILES --match-full-lines
// FILES:      1_1_shader_engine_0_1.att
// FILES-NEXT: 1_gfx1201_code_object_id_1.out
// FILES-NEXT: arg1.bin
// FILES-NEXT: arg5.bin
// FILES-NEXT: waves.jsonl

// Every report says what its times are worth.
// RUN: for view in info hotspots; do \
// RUN:   sqtt $view "é b/out" 2>&1 | FileCheck %s --check-prefix=MADE-UP && \
// RUN:   sqtt $view --json "é b/out" | grep '"times_are_made_up": true' || exit 1; done
// RUN: sqtt dump "é b/out" | FileCheck %s --check-prefix=MADE-UP
// MADE-UP: made up

// Each thread of the grid runs once. A run replaces an earlier one, and no file of the user's.
// RUN: echo mine > "é b/out/notes"
// RUN: sqtt-run k.hsaco --kernel count --groups 2,3,4 --group-size 5,6,7 --lds 4 --arg zeros=16 -o "é b/out"
// RUN: od -An -td4 "é b/out/arg0.bin" | FileCheck %s --check-prefix=GRID
// GRID: 5040 22680 42840 68040
// RUN: test -e "é b/out/notes" && not test -e "é b/out/arg5.bin"
// RUN: mkdir mine && echo mine > mine/arg1.bin
// RUN: not %{run} -o mine 2>&1 | FileCheck %s --check-prefix=MINE
// RUN: grep -x mine mine/arg1.bin
// MINE: error: {{.*}}mine

// An earlier output that is now an input is neither cleared nor replaced.
// RUN: %{run} -o again && cp again/arg5.bin arg5.before && echo mine > again/arg9.bin
// RUN: sqtt-run k.hsaco --kernel count --arg BUFFER=again/arg5.bin -o again
// RUN: cmp again/arg5.bin arg5.before && grep -x mine again/arg9.bin && not test -e again/arg1.bin
// RUN: not sqtt-run k.hsaco --kernel count --arg buffer=./again/arg0.bin -o again 2>&1 | grep "'again/arg0.bin': it is an input"
// RUN: not sqtt-run again/*.out --kernel count --arg zeros=16 -o again 2>&1 | grep "id_1.out': it is an input"

// A C++ kernel goes by its plain name.
// RUN: sed 's/^extern "C" //' %s | %hip %device --offload-arch=gfx1201 -O2 - -o mangled.hsaco
// RUN: sqtt-run mangled.hsaco --kernel count --arg zeros=16 -o mangled

// RUN: %python -c 'import sys; sys.stdout.buffer.write(open("k.hsaco", "rb").read().replace(b"\xa5.args", b"\x80\x80\x80\x80\x80\x80"))' > keys.hsaco
// RUN: not sqtt-run keys.hsaco --kernel take -o no 2>&1 | FileCheck %s --check-prefix=KEYS
// KEYS: error: 'keys.hsaco':

// RUN: llvm-objcopy --dump-section .text=text k.hsaco
// RUN: head -c 700 k.hsaco > cut.hsaco
// RUN: %hip %device --offload-arch=gfx1030 -O2 %s -o old.hsaco
// RUN: ( set +x; not sqtt-run absent -o no; not sqtt-run text -o no; not sqtt-run cut.hsaco -o no; \
// RUN:   not sqtt-run old.hsaco -o no; not sqtt-run k.hsaco -o no; \
// RUN:   not sqtt-run k.hsaco --kernel other -o no; not sqtt-run k.hsaco --kernel count -o no; \
// RUN:   for flag in --arg=i32=1 --arg=i8=300 --arg=x=1 --arg=buffer=absent --groups=0 --groups=1,2,3,4 \
// RUN:     --traced-cu=4; do not sqtt-run k.hsaco --kernel count $flag -o no; done; \
// RUN:   for flag in --group-size=33,32 --lds=70000; do \
// RUN:     not sqtt-run k.hsaco --kernel count --arg zeros=16 $flag -o no; done ) 2>&1 | FileCheck %s
// RUN: not test -e no
// CHECK:      error: 'absent': No such file
// CHECK-NEXT: error: 'text': it is no ELF file
// CHECK-NEXT: error: 'cut.hsaco':
// CHECK-NEXT: error: 'old.hsaco': it is for gfx1030; only
// CHECK-NEXT: error: 'k.hsaco': name a kernel with --kernel; it has count, take
// CHECK-NEXT: error: 'k.hsaco': there is no kernel 'other'
// CHECK-NEXT: error: 'k.hsaco': kernel 'count' takes 1 argument, and was given 0
// CHECK-NEXT: error: 'k.hsaco': argument 0 of 'count' is a pointer, and was given 4 bytes
// CHECK-NEXT: error: --arg i8=300: this is no value of that type
// CHECK-NEXT: error: --arg x=1: expected
// CHECK-NEXT: error: --arg buffer=absent: No such file
// CHECK-NEXT: error: --groups 0: give up to three numbers above 0
// CHECK-NEXT: error: --groups 1,2,3,4: give
// CHECK-NEXT: error: there are 1 to 8 compute units
// CHECK-NEXT: error: 'k.hsaco': a work-group of 33x32x1 is too large
// CHECK-NEXT: error: 'k.hsaco': a work-group has at most 65536 bytes of LDS

struct Pair {
  int First, Second;
};

extern "C" __attribute__((global)) void take(int Whole, const int *In, float Real,
                                             unsigned char Byte, Pair Both, int *Out) {
  Out[0] = Whole, Out[1] = In[1], Out[2] = Real * 2, Out[3] = Byte;
  Out[4] = Both.First, Out[5] = Both.Second;
}

#define PLACE(Axis)                                                                      \
  __builtin_amdgcn_workgroup_id_##Axis() * __builtin_amdgcn_workgroup_size_##Axis() +    \
      __builtin_amdgcn_workitem_id_##Axis()

extern "C" __attribute__((global)) void count(unsigned *Sums) {
  const unsigned Terms[] = {1, PLACE(x), PLACE(y), PLACE(z)};
  for (unsigned Term : Terms)
    __atomic_fetch_add(Sums++, Term, __ATOMIC_RELAXED);
}

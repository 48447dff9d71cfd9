from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sqtt

KERNEL = """
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  call void asm sideeffect "; sqtt.enter café", ""()
  call void @llvm.amdgcn.s.barrier()
  store i32 1, ptr addrspace(1) %p
  call void asm sideeffect "; sqtt.exit", ""()
  ret void
}
"""


def test_it_gives_what_sqtt_opt_gives(shell):
    Path("k.ll").write_text(KERNEL)
    flags = "-mcpu=gfx1100 -mattr=+wavefrontsize64"
    flags += " -sqtt-marker-instrument-barriers -sqtt-marker-scope-cu=-1 -portable-text"
    for level, steps in [(None, "-sqtt-late"), (3, "-sqtt-early -O3 -sqtt-late")]:
        ours = sqtt.instrument(
            KERNEL,
            target="gfx1100",
            wave_size=64,
            optimize=level,
            instrument_barriers=True,
            scope_cu=-1,
        )
        assert ours == shell(f"sqtt-opt {flags} {steps} k.ll").replace("k.ll", "<ir>")
        assert "s_ttracedata" in ours


def test_bitcode_gives_bitcode(shell):
    Path("k.ll").write_text(KERNEL)
    shell("llvm-as k.ll")
    Path("out.bc").write_bytes(sqtt.instrument(Path("k.bc").read_bytes(), "gfx942"))
    assert "café" in shell("llvm-dis out.bc && sqtt-opt out.ll -o out.o && sqtt funcmap out.o")


def test_profile_counters():
    assert "@__sqtt_profile_" in sqtt.instrument(KERNEL, "gfx942", profile_generate=True)


@pytest.mark.parametrize(
    ("ir", "options", "message"),
    [
        ("define void @f( {", {}, r"^<ir>:1:\d+: invalid IR"),
        (b"BC\xc0\xde" + bytes(range(60)), {}, "invalid IR"),
        (KERNEL, {"target": None}, "no processor is named"),
        (KERNEL, {"target": "gfx9999"}, 'processor "gfx9999" is unknown'),
        (KERNEL, {"wave_size": 32}, "conflicts with gfx942"),
        (KERNEL, {"barriers": True}, 'unknown option "barriers"'),
        (KERNEL, {"trace_addresses": "all"}, 'bad value "all" for trace-addresses: '),
        (KERNEL, {"profile_use": Path("missing")}, 'cannot read the profile "missing"'),
        # LLVM's own parser would end the process at a broken module with debug information.
        (
            "define i32 @f() { %a = add i32 %a, 1 ret i32 %a }\n"
            '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}',
            {},
            "invalid IR: Only PHI nodes",
        ),
    ],
)
def test_bad_input_is_an_exception(ir, options, message):
    with pytest.raises(sqtt.Error, match=message):
        sqtt.instrument(ir, **{"target": "gfx942"} | options)
    assert "s_ttracedata" in sqtt.instrument(KERNEL, "gfx942")


def test_a_fatal_error_of_llvm_is_an_exception(shell):
    Path("broken.ll").write_text(
        "define i32 @f() { %a = add i32 %a, 1 ret i32 %a }\n"
        '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}'
    )
    shell("llvm-as -disable-verify broken.ll")
    with pytest.raises(sqtt.Error, match="LLVM cannot go on"):
        sqtt.instrument(Path("broken.bc").read_bytes(), "gfx942")


def test_a_warning_of_the_passes_is_one_of_python():
    with pytest.warns(sqtt.SqttWarning, match="already instrumented"):
        sqtt.instrument(sqtt.instrument(KERNEL, "gfx942"))


def test_threads_do_not_disturb_each_other():
    def run(target):
        return sqtt.instrument(KERNEL, target, optimize=2)

    targets = ["gfx942", "gfx1100", "gfx1201"] * 8
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, targets)) == list(map(run, targets))

"""The IR of a later LLVM, as Triton has it, on its way through ours."""

import re

import pytest
import sqtt
from sqtt.triton._dialects import through_our_llvm, with_old_literals


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("fmul float %x, f0x3FC90FDA", "fmul float %x, 0x3FF921FB40000000"),
        ("splat (float 1.000000e-01)", "splat (float 0x3FB99999A0000000)"),
        ("phi half [ 1.0, %a ], [ f0x7C00, %b ]", "phi half [ 0xH3C00, %a ], [ 0xH7C00, %b ]"),
        ("<bfloat 1.000980e-01, bfloat -inf>", "<bfloat 0xR3DCD, bfloat 0xRFF80>"),
        ("float +qnan, double -0.0", "float 0x7FF8000000000000, double 0x8000000000000000"),
        ("float +snan(0x1), half -nan(0x3)", "float 0x7FF0000020000000, half 0xHFE03"),
        ("float f0x00000001", "float 0x36A0000000000000"),
        ("float 0x3FF921FB40000000, half 0xH3C00", None),
        ('@v1.5 = c"float 0.1" ; float 0.1', None),
        ("float %a1.5, label %2.0", None),
    ],
)
def test_literals(new, old):
    assert with_old_literals(new) == (old or new)


def test_the_triple_and_asynchronous_loads_come_back():
    operands = "ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0"
    ir = f"""target triple = "amdgpu9.50-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %from, ptr addrspace(3) %to) {{
  call void @llvm.amdgcn.global.load.async.lds({operands})
  call void @llvm.amdgcn.global.load.lds({operands})
  ret void
}}
declare void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
"""
    result = through_our_llvm(
        ir, lambda own: sqtt.instrument(own, "gfx950", trace_addresses="memory")
    )
    assert re.findall(r"call void @llvm.amdgcn.global.(\S+)\(", result) == [
        "load.async.lds",
        "load.lds",
    ]
    assert len(re.findall(r"P:\d:addr_trace_load", result)) == 2
    assert '"amdgpu9.50-amd-amdhsa"' in result and "sqtt.async" not in result

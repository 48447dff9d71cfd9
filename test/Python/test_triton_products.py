"""Triton's GEMMs and attention in the emulator: right when plain, and the same with markers."""

import importlib
import os
import sys
from pathlib import Path

import numpy as np
import pytest
import sqtt

pytest.importorskip("triton")
kernels = importlib.import_module("triton_kernels")
pytestmark = pytest.mark.filterwarnings("ignore:TRITON_DEFAULT_FP_FUSION")
SCRIPT = Path(__file__).resolve().parents[1] / "Emulator/Matrix/Inputs/triton_products.py"

# Each case is here for the instructions that it must contain.
CASES = {
    "gfx90a-32-gemm-i8": "v_mfma_i32_32x32x8i8",
    "gfx942-16-gemm-fp8-bf8": "v_mfma_f32_16x16x32_bf8_fp8",
    "gfx942-4-gemm-f16": "v_mfma_f32_4x4x4_16b_f16",
    "gfx942-32-gemm-xf32": "v_mfma_f32_32x32x4_xf32",
    "gfx942-32-attention-bf16": "v_mfma_f32_32x32x8_bf16",
    "gfx950-16-attention-f16": "buffer_load_dwordx4 ds_read_b64_tr_b16 v_mfma_f32_16x16x32_f16",
    "gfx950-32-attention-fp8": "v_cvt_scalef32_pk_fp8_f32 v_mfma_f32_32x32x64_f8f6f4",
    "gfx950-16-scaled-fp8-fp4": "ds_read_b64_tr_b8 v_mfma_scale_f32_16x16x128_f8f6f4",
    "gfx950-32-scaled-fp4-fp4-n": "ds_read_b64_tr_b4 v_mfma_scale_f32_32x32x64_f8f6f4",
    "gfx1100-16-attention-f16": "v_wmma_f32_16x16x16_f16",
    "gfx1201-16-gemm-i8": "v_wmma_i32_16x16x16_iu8",
    "gfx1201-16-attention-fp8": "v_wmma_f32_16x16x16_fp8_fp8",
}
ADDRESSES = {"trace_addresses": "memory,lds"}
MODES = [
    {"instrument_functions": 1, "instrument_barriers": True, "instrument_memory": "2:4"},
    ADDRESSES | {"scope_cu": 1},
    ADDRESSES | {"address_format": "compact"},
]


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "cache"))
    yield
    sqtt.triton.disable()


def test_plain_results_are_numpys(shell):
    output = shell(f"'{sys.executable}' -B '{SCRIPT}' . {' '.join(CASES)} || true")
    lines = dict(line.split(": ", 1) for line in output.splitlines() if ": " in line)
    assert f"{len(CASES)} passed, 0 failed" in output, output
    for case, instructions in CASES.items():
        assert instructions in lines[case]


@pytest.mark.parametrize("processor", ["gfx950", "gfx1201"])
@pytest.mark.parametrize("name", ["matmul", "attention"])
def test_markers_change_no_result(name, processor, shell):
    numbers = np.random.default_rng(1).uniform(-1, 1, 2 * 128 * 32).astype(np.float16)
    Path("in.bin").write_bytes(numbers.tobytes())
    arguments = "buffer=in.bin buffer=in.bin zeros=2048 i32=32 i32=128 zeros=8 zeros=8"

    def run():
        compiled = kernels.compile_for(processor, getattr(kernels, name), block=32)
        Path("k.hsaco").write_bytes(compiled.asm["hsaco"])
        flags = f"--group-size={4 * compiled.metadata.target.warp_size}"
        flags += "".join(f" --arg={argument}" for argument in arguments.split())
        shell(f"sqtt-run k.hsaco --lds={compiled.metadata.shared} {flags} -o capture")
        return Path("capture/arg2.bin").read_bytes()

    plain = run()
    assert any(plain)
    # Triton loads an object that was rewritten in its cache.
    (cached,) = Path(os.environ["TRITON_CACHE_DIR"]).glob("*/*.hsaco")
    shell(f"sqtt instrument k.hsaco --addresses=memory,lds -o '{cached}'")
    assert run() == plain
    assert sqtt.open("capture").memory()["dispatches"][0]["address_records"]
    for mode in MODES:
        sqtt.triton.enable(**mode)
        assert run() == plain, mode
        assert {"multiply", "softmax"} & set(sqtt.open("capture").markers["name"].tolist())

"""Compile GEMMs and attention with Triton, run them, and compare their results with NumPy's.

Triton places elements in lanes as hardware needs them, and knows nothing of the emulator.
"""

import argparse
import os
import re
from functools import partial
from pathlib import Path

import numpy as np
import triton
import triton.language as tl
from formats import FORMATS, pack_nibbles, random_matrix
from launch import Failure, check_all, compare, run
from triton.backends.compiler import GPUTarget


@triton.jit
def gemm(a, b, c, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr, PRECISION: tl.constexpr):
    STEP: tl.constexpr = K // 4
    rows, columns, depth = tl.arange(0, M)[:, None], tl.arange(0, N)[None, :], tl.arange(0, STEP)
    total = tl.zeros((M, N), c.dtype.element_ty)
    for step in range(0, K, STEP):
        left = tl.load(a + rows * K + (step + depth)[None, :])
        right = tl.load(b + (step + depth)[:, None] * N + columns)
        total = tl.dot(left, right, total, input_precision=PRECISION, out_dtype=total.dtype)
    tl.store(c + rows * N + columns, total)


@triton.jit
def load_matrix(start, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    return tl.load(start + tl.arange(0, ROWS)[:, None] * COLUMNS + tl.arange(0, COLUMNS)[None, :])


@triton.jit
def scaled_gemm(
    a, b, a_scales, b_scales, c, SIDE: tl.constexpr, K: tl.constexpr,
    A_TYPE: tl.constexpr, B_TYPE: tl.constexpr, PACKS_K: tl.constexpr,
):  # fmt: skip
    left = load_matrix(a, SIDE, K // 2 if A_TYPE == "e2m1" else K)
    if PACKS_K:
        right = load_matrix(b, K // 2 if B_TYPE == "e2m1" else K, SIDE)
    else:
        right = load_matrix(b, K, SIDE // 2)
    left_scales = load_matrix(a_scales, SIDE, K // 32)
    right_scales = load_matrix(b_scales, SIDE, K // 32)
    total = tl.dot_scaled(
        left, left_scales, A_TYPE, right, right_scales, B_TYPE, rhs_k_pack=PACKS_K
    )
    tl.store(c + tl.arange(0, SIDE)[:, None] * SIDE + tl.arange(0, SIDE)[None, :], total)


@triton.jit
def attention(q, k, v, out, SIDE: tl.constexpr, KEYS: tl.constexpr):
    query = load_matrix(q, SIDE, SIDE)
    peak = tl.full((SIDE,), float("-inf"), tl.float32)
    weight, total = tl.zeros((SIDE,), tl.float32), tl.zeros((SIDE, SIDE), tl.float32)
    for first in range(0, KEYS, SIDE):
        scores = tl.dot(query, tl.trans(load_matrix(k + first * SIDE, SIDE, SIDE))) / 32
        higher = tl.maximum(peak, tl.max(scores, 1))
        shares, fading = tl.exp(scores - higher[:, None]), tl.exp(peak - higher)
        weight, peak = weight * fading + tl.sum(shares, 1), higher
        values = load_matrix(v + first * SIDE, SIDE, SIDE)
        total = tl.dot(shares.to(values.dtype), values, total * fading[:, None])
    places = tl.arange(0, SIDE)[:, None] * SIDE + tl.arange(0, SIDE)[None, :]
    tl.store(out + places, total / weight[:, None])


def pointer_to(processor, name):
    eight_bits = ("fp8e4b8", "fp8e5b16") if processor == "gfx942" else ("fp8e4nv", "fp8e5")
    names = dict(zip(("fp8", "bf8"), eight_bits, strict=True)) | {"xf32": "fp32"}
    return "*" + names.get(name, re.sub(r"^f(?=\d)", "fp", name))


def launch(case, kernel, types, arrays, constants):
    """Return the last array's final content, and the instructions that are of interest."""
    lanes = 64 if case.processor.startswith("gfx9") else 32
    signature = dict(zip(kernel.arg_names, [*types, *["constexpr"] * len(constants)], strict=True))
    facts = {(n,): [["tt.divisibility", 16], ["tt.pointer_range", 32]] for n in range(len(types))}
    compiled = triton.compile(
        triton.compiler.ASTSource(kernel, signature, constants, facts),
        GPUTarget("hip", case.processor, lanes),
        # Triton chooses the smallest shape by itself, for a matrix of four rows.
        {"matrix_instr_nonkdim": case.side if case.side > 4 else 0, "num_warps": 4},
    )
    case.folder.mkdir(parents=True, exist_ok=True)
    (case.folder / "k.hsaco").write_bytes(compiled.asm["hsaco"])
    flags = [f"--group-size={4 * lanes}", f"--lds={compiled.metadata.shared}"]
    # Triton adds two pointers to memory of its own.
    results = run(case.folder / "k.hsaco", case.folder, [*arrays, "zeros=8", "zeros=8"], *flags)
    used = re.findall(
        r"\t(v_mfma\w+|v_wmma\w+|\w+_tr_b\d+|v_cvt\w+[fb][pf][48]\w*|\w+(?=.* lds\b))",
        compiled.asm["amdgcn"],
    )
    if not any("mma" in name or "mfma" in name for name in used):
        raise Failure("Triton has used no matrix instruction")
    return results[len(arrays) - 1], " ".join(sorted(set(used)))


def check_gemm(case, left_type, right_type=None):
    m, n, k = (4, 128, 256) if case.side == 4 else (64, 64, 256)
    names = [name.replace("xf32", "f32") for name in (left_type, right_type or left_type)]
    (a, left), (b, right) = (
        random_matrix(case.generator, case.processor, name, shape)
        for name, shape in zip(names, ((m, k), (k, n)), strict=True)
    )
    sum_type = {"i8": "i32", "f64": "f64"}.get(left_type, "f32")
    c = np.zeros((m, n), f"{sum_type[0]}{int(sum_type[1:]) // 8}")
    types = [pointer_to(case.processor, name) for name in (*names, sum_type)]
    constants = {"M": m, "N": n, "K": k, "PRECISION": "tf32" if left_type == "xf32" else "ieee"}
    actual, used = launch(case, gemm, types, [a, b, c], constants)
    compare(actual, left @ right, {"i8": 0, "f64": 1e-14, "xf32": 2e-3}.get(left_type, 1e-6))
    return used


def check_scaled(case, left_type, right_type, packing="k"):
    side, k = 64, 512
    (a, left), (b, right) = (
        random_matrix(case.generator, "", name, shape)
        for name, shape in ((left_type, (side, k)), (right_type, (k, side)))
    )
    a = pack_nibbles(a) if left_type == "fp4" else a
    b = pack_nibbles(b, axis=0 if packing == "k" else 1) if right_type == "fp4" else b
    scales = [case.generator.integers(124, 130, (side, k // 32), np.uint8) for _ in range(2)]
    left_factors, right_factors = (np.repeat(2.0 ** (each - 127.0), 32, axis=1) for each in scales)
    names = {"fp4": "e2m1", "fp8": "e4m3", "bf8": "e5m2"}
    constants = {"SIDE": side, "K": k, "A_TYPE": names[left_type], "B_TYPE": names[right_type]}
    arrays = [a, b, *scales, np.zeros((side, side), np.float32)]
    constants["PACKS_K"] = packing == "k"
    actual, used = launch(case, scaled_gemm, [*["*u8"] * 4, "*fp32"], arrays, constants)
    compare(actual, (left * left_factors) @ (right * right_factors.T), 1e-6)
    return used


def check_attention(case, name):
    side, keys = 64, 192
    stored, (query, key, value) = zip(
        *(
            random_matrix(case.generator, case.processor, name, (n, side))
            for n in (side, keys, keys)
        ),
        strict=True,
    )
    types = [*[pointer_to(case.processor, name)] * 3, "*fp32"]
    arrays = [*stored, np.zeros((side, side), np.float32)]
    actual, used = launch(case, attention, types, arrays, {"SIDE": side, "KEYS": keys})
    shares = np.exp(query @ key.T / 32)
    # The kernel rounds the shares to the type of the values.
    compare(actual, shares @ value / shares.sum(1)[:, None], 2.0 ** -FORMATS[name].fraction_bits)
    return used


CHECKS = {"gemm": check_gemm, "scaled": check_scaled, "attention": check_attention}


class Case:
    """One of the names that the command line gives, such as gfx942-16-gemm-fp8-bf8."""

    def __init__(self, name, folder):
        self.processor, side, kind, *types = name.split("-")
        self.side, self.folder = int(side), folder / name
        self.generator = np.random.default_rng(1)
        self.check = partial(CHECKS[kind], self, *types)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument(
    "cases",
    nargs="+",
    metavar="PROCESSOR-SIDE-KIND-TYPE",
    help=f"SIDE is that of the instruction, and KIND is one of {', '.join(CHECKS)}",
)
options = parser.parse_args()
os.environ.setdefault("TRITON_DEFAULT_FP_FUSION", "1")
check_all((name, Case(name, options.folder).check) for name in options.cases)

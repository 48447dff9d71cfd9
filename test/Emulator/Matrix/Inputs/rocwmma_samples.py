"""Compile the GEMMs among rocWMMA's samples, run them, and compare their results with NumPy's."""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from assembly import lanes_of
from launch import call, check_all, compare, run

CDNA, RDNA = ["gfx90a", "gfx942", "gfx950"], ["gfx1100", "gfx1201"]
TYPES = {"h": np.float16, "s": np.float32, "d": np.float64}
M, N, K, ALPHA, BETA = 256, 128, 96, 2, 3


def compile_sample(rocm, sample, processor, output):
    knows_processor = processor in (rocm / "include/rocwmma/internal/config.hpp").read_text()
    call(
        *["clang++", "-x", "hip", "-std=c++17", "-O3", "-w", f"--rocm-path={rocm}"],
        *["--offload-device-only", "--no-gpu-bundle-output", f"--offload-arch={processor}"],
        # Headers before ROCm 7 need a macro that clang no longer defines.
        f"-D__AMDGCN_WAVEFRONT_SIZE={lanes_of(processor)}",
        # gfx950 has all the instructions that these samples use on gfx942.
        *["-D__gfx942__"] * (processor == "gfx950" and not knows_processor),
        *[rocm / f"src/rocWMMA/samples/{sample}.cpp", "-o", output],
    )
    return output


def check(options, sample, processor):
    folder = options.folder / f"{sample}-{processor}"
    folder.mkdir(parents=True, exist_ok=True)
    code_object = compile_sample(options.rocm, sample, processor, folder / "k.hsaco")
    kind, generator = TYPES[sample[-5]], np.random.default_rng(1)
    a, b, c = (generator.uniform(-1, 1, shape).astype(kind) for shape in ((M, K), (K, N), (M, N)))
    if sample.startswith("simple"):
        # A is stored by rows and B by columns. Each of 4 x 4 waves has a tile of 16 x 16.
        factors, strides = [a, b.T], [K, K]
        tile, threads = 64, f"{4 * lanes_of(processor)},4"
    else:
        factors, strides = [a.T, b], [M, N]
        tile, threads = 64 if kind == np.float64 else 128, "128,2" if processor in CDNA else "64,4"
    real = "f64" if kind == np.float64 else "f32"
    arguments = [*(f"u32={size}" for size in (M, N, K)), *factors, c, np.zeros_like(c)]
    arguments += [
        *(f"u32={size}" for size in (*strides, N, N)),
        f"{real}={ALPHA}",
        f"{real}={BETA}",
    ]
    flags = [f"--groups={M // tile},{N // tile}", f"--group-size={threads}", "--lds=32768"]
    expected = ALPHA * a.astype(np.float64) @ b.astype(np.float64) + BETA * c.astype(np.float64)
    compare(run(code_object, folder, arguments, *flags)[6], expected, 8 * np.finfo(kind).eps)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("rocm", type=Path)
parser.add_argument("folder", type=Path)
options = parser.parse_args()
check_all(
    (
        f"{form}_{letter}gemm on {processor}",
        partial(check, options, f"{form}_{letter}gemm", processor),
    )
    for form in ("simple", "perf")
    for letter in TYPES
    for processor in (CDNA + RDNA if letter == "h" else CDNA)
)

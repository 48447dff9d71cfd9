"""Run the hand-written GEMMs of the repository ROCm/aiter, plain and rewritten, against NumPy."""

import argparse
import csv
import re
from functools import partial
from pathlib import Path

import numpy as np
from formats import FORMATS, pack_nibbles, random_matrix
from launch import Failure, call, check_all, compare, run

# A result is rounded to the 8 bits of a bfloat, and some kernels round it more than once.
TOLERANCE = 2**-7


def interleaved(weights):
    """The order of aiter's shuffled weights: tiles of 16 rows and 16 bytes lie whole in memory."""
    rows = len(weights)
    return weights.view(np.uint8).reshape(rows // 16, 16, -1, 16).swapaxes(1, 2)


def interleaved_scales(scales):
    """A word has the scales of two rows that are 16 apart, for two steps of 4 blocks."""
    rows, blocks = scales.shape
    return scales.reshape(rows // 32, 2, 16, blocks // 8, 2, 4).transpose(0, 3, 5, 2, 4, 1)


def run_gemm(code_object, folder, arguments, groups):
    """Return the first buffer as bfloats. Each argument has 16 bytes, the rest being padding."""
    notes = call("llvm-readelf", "--notes", code_object)
    spaced = []
    for offset, size in re.findall(r"\.offset: +(\d+)\s+\.size: +(\d+)", notes):
        index, is_padding = divmod(int(offset), 16)
        is_given = not is_padding and index < len(arguments) and arguments[index] is not None
        spaced.append(arguments[index] if is_given else f"bytes={'00' * int(size)}")
    launch = f"--groups={groups}", "--group-size=256"
    results = run(code_object, folder, spaced, *launch)
    rewritten, capture = folder / "rewritten.co", folder / "rewritten"
    call("sqtt", "instrument", code_object, "--addresses=memory,lds", "--barriers", "-o", rewritten)
    if bytes(run(rewritten, capture, spaced, *launch)[0]) != bytes(results[0]):
        raise Failure("the rewritten object gives other results")
    return FORMATS["bf16"].decode(results[0])


def numbers(*values):
    return [f"u32={value}" for value in values]


def check_bf16(code_object, folder, row, generator):
    m, n, k = 2 * int(row["tileM"]), 2 * int(row["tileN"]), 512
    (a, left), (b, right) = (random_matrix(generator, "", "bf16", (size, k)) for size in (m, n))
    weights = interleaved(b) if row["bPreshuffle"] == "1" else b
    arguments = [np.zeros((m, n), np.uint16), None, a, weights, "f32=1", "f32=0"]
    # The strides of D, C, A and B, the sizes, the parts of K, and 1 for a result of bfloats.
    arguments += numbers(2 * n, 0, 2 * n, 0, 2 * k, 0, 2 * k, 0, m, n, k, 1, 1)
    arguments += [None, "u32=0", np.zeros(1024, np.uint32)]
    compare(run_gemm(code_object, folder, arguments, "2,2"), left @ right.T, TOLERANCE)


def check_i8(code_object, folder, row, generator):
    m, n, k = 2 * int(row["tile_m"]), 2 * int(row["tile_n"]), 512
    (a, left), (b, right) = (random_matrix(generator, "", "i8", (size, k)) for size in (m, n))
    row_scales, column_scales, bias = (generator.random(size, np.float32) for size in (m, n, n))
    bias *= 1e4
    arguments = [np.zeros((m, n), np.uint16), a, interleaved(b), row_scales, column_scales, bias]
    arguments += numbers(m, n, k, k, k, 2 * n, 1)
    expected = left @ right.T * np.outer(row_scales, column_scales) + bias
    compare(run_gemm(code_object, folder, arguments, "2,2"), expected, TOLERANCE)


def check_fp4(code_object, folder, row, generator):
    m, n, k = int(row["tile_M"]), int(row["tile_N"]), 1024
    (a, left), (b, right) = (random_matrix(generator, "", "fp4", (size, k)) for size in (m, n))
    scales = [generator.integers(125, 129, (size, k // 32), np.uint8) for size in (m, n)]
    left, right = (
        factor * np.repeat(2.0 ** (exponents - 127.0), 32, axis=1)
        for factor, exponents in zip((left, right), scales, strict=True)
    )
    weights = np.ascontiguousarray(pack_nibbles(b))
    weights = interleaved(weights) if row["bpreshuffle"] == "1" else weights
    arguments = [np.zeros((m, n), np.uint16), None, pack_nibbles(a), weights, "f32=1", "f32=0"]
    arguments += numbers(0, 0, n, 0, k, 0, k, 0, m, n, k)
    arguments += [*map(interleaved_scales, scales), *numbers(k // 32, 0, k // 32, 0, 0)]
    compare(run_gemm(code_object, folder, arguments, "1"), left @ right.T, TOLERANCE)


def cases(options):
    for family, check in {"bf16gemm": check_bf16, "i8gemm": check_i8, "f4gemm": check_fp4}.items():
        for table in sorted(options.hsa.glob(f"gfx9*/{family}/*.csv")):
            for row in csv.DictReader(table.read_text().splitlines()):
                code_object = table.with_name(row["co_name"])
                name = f"{table.parts[-3]}-{code_object.stem}"
                if code_object.exists() and re.search(options.only, name):
                    generator = np.random.default_rng(1)
                    yield name, partial(check, code_object, options.folder / name, row, generator)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("hsa", type=Path, help="the folder hsa of the repository")
parser.add_argument("folder", type=Path)
parser.add_argument("--only", default="", help="a pattern for the names of the kernels")
check_all(cases(parser.parse_args()))

"""Runs each kernel named TYPE_SIDExDEPTH in a code object, and checks D = A * B + C."""

import random
import re
import struct
import subprocess
import sys
from pathlib import Path


def pack(kind: str, values: list[int]) -> bytes:
    if kind == "bf16":
        return b"".join(struct.pack("<f", value)[2:] for value in values)
    letter = {"f16": "e", "f32": "f", "f64": "d", "i8": "b", "i32": "i"}[kind]
    return struct.pack(f"<{len(values)}{letter}", *values)


def check(code: str, threads: int, kind: str, side: int, depth: int) -> None:
    # Small whole numbers are exact in every type.
    a, b, c = (random.choices(range(-9, 10), k=side * size) for size in (depth, depth, side))
    sum_kind = {"f64": "f64", "i8": "i32"}.get(kind, "f32")
    command = ["sqtt-run", code, f"--kernel={kind}_{side}x{depth}", f"--group-size={threads}"]
    for name, data in {"a": pack(kind, a), "b": pack(kind, b), "c": pack(sum_kind, c)}.items():
        Path(name).write_bytes(data)
        command += ["--arg", f"buffer={name}"]
    subprocess.run([*command, "-o", "out"], check=True, stdout=subprocess.DEVNULL)
    expected = [
        c[row * side + column]
        + sum(a[row * depth + k] * b[column * depth + k] for k in range(depth))
        for row in range(side)
        for column in range(side)
    ]
    if Path("out/arg2.bin").read_bytes() != pack(sum_kind, expected):
        sys.exit(f"{kind}_{side}x{depth} is wrong")


random.seed(1)
file, processor = sys.argv[1:]
kernels = set(re.findall(rb"([bfi]+\d+)_(\d+)x(\d+)\.kd", Path(file).read_bytes()))
for kind, side, depth in sorted(kernels):
    check(file, 64 if processor.startswith("gfx9") else 32, kind.decode(), int(side), int(depth))
print(f"{processor}: {len(kernels)} products are right")

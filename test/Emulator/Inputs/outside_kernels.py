"""Run a folder's HIP, Triton and MLIR kernels plain, in every mode and rewritten."""

import argparse
import json
import random
import re
import struct
from functools import partial
from itertools import cycle
from pathlib import Path

import harness
import proof
import rewrite_proof
from harness import Failure, call

TRITON_SCRATCH = "zeros=8 zeros=8"
# Work-groups, and arguments. A name in capitals stands for a buffer of such values.
LAUNCHES = {
    "calls": ("2", "WORDS OUT"),
    "divergent": ("2", "WORDS OUT u32=1000"),
    "gather": ("2", "FLOATS WORDS OUT u32=500"),
    "gather_struct": ("2", "FLOATS WORDS OUT u32=500"),
    "matrix": ("1", "FLOATS FLOATS OUT u32=128 u32=8"),
    "reduce": ("2", "FLOATS OUT u32=500"),
    "saxpy": ("2", "f32=1.5 FLOATS FLOATS u32=500"),
    "transpose_conflicts": ("1", "FLOATS OUT u32=64"),
    "transpose_padded": ("1", "FLOATS OUT u32=64"),
    "matmul": ("1", f"HALVES HALVES OUT i32=112 i32=96 i32=96 {TRITON_SCRATCH}"),
    "attention": ("2", f"HALVES HALVES HALVES OUT i32=128 f32=0.125 {TRITON_SCRATCH}"),
    "histogram": ("2", f"FLOATS OUT i32=2000 f32=-1 f32=100 {TRITON_SCRATCH}"),
    "layer_norm": ("2", f"HALVES HALVES HALVES OUT i32=1200 f32=0.001 {TRITON_SCRATCH}"),
    "softmax": ("2", f"FLOATS OUT i32=1600 {TRITON_SCRATCH}"),
    "stencil": ("2", "FLOATS FLOATS i64=0 i64=504 i64=1 OUT OUT i64=0 i64=500 i64=1"),
}
ELEMENTS = 1 << 14


def write_buffers(folder):
    generator = random.Random(1)
    reals = [generator.uniform(-1, 1) for _ in range(ELEMENTS)]
    contents = {
        "WORDS": struct.pack(f"<{ELEMENTS}I", *(generator.randrange(1, 999) for _ in reals)),
        "FLOATS": struct.pack(f"<{ELEMENTS}f", *reals),
        "HALVES": struct.pack(f"<{ELEMENTS}e", *reals),
        "OUT": bytes(4 * ELEMENTS),
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    return {name: f"buffer={folder / name}" for name in contents}


def run(code_object, kernel, threads, buffers, capture, *flags):
    """Return the final content of each buffer, and whether any of them changed."""
    groups, arguments = LAUNCHES[kernel]
    resolved = [buffers.get(word, word) for word in arguments.split()]
    call("sqtt-run", code_object, f"--kernel={kernel}", f"--groups={groups}", "--lds=32768",
         f"--group-size={threads}", *(f"--arg={word}" for word in resolved),
         "-o", capture, *flags)  # fmt: skip
    before = {n: Path(word[7:]) for n, word in enumerate(resolved) if word.startswith("buffer=")}
    after = {n: (capture / f"arg{n}.bin").read_bytes() for n in before}
    if all(after[n] == path.read_bytes() for n, path in before.items()):
        raise Failure(f"{kernel} writes nothing")
    return after


def check_mode(marked_ir, target, variant, plain_results, threads, buffers, folder):
    code = harness.back_end(marked_ir, target, 3, folder / "marked.hsaco", variant.flags)
    capture = folder / "capture"
    for kernel, expected in plain_results.items():
        checks_addresses = kernel == "attention" and variant.mode == "compact"
        logs = ["--log-accesses"] * checks_addresses
        if run(code, kernel, threads, buffers, capture, *logs) != expected:
            raise Failure(f"{kernel}: the results differ")
        # AMD's records are many, and are checked on smaller kernels.
        if variant.mode != "addresses":
            decoded = proof.decoded_waves(capture)
            for records in decoded.values():
                proof.check_scopes(records)
        # On gfx950 it loads straight to LDS, and reads that transposed.
        if checks_addresses:
            for wave in map(json.loads, (capture / "waves.jsonl").read_text().splitlines()):
                if wave["trace_words"]:
                    proof.check_addresses(wave, decoded[proof.place_of(wave)], is_exact=False)


def check_rewritten(plain, kernels, threads, buffers):
    def run_kernel(kernel, code, capture, *flags):
        return run(code, kernel, threads, buffers, capture, *flags)

    rewritten = rewrite_proof.instrument(plain, ["--addresses=memory,lds", "--barriers"])
    for kernel in kernels:
        # The lists of the largest kernels' accesses take long to compare.
        is_small = kernel not in ("matmul", "matrix")
        rewrite_proof.check_run(
            plain, rewritten, partial(run_kernel, kernel), checks_addresses=is_small
        )


def subjects(kernels, folder):
    """Yield a name, a target, and the IR without and with the source's own markers."""
    for source in sorted(kernels.glob("hip/*.hip")):
        for target in ("gfx942", "gfx950", "gfx1100", "gfx1201"):
            plain = harness.front_end(source, target, 3, folder / "plain.bc")
            marked = harness.front_end(source, target, 3, folder / "marked.bc", "-DMARKERS")
            yield source.name, target, plain, marked
    for source in sorted([*kernels.glob("triton/*.ll"), *kernels.glob("mlir/*.ll")]):
        target, ir = source.suffixes[0][1:], folder / "plain.bc"
        call("sqtt-opt", f"-mcpu={target}", source, "-o", ir)
        yield source.name, target, ir, ir


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("kernels", type=Path, help="the folder that holds hip, triton and mlir")
parser.add_argument("folder", type=Path)
args = parser.parse_args()
args.folder.mkdir(parents=True, exist_ok=True)
buffers = write_buffers(args.folder)
tally = harness.Tally()
filters = cycle(["all", "cu", "all", "clone", "all"])
for name, target, plain_ir, marked_ir in subjects(args.kernels, args.folder):
    text = call("sqtt-opt", plain_ir).decode()
    threads = re.search(r'"amdgpu-flat-work-group-size"="\d+,(\d+)"', text)[1]
    plain = harness.back_end(plain_ir, target, 3, args.folder / "plain.hsaco")
    results = {
        kernel: run(plain, kernel, threads, buffers, args.folder / "capture")
        for kernel in re.findall(r"^define .*amdgpu_kernel void @(\w+)", text, re.MULTILINE)
    }
    tally.check(f"{name} {target} rewritten", check_rewritten, plain, results, threads, buffers)
    for mode in proof.modes_for(target):
        variant = proof.Variant(mode, next(filters), "fence+sched")
        tally.check(f"{name} {target} {mode} {variant.filter}", check_mode, marked_ir, target,
                    variant, results, threads, buffers, args.folder)  # fmt: skip
tally.finish()

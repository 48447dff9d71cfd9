#!/usr/bin/env python3
"""Measure how the time and memory of sqtt-opt grow with ten times the sites.

Each figure is a ratio of two runs on this machine, less a run with one site, which is
what starting the program costs. The target for the passes is at most 12. With --count it is
applied to instructions rather than time, which caches and load on the machine distort.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

TARGET = 12
# The bytes, ways and line size of the simulated cache, which are those of Zen 3.
LAST_CACHE = f"{32 << 20},16,64"
INSTRUMENT = ["-sqtt-early", "-sqtt-late", "-mcpu=gfx942"]


def kernel(
    body: Callable[[int], str], rest: Callable[[int], str] = "".format
) -> Callable[[int], str]:
    def make(sites: int) -> str:
        return (
            "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n"
            + "".join(body(n) for n in range(sites))
            + "ret void\n}\ndeclare void @sqtt_marker_enter(ptr)\n"
            + "declare void @sqtt_marker_exit(ptr)\n"
            + "".join(rest(n) for n in range(sites))
        )

    return make


def metadata_chain(nodes: int) -> str:
    links = "".join(f"!{n} = distinct !{{!{n - 1}}}\n" for n in range(1, nodes))
    return f"!0 = distinct !{{}}\n{links}!chain = !{{!{nodes - 1}}}\n"


def mlir_kernel(marker: str) -> Callable[[int], str]:
    return lambda sites: (
        "gpu.module @m { gpu.func @k(%v: index, %c: i1) kernel {\n"
        + "".join(marker.format(n) for n in range(sites))
        + "gpu.return } }\n"
    )


TO_ROCDL = ["-convert-gpu-to-rocdl=chipset=gfx942"]
MLIR_SCOPE = 'sqtt.scope "s{0}" {{ sqtt.data "d", %v : index }}\n'
MLIR_BLOCKS = 'sqtt.scope "s{0}" {{ cf.cond_br %c, ^a, ^b ^a: sqtt.yield ^b: sqtt.yield }}\n'
STORE = (
    "%p{0} = getelementptr i32, ptr addrspace(1) %p, i64 {0}\nstore i32 1, ptr addrspace(1) %p{0}\n"
)
SCOPE = "call void @sqtt_marker_enter(ptr @s{0})\ncall void @sqtt_marker_exit(ptr @s{0})\n"
FUNCTION = (
    "define void @f{0}(ptr addrspace(1) %p) {{\nstore i32 1, ptr addrspace(1) %p\nret void\n}}\n"
)
CASES: dict[str, tuple[Callable[[int], str], list[str]]] = {
    "scopes": (
        kernel(SCOPE.format, '@s{0} = private constant [7 x i8] c"{0:06}\\00"\n'.format),
        INSTRUMENT,
    ),
    "barriers": (
        kernel("call void @llvm.amdgcn.s.barrier()\n".format),
        [*INSTRUMENT, "-sqtt-marker-instrument-barriers"],
    ),
    "chunks": (kernel(STORE.format), [*INSTRUMENT, "-sqtt-marker-instrument-memory=1:0"]),
    "addresses": (kernel(STORE.format), [*INSTRUMENT, "-sqtt-marker-trace-addresses=memory"]),
    "functions": (
        kernel("call void @f{0}(ptr addrspace(1) %p)\n".format, FUNCTION.format),
        [*INSTRUMENT, "-sqtt-marker-instrument-functions=1"],
    ),
    "MLIR scopes": (mlir_kernel(MLIR_SCOPE), ["-convert-sqtt-to-llvm"]),
    "MLIR scopes of three blocks": (mlir_kernel(MLIR_BLOCKS), ["-convert-sqtt-to-llvm"]),
    "MLIR scopes, to ROCDL": (mlir_kernel(MLIR_SCOPE), TO_ROCDL),
    "MLIR scopes of three blocks, to ROCDL": (mlir_kernel(MLIR_BLOCKS), TO_ROCDL),
    "metadata": (metadata_chain, ["-sqtt-print-metadata"]),
}


def time_and_memory(command: list[str]) -> tuple[float, float]:
    """Return the CPU seconds and peak megabytes of one run."""
    # GNU time, because a child of this process would count its parent's memory.
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["/usr/bin/time", "-o", report.name, "-f", "%M", *command]
        child = subprocess.Popen(timed, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"error: this failed: {' '.join(command)}")
        return usage.ru_utime + usage.ru_stime, int(report.read()) / 1024


def simulate(command: list[str], with_caches: bool) -> tuple[float, float]:
    """Return the instructions of one run, and its data's misses in the last cache."""
    caches = ["--cache-sim=yes", f"--LL={LAST_CACHE}"] if with_caches else ["--cache-sim=no"]
    counter = ["valgrind", "--tool=cachegrind", *caches, "--cachegrind-out-file=/dev/null"]
    output = subprocess.run([*counter, *command], capture_output=True, text=True, check=True)

    def total(label: str) -> float:
        return float(re.findall(label + r":\s+([\d,]+)", output.stderr)[-1].replace(",", ""))

    return total(r"I\s+refs"), total("LLd misses") if with_caches else 0


def growth(figures: list[float]) -> float:
    start, small, large = figures
    return (large - start) / (small - start)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    default_tool = Path(__file__).resolve().parents[2] / "build/bin/sqtt-opt"
    parser.add_argument("--tool", default=str(default_tool), help="default: %(default)s")
    parser.add_argument("--repeat", type=int, default=5, help="runs to take the least of")
    parser.add_argument("--count", action="store_true", help="also count instructions (valgrind)")
    parser.add_argument("--misses", action="store_true", help="--count, and simulate the caches")
    parser.add_argument("--sites", type=int, default=10_000, help="the smaller number of sites")
    parser.add_argument("--only", default="", help="only the cases whose names match this")
    parser.add_argument("--emit", nargs=2, metavar=("CASE", "SITES"), help="only print an input")
    args = parser.parse_args()
    if args.emit:
        sys.stdout.write(CASES[args.emit[0]][0](int(args.emit[1])))
        return 0

    sizes = (1, args.sites, 10 * args.sites)
    print(f"| Sites | Time | Instructions | Cache misses | Memory | At {sizes[-1]:,} |")
    print("|---|--:|--:|--:|--:|--:|")
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for name, (make, flags) in CASES.items():
            if not re.search(args.only, name):
                continue
            discard = ["-o", os.devnull] if name.startswith("MLIR") else ["-disable-output"]
            commands = []
            for size in sizes:
                source = Path(folder, str(size))
                source.write_text(make(size))
                commands.append([args.tool, *flags, *discard, str(source)])
            runs = [[time_and_memory(c) for c in commands] for _ in range(args.repeat)]
            seconds, megabytes = (
                [min(run[size][kind] for run in runs) for size in range(len(sizes))]
                for kind in (0, 1)
            )
            work = misses = None
            if args.count or args.misses:
                counts = [simulate(c, args.misses) for c in commands]
                work = growth([count[0] for count in counts])
                misses = growth([count[1] for count in counts]) if args.misses else None
            if name != "metadata":
                worst = max(worst, work or growth(seconds), growth(megabytes))
            print(
                f"| {name} | {growth(seconds):.1f} | {f'{work:.1f}' if work else '-'} "
                f"| {f'{misses:.1f}' if misses else '-'} "
                f"| {growth(megabytes):.1f} | {seconds[-1]:.2f} s, {megabytes[-1]:.0f} MB |",
                flush=True,
            )
    return 0 if worst <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())

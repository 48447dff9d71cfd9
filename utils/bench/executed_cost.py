#!/usr/bin/env python3
"""Run kernels in sqtt-run, and print what each mode costs a wave, against the targets.

Without a kernel, it measures single accesses and the examples. A HIP file is compiled with
-DMARKERS and -DSQTT_ENABLED=1 for the user's markers. LLVM 22's programs must be on the PATH.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from marker_cost import ADDRESSES, ROOT, USER, hip_command, run

PROCESSORS = ("gfx942", "gfx1100", "gfx1201")
COMPACT = ADDRESSES | {"SQTT_ADDRESS_FORMAT": "compact"}
# Work-groups run on the first CU.
LEFT_OUT = {"SQTT_SCOPE_CU": "2"}
CLONED = LEFT_OUT | {"SQTT_SCOPE_CLONE": "1"}
MOST_FOR_CLEAN_COPY = 8

MODES: dict[str, tuple[list[str], dict[str, str]]] = {
    "no instrumentation": ([], {}),
    "user markers": (USER, {}),
    "functions above 10": ([], {"SQTT_INSTRUMENT_FUNCTIONS": "10"}),
    "barriers": ([], {"SQTT_INSTRUMENT_BARRIERS": "1"}),
    "memory chunks 4:8": ([], {"SQTT_INSTRUMENT_MEMORY": "4:8"}),
    "addresses": ([], ADDRESSES),
    "compact addresses": ([], COMPACT),
    "user markers, filtered out": (USER, LEFT_OUT),
    "user markers, clean copy": (USER, CLONED),
    "those and compact addresses, filtered out": (USER, LEFT_OUT | COMPACT),
    "those and compact addresses, clean copy": (USER, CLONED | COMPACT),
}
EXAMPLES = {
    "reduce.hip": "--group-size=256 --arg=zeros=1024 --arg=zeros=4",
    "transpose.hip": "--group-size=32,8 --arg=zeros=4096 --arg=zeros=4096 --arg=i32=32",
}

ONE_ACCESS = """extern "C" __attribute__((global)) void k(int *a, int *b) {
  unsigned t = __builtin_amdgcn_workitem_id_x();
  PLACE = t;
}"""

# Each iteration loads one word that all lanes share, and one for each lane.
ONE_LOOP = """#include <sqtt/markers.h>
extern "C" __attribute__((global)) void k(const int *a, int *b, unsigned n) {
  unsigned t = __builtin_amdgcn_workitem_id_x(), sum = 0;
#pragma unroll 4
  for (unsigned i = 0; i < n; ++i) {
    SQTT_SCOPE("turn");
    sum += a[i] * a[i + t];
  }
  b[t] = sum;
}"""


class Pattern(NamedTuple):
    name: str
    place: str
    settings: dict[str, str]
    # The most instructions and words, for each processor.
    limits: tuple[tuple[int, int], ...] = ((sys.maxsize, sys.maxsize),) * 3


GATHER_LIMITS = ((750, 131), (383, 67), (448, 67))
PATTERNS = (
    Pattern("AMD's format, any pattern", "a[t]", ADDRESSES),
    Pattern("unit stride", "a[t]", COMPACT, ((35, 5), (25, 4), (25, 4))),
    Pattern("uniform", "a[t / 64]", COMPACT, ((100, 5), (100, 4), (100, 4))),
    Pattern("strided", "a[t * 3]", COMPACT, ((100, 6), (100, 5), (100, 5))),
    Pattern("tiled", "a[t / 8 * 100 + t % 8]", COMPACT, ((150, 8), (150, 7), (150, 7))),
    Pattern("gather", "a[t * t * t % 1021]", COMPACT, GATHER_LIMITS),
    Pattern("gather over more than 4 GiB", "(t % 3 ? a : b)[t]", COMPACT, GATHER_LIMITS),
)


class Cost(NamedTuple):
    # Of each wave.
    instructions: list[int]
    words: int
    vgprs: int
    sgprs: int
    spills: int
    lds_instructions: int
    # Of each wave, if accesses are logged: the lanes of each atomic.
    atomics: list[list[int]]

    def extra(self, plain: "Cost") -> int:
        return max(a - b for a, b in zip(self.instructions, plain.instructions, strict=True))


class Bench:
    def __init__(self, build: Path, folder: Path) -> None:
        self.build, self.folder = build, folder
        self.misses: list[str] = []

    def measure(
        self,
        source: Path,
        launch: list[str],
        cpu: str,
        flags: list[str],
        settings: dict[str, str],
        has_plugin: bool = True,
    ) -> Cost:
        code, capture = str(self.folder / "k.hsaco"), self.folder / "capture"
        command = [*hip_command(self.build, source, cpu), *flags, "--no-gpu-bundle-output"]
        command = [word for word in command if has_plugin or "-fpass-plugin" not in word]
        run([*command, "-o", code], settings)
        emulator = [str(self.build / "bin/sqtt-run"), "--compute-units=1"]
        run([*emulator, code, *launch, "-o", str(capture)], {})
        waves = [json.loads(line) for line in (capture / "waves.jsonl").read_text().splitlines()]
        waves.sort(key=lambda wave: (wave["group"], wave["wave"]))
        notes = run(["llvm-readelf", "--notes", code], {})

        def most(key: str) -> int:
            return max(map(int, re.findall(rf"\.{key}_count: +(\d+)", notes)))

        return Cost(
            [wave["instructions"] for wave in waves],
            max(wave["trace_words"] for wave in waves),
            most("vgpr"),
            most("sgpr"),
            most("[sv]gpr_spill"),
            run(["llvm-objdump", "-d", code], {}).count("\tds_"),
            [
                [
                    len(own["addresses"])
                    for own in wave.get("accesses", [])
                    if own["kind"] == "atomic"
                ]
                for wave in waves
            ],
        )

    def accesses(self) -> None:
        heading("One global access: instructions, words")
        source = self.folder / "access.hip"
        launch = ["--group-size=64", "--arg=zeros=4096", "--arg=zeros=4096"]
        for pattern in PATTERNS:
            source.write_text(ONE_ACCESS.replace("PLACE", pattern.place))
            cells = []
            for cpu, (most, most_words) in zip(PROCESSORS, pattern.limits, strict=True):
                cost = self.measure(source, launch, cpu, [], pattern.settings)
                extra = cost.extra(self.measure(source, launch, cpu, [], {}))
                cells.append(f"{extra}, {cost.words}")
                if extra > most or cost.words > most_words:
                    self.misses.append(f"{pattern.name} on {cpu}: above {most}, {most_words}")
            print(f"| {pattern.name} | {' | '.join(cells)} |")

    def header_alone(self) -> None:
        heading("A loop of 64 iterations with a scope: instructions, VGPRs")
        source = self.folder / "loop.hip"
        source.write_text(ONE_LOOP)
        launch = ["--group-size=32", "--arg=zeros=4096", "--arg=zeros=4096", "--arg=u32=64"]
        for name, flags, has_plugin in (
            ("no markers", [], False),
            ("with the passes", USER, True),
            ("with the header alone", [*USER, "-Wno-pass-failed"], False),
        ):
            row = [self.measure(source, launch, cpu, flags, {}, has_plugin) for cpu in PROCESSORS]
            cells = (f"{max(cost.instructions)}, {cost.vgprs}" for cost in row)
            print(f"| {name} | {' | '.join(cells)} |")

    def kernel(self, source: Path, launch: list[str]) -> None:
        heading(f"{source.name}: instructions, words, VGPRs, SGPRs")
        plain: list[Cost] = []
        for mode, (flags, settings) in MODES.items():
            row = [self.measure(source, launch, cpu, flags, settings) for cpu in PROCESSORS]
            plain = plain or row
            cells = []
            for cpu, cost, base in zip(PROCESSORS, row, plain, strict=True):
                count = max(cost.instructions) if row is plain else f"{cost.extra(base):+}"
                cells.append(f"{count}, {cost.words}, {cost.vgprs}, {cost.sgprs}")
                where = f"{source.name} on {cpu} with {mode}"
                if cost.spills > base.spills:
                    self.misses.append(f"{where} spills")
                if mode == "compact addresses" and cost.lds_instructions > base.lds_instructions:
                    self.misses.append(f"{where} has narrower LDS instructions")
                if "clean copy" in mode and cost.extra(base) > MOST_FOR_CLEAN_COPY:
                    self.misses.append(f"{where}: above {MOST_FOR_CLEAN_COPY}")
            print(f"| {mode} | {' | '.join(cells)} |")


def heading(title: str) -> None:
    print(f"\n| {title} | {' | '.join(PROCESSORS)} |\n|---|{'--:|' * len(PROCESSORS)}")


def measure_examples(bench: Bench) -> None:
    bench.accesses()
    bench.header_alone()
    for name, launch in EXAMPLES.items():
        bench.kernel(ROOT / "docs/examples" / name, launch.split())


def run_benchmark(
    description: str,
    one: Callable[[Bench, Path, list[str]], None],
    examples: Callable[[Bench], None],
) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="default: %(default)s")
    parser.add_argument("kernel", nargs="?", type=Path, help="a HIP file that needs no HIP header")
    parser.add_argument("launch", nargs=argparse.REMAINDER, help="its flags for sqtt-run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.build, Path(folder))
        try:
            if args.kernel:
                one(bench, args.kernel, args.launch)
            else:
                examples(bench)
        except subprocess.CalledProcessError:
            return 2
    print("", *(f"missed: {miss}" for miss in bench.misses), sep="\n")
    if not bench.misses:
        print("All targets met.")
    return 1 if bench.misses else 0


if __name__ == "__main__":
    sys.exit(run_benchmark(__doc__, Bench.kernel, measure_examples))

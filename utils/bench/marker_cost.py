#!/usr/bin/env python3
"""Measure what markers cost a wave, in instructions and registers, against the targets.

Events are counted by running a kernel with eight of them in sqtt-run, less the
same kernel without. HIP files that are given are compiled in every mode, with -DMARKERS and
-DSQTT_ENABLED=1 for the user's markers. LLVM 22's programs must be on the PATH.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PROCESSORS = ("gfx942", "gfx1100", "gfx1200")
EVENTS_IN_KERNEL = 8
FILTERED = {"SQTT_SCOPE_CU": "3"}
ADDRESSES = {"SQTT_TRACE_ADDRESSES": "memory,lds"}
MOST_ADDED_VGPRS = 8


class Event(NamedTuple):
    name: str
    # IR for event {0}. A marker's line is left out of the plain kernel.
    code: str
    settings: dict[str, str]
    # For each processor: what AMD's pass executes, and the most that ours may.
    amd: tuple[float | None, ...]
    limits: tuple[float | None, ...] = (None, None, None)
    is_filtered_out: bool = False
    is_back_to_back: bool = False


WORK = "store volatile i32 %t, ptr addrspace(3) null"
POINT = 'call void asm sideeffect "; sqtt.point p{0}", ""()'
DATA = '%d{0} = add i32 %t, {0}\ncall void asm sideeffect "; sqtt.data d{0}", "v"(i32 %d{0})'
# Each access has a base of its own, as in the measurement of AMD's pass.
INDEX = "%i{0} = xor i32 %t, {0}\n"
STORE = (
    "%a{0} = getelementptr i32, ptr addrspace(SPACE) %base.SPACE, i32 %i{0}\n"
    "store volatile i32 %t, ptr addrspace(SPACE) %a{0}"
)
BUFFER = (
    "call void @llvm.amdgcn.raw.ptr.buffer.store.i32"
    "(i32 %t, ptr addrspace(8) %buffer, i32 %i{0}, i32 0, i32 0)"
)


def record(name: str, code: str, amd: tuple[float, ...]) -> Event:
    settings = ADDRESSES
    return Event(f"{name} address record", INDEX + code, settings, amd, amd, is_back_to_back=True)


EVENTS = (
    Event("named marker", POINT, {}, (3.2, 1, 1), (3, 1, 1)),
    # The filter's set-up, two or three instructions, is shared by the eight.
    Event("the same, filtered", POINT, FILTERED, (5.6, 3.4, 3.4), (5.375, 3.375, 3.375)),
    Event(
        "the same, in a wave filtered out", POINT, FILTERED, (2.6, 2.4, 2.4), is_filtered_out=True
    ),
    Event(
        "numeric marker, small id",
        "call void @llvm.amdgcn.s.ttracedata(i32 16)",
        {},
        (3.2, 3, 3),
    ),
    Event("data marker", DATA, {}, (7.2, 5, 5.1)),
    Event("the same, filtered", DATA, FILTERED, (11.6, 9.4, 9.4)),
    Event(
        "the same, in a wave filtered out", DATA, FILTERED, (5.6, 5.4, 5.4), is_filtered_out=True
    ),
    Event(
        "marker with the clock",
        POINT,
        {"SQTT_SHADER_CLOCK_BITS": "12"},
        (None, None, 7),
    ),
    record("global", STORE.replace("SPACE", "1"), (715, 365, 427)),
    record("LDS", STORE.replace("SPACE", "3"), (460, 243, 294)),
    record("raw buffer", BUFFER, (470, 271, 305)),
)

USER = ["-DMARKERS", "-DSQTT_ENABLED=1"]
FREE_SCHEDULE = "user markers, no scheduling barriers"
MODES: dict[str, tuple[list[str], dict[str, str]]] = {
    "no instrumentation": ([], {}),
    "user markers": (USER, {}),
    "user markers, filtered": (USER, FILTERED),
    FREE_SCHEDULE: (USER, {"SQTT_SCHED_BARRIERS": "0"}),
    "barriers": ([], {"SQTT_INSTRUMENT_BARRIERS": "1"}),
    "functions above 10": ([], {"SQTT_INSTRUMENT_FUNCTIONS": "10"}),
    "memory chunks 4:8": ([], {"SQTT_INSTRUMENT_MEMORY": "4:8"}),
    "addresses, memory and LDS": ([], ADDRESSES),
}


def run(command: list[str], settings: dict[str, str], text: str = "") -> str:
    environment = {k: v for k, v in os.environ.items() if not k.startswith("SQTT_")} | settings
    return subprocess.run(
        command, input=text, env=environment, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def executed(build: Path, event: Event, processor: str, is_marked: bool) -> int:
    between = "\n" if event.is_back_to_back else f"\n{WORK}\n"
    lines = between.join(event.code.format(n + 1) for n in range(EVENTS_IN_KERNEL))
    if not is_marked:
        # A value is still computed, so that only the marker is counted.
        lines = re.sub(r"; sqtt\.\w+ \w+|call void @llvm.amdgcn.s.ttracedata.*", "", lines)
    kernel = (
        "define amdgpu_kernel void @k(ptr addrspace(1) %base.1, ptr addrspace(3) %base.3, "
        "ptr addrspace(8) %buffer) {\n%t = call i32 @llvm.amdgcn.workitem.id.x()\n"
        f"{lines}\nret void\n}}\n"
    )
    command = [str(build / "bin/sqtt-opt"), "-sqtt-late", f"-mcpu={processor}", "-filetype=obj"]
    # One wave runs on each of three units, and the filter leaves out the third.
    flags = ["--groups=3", f"--group-size={64 if processor.startswith('gfx9') else 32}"]
    flags += ["--lds=1024", "--arg=zeros=1024", "--arg=u32=0", f"--arg=bytes={'00' * 16}"]
    with tempfile.TemporaryDirectory() as folder:
        run([*command, "-o", f"{folder}/k.o"], event.settings if is_marked else {}, kernel)
        run(["ld.lld", "-shared", f"{folder}/k.o", "-o", f"{folder}/k.hsaco"], {})
        run([str(build / "bin/sqtt-run"), f"{folder}/k.hsaco", *flags, "-o", f"{folder}/out"], {})
        waves = map(json.loads, Path(folder, "out/waves.jsonl").read_text().splitlines())
    unit = 2 if event.is_filtered_out else 0
    return next(int(wave["instructions"]) for wave in waves if wave["cu"] == unit)


def heading(title: str) -> None:
    print(f"\n| {title} | {' | '.join(PROCESSORS)} |\n|---|{'--:|' * len(PROCESSORS)}")


def measure_events(build: Path) -> list[str]:
    misses = []
    heading("Executed for each event: ours (AMD's)")
    for event in EVENTS:
        cells = []
        for processor, amd, limit in zip(PROCESSORS, event.amd, event.limits, strict=True):
            if amd is None:
                cells.append("")
                continue
            marked, plain = (executed(build, event, processor, m) for m in (True, False))
            cost = (marked - plain) / EVENTS_IN_KERNEL
            cells.append(f"{round(cost, 1):g} ({amd:g})")
            if limit is not None and cost > limit:
                misses.append(f"{event.name} on {processor}: {cost:g} is above {limit:g}")
        print(f"| {event.name} | {' | '.join(cells)} |")
    return misses


class Resources(NamedTuple):
    instructions: int
    vgprs: int
    spills: int
    lds_instructions: int


def hip_command(build: Path, source: Path, processor: str) -> list[str]:
    compiler = str(ROOT / "utils/no-rocm/hip-clang")
    command = [compiler, "-x", "hip", f"--offload-arch={processor}", "--offload-device-only"]
    command += ["-O3", f"-I{ROOT / 'include'}"]
    return [*command, f"-fpass-plugin={build / 'lib/SQTTPlugin.so'}", str(source)]


def resources(build: Path, source: Path, processor: str, mode: str) -> Resources:
    flags, settings = MODES[mode]
    assembly = run([*hip_command(build, source, processor), *flags, "-S", "-o", "-"], settings)
    return Resources(
        len(re.findall(r"^\t(?!s_code_end)[a-z]+_", assembly, re.M)),
        max(map(int, re.findall(r"\.vgpr_count: +(\d+)", assembly))),
        sum(map(int, re.findall(r"\.[sv]gpr_spill_count: +(\d+)", assembly))),
        len(re.findall(r"^\tds_", assembly, re.M)),
    )


def measure_kernel(build: Path, source: Path) -> list[str]:
    misses = []
    heading(f"{source.name}: instructions, VGPRs, spills, LDS instructions")
    table = {mode: [resources(build, source, p, mode) for p in PROCESSORS] for mode in MODES}
    for mode, row in table.items():
        print(f"| {mode} | {' | '.join(', '.join(map(str, cell)) for cell in row)} |")
        for processor, plain, marked in zip(
            PROCESSORS, table["no instrumentation"], row, strict=True
        ):
            if MODES[mode][0] and marked.spills > plain.spills:
                misses.append(f"{source.name} spills on {processor} with {mode}")
            if mode == FREE_SCHEDULE and marked.vgprs > plain.vgprs + MOST_ADDED_VGPRS:
                misses.append(f"{source.name} gains too many VGPRs on {processor} with {mode}")
    return misses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", type=Path, help="HIP files that need no HIP header")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="default: %(default)s")
    args = parser.parse_args()
    misses = measure_events(args.build)
    for source in args.kernels:
        misses += measure_kernel(args.build, source)
    print(
        "\n" + "\n".join(f"missed: {miss}" for miss in misses) if misses else "\nAll targets met."
    )
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())

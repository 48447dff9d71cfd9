#!/usr/bin/env python3
"""Run kernels in sqtt-run, and print what profile counters cost a wave, against the targets.

Without a kernel, it measures the examples. The kernel must have no atomics of its own. LLVM 22's
programs must be on the PATH.
"""

import sys
from pathlib import Path

from executed_cost import EXAMPLES, PROCESSORS, Bench, heading, run_benchmark
from marker_cost import ROOT

MOST_FOR_SITE, MOST_VGPRS = 20, 2
KERNELS = {
    "reduce.hip": "--groups=2 --group-size=256 --arg=zeros=2048 --arg=zeros=8",
    "transpose.hip": EXAMPLES["transpose.hip"],
    "spills.hip": "--groups=2 --arg=zeros=10240 --arg=zeros=256 --arg=u32=16",
}


def measure(bench: Bench, source: Path, launch: list[str]) -> None:
    heading(f"{source.name}: instructions a site, more VGPRs")
    launch = [*launch, "--log-accesses"]
    plain = [bench.measure(source, launch, cpu, [], {}) for cpu in PROCESSORS]
    for mode, bits in (("every group", "0"), ("one group in 8", "3")):
        settings = {"SQTT_PROFILE_GENERATE": "1", "SQTT_PROFILE_SAMPLE_BITS": bits}
        cells = []
        for cpu, base in zip(PROCESSORS, plain, strict=True):
            cost = bench.measure(source, launch, cpu, [], settings)
            waves = zip(cost.instructions, base.instructions, cost.atomics, strict=True)
            each = max((own - before) / len(sites) for own, before, sites in waves if sites)
            cells.append(f"{each:.1f}, {cost.vgprs - base.vgprs}")
            where = f"{source.name} on {cpu}, {mode}"
            if each > MOST_FOR_SITE:
                bench.misses.append(f"{where}: above {MOST_FOR_SITE} instructions")
            if cost.vgprs > base.vgprs + MOST_VGPRS:
                bench.misses.append(f"{where}: above {MOST_VGPRS} VGPRs")
            if any(lanes != 1 for sites in cost.atomics for lanes in sites):
                bench.misses.append(f"{where}: an atomic has several lanes")
        print(f"| {mode} | {' | '.join(cells)} |")


def measure_examples(bench: Bench) -> None:
    for name, launch in KERNELS.items():
        measure(bench, ROOT / "docs/examples" / name, launch.split())


if __name__ == "__main__":
    sys.exit(run_benchmark(__doc__, measure, measure_examples))

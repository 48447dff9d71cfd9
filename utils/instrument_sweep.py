#!/usr/bin/env python3
"""Runs `sqtt instrument` on many code objects, and `sqtt-check-rewrite` on each output.

It prints the counts, the causes of skipped sites, and the times. It fails if a program crashes, if
the check finds a fault, or if too few sites get a record. Both programs must be on the PATH.
"""

import argparse
import json
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

FAULTS_SHOWN = 3


@dataclass
class Run:
    status: int
    output: str
    errors: str
    seconds: float
    cpu_seconds: float


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command: str | Path) -> Run:
    start, cpu_start = time.monotonic(), cpu_seconds_of_children()
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds, cpu_seconds = time.monotonic() - start, cpu_seconds_of_children() - cpu_start
    return Run(result.returncode, result.stdout, result.stderr.strip(), seconds, cpu_seconds)


@dataclass
class Tally:
    objects: Counter[str] = field(default_factory=Counter)
    sites: Counter[str] = field(default_factory=Counter)
    causes: Counter[str] = field(default_factory=Counter)
    times: dict[str, list[float]] = field(default_factory=dict)
    has_failed: bool = False

    def fail(self, path: Path, outcome: str, details: list[str]) -> None:
        self.objects[outcome] += 1
        self.has_failed = True
        print(f"{path}: {outcome}", *details, sep="\n  ", flush=True)

    def add_times(self, program: str, result: Run) -> None:
        self.times.setdefault(f"{program}, elapsed", []).append(result.seconds)
        self.times.setdefault(f"{program}, CPU", []).append(result.cpu_seconds)


def check(original: Path, rewritten: Path, tally: Tally) -> tuple[list[str], Counter[str]] | None:
    """Gives the checker's faults and counts, or nothing if it could not do its work."""
    result = run("sqtt-check-rewrite", original, rewritten)
    if result.status not in (0, 1):
        tally.fail(original, "not checked", [result.errors])
        return None
    tally.add_times("sqtt-check-rewrite", result)
    *faults, summary = result.output.splitlines()
    pairs = (pair.split("=") for pair in summary.split())
    return faults, Counter({name: int(value) for name, value in pairs})


def sweep_object(path: Path, flags: list[str], output: Path, tally: Tally) -> None:
    output.unlink(missing_ok=True)
    result = run("sqtt", "instrument", path, *flags, "--json", "-o", output)
    if result.status not in (0, 1):
        tally.fail(path, "crashed", result.errors.splitlines()[:FAULTS_SHOWN])
        return
    # The sites of a refused object count too, so it is compared with itself.
    is_refused = result.status == 1
    checked = check(path, path if is_refused else output, tally)
    if checked is None:
        return
    faults, counts = checked
    tally.sites["found by the check"] += counts["sites"]
    tally.sites["with a record that the check found"] += counts["recorded"]
    if is_refused:
        tally.objects["refused"] += 1
        tally.causes["the object was refused"] += counts["sites"]
        print(f"{path}: refused\n  {result.errors}", flush=True)
        return
    tally.add_times("sqtt instrument", result)
    report = json.loads(result.output)
    tally.sites["found by sqtt instrument"] += report["sites"]
    tally.sites["instrumented"] += report["instrumented"]
    tally.causes.update(site["cause"] for site in report["skipped"])
    claimed = (report["sites"], report["instrumented"])
    seen = (counts["sites"], counts["recorded"])
    if faults:
        tally.fail(path, "faulty", [*faults[:FAULTS_SHOWN], f"{len(faults)} in all"])
    elif claimed[0] != seen[0] or claimed[1] > seen[1]:
        tally.fail(path, "miscounted", [f"sites and records: {claimed} reported, {seen} found"])
    else:
        tally.objects["sound"] += 1


def print_tally(tally: Tally) -> None:
    for title, counts in (
        (f"Objects: {tally.objects.total()}", tally.objects),
        ("Sites:", tally.sites),
        (f"Skipped sites: {tally.causes.total()}", tally.causes),
    ):
        print(title)
        for name, count in counts.most_common():
            print(f"{count:10}  {name}")
    print("Seconds for one object:\n    median     worst")
    for name, seconds in sorted(tally.times.items()):
        print(f"{statistics.median(seconds):10.3f}{max(seconds):10.3f}  {name}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="objects, or folders of .co files")
    parser.add_argument("--flags", default="--addresses=memory,lds", help="for sqtt instrument")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth object")
    parser.add_argument(
        "--least", type=float, default=95, metavar="PERCENT", help="the share of sites to demand"
    )
    options = parser.parse_args()
    objects = [
        found
        for path in options.paths
        for found in (sorted(path.rglob("*.co")) if path.is_dir() else [path])
    ]
    tally = Tally()
    with tempfile.TemporaryDirectory() as folder:
        for path in objects[:: options.every]:
            sweep_object(path, shlex.split(options.flags), Path(folder, "out.hsaco"), tally)
    print_tally(tally)
    share = 100 * tally.sites["instrumented"] / max(tally.sites["found by the check"], 1)
    print(f"Instrumented: {share:.2f}% of the sites")
    return int(tally.has_failed or share < options.least)


if __name__ == "__main__":
    sys.exit(main())

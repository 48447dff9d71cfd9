#!/usr/bin/env python3
"""Measures how large a report gets, and how soon it shows.

It takes copies of one real engine's trace, and then, since copies compress well, random waves.

Run it with build/test-tools/bin/python, and with sqtt and chromium on the path.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "captures"))
from browser import Parts, chromium_tab


def grow(capture: Path, engines: int, folder: Path) -> None:
    trace = max(capture.glob("*_shader_engine_*.att"), key=lambda path: path.stat().st_size)
    for path in capture.iterdir():
        if path.suffix != ".att":
            (folder / path.name).symlink_to(path.resolve())
    for engine in range(engines):
        name = re.sub(r"engine_\d+", f"engine_{engine}", trace.name)
        (folder / name).symlink_to(trace.resolve())


def write_noise(folder: Path) -> None:
    """Fills the timeline's budgets of waves, instructions and samples with random values."""
    chance = random.Random(1)
    kinds = ["salu_32", "valu_32", "immed", "flat_rd", "jump"]
    lines = [".format gfx9", "header cu=1", ".enable", ".kernel 0x11000"]
    for _ in range(400_000):
        lines.append("wave_start cu=1 count=64")
        for kind in chance.choices(kinds, k=8):
            lines += [f".wait {4 * chance.randrange(1, 250)}", f".run {kind}"]
        lines += [".wait 8", "wave_end cu=1", f".wait {4 * chance.randrange(1, 250)}"]
    text = "\n".join([*lines, ".pad\n"]).encode()
    subprocess.run(["sqtt-as", "-", "-o", folder / "se0.att"], input=text, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", type=Path, help="a folder of rocprofv3's with one dispatch")
    parser.add_argument("engines", type=int, nargs="+", help="copies of its largest trace")
    arguments = parser.parse_args()
    print("waves\tinstructions\treport MB\twriting s\toverview s\ttimeline s")
    for engines in [*arguments.engines, 0]:
        with tempfile.TemporaryDirectory() as scratch, chromium_tab() as tab:
            if engines:
                grow(arguments.capture, engines, Path(scratch))
            else:
                write_noise(Path(scratch))
            report = Path(scratch) / "report.html"
            times = [time.perf_counter()]
            subprocess.run(["sqtt", "report", scratch, "-o", report], check=True)
            times.append(time.perf_counter())
            for page in ["overview", "timeline"]:
                tab.open(report, f"page={page}")
                times.append(time.perf_counter())
            summary = Parts(report).views()["summary"]
            writing, overview, timeline = (b - a for a, b in pairwise(times))
            print(
                f"{summary['waves']['seen']:,}\t{summary['instruction_records']:,}\t"
                f"{report.stat().st_size / 1e6:.2f}\t{writing:.1f}\t"
                f"{overview:.1f}\t{timeline:.1f}"
            )


if __name__ == "__main__":
    main()

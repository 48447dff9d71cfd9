#!/usr/bin/env python3
"""Measure how the memory of sqtt grows with a run's dispatches and code objects.

Every trace announces every object, as in a PyTorch run. The last column is the ratio of the peak
memory at the larger size to that at the smaller, each less that of a run with one of each. It is
10 if memory grows with the files, and 100 if it grows as dispatches times objects.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

SIZES = (1, 200, 2000)
KERNEL = ".type k,@function\nk: s_endpgm\n.size k, 4\n"


def write_run(folder: Path, size: int, tools: Path) -> None:
    def run(*command: str | Path, text: str = "") -> None:
        subprocess.run(command, input=text, text=True, cwd=folder, check=True)

    folder.mkdir()
    run(
        "llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj", "-o=o", text=KERNEL
    )
    run("ld.lld", "-shared", "--section-start=.text=0x1000", "o", "-o", "code")
    numbers = range(1, size + 1)
    loads = "".join(f".load id={n} address={n << 16} size=0x4000\n" for n in numbers)
    wave = ".kernel 0x11000\nwave_start count=64\n.run message\nwave_end\n.pad\n"
    run(tools / "sqtt-as", "-o", "trace", text=f".format gfx942\nheader\n.enable\n{loads}{wave}")
    for number in numbers:
        os.link(folder / "code", folder / f"1_gfx942_code_object_id_{number}.out")
        os.link(folder / "trace", folder / f"1_50_shader_engine_0_{number}.att")


def measure(command: list[str | Path]) -> tuple[float, float]:
    """Peak memory in MB, and seconds."""
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return usage.ru_maxrss / 1024, time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the folder that holds sqtt and sqtt-as")
    tools = parser.parse_args().tools.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(size)) for size in SIZES]
        for folder, size in zip(folders, SIZES, strict=True):
            write_run(folder, size, tools)
        for flags in (["info", "--dispatch=1"], ["info"]):
            runs = [measure([tools / "sqtt", *flags, folder]) for folder in folders]
            cells = [
                f"{size}: {memory:.0f} MB, {seconds:.2f} s"
                for size, (memory, seconds) in zip(SIZES, runs, strict=True)
            ]
            least, smaller, larger = (memory for memory, _ in runs)
            growth = (larger - least) / max(smaller - least, 1)
            print(" ".join(flags), *cells, f"{growth:.0f}", sep=" | ")


if __name__ == "__main__":
    main()

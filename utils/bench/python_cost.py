#!/usr/bin/env python3
"""Time the installed Python package beside the command that decodes and stitches the same waves.

Each figure is the best time over that of `sqtt info --jobs=1`, less that command's start-up.
"""

import argparse
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import sqtt

TARGET = 1.3


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(*arguments: str | Path) -> None:
    subprocess.run([sqtt.paths.bin / "sqtt", *arguments], check=True, capture_output=True)


def measure(path: Path, repeat: int) -> None:
    def whole(*columns: str) -> object:
        table = sqtt.open(path).instructions
        return [table[name] for name in columns], len(table)

    def batches(*columns: str) -> None:
        for batch in sqtt.open(path).instructions.batches():
            for name in columns:
                batch.codes(name) if name in ("category", "instruction", "source") else batch[name]

    ways: dict[str, Callable[[], object]] = {
        "waves": lambda: len(sqtt.open(path).waves),
        "instructions, in batches": batches,
        "the same, with all columns": lambda: batches(*sqtt.open(path).instructions.columns),
        "instructions, whole": whole,
        "the same, with one column": lambda: whole("stall"),
    }
    ways["command"] = lambda: command("info", "--jobs=1", path)
    ways["start-up"] = lambda: command("--version")
    best = {name: min(seconds(work) for _ in range(repeat)) for name, work in ways.items()}
    base = best.pop("command") - best.pop("start-up")
    print(f"{path}: {len(sqtt.open(path).instructions):,} instructions; the target is {TARGET}")
    for name, duration in best.items():
        print(f"  {duration / base:5.2f}  {name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captures", nargs="+", type=Path)
    parser.add_argument("--repeat", type=int, default=7)
    args = parser.parse_args()
    for capture in args.captures:
        measure(capture, args.repeat)

#!/usr/bin/env python3
"""Prints the speed and the memory of the decoder and the commands, beside their targets.

A speed is a multiple of that of another decoder, which merely decodes the same traces. The large
traces are grown from real ones in a scratch folder, one at a time. A row is left out if no input is
given for it. The row `memory` needs GNU time, and the row `start` needs perf.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from trace_growth import SourceTrace

MEGABYTE = 1_000_000
SHORT, LONG, IDLE = "short waves", "long waves", "short waves beside an idle one"
VIEWS = (
    "summary info limits hotspots annotate waits barriers loops occupancy markers memory "
    "critical-path advise phases iteration"
)
# The words of each command, by its name. FOLDER stands for a scratch folder.
COMMANDS = {
    **{view: [view] for view in VIEWS.split()},
    **{kind: ["export", f"--format={kind}"] for kind in ("csv", "folded", "perfetto")},
    "perfetto-instructions": ["export", "--format=perfetto", "--instructions"],
    "ui": ["export", "--format=ui", "-o", "FOLDER"],
    **{
        f"dump-{mode}": ["dump", f"--{mode}"]
        for mode in ("tokens", "waves", "instructions", "records", "markers")
    },
    "report": ["report", "-o", os.devnull],
}
MAX_MEGABYTES, MAX_GROWTH, MAX_SYSTEM_SHARE = 120, 0.20, 0.15


@dataclass(frozen=True)
class Row:
    work: str
    figures: str
    target: str
    is_met: bool | None

    def __str__(self) -> str:
        verdict = {True: "yes", False: "no", None: ""}[self.is_met]
        return f"| {self.work} | {self.figures} | {self.target} | {verdict} |"


@dataclass(frozen=True)
class Source:
    trace: Path
    code: Path
    stretch: tuple[int, int] = (0, 0)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.programs: Path = options.build / "bin"
        short = {name: Source(Path(trace), Path(code)) for name, trace, code in options.short}
        long = {}
        for name, trace, code, stretch in options.long:
            begin, end = map(int, stretch.split(":"))
            long[name] = Source(Path(trace), Path(code), (begin, end))
        self.sources = {SHORT: short, LONG: long, IDLE: short}
        self.traces: dict[Path, SourceTrace] = {}

    def generations(self, shape: str) -> list[str]:
        wanted = self.options.generations
        return [name for name in self.sources[shape] if not wanted or name in wanted]

    @contextmanager
    def grown(self, shape: str, name: str, megabytes: float, engines: int = 1) -> Iterator[Path]:
        """Gives a capture of that size, whose engines all have the same trace."""
        source = self.sources[shape][name]
        if source.trace not in self.traces:
            self.traces[source.trace] = SourceTrace(source.trace, self.programs)
        trace, size = self.traces[source.trace], int(megabytes * MEGABYTE / engines)
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            first = Path(folder, "se0.att")
            if shape == SHORT:
                trace.write_short_waves(first, size)
            elif shape == LONG:
                trace.write_long_waves(first, size, *source.stretch)
            else:
                trace.write_beside_idle_wave(first, size)
            for engine in range(1, engines):
                os.link(first, Path(folder, f"se{engine}.att"))
            shutil.copyfile(source.code, Path(folder, source.code.name))
            yield Path(folder)

    def speed(self, subject: str, capture: Path, label: str) -> float:
        flags = [f"--peer={self.options.peer}", f"--repeat={self.options.repeat}"]
        speed = float(output_of(self.programs / "sqtt-bench", *flags, f"--only={subject}", capture))
        say(f"{subject}, {label}: {speed:.2f}")
        return speed

    def grown_speeds(self, subject: str, shape: str, engines: int = 1) -> dict[str, float]:
        speeds = {}
        for name in self.generations(shape):
            with self.grown(shape, name, self.options.sizes[0], engines) as capture:
                speeds[name] = self.speed(subject, capture, f"{name}, {shape}")
        return speeds

    @staticmethod
    def speed_row(work: str, speeds: dict[str, float], target: int) -> Iterator[Row]:
        if speeds:
            figures = ", ".join(f"{speed:.1f}" for speed in speeds.values())
            is_met = min(speeds.values()) >= target
            yield Row(f"{work}: {', '.join(speeds)}", figures, f"{target} on each", is_met)

    def drop_in_on_real(self) -> Iterator[Row]:
        speeds = {path.name: self.speed("drop-in", path, path.name) for path in self.options.real}
        yield from self.speed_row("Drop-in, one core, real captures", speeds, 10)

    def drop_in(self) -> Iterator[Row]:
        yield from self.speed_row(
            "Drop-in, one core, grown", self.grown_speeds("drop-in", SHORT), 10
        )

    def drop_in_on_long_waves(self) -> Iterator[Row]:
        yield from self.speed_row("Drop-in, long waves", self.grown_speeds("drop-in", LONG), 6)

    def summary(self) -> Iterator[Row]:
        speeds = self.grown_speeds("summary", SHORT, engines=16)
        yield from self.speed_row("Summary, two cores, 16 grown engines", speeds, 10)

    def summary_of_long_waves(self) -> Iterator[Row]:
        yield from self.speed_row("Summary, long waves", self.grown_speeds("summary", LONG), 6)

    def peak_megabytes(self, command: str, capture: Path) -> float:
        # A child of this process would begin with the peak of this process.
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            peak = Path(folder, "peak")
            words = [f"{folder}/out" if word == "FOLDER" else word for word in COMMANDS[command]]
            subprocess.run(
                ["time", "-f", "%M", "-o", peak, self.programs / "sqtt", *words, capture],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
                check=True,
            )
            return int(peak.read_text()) * 1024 / MEGABYTE

    def peaks(self, shape: str) -> dict[tuple[str, str], list[float]]:
        """Returns the peak at each size, by command and generation."""
        peaks: dict[tuple[str, str], list[float]] = {}
        for name in self.generations(shape):
            for size in self.options.sizes:
                with self.grown(shape, name, size) as capture:
                    for command in self.options.commands:
                        peak = self.peak_megabytes(command, capture)
                        peaks.setdefault((command, name), []).append(peak)
                        say(f"{command}, {name}, {shape}, {size:,g} MB of trace: {peak:.0f} MB")
        return peaks

    def describe_peaks(self, peaks: dict[tuple[str, str], list[float]]) -> tuple[str, bool]:
        """Names the worst commands, and returns whether even they meet the target."""
        parts = []
        for index, size in enumerate(self.options.sizes):
            peak, (command, name) = max((sizes[index], key) for key, sizes in peaks.items())
            parts.append(f"{peak:,.0f} MB at {size:,g} MB (`{command}`, {name})")
        growth, (command, name) = max(
            (sizes[-1] / sizes[0] - 1, key) for key, sizes in peaks.items()
        )
        if len(self.options.sizes) > 1:
            parts.append(f"growth {growth:.0%} (`{command}`, {name})")
        highest = max(map(max, peaks.values()))
        return "; ".join(parts), highest < MAX_MEGABYTES and growth <= MAX_GROWTH

    def memory(self) -> Iterator[Row]:
        target = f"under {MAX_MEGABYTES} MB, growth within {MAX_GROWTH:.0%}"
        shapes = {"short": SHORT, "long": LONG, "idle": IDLE}
        for shape in (shapes[name] for name in self.options.shapes):
            peaks = self.peaks(shape)
            if others := {key: sizes for key, sizes in peaks.items() if key[0] != "report"}:
                figures, is_met = self.describe_peaks(others)
                yield Row(
                    f"Peak memory of views, exports and dumps, {shape}", figures, target, is_met
                )
            if reports := {key: sizes for key, sizes in peaks.items() if key[0] == "report"}:
                figures, _ = self.describe_peaks(reports)
                yield Row(f"Peak memory of the report, {shape}", figures, "none", None)

    def start(self) -> Iterator[Row]:
        if not (capture := self.options.small):
            return
        data = self.scratch / "perf.data"
        runs = f'for run in $(seq {10 * self.options.repeat}); do "$@" || exit; done'
        loop = ["sh", "-c", runs, "sh", str(self.programs / "sqtt"), str(capture)]
        output_of("perf", "record", "-e", "cpu-clock", "-F", "10000", "-o", data, "--", *loop)
        samples: Counter[str] = Counter()
        for line in output_of("perf", "script", "-i", data, "-F", "comm,ip,dso").splitlines():
            if line.split()[0] not in ("sh", "seq", "perf", "perf-exec"):
                samples[Path(line[line.index("(") + 1 : -1]).name] += 1
        kernel = sum(count for name, count in samples.items() if name.startswith("[kernel"))
        loader = sum(count for name, count in samples.items() if name.startswith("ld-"))
        if not kernel:
            raise ValueError("perf may not sample the kernel; see kernel.perf_event_paranoid")
        share = (kernel + loader) / samples.total()
        yield Row(
            "`sqtt` on a small real capture: share of the time in the loader and the kernel",
            f"{share:.1%}",
            f"under {MAX_SYSTEM_SHARE:.0%}",
            share < MAX_SYSTEM_SHARE,
        )


ROWS: dict[str, Callable[[Benchmark], Iterator[Row]]] = {
    "drop-in-real": Benchmark.drop_in_on_real,
    "drop-in": Benchmark.drop_in,
    "drop-in-long": Benchmark.drop_in_on_long_waves,
    "summary": Benchmark.summary,
    "summary-long": Benchmark.summary_of_long_waves,
    "memory": Benchmark.memory,
    "start": Benchmark.start,
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument

    def add_choices(flag: str, choices: list[str]) -> None:
        text = f"some of {', '.join(choices)} (default: all)"
        add(flag, nargs="+", choices=choices, default=choices, metavar="NAME", help=text)

    def add_sources(flag: str, words: tuple[str, ...], text: str) -> None:
        add(flag, action="append", default=[], nargs=len(words), metavar=words, help=text)

    add("--build", type=Path, required=True, help="a build with sqtt, sqtt-as and sqtt-bench")
    add("--peer", type=Path, required=True, help="AMD's librocprof-trace-decoder.so")
    source = ("GENERATION", "TRACE", "CODE")
    add_sources("--short", source, "a real trace and its code object, to repeat whole")
    add_sources("--long", (*source, "BEGIN:END"), "the same, with the bytes that make waves long")
    add("--real", type=Path, nargs="+", default=[], help="captures to decode as they are")
    add("--small", type=Path, help="a real capture of about 2 MB, for the row `start`")
    add_choices("--rows", list(ROWS))
    add_choices("--commands", list(COMMANDS))
    add_choices("--shapes", ["short", "long", "idle"])
    add("--generations", nargs="+", metavar="NAME", help="some of those given (default: all)")
    sizes = "megabytes of trace; speeds are for the first (default: 100 1000)"
    add("--sizes", type=float, nargs="+", default=[100, 1000], metavar="MB", help=sizes)
    add("--repeat", type=int, default=5, help="timed runs of each speed (default: 5)")
    add("--scratch", type=Path, help="where the traces and outputs go for a while")
    options = parser.parse_args()
    if unknown := set(options.generations or []) - {row[0] for row in options.short + options.long}:
        parser.error(f"no trace is given for {', '.join(sorted(unknown))}")
    return options


def main() -> None:
    options = parse_options()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    try:
        with tempfile.TemporaryDirectory(prefix="speed-table-", dir=options.scratch) as scratch:
            benchmark = Benchmark(options, Path(scratch))
            rows = []
            try:
                for name in options.rows:
                    for row in ROWS[name](benchmark):
                        rows.append(row)
            finally:
                # What took long to measure is printed even if a later row fails.
                print("| Work | Measured | Target | Met |", "|---|---|---|---|", *rows, sep="\n")
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: {error}\n{error.stderr or ''}")
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()

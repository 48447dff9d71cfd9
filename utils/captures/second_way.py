"""Matrix efficiency and waits, worked out from rocprofv3's wave files and code.json alone.

Nothing here calls sqtt or shares its method: the loop is the span of a backward branch, a matrix
instruction's cycles follow from the GPU's peak rate, and a wait's load is found by counting back.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import prod
from pathlib import Path
from typing import NamedTuple

from corpus import read_json

VECTOR_MEMORY = ("buffer_", "tbuffer_", "global_", "scratch_", "flat_")
# An MI355X has 1,024 SIMDs at 2.4 GHz, and peaks at 2.5 PFLOP/s in BF16 and 10 in FP4.
FLOPS_PER_CYCLE = {r"_bf16 ": 1024, r"_f8f6f4 .* cbsz:4 blgp:4": 4096}


class Line(NamedTuple):
    code_object: int
    address: int
    text: str


class Step(NamedTuple):
    line: Line
    time: int
    duration: int

    @property
    def end(self) -> int:
        return self.time + self.duration


@dataclass(frozen=True)
class Wave:
    # The engine and the SIMD in it.
    simd: tuple[str, int]
    begin: int
    end: int
    steps: list[Step]
    # rocprofv3's lists: a wait and an instruction that it retired, once for each time that it did.
    retired: list[tuple[Line, Line]]


class Efficiency(NamedTuple):
    matrix_cycles: int
    simd_cycles: int

    @property
    def share(self) -> float:
        return self.matrix_cycles / self.simd_cycles


class TopWait(NamedTuple):
    line: Line
    cycles: int
    load: Line


def read_waves(folder: Path) -> list[Wave]:
    lines = [Line(row[4], row[5], row[0]) for row in read_json(folder / "code.json")["code"]]
    waves = []
    for path in sorted(folder.glob("se*_wv*.json")):
        file = read_json(path)
        wave = file["wave"]
        steps = [Step(lines[row], time, cycles) for time, _, _, cycles, row in wave["instructions"]]
        retired = [(lines[wait], lines[row]) for wait, rows in wave["waitcnt"] for row, _ in rows]
        waves.append(Wave((file["name"], wave["simd"]), wave["begin"], wave["end"], steps, retired))
    return waves


def main_loop(waves: list[Wave]) -> range | None:
    """The addresses from the target to the source of the jump back that is taken most."""
    jumps = Counter(
        range(second.line.address, first.line.address + 1)
        for wave in waves
        for first, second in pairwise(wave.steps)
        if second.line.address < first.line.address
    )
    return jumps.most_common(1)[0][0] if jumps else None


def matrix_cycles(text: str) -> int:
    shape = re.match(r"v_mfma\w*_(\d+)x(\d+)x(\d+)", text)
    if not shape:
        return 0
    (rate,) = (rate for pattern, rate in FLOPS_PER_CYCLE.items() if re.search(pattern, text))
    return 2 * prod(map(int, shape.groups())) // rate


def covered(spans: Iterable[tuple[int, int]]) -> int:
    """The length of their union."""
    total = reached = 0
    for begin, end in sorted(spans):
        total += max(0, end - max(begin, reached))
        reached = max(reached, end)
    return total


def matrix_efficiency(waves: list[Wave], loop: range | None) -> Efficiency:
    """Over the cycles in which a SIMD has a wave in the loop, or without a loop, any wave."""
    work = 0
    spans: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
    for wave in waves:
        steps = [step for step in wave.steps if loop is None or step.line.address in loop]
        work += sum(matrix_cycles(step.line.text) for step in steps)
        span = (wave.begin, wave.end) if loop is None else (steps[0].time, steps[-1].end)
        spans[wave.simd].append(span)
    return Efficiency(work, sum(map(covered, spans.values())))


def awaited_loads(wave: Wave, wait: Line) -> Iterator[tuple[Line, int]]:
    """Vector memory returns in order, so vmcnt(N) ends with the access before the newest N."""
    (allowed,) = map(int, re.findall(r"vmcnt\((\d+)\)", wait.text))
    issued: list[Line] = []
    for step in wave.steps:
        if step.line.text.startswith(VECTOR_MEMORY):
            issued.append(step.line)
        elif step.line == wait and len(issued) > allowed:
            yield issued[-1 - allowed], step.duration


def top_wait(waves: list[Wave]) -> TopWait:
    """The wait with the most cycles, which must count vector memory."""
    waits: Counter[Line] = Counter()
    for wave in waves:
        for step in wave.steps:
            if step.line.text.startswith("s_waitcnt"):
                waits[step.line] += step.duration
    ((wait, cycles),) = waits.most_common(1)
    loads: Counter[Line] = Counter()
    for wave in waves:
        for load, duration in awaited_loads(wave, wait):
            loads[load] += duration
    return TopWait(wait, cycles, loads.most_common(1)[0][0])

"""Matrix instructions that follow each other on a SIMD are as far apart as the table says."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from corpus import Capture, read_json
from deviations import NOT_A_TRACE
from programs import run, sqtt_json
from tally import Tally

MATRIX = ("v_mfma", "v_smfmac", "v_wmma", "v_swmmac")
# What the description of a capture says if it has any.
KERNELS = ("MFMA", "WMMA")
# RDNA issues vector instructions into a queue, at once while it has room. Only when it is full of
# one kind do their issues show the pace of the pipe. It was seen to take 8.
QUEUE = 9
# The decoder may move a scaled MFMA this much earlier, to make room for the load of its scales.
SCALE_LOAD = 4


class Issue(NamedTuple):
    time: int
    stalled: bool
    # Without its registers; empty if it is no matrix instruction.
    name: str


def name_of(text: str) -> str:
    words = [word for word in text.split() if word.startswith(("v_", "cbsz:", "blgp:"))]
    return " ".join(words) if text.startswith(MATRIX) else ""


def only_matrix_instruction(capture: Capture) -> str:
    """rocprofv2's listing has no addresses, but names the matrix tokens if just one kind fits."""
    rows = [row for path in capture.folder.glob("*/code.json") for row in read_json(path)["code"]]
    kinds = {name_of(row[0]) for row in rows if row[0].startswith((*MATRIX, "v_accvgpr"))}
    return kinds.pop() if len(kinds) == 1 else ""


def vector_issues(capture: Capture) -> Iterator[list[Issue]]:
    """Those of each SIMD, in order."""
    unstitched = "" if capture.has_code else only_matrix_instruction(capture)
    for trace in capture.traces:
        simds: dict[int, list[Issue]] = defaultdict(list)
        simd = 0
        for record in sqtt_json("dump", "--instructions", trace)["records"]:
            if record["record"] == "wave":
                simd = record["simd"]
            elif record["record"] == "inst" and record["category"] == "valu":
                name = name_of(record.get("instruction") or "")
                if not name and record["op"] == "valu_mai":
                    name = unstitched
                simds[simd].append(
                    Issue(record["time"] + record["stall"], record["stall"] > 0, name)
                )
        yield from map(sorted, simds.values())


def neighbours(issues: list[Issue], has_queue: bool) -> Iterator[tuple[Issue, Issue]]:
    if not has_queue:
        yield from pairwise(issue for issue in issues if issue.name)
        return
    for index in range(QUEUE, len(issues)):
        first, second = issues[index - 1 : index + 1]
        kinds = {issue.name for issue in issues[index - QUEUE : index + 1]}
        if kinds == {first.name} and first.name and first.stalled and second.stalled:
            yield first, second


def check_matrix(capture: Capture, tally: Tally) -> None:
    if capture.name == NOT_A_TRACE or not any(kind in capture.meta["kernel"] for kind in KERNELS):
        return
    processor = capture.meta["arch"]
    spacings: dict[str, Counter[int]] = defaultdict(Counter)
    for issues in vector_issues(capture):
        for first, second in neighbours(issues, has_queue=not processor.startswith("gfx9")):
            spacings[first.name][second.time - first.time] += 1
    for name, seen in sorted(spacings.items()):
        cycles = int(run("sqtt-matrix-cycles", processor, stdin=name.encode()))
        slack = SCALE_LOAD if "_scale_" in name else 0
        tally.check(min(seen) >= cycles - slack, f"{name}: {min(seen)} apart, not {cycles}")
        print(f"{capture.name}: {name}: {seen[cycles]} of {seen.total()} are {cycles} cycles apart")
        tally.counts["spacings"] += seen.total()

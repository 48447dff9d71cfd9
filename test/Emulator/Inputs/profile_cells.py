"""Runs cells.ll, and compares every cell with a count made here: profile_cells.py FOLDER."""

import itertools
import json
import struct
import sys
from pathlib import Path

from harness import HERE, TARGETS, Failure, Tally, call, lanes_of, processor_flags

ROUNDS = 5
# Waves of 32 and of 64 that agree either way, and waves that split.
WORDS = [4] * 64 + [thread * 7 % 6 for thread in range(64)] + [0] * 64


def cells_of_wave(words, lanes):
    """The sites passed; the cells of `leaf`; those of `k`, where only two branches diverge."""
    sites = [0]
    counters = [[0, 0] for _ in range(11)]
    branches = [[0, 0, 0] for _ in range(6)]

    def count(counter, active, amount=None):
        sites[0] += bool(active)
        counters[1 + counter][len(active) == lanes] += len(active) if amount is None else amount

    def branch(number, active, limit):
        sites[0] += 1
        taken = [word for word in active if word > limit]
        branches[number][0 if taken == active else 2 if taken else 1] += 1
        return taken

    count(0, words)
    count(1, words, sum(word & 1 for word in words))
    count(2, words, sum(words))
    for i in range(ROUNDS):
        count(3, words)
        active = entered = branch(1, words, i)
        while active:
            count(4, active)
            active = branch(2, active, i := i + 1)
            count(9, active)
        # That counter stands in the loop's header, and adds 0 in the first trip.
        sites[0] += bool(entered)
        count(7, entered, 4 * len(entered))
        count(8, entered, 15 * len(entered))
        count(5, entered)
        count(-1, entered)
    count(6, words)
    return [*itertools.chain(sites, *counters, *branches)]


def is_sampled(group, bits):
    x, y, z = group
    return (x + y * 0x85EBCA6B + z * 0xC2B2AE35) * 0x9E3779B1 % 2**32 >> 32 - bits == 0


def check(folder, target, passes, grid, size, bits):
    flags = processor_flags(target)
    level = "-O3" if "-O3" in passes else "-O0"
    text = call("sqtt-opt", *flags, *passes, f"-sqtt-profile-sample-bits={bits}", HERE / "cells.ll")
    call("llc", level, *flags, "-verify-machineinstrs", "-filetype=obj", "-o", folder / "k.o",
         input=text)  # fmt: skip
    call("ld.lld", "-shared", "--no-undefined", folder / "k.o", "-o", folder / "k.hsaco")
    call("sqtt-run", folder / "k.hsaco", "--groups=" + ",".join(map(str, grid)),
         f"--group-size={size}", f"--arg=buffer={folder}/in.bin", f"--arg=zeros={4 * size}",
         f"--arg=u32={ROUNDS}", "--log-accesses", "-o", folder / "run")  # fmt: skip

    results = [sum(x * x if x > i else 1 for i in range(ROUNDS)) for x in WORDS[:size]]
    if (folder / "run/arg1.bin").read_bytes() != struct.pack(f"<{size}I", *results):
        raise Failure("the results differ")
    groups = [group for group in itertools.product(*map(range, grid)) if is_sampled(group, bits)]
    lanes = lanes_of(target)
    waves = [cells_of_wave(WORDS[:size][at : at + lanes], lanes) for at in range(0, size, lanes)]
    sites, *expected = [len(groups) * sum(cell) for cell in zip(*waves, strict=True)]
    actual = list(struct.unpack_from("<40Q", (folder / "run/profile.sqttprof").read_bytes(), 32))
    # The optimiser rebuilds the branches, and may copy a site.
    if passes[0] == "-O3":
        actual, expected = actual[:2], expected[:2]
    if actual != expected:
        raise Failure(f"the cells are\n{actual}, not\n{expected}")
    log = map(json.loads, (folder / "run/waves.jsonl").read_text().splitlines())
    adding = [
        tuple(w["group"]) for w in log for access in w["accesses"] if access["kind"] == "atomic"
    ]
    if set(adding) != set(groups):
        raise Failure(f"the groups with atomics are {set(adding)}, not {groups}")
    if passes[0] != "-O3" and len(adding) != sites:
        raise Failure(f"{len(adding)} atomics were executed for {sites} sites")


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "in.bin").write_bytes(struct.pack(f"<{len(WORDS)}I", *WORDS))
    lower = "-sqtt-lower-profile"
    cases = [([lower], (2, 1, 1), 192, 0), ([lower], (4, 5, 1), 70, 2)]
    cases += [([lower, "-O3"], (2, 1, 1), size, 0) for size in (192, 100, 48)]
    cases += [([lower, "-O3"], grid, 70, 3) for grid in [(37, 1, 1), (8, 9, 1), (3, 4, 5)]]
    cases.append((["-O3", lower], (3, 4, 5), 70, 1))
    tally = Tally()
    for target, case in itertools.product(TARGETS, cases):
        tally.check(f"{target} {case}", check, folder, target, *case)
    tally.finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]))

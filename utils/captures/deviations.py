"""The captures for which AMD's decoder 0.1.6 is not the answer, and what is."""

import subprocess
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from corpus import Capture, read_json
from programs import DropIn, expected_records, sqtt_json, waves_of
from tally import Tally

NOT_A_TRACE = "gfx942-v2-not-a-trace"
STALE_OBJECT = "gfx950-v3-triton-stale-object"
REJECTED_BY_LLVM = ("gfx1100-tg-ops", "gfx1200-tg-ops", "gfx1201-tg-ops")


@dataclass(frozen=True)
class Deviation:
    reason: str
    # The kinds of line that may differ, given the engine's number.
    kinds: Callable[[int], set[str]]
    check_truth: Callable[[Capture, DropIn, Tally], None]


def without_enable_word(engine: int) -> set[str]:
    if engine % 4 == 3:
        return {"perf"} if engine in (27, 31) else set()
    return {"occupancy", "realtime"} | ({"pc"} if engine in (0, 22) else set())


def check_gemm_perf(capture: Capture, drop_in: DropIn, tally: Tally) -> None:
    interval = 576
    rows = capture.statistics()
    pcs = [f"{row['CodeObj']}:{int(row['Vaddr']):#x}" for row in rows]
    entry = next(pc for pc, row in zip(pcs, rows, strict=True) if int(row["Hitcount"]))
    hits: Counter[str] = Counter()
    for trace in capture.traces:
        ours, theirs = drop_in.decode("dump", capture, trace), expected_records(trace)["dump"]
        hits.update(pc for (pc,) in ours["pc"])
        at_entry = [[*words[:-1], entry] for words in theirs["occupancy"]]
        tally.equal(ours["occupancy"], at_entry, f"{trace.name}: waves start at the kernel")
        clocks = [int(clock.removeprefix("clock=")) for _, clock in ours["realtime"]]
        tally.check(len(clocks) == 2 and clocks[0] < clocks[1], f"{trace.name}: no clock pairs")

        def samples(records: list[list[str]]) -> list[list[str]]:
            return [words for words in records if words[3:] != ["0"] * 4]

        real = samples(ours["perf"])
        tally.equal(real, samples(theirs["perf"]), f"{trace.name}: counter samples")
        tally.equal(len(ours["perf"]), len(theirs["perf"]), f"{trace.name}: counter records")
        for time, cu, bank, *_ in (words for words in ours["perf"] if words not in real):
            follows = [str(int(time) - interval), cu, bank] in (words[:3] for words in real)
            tally.check(follows, f"{trace.name}: the zero at {time} does not begin a gap")
    if capture.is_complete:
        listed = Counter({pc: int(row["Hitcount"]) for pc, row in zip(pcs, rows, strict=True)})
        tally.equal(hits, +listed, "hits by pc, against rocprofv3's statistics")


def check_overlapping_loads(capture: Capture, drop_in: DropIn, tally: Tally) -> None:
    (listing,) = capture.folder.glob("*_kernel.txt")
    loads = [line.split()[:3] for line in listing.read_text().splitlines()[1:]]

    def located(pc: str) -> str:
        address = int(pc.split(":")[1], 16)
        (dispatch,) = (
            f"{number}:{address - int(base, 16):#x}"
            for base, size, number in loads
            if 0 <= address - int(base, 16) < int(size, 16)
        )
        return dispatch

    entries = set()
    dumps = {trace: drop_in.decode("dump", capture, trace)["occupancy"] for trace in capture.traces}
    for trace, ours in dumps.items():
        if theirs := expected_records(trace).get("dump"):
            true = [[*words[:-1], located(words[-1])] for words in theirs["occupancy"]]
            tally.equal(ours, true, "occupancy, with ids from rocprofv2's list of objects")
            entries |= {words[-1] for words in true}
    tally.equal({words[-1] for ours in dumps.values() for words in ours}, entries, "entry pcs")


def check_barriers(capture: Capture, drop_in: DropIn, tally: Tally) -> None:
    length = 29
    for trace in capture.traces:
        ours = drop_in.decode("dump", capture, trace)
        tally.equal([words[-1] for words in ours["wave"]], [f"insts={length}"] * 32, "waves")
        if capture.is_complete:
            entry = int(ours["occupancy"][0][-1].split(":")[1], 16)
            line = [[f"0:{entry + 4 * index:#x}"] for index in range(length)]
            tally.equal(ours["pc"], line * 32, "pcs in a straight line")


def check_straight_line(capture: Capture, _: DropIn, tally: Tally) -> None:
    if not capture.is_complete:
        return
    (wave,) = waves_of(capture.folder)
    theirs = [pc for trace in capture.traces for (pc,) in expected_records(trace)["dump"]["pc"]]
    addresses = [record["pc"]["address"] for record in wave]
    tally.equal(len(wave), len(theirs), "instructions")
    tally.equal([f"0:{address:#x}" for address in addresses[:4]], theirs[:4], "the first pcs")
    tally.check(all(0 < b - a <= 12 for a, b in pairwise(addresses)), "no straight line")
    tally.check(wave[4]["instruction"].startswith(".long"), "LLVM took the fifth instruction")
    tally.equal(wave[-1]["instruction"], "s_endpgm", "the last instruction")


def check_refused(capture: Capture, drop_in: DropIn, tally: Tally) -> None:
    for trace in capture.traces:
        ours = drop_in.decode("dump", capture, trace)
        tally.equal(set(ours), {"sqtt-dump", "status", "end"}, "kinds of line")
        tally.equal(ours["status"], [["invalid_shader_data"]], "status")
    result = subprocess.run(["sqtt", "info", capture.folder], capture_output=True, text=True)
    tally.equal(result.returncode, 1, "exit status of sqtt info")
    tally.equal(result.stderr.count("not a thread trace"), len(capture.traces), "files named")


def check_stale_object(capture: Capture, drop_in: DropIn, tally: Tally) -> None:
    first_difference = 204
    (listing,) = capture.folder.glob("ui_output_*/code.json")
    texts = {row[5]: row[0] for row in read_json(listing)["code"] if not row[0].startswith(";")}
    waves = waves_of(capture.folder)
    tally.equal(len(waves), 16, "waves")
    for wave in waves:
        listed = [texts[record["pc"]["address"]] for record in wave]
        tally.equal([record["instruction"] for record in wave], listed, "code from code.json")
        tally.equal(listed[-1], "s_endpgm", "the last instruction")
    if not capture.is_complete:
        return
    (dispatch,) = sqtt_json("info", capture.folder)["dispatches"]
    messages = [
        diagnostic["message"]
        for diagnostic in dispatch["findings"]
        if "stale" in diagnostic["kind"]
    ]
    ran = [record["pc"]["address"] for record in waves[0]]
    place = f"At {ran[first_difference]:#x} "
    tally.check(len(messages) == 1 and place in messages[0], f"not '{place}' in {messages}")
    # The drop-in has only the stale object, which is right up to there.
    pcs = drop_in.decode("dump", capture, capture.traces[0])["pc"]
    start = [[f"4:{address:#x}"] for address in ran[:first_difference]]
    tally.equal(pcs[: len(start)], start, "pcs before the difference")


DEVIATIONS = {
    "gfx950-v3-gemm-perf": Deviation(
        "0.1.6 ignores the load and clock records of the 24 engines that lack the enable word, "
        "and puts the zero counters of a gap at its end",
        without_enable_word,
        check_gemm_perf,
    ),
    "gfx942-v2-attention": Deviation(
        "rocprofv2 wrote sizes that make all objects overlap, and 0.1.6 then finds no id",
        lambda _: {"occupancy", "stitch_incomplete"},
        check_overlapping_loads,
    ),
    "gfx1201-tg-barriers": Deviation(
        "0.1.6 makes up a record for each s_barrier_wait, although these have tokens",
        lambda _: {"wave", "inst", "pc", "state"},
        check_barriers,
    ),
    **dict.fromkeys(
        REJECTED_BY_LLVM,
        Deviation(
            "LLVM rejects the fifth instruction, and 0.1.6 stops there without a notice",
            lambda _: {"stitch_incomplete"},
            check_straight_line,
        ),
    ),
    STALE_OBJECT: Deviation(
        "the code object is not the build that ran, and 0.1.6 stitches past the difference",
        lambda _: {"pc"},
        check_stale_object,
    ),
    NOT_A_TRACE: Deviation(
        "0.1.6 finds thousands of waves in bytes that are no trace",
        lambda _: {
            *("status", "gfxip", "wave_incomplete", "occupancy", "wave"),
            *("state", "inst", "pc", "shaderdata"),
        },
        check_refused,
    ),
}

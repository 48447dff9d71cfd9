"""A Perfetto timeline holds what sqtt dump lists, at the times that the clock readings give."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from math import isclose
from pathlib import Path
from typing import Any

from corpus import Capture
from deviations import NOT_A_TRACE
from perfetto_reader import Track, read_timeline
from programs import run, sqtt_json
from tally import Tally

Record = dict[str, Any]
Arguments = list[str | Path]


@dataclass
class Engine:
    header: Record
    records: list[Record] = field(default_factory=list)

    def all(self, *kinds: str) -> list[Record]:
        return [record for record in self.records if record["record"] in kinds]

    def unit(self, cu: int) -> str:
        name = f"CU {cu}" if self.header["format"] == "gfx9" else f"SA {cu >> 7} WGP {cu & 0x7F}"
        return name + " (traced)" * (self.header.get("traced_cu") == cu)

    def slot(self, record: Record, suffix: str = "") -> tuple[str, ...]:
        return self.unit(record["cu"]), f"SIMD {record['simd']}", f"Slot {record['slot']}{suffix}"


def dump(*arguments: str | Path) -> dict[int, Engine]:
    engines: dict[int, Engine] = {}
    for record in sqtt_json("dump", *arguments)["records"]:
        if record["record"] == "engine":
            current = engines[record["engine"]] = Engine(record)
        else:
            current.records.append(record)
    return engines


def export(*arguments: str | Path) -> tuple[Track, dict[int, dict[tuple[str, ...], Track]]]:
    """The dispatch's track, and those of each engine."""
    (root,) = read_timeline(run("sqtt", "export", "--format=perfetto", *arguments)).children
    engines = [track for track in root.children if track.name.startswith("Engine ")]
    return root, {int(track.name.split()[1]): dict(track.walk()) for track in engines}


def compare_waves(engine: Engine, tracks: dict[tuple[str, ...], Track], tally: Tally) -> None:
    lives: dict[tuple[str, ...], list[list[int]]] = defaultdict(list)
    levels: dict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)
    running: Counter[tuple[str, ...]] = Counter()
    for record in engine.all("start", "end"):
        is_start = record["record"] == "start"
        if is_start:
            lives[engine.slot(record)].append([])
        lives[engine.slot(record)][-1].append(record["time"])
        for path in ("Occupancy",), (engine.unit(record["cu"]), "Occupancy"):
            running[path] += 1 if is_start else -1
            levels[path].append((record["time"], running[path]))
    waves = {
        path: [[span.begin, span.end] for span in track.slices]
        for path, track in tracks.items()
        if track.slices and track.slices[0].category == "wave"
    }
    tally.equal(waves, lives, "waves")
    shown = {path: track.samples for path, track in tracks.items() if track.unit == "waves"}
    tally.equal(shown, levels, "occupancy")
    tally.counts["waves"] += sum(map(len, lives.values()))


def compare_counters(engine: Engine, tracks: dict[tuple[str, ...], Track], tally: Tally) -> None:
    series: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for record in engine.all("counters"):
        for index in range(4):
            sample = (max(record["time"], 0), record[f"counter{index}"])
            series[record["cu"], 4 * record["bank"] + index].append(sample)

    # The export adds zeros where the trace leaves them out.
    def counted(samples: list[tuple[int, int]]) -> list[tuple[int, int]]:
        return [sample for sample in samples if sample[1]]

    tally.equal(
        [
            (path[0], counted(track.samples))
            for path, track in tracks.items()
            if track.unit == "per sample"
        ],
        [(engine.unit(cu), counted(samples)) for (cu, _), samples in sorted(series.items())],
        "counters",
    )
    tally.counts["counter samples"] += sum(map(len, series.values()))


def compare_instructions(
    engine: Engine, tracks: dict[tuple[str, ...], Track], tally: Tally
) -> None:
    """The engine's records are those of one wave."""
    if not (records := engine.all("inst")):
        return
    (wave,) = engine.all("wave")
    whole, *slices = tracks[engine.slot(wave, " instructions")].slices
    tally.equal((whole.begin, whole.end), (wave["begin"], wave["end"]), "the traced wave")
    tally.equal(
        [span.name for span in slices],
        [record["instruction"] or record["category"] for record in records],
        "instructions",
    )
    # One that was tried before the last one issued begins later.
    issued = wave["begin"]
    spans = []
    for record in records:
        begin = max(record["time"], issued)
        issued = max(record["time"] + record["stall"], begin)
        spans.append((begin, issued - begin))
    tally.equal([(span.begin, span.arguments.get("stall", 0)) for span in slices], spans, "stalls")
    tally.counts["instructions"] += len(records)


def compare_markers(engine: Engine, tracks: dict[tuple[str, ...], Track], tally: Tally) -> None:
    slots: dict[int, tuple[str, ...]] = {}
    stacks: dict[int, list[list[int]]] = defaultdict(list)
    expected: dict[tuple[str, ...], list[list[int]]] = defaultdict(list)
    for record in engine.records:
        kind = record["record"]
        if kind == "wave_begin":
            slots[record["wave"]] = engine.slot(record, " markers")
        if kind in ("exit", "transition"):
            stacks[record["wave"]].pop().append(record["time"])
        if kind in ("enter", "transition", "point"):
            marker = [record["depth"], record["time"]]
            expected[slots[record["wave"]]].append(marker)
            if kind != "point":
                stacks[record["wave"]].append(marker)
    shown = {
        path: [[span.depth, span.begin, *([span.end] if span.end else [])] for span in track.slices]
        for path, track in tracks.items()
        if path[-1].endswith(" markers")
    }
    tally.equal(shown, expected, "markers")
    tally.counts["markers"] += sum(map(len, expected.values()))


def compare_cycles(arguments: Arguments, engines: dict[int, Engine], tally: Tally) -> None:
    root, tracks = export(*arguments, "--cycles")
    tally.check("1 ns = 1 cycle" in root.name, f"the title is {root.name}")
    for number, marked in dump("--markers", *arguments).items():
        compare_waves(engines[number], tracks[number], tally)
        compare_counters(engines[number], tracks[number], tally)
        compare_markers(Engine(engines[number].header, marked.records), tracks[number], tally)

    (dispatch,) = sqtt_json("occupancy", *arguments)["dispatches"]
    for measured in dispatch["measured"]["engines"]:
        samples = tracks[measured["engine"]]["Occupancy",].samples
        work = sum(waves * (end - begin) for (begin, waves), (end, _) in pairwise(samples))
        expected = measured["mean_waves_per_simd"] * measured["simds"] * measured["cycles"]
        tally.check(isclose(work, expected), f"{work} wave-cycles, expected {expected}")

    traced = dump("--waves", *arguments).values()
    if any(
        wave["instructions"] for engine_records in traced for wave in engine_records.all("wave")[:1]
    ):
        _, tracks = export(*arguments, "--cycles", "--wave=0")
        for number, engine in dump("--instructions", "--wave=0", *arguments).items():
            compare_instructions(engine, tracks[number], tally)


def ticks_at(cycle: int, readings: list[tuple[int, int]]) -> float:
    index = bisect_right(readings, cycle, key=lambda reading: reading[0])
    is_within = 0 < index < len(readings)
    first, last = readings[index - 1 : index + 1] if is_within else (readings[0], readings[-1])
    time, reference = readings[max(index - 1, 0)]
    return reference + (cycle - time) * (last[1] - first[1]) / (last[0] - first[0])


def compare_clocks(arguments: Arguments, engines: dict[int, Engine], tally: Tally) -> None:
    root, tracks = export(*arguments)
    pairs = {
        n: clock_pairs
        for n, engine in engines.items()
        if len(clock_pairs := engine.all("clock_pair")) > 1
    }
    busy = {number for number, engine in engines.items() if engine.all("start", "counters")}
    adrift = busy - set(pairs) if pairs or len(busy) > 1 else set()
    tally.equal(
        {int(track.name.split()[1]) for track in root.children if "(not aligned)" in track.name},
        adrift,
        "engines said to be unaligned",
    )
    tally.equal(
        ("not aligned" in root.name, "1 ns = 1 cycle" in root.name),
        (bool(adrift), not pairs),
        f"the caveats of {root.name}",
    )
    tally.counts["unaligned engines"] += len(adrift)
    if not pairs:
        return

    origin = min(clock_pairs[0]["reference"] for clock_pairs in pairs.values())
    readings = {
        number: [(pair["time"], pair["reference"] - origin) for pair in clock_pairs]
        for number, clock_pairs in pairs.items()
    }
    hertz = max(engine.all("summary")[0]["reference_hz"] for engine in engines.values())
    tick = 1e9 / (hertz or 1e8)
    start = min(ticks_at(0, clocks) for clocks in readings.values())
    spans = []
    for number in busy & set(readings):
        known = readings[number]
        waves = [
            s for track in tracks[number].values() for s in track.slices if s.category == "wave"
        ]
        error = max(
            abs(wave.begin - (ticks_at(wave.arguments["cycle"], known) - start) * tick)
            for wave in waves
        )
        # The timeline leaves out readings that are close to others, and smooths their jitter.
        tally.check(error <= (1 if len(known) == 2 else 20 * tick), f"a wave is {error} ns off")
        spans.append((min(s.begin for s in waves), max(s.end or 0 for s in waves)))
    # The engines of a dispatch work at the same time, whatever their readings say.
    tally.check(max(begin for begin, _ in spans) < min(end for _, end in spans), f"{spans} differ")
    if len(spans) > 1:
        tally.counts["aligned engines"] += len(spans)


def compare_timeline(arguments: Arguments, tally: Tally) -> None:
    """The arguments name one dispatch, of which nothing was lost."""
    engines = dump("--records", *arguments)
    compare_cycles(arguments, engines, tally)
    compare_clocks(arguments, engines, tally)


def check_timelines(capture: Capture, tally: Tally) -> None:
    if capture.name != NOT_A_TRACE:
        compare_timeline([*capture.traces], tally)

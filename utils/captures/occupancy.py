"""sqtt occupancy agrees with the records, and the hardware stops where the computed limit is."""

from collections import Counter
from math import isclose

from corpus import Capture
from deviations import NOT_A_TRACE
from programs import sqtt_json
from tally import Tally


def check_occupancy(capture: Capture, tally: Tally) -> None:
    if capture.name == NOT_A_TRACE:
        return
    lives: list[int] = []
    most_on_unit = 0
    for trace in capture.traces:
        starts: dict[tuple[int, int, int], int] = {}
        on_unit: Counter[int] = Counter()
        for record in sqtt_json("dump", "--records", trace)["records"]:
            if record["record"] not in ("start", "end"):
                continue
            place = (record["cu"], record["simd"], record["slot"])
            if record["record"] == "start":
                starts[place] = record["time"]
                on_unit[record["cu"]] += 1
                most_on_unit = max(most_on_unit, on_unit[record["cu"]])
            else:
                lives.append(record["time"] - starts.pop(place))
                on_unit[record["cu"]] -= 1

    (dispatch,) = sqtt_json("occupancy", *capture.traces)["dispatches"]
    measured, limit, durations = dispatch["measured"], dispatch["limit"], dispatch["durations"]
    tally.equal(
        (measured["waves"], durations["min"], durations["max"]),
        (len(lives), min(lives), max(lives)),
        "waves, and the shortest and longest life",
    )
    work = sum(
        engine["mean_waves_per_simd"] * engine["simds"] * engine["cycles"]
        for engine in measured["engines"]
    )
    tally.check(isclose(work, sum(lives)), f"{work} wave-cycles, expected {sum(lives)}")
    tally.counts["waves"] += len(lives)

    tally.check(measured["peak_waves_per_simd"] <= limit["waves_per_simd"], "above the limit")
    if limit["limited_by"] == "grid":
        tally.check(most_on_unit < limit["waves_per_unit"], "a small grid filled a unit")
        tally.counts["small grids"] += 1
    else:
        tally.equal(most_on_unit, limit["waves_per_unit"], "waves on the fullest unit")
        tally.counts["limits reached"] += 1

"""Under the default rules, sqtt finds nothing amiss in a sound capture."""

import shutil
from pathlib import Path
from typing import Any

from corpus import Capture
from deviations import NOT_A_TRACE, STALE_OBJECT
from programs import run, sqtt_json
from tally import Tally

NO_DETAIL = "gfx950-tg-no-detail"
MAX_ROUND_TRIP_BYTES = 128 << 10


def check_info(capture: Capture, paths: list[Path], is_stale: bool, tally: Tally) -> None:
    (dispatch,) = sqtt_json("info", *paths)["dispatches"]
    expected = set() if capture.has_code else {"no_code"}
    for engine in dispatch["engines"]:
        kinds = {anomaly["kind"] for anomaly in engine["anomalies"]}
        harmful = {anomaly["kind"] for anomaly in engine["anomalies"] if not anomaly["harmless"]}
        tally.equal(harmful - expected, set(), f"{engine['file']}: harmful anomalies")
        if engine["format"] == "gfx9":
            tally.equal(kinds & {"cut_record", "off_phase"}, set(), f"{engine['file']}: timing")
    if capture.name == NO_DETAIL:
        expected = {"no_traced_waves"}
    elif is_stale:
        expected = {"stale_code_object"}
    warnings = {
        diagnostic["kind"]
        for diagnostic in dispatch["findings"]
        if diagnostic["severity"] == "warning"
    }
    tally.equal(warnings, expected, f"{paths[0].name}: warnings")
    tally.equal(len(dispatch["engines"]), len(capture.traces), f"{paths[0].name}: engines")
    tally.check(not dispatch["lower_bound"], f"{paths[0].name}: data was lost")
    if capture.has_code:
        exact = {"exact": dispatch["instruction_records"], "recovered": 0, "unknown": 0}
        tally.equal(dispatch["pcs"], exact, f"{paths[0].name}: pcs")
        tally.counts["exact pcs"] += dispatch["pcs"]["exact"]


def costs_by_pc(paths: list[Path], tally: Tally) -> list[tuple[Any, ...]]:
    """Checks that each ranking adds up to the lives of the waves."""
    records = sqtt_json("dump", "--waves", *paths)["records"]
    waves = [record for record in records if record["record"] == "wave" and record["instructions"]]
    lives = sum(wave["end"] - wave["begin"] for wave in waves)
    (dispatch,) = sqtt_json("hotspots", *paths)["dispatches"]
    tally.equal(
        (dispatch["waves"]["traced"], dispatch["wave_cycles"]), (len(waves), lives), "waves"
    )
    rankings = {name: dispatch[name] for name in ("categories", "instructions", "lines")}
    rankings["paths"] = [row["self"] for row in dispatch["paths"]]
    for name, rows in rankings.items():
        cycles = sum(row["issue"] + row["stall"] + row["idle"] for row in rows)
        tally.equal(cycles, lives, f"{paths[0].name}: cycles of all {name}")
    tally.counts["lives of waves"] += len(waves)
    return [(row["pc"], row["hits"], row["cycles"]) for row in dispatch["instructions"]]


def without_objects(capture: Capture, viewer_folder: Path, scratch: Path) -> Path:
    folder = scratch / capture.name
    (folder / viewer_folder.name).mkdir(parents=True)
    shutil.copyfile(viewer_folder / "code.json", folder / viewer_folder.name / "code.json")
    for trace in capture.traces:
        (folder / trace.name).symlink_to(trace.resolve())
    return folder


def check_soundness(capture: Capture, scratch: Path, tally: Tally) -> None:
    if capture.name == NOT_A_TRACE:
        return
    check_info(capture, capture.traces, capture.name == STALE_OBJECT and capture.is_complete, tally)
    costs = costs_by_pc(capture.traces, tally)
    tally.counts["captures"] += 1
    if not capture.is_complete and not capture.has_code:
        tally.leave_out("pcs, for want of the code objects")

    others = sorted(capture.folder.glob("*.rgp"))
    tally.counts[".rgp files"] += len(others)
    if not others and ".rgp" in capture.meta["producer"]:
        tally.leave_out("the .rgp file, which is missing")
    if capture.viewer_folder:
        others.append(without_objects(capture, capture.viewer_folder, scratch))
        tally.counts["captures from code.json alone"] += 1
    for other in others:
        check_info(capture, [other], False, tally)
        tally.equal(costs_by_pc([other], tally), costs, f"{other.name}: costs by pc")

    for trace in capture.traces:
        if trace.stat().st_size <= MAX_ROUND_TRIP_BYTES:
            text = run("sqtt", "dump", "--tokens", trace)
            same = run("sqtt-as", "-", "-o", "-", stdin=text) == trace.read_bytes()
            tally.check(same, f"{trace.name}: its tokens assemble to other bytes")
            tally.counts["round trips"] += 1

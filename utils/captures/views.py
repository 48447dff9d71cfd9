"""The views run, their parts add up, and they agree with rocprofv3's wave files."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import isclose
from typing import Any

from corpus import Capture
from deviations import NOT_A_TRACE
from programs import run, sqtt_json
from second_way import Line, Wave, main_loop, matrix_efficiency, read_waves, top_wait
from tally import Tally

VIEWS = (
    *("summary", "hotspots", "annotate", "loops", "waits", "barriers", "occupancy"),
    *("limits", "critical-path", "advise", "phases", "iteration"),
)
COLUMNS = 100
# The kinds of advice that move a limit, by giving a unit less to do.
LESSEN_WORK = ("narrow_access", "arithmetic", "other_work", "scratch")
WORKED_OUT_TWICE = ("gfx950-v3-gemm-perf", "gfx950-v3-triton-gemm")
# sqtt counts the cycles for which a loop's last matrix instruction outlasts the loop, and on gfx9
# it may end a wave 4 cycles later than rocprofv3 does.
EFFICIENCY_TOLERANCE = 0.001

# The JSON of each view, for the capture's one dispatch.
Reports = dict[str, Any]
Pc = tuple[int, int]


def pc_of(row: dict[str, Any]) -> Pc:
    return row["pc"]["code_object"], row["pc"]["address"]


def place_of(line: Line) -> Pc:
    return line.code_object, line.address


def check_text(name: str, text: bytes, tally: Tally) -> None:
    lines = text.decode().splitlines()
    tally.check(lines, f"{name} prints nothing")
    tally.equal([line for line in lines if len(line) > COLUMNS][:1], [], f"{name}: too wide")
    tally.counts["views"] += 1


def run_views(capture: Capture, tally: Tally) -> Reports:
    reports = {}
    for view in VIEWS:
        check_text(view, run("sqtt", view, *capture.traces), tally)
        (reports[view],) = sqtt_json(view, *capture.traces)["dispatches"]
    return reports


def simd_spans(capture: Capture) -> list[int]:
    """For each traced SIMD, the cycles from its first wave's start to its last wave's end."""
    times: dict[tuple[int, int, int], list[int]] = defaultdict(list)
    engine = 0
    for record in sqtt_json("dump", "--waves", *capture.traces)["records"]:
        if record["record"] == "engine":
            engine = record["engine"]
        elif record["record"] == "wave" and record["instructions"]:
            times[engine, record["cu"], record["simd"]] += record["begin"], record["end"]
    return [max(arrivals) - min(arrivals) for arrivals in times.values()]


def check_sums(capture: Capture, reports: Reports, tally: Tally) -> None:
    spans = simd_spans(capture)
    simds = reports["summary"]["simds"]
    tally.equal((simds["count"], simds["cycles"]), (len(spans), sum(spans)), "SIMDs and cycles")
    for view, report in reports.items():
        tally.equal(report.get("simds", simds), simds, f"{view}: SIMDs")
    causes = sum(row["cycles"] for row in reports["summary"]["causes"])
    tally.equal(causes, sum(spans), "cycles of all causes")

    hotspots = reports["hotspots"]
    rankings = {name: hotspots[name] for name in ("categories", "instructions", "lines", "loops")}
    if capture.has_code:
        functions = reports["annotate"]["functions"]
        rankings["listed instructions"] = [
            row for function in functions for row in function["instructions"]
        ]
    else:
        tally.leave_out("the listing's cycles, for want of code")
    for name, rows in rankings.items():
        exposed = sum(row["exposed"] for row in rows)
        tally.equal(exposed + simds["no_wave"], sum(spans), f"exposed cycles of all {name}")
    tally.counts["SIMDs"] += len(spans)


def check_estimates(reports: Reports, tally: Tally) -> None:
    """A replay takes the traced time, and no gain exceeds what the limits leave."""
    path, advise = reports["critical-path"], reports["advise"]
    if replay := path["replay"]:
        replayed = replay["replayed_cycles"]
        tally.check(isclose(replayed, replay["traced_cycles"], rel_tol=0.03), "the replay's time")
        tally.equal(sum(row["cycles"] for row in path["causes"]), replayed, "the path's causes")
        tally.counts["replays"] += 1
    for piece in advise["advice"]:
        gain, most = piece["gain"], piece["most_gain"]
        tally.check(0 <= gain["low"] <= gain["high"] <= most, f"the gains of {piece['kind']}")
        if piece["kind"] not in LESSEN_WORK:
            tally.check(most <= advise["verdict"]["headroom"], f"{piece['kind']} passes a limit")


def check_phases(reports: Reports, tally: Tally) -> None:
    """Phases divide their loop, and the rows of an iteration divide its time."""
    loop, phases = reports["phases"]["loop"], reports["phases"]["phases"]
    if loop:
        tally.equal(sum(row["inclusive"] for row in phases), loop["cycles"], "the phases' cycles")
        tally.counts["phases"] += len(phases)
    if (shown := reports["iteration"]["iteration"]) and not shown["is_cut"]:
        tally.equal(sum(row["cycles"] for row in shown["rows"]), shown["cycles"], "the rows' time")


def changes(value: Any) -> Iterator[dict[str, Any]]:
    """Every figure in a diff that has a before and an after, however deep."""
    if isinstance(value, dict) and "changed" in value:
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from changes(inner)


def check_self_diff(capture: Capture, tally: Tally) -> None:
    command = ("diff", "--fail-above=0", capture.folder, capture.folder)
    check_text("diff", run("sqtt", *command), tally)
    diff = sqtt_json(*command)
    outcome = (diff["verdict"], diff["cycles_shed"], diff["cycles_gained"])
    tally.equal(outcome, ("same", 0, 0), "diff with itself")
    figures = list(changes(diff))
    moved = [
        figure for figure in figures if figure["changed"] or figure["before"] != figure["after"]
    ]
    tally.equal(moved, [], "changes from itself")
    for name in ("loops", "lines", "instructions"):
        apart = [row for row in diff[name] if row["before"] != row["after"]]
        tally.equal(apart, [], f"{name} that are not aligned with themselves")
    tally.counts["unchanged figures"] += len(figures)


def check_wait_lists(waves: list[Wave], report: dict[str, Any], tally: Tally) -> None:
    """The lists must be equal, since no capture has a case in which sqtt departs on purpose.

    Those are instructions that rocprofv3 does not track, such as s_buffer_load; flat accesses;
    and waits for a count above zero while scalar loads are pending.
    """
    theirs = Counter(
        (place_of(wait), place_of(access)) for w in waves for wait, access in w.retired
    )
    ours: Counter[tuple[Pc, Pc]] = Counter()
    for wait in report["waits"]:
        for access in wait["waited_for"]:
            ours[pc_of(wait), pc_of(access)] += access["retired"]
    for who, extra in ("sqtt", ours - theirs), ("rocprofv3", theirs - ours):
        for (_, wait), (_, access) in list(extra)[:1]:
            what = (
                f"{extra.total()} retired instructions, such as {access:#x} at the wait {wait:#x}"
            )
            tally.check(False, f"only {who} lists {what}")
    tally.counts["retired instructions"] += theirs.total()


def check_efficiency(waves: list[Wave], reports: Reports, tally: Tally) -> None:
    loop, reported_loop = main_loop(waves), reports["summary"]["main_loop"]
    start = loop.start if loop else None
    tally.equal(
        reported_loop["header"]["address"] if reported_loop else None, start, "the main loop"
    )
    ours, theirs = reported_loop or reports["loops"]["whole_kernel"], matrix_efficiency(waves, loop)
    tally.equal(ours["matrix_cycles"], theirs.matrix_cycles, "matrix cycles")
    share = ours["matrix_efficiency"]
    tally.check(isclose(share, theirs.share, rel_tol=EFFICIENCY_TOLERANCE), "matrix efficiency")
    print(f"{tally.subject}: matrix efficiency {share:.3%}, a second way {theirs.share:.3%}")
    tally.counts["matrix efficiencies"] += 1


def check_top_wait(waves: list[Wave], report: dict[str, Any], tally: Tally) -> None:
    ours, theirs = report["waits"][0], top_wait(waves)
    load = max(ours["waited_for"], key=lambda access: access["stall"])
    tally.equal(
        (pc_of(ours), ours["instruction"], ours["cycles"], pc_of(load)),
        (place_of(theirs.line), theirs.line.text, theirs.cycles, place_of(theirs.load)),
        "the top wait, its cycles and its load",
    )
    print(f"{tally.subject}: {theirs.line.text} waits {theirs.cycles} for {theirs.load.text}")
    tally.counts["top waits"] += 1


def check_views(capture: Capture, tally: Tally) -> None:
    if capture.name == NOT_A_TRACE:
        return
    reports = run_views(capture, tally)
    if not reports["summary"]["waves"]["traced"]:
        return
    check_sums(capture, reports, tally)
    check_estimates(reports, tally)
    check_phases(reports, tally)
    check_self_diff(capture, tally)

    if not capture.viewer_folder:
        return
    waves = read_waves(capture.viewer_folder)
    if not waves:
        tally.leave_out("wait lists, for want of the wave files")
        if capture.name in WORKED_OUT_TWICE:
            tally.leave_out("matrix efficiency and the top wait, for want of the wave files")
        return
    check_wait_lists(waves, reports["waits"], tally)
    if capture.name in WORKED_OUT_TWICE:
        check_efficiency(waves, reports, tally)
        check_top_wait(waves, reports["waits"], tally)

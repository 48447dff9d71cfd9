"""sqtt report: it holds the commands' JSON, and its pages show those numbers."""

from pathlib import Path
from typing import Any

from browser import Parts, Tab
from programs import run, sqtt_json
from tally import Tally

PAGES = "code timeline loops waits barriers occupancy flame memory limits".split()
VIEWS = (
    "summary advise limits critical_path annotate loops waits barriers hotspots occupancy"
).split()


def without_pcs(record: dict[str, Any]) -> dict[str, Any]:
    nested = {
        key: list(map(without_pcs, record[key])) for key in record.keys() & {"engines", "kernels"}
    }
    return record | nested | dict.fromkeys(["pcs", "anomalies", "instruction_records"])


def check_parts(views: Any, arguments: list[str | Path], tally: Tally) -> None:
    for command in [*VIEWS, "markers", "memory"]:
        if views[command] is not None:
            flags = ["--no-source"] if command == "annotate" else []
            printed = sqtt_json(command.replace("_", "-"), *arguments, *flags)["dispatches"][0]
            shown = views[command]
            if command in ("occupancy", "memory"):
                # Alone, these two match no wave to its code, so they know less of the code.
                said = [finding for finding in shown["findings"] if finding in printed["findings"]]
                shown, printed = without_pcs(shown | {"findings": said}), without_pcs(printed)
            tally.equal(shown, printed, command)
            tally.counts["views"] += 1
    tops = [node["cycles"] for node in views["tree"]["nodes"] if not node["depth"]]
    tally.equal(sum(tops), views["summary"]["total"]["cycles"], "the flame graph's width")


def check_tables(tab: Tab, views: Any, tally: Tally) -> None:
    hotspots = views["hotspots"]
    ranked = "instructions" if views["annotate"]["functions"] else "categories"
    tables = [
        ("overview", "Where the cycles went", views["summary"]["causes"], ["cycles"]),
        ("overview", "Hotspots", hotspots[ranked], ["cycles", "hits"]),
        ("loops", "Loops", views["loops"]["loops"], ["waves"]),
        ("waits", "Stalled at issue", views["waits"]["issue_stalls"], ["hits", "stall"]),
        ("barriers", "Barriers", views["barriers"]["barriers"], ["meetings"]),
        ("flame", "Marked scopes", (views["markers"] or {}).get("scopes"), ["inclusive", "self"]),
        ("memory", "Memory accesses", (views["memory"] or {}).get("sites"), ["id", "instructions"]),
    ]
    for page, title, rows, columns in tables:
        if not rows:
            continue
        tab.go(f"page={page}")
        shown = tab.rows(title)
        tally.check(len(shown) >= min(len(rows), 6), f"{title} has {len(shown)} rows")
        for cells, row in zip(shown, rows, strict=False):
            tally.equal([cells[c] for c in columns], [f"{row[c]:,}" for c in columns], title)
            tally.counts["numbers"] += len(columns)


def check_timeline(tab: Tab, arguments: list[str | Path], views: Any, tally: Tally) -> None:
    """Selects the instruction that stalled longest in an engine's first wave, by its time."""
    for engine in [
        candidate for candidate in views["summary"]["engines"] if candidate["waves"]["traced"]
    ][:1]:
        flags = ["--instructions", f"--engine={engine['engine']}", "--wave=0"]
        records = sqtt_json("dump", *flags, *arguments)["records"]
        wave = next(record for record in records if record["record"] == "wave")
        instructions = [record for record in records if record["record"] == "inst"]
        longest = max(instructions[:-1], key=lambda record: record["stall"], default=None)
        if not longest or not longest["stall"]:
            continue
        slot = ".".join(str(n) for n in [engine["engine"], wave["cu"], wave["simd"], wave["slot"]])
        tab.go(f"page=timeline&slot={slot}&cycle={longest['time'] + longest['stall'] / 2}")
        (caption,) = tab.texts(".moment")
        tally.check(f"stall {longest['stall']:,}," in caption, f"{longest} is shown as {caption}")
        tally.check(
            f"{len(instructions):,} instructions" in caption, f"{wave} is shown as {caption}"
        )
        tally.counts["instructions"] += 1


def check_report(tab: Tab, arguments: list[str | Path], scratch: Path, tally: Tally) -> None:
    report = scratch / "report.html"
    run("sqtt", "report", *arguments, "-o", report)
    tally.check(report.stat().st_size < 3_000_000, f"it has {report.stat().st_size} bytes")
    views = Parts(report).views()
    check_parts(views, arguments, tally)
    tab.open(report)
    for page in PAGES:
        tab.go(f"page={page}")
        tally.check(len(tab.texts(f"main[data-page={page}]")[0]) > 20, f"{page} is empty")
        tally.counts["pages"] += 1
    check_tables(tab, views, tally)
    check_timeline(tab, arguments, views, tally)
    tally.equal(tab.faults, [], "the browser's complaints")
    tab.faults.clear()

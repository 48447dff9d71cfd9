"""sqtt report: it holds the commands' JSON, and its pages show those numbers."""

import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from browser import Parts, Tab
from figures import Commands, check_figures, numbers_in
from page_figures import FIGURES, selections_of
from programs import run, sqtt_json
from tally import Tally

SELECTORS = ("--simd", "--wave", "--scope", "--from", "--to")


def with_attributes(record: Any) -> Any:
    return json.loads(json.dumps(record), object_hook=lambda fields: SimpleNamespace(**fields))


def without_pcs(record: dict[str, Any]) -> dict[str, Any]:
    nested = {
        key: list(map(without_pcs, record[key])) for key in record.keys() & {"engines", "kernels"}
    }
    return record | nested | dict.fromkeys(["pcs", "anomalies", "instruction_records"])


def check_parts(views: Any, commands: Commands, tally: Tally) -> None:
    """Runs the command of each view that the report holds, and keeps its answer in `commands`."""
    for name, shown in views.items():
        if not isinstance(shown, dict) or "dispatch" not in shown:
            continue
        flags = ["--no-source"] if name == "annotate" else []
        command = name.replace("_", "-")
        printed = sqtt_json(command, *commands.arguments_of(command), *flags)["dispatches"][0]
        setattr(commands, name, with_attributes(printed))
        if name in ("occupancy", "memory"):
            # Alone, these two match no wave to its code, so they know less of the code.
            said = [finding for finding in shown["findings"] if finding in printed["findings"]]
            shown, printed = without_pcs(shown | {"findings": said}), without_pcs(printed)
        tally.equal(shown, printed, name)
        tally.counts["views"] += 1
    tops = [node["cycles"] for node in views["tree"]["nodes"] if not node["depth"]]
    tally.equal(sum(tops), views["summary"]["total"]["cycles"], "the flame graph's width")


def check_links(tab: Tab, tally: Tally) -> None:
    """Advice must lead to something, and a slow wave to itself, under the same name."""
    tab.go("page=overview")
    for link in tab.links(".advice .links a:last-child"):
        tab.go(link)
        has_rows = link.startswith(("page=waits", "page=barriers", "page=memory", "page=code"))
        tally.check(not has_rows or tab.texts("main .selected"), f"{link} selects nothing")
        tally.counts["links"] += 1
    tab.go("page=occupancy")
    rows = "tbody tr:first-child:has(a[href*=timeline])"
    for link, row in zip(tab.links(f"{rows} a"), tab.texts(rows), strict=True):
        cycles, begin, place = row.removesuffix(" traced").removesuffix(" not").split(" ", 2)
        tab.go(link)
        (caption,) = tab.texts(".moment")
        is_same = f": {cycles} cycles from {begin}" in caption and place in caption
        tally.check(is_same, f"the wave '{row}' is shown as '{caption}'")
        tally.counts["links"] += 1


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
        label = tab.evaluate("() => document.querySelector('canvas').ariaLabel")
        first, last = numbers_in(label)[:2]
        tally.check(first <= longest["time"] <= last, f"{longest} is outside of '{label}'")
        tally.counts["instructions"] += 1


def check_zoom(tab: Tab, tally: Tally) -> None:
    """The timeline must draw something, and draw it anew after a key."""
    picture = "() => document.querySelector('canvas')?.toDataURL()"
    tab.go("page=timeline")
    if whole := tab.evaluate(picture):
        tab.press("w")
        tab.settle()
        tally.check(tab.evaluate(picture) != whole, "the timeline does not zoom")


def check_report(tab: Tab, arguments: list[str | Path], scratch: Path, tally: Tally) -> None:
    report = scratch / "report.html"
    run("sqtt", "report", *arguments, "-o", report)
    tally.check(report.stat().st_size < 3_000_000, f"it has {report.stat().st_size} bytes")
    views = Parts(report).views()
    commands = Commands(
        arguments, report=with_attributes({key: views[key] for key in ("title", "counters")})
    )
    check_parts(views, commands, tally)
    tab.open(report)
    for selection in [*tab.links("nav a"), *selections_of(commands)]:
        check_figures(tab, selection, FIGURES, commands, tally)
    check_links(tab, tally)
    # The timeline is whole, whatever the selectors.
    if not any(str(argument).startswith(SELECTORS) for argument in arguments):
        check_timeline(tab, commands.arguments_of("dump"), views, tally)
        if views["summary"]["wave_cycles"] > 100:
            check_zoom(tab, tally)
    tally.equal(tab.faults, [], "the browser's complaints")
    tab.faults.clear()


def check_comparison(tab: Tab, arguments: list[str | Path], scratch: Path, tally: Tally) -> None:
    report = scratch / "comparison.html"
    printed = sqtt_json("diff", *arguments, "-o", report)
    parts = Parts(report)
    tally.equal(parts.json(parts.index["comparison"]), printed, "the comparison")
    commands = Commands(arguments, diff=with_attributes(printed))
    commands.titles = [parts.views(side)["title"] for side in (0, 1)]
    tab.open(report)
    check_figures(tab, "page=comparison", FIGURES, commands, tally)
    tally.equal(tab.faults, [], "the browser's complaints")
    tab.faults.clear()

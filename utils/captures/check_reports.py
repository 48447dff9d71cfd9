#!/usr/bin/env python3
"""Drives the reports of captures in a browser, and holds them to the commands; see reports.py."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from browser import Tab, chromium_tab
from corpus import find_captures
from deviations import NOT_A_TRACE
from firefox import firefox_tab
from page_figures import FIGURES
from programs import object_flags, sqtt_json
from reports import check_comparison, check_report
from tally import Tally


def selectors_for(arguments: list[str | Path]) -> list[list[str]]:
    """The first traced wave, its SIMD, and a window that cuts through its middle."""
    records = sqtt_json("dump", "--waves", *arguments)["records"]
    wave = next((row for row in records if row["record"] == "wave" and row["instructions"]), None)
    if not wave:
        return []
    third = (wave["end"] - wave["begin"]) // 3
    window = [f"--from={wave['begin'] + third}", f"--to={wave['end'] - third}"]
    return [window, [f"--wave={wave['wave']}"], [f"--simd={wave['simd']}"]]


def check_captures(tab: Tab, options: argparse.Namespace, scratch: Path, tally: Tally) -> None:
    """Every third capture is also taken with one of the selectors, and compared with the last."""
    captures = [
        capture for capture in find_captures(options.captures) if capture.name != NOT_A_TRACE
    ]
    last: list[str | Path] = []
    for number, capture in enumerate(captures):
        if not re.search(options.only, capture.name):
            continue
        flags = object_flags(capture) if capture.has_objects else []
        arguments: list[str | Path] = [capture.folder, *flags]
        tally.subject = capture.name
        check_report(tab, arguments, scratch, tally)
        if not (selectors := selectors_for(arguments)):
            continue
        if options.thorough or number % 3 == 0:
            for chosen in selectors if options.thorough else [selectors[number // 3 % 3]]:
                tally.subject = " ".join([capture.name, *chosen])
                check_report(tab, [*arguments, *chosen], scratch, tally)
            if last:
                tally.subject = f"{capture.name} after {last[0]}"
                after = [
                    str(flag).replace("--code-object", "--after-code-object") for flag in arguments
                ]
                check_comparison(tab, [*last, *after], scratch, tally)
        last = arguments


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captures", type=Path, nargs="?", help="the folder of the real captures")
    parser.add_argument("--only", default="", help="a pattern for the names of those to take")
    parser.add_argument("--thorough", action="store_true", help="give each of them every selector")
    parser.add_argument("--report", action="append", default=[], help="the arguments of a report")
    parser.add_argument("--diff", action="append", default=[], help="those of a comparison")
    parser.add_argument("--firefox", action="store_true", help="in place of Chromium")
    parser.add_argument("--complete", action="store_true", help="each entry of FIGURES must be met")
    options = parser.parse_args()
    tally = Tally()
    open_tab = firefox_tab if options.firefox else chromium_tab
    with open_tab() as tab, tempfile.TemporaryDirectory() as scratch:
        for check, cases in (check_report, options.report), (check_comparison, options.diff):
            for arguments in cases:
                tally.subject = arguments
                check(tab, arguments.split(), Path(scratch), tally)
        if options.captures:
            check_captures(tab, options, Path(scratch), tally)
    tally.subject = "page_figures.py"
    for entry in FIGURES if options.complete else []:
        tally.check(entry.was_seen, f"no report showed {entry}")
    tally.print_summary()
    return 1 if tally.failures else 0


if __name__ == "__main__":
    sys.exit(main())

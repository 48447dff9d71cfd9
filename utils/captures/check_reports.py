#!/usr/bin/env python3
"""Drives the report of every capture from real hardware in Chromium; see check_captures.py."""

import argparse
import sys
import tempfile
from pathlib import Path

from browser import browser_tab
from corpus import find_captures
from deviations import NOT_A_TRACE
from programs import object_flags
from reports import check_report
from tally import Tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captures", type=Path, help="the folder that holds the captures")
    tally = Tally()
    with browser_tab() as tab, tempfile.TemporaryDirectory() as scratch:
        for capture in find_captures(parser.parse_args().captures):
            tally.subject = capture.name
            flags = object_flags(capture) if capture.has_objects else []
            if capture.name != NOT_A_TRACE:
                check_report(tab, [capture.folder, *flags], Path(scratch), tally)
    tally.print_summary()
    return 1 if tally.failures else 0


if __name__ == "__main__":
    sys.exit(main())

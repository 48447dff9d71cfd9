#!/usr/bin/env python3
"""Checks sqtt and the drop-in on captures from real hardware.

Each capture is a folder with a meta.json, its traces, and what AMD's tools made of them. Checks
that need a file which a capture lacks are left out, and named. sqtt, sqtt-as and zstd must be on
the path. The suites of timelines and of imports need the package perfetto.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from corpus import find_captures
from exports import check_exports
from matrix import check_matrix
from occupancy import check_occupancy
from programs import DropIn
from records import check_records
from soundness import check_soundness
from tally import Tally
from timelines import check_timelines
from trace_processor import check_imports
from views import check_views


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captures", type=Path, help="the folder that holds the captures")
    suites = parser.add_subparsers(dest="suite", required=True)
    records = suites.add_parser("records", help="the drop-in, against AMD's decoder 0.1.6")
    records.add_argument("--abi-dump", type=Path, required=True)
    records.add_argument("--library", type=Path, required=True)
    suites.add_parser("exports", help="sqtt export, against rocprofv3's files")
    suites.add_parser("soundness", help="sqtt under the default rules")
    suites.add_parser("matrix", help="the cycles of matrix instructions, against their spacing")
    suites.add_parser("occupancy", help="sqtt occupancy, against the waves that ran")
    suites.add_parser("timelines", help="Perfetto timelines, against sqtt dump")
    imports = suites.add_parser("imports", help="those timelines, in Perfetto's trace processor")
    imports.add_argument("trace_processor", type=Path)
    suites.add_parser("views", help="the views, against their sums and rocprofv3's wave files")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    captures = find_captures(arguments.captures)
    if not captures:
        sys.exit(f"error: no folder in {arguments.captures} has a meta.json")
    tally = Tally()
    for capture in captures:
        tally.subject = capture.name
        try:
            with tempfile.TemporaryDirectory() as scratch:
                if arguments.suite == "records":
                    check_records(capture, DropIn(arguments.abi_dump, arguments.library), tally)
                elif arguments.suite == "exports":
                    check_exports(capture, Path(scratch), tally)
                elif arguments.suite == "matrix":
                    check_matrix(capture, tally)
                elif arguments.suite == "occupancy":
                    check_occupancy(capture, tally)
                elif arguments.suite == "timelines":
                    check_timelines(capture, tally)
                elif arguments.suite == "imports":
                    check_imports(capture, arguments.trace_processor, tally)
                elif arguments.suite == "views":
                    check_views(capture, tally)
                else:
                    check_soundness(capture, Path(scratch), tally)
        except subprocess.CalledProcessError as error:
            tally.check(False, f"{error}\n{error.stderr.decode(errors='replace')}")
    tally.print_summary()
    return 1 if tally.failures else 0


if __name__ == "__main__":
    sys.exit(main())

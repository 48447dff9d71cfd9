"""Run a source's kernels plain and instrumented, at -O0 and -O3."""

import argparse
from itertools import cycle, product
from pathlib import Path

import harness
from proof import BOUNDARIES, FILTERS, HEADER, MODES, Subject, Variant, modes_for

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("source")
parser.add_argument("folder", type=Path)
parser.add_argument("targets", nargs="*", default=harness.TARGETS)
parser.add_argument(
    "--all", action="store_true", help="give each pair of mode and filter every boundary"
)
parser.add_argument("--mode", action="append", choices=[*MODES, HEADER], help="only this")
parser.add_argument("--filter", action="append", choices=FILTERS, help="only this")
parser.add_argument("--level", action="append", type=int, help="only this")
parser.add_argument(
    "--damage", nargs=2, action="append", metavar=("REGEX", "TEXT"), help="change the lowered IR"
)
parser.add_argument(
    "--host", action="store_true", help="compare with the host, not with plain code"
)
args = parser.parse_args()

tally = harness.Tally()
# One more than there are filters, so that each mode starts elsewhere.
turns = cycle([*BOUNDARIES, "fence+sched"])
for target, level in product(args.targets, args.level or (0, 3)):
    subject = Subject(args.source, target, level, args.folder, on_host=args.host)
    for mode, scope in product([*modes_for(target), HEADER], args.filter or FILTERS):
        if mode not in (args.mode or [mode]) or (mode == HEADER and scope != "all"):
            continue
        for boundary in BOUNDARIES if args.all else [next(turns)]:
            name = f"{target} -O{level} {mode} {scope} {boundary}"
            tally.check(name, subject.check, Variant(mode, scope, boundary), args.damage)
tally.finish()

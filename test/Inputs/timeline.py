"""usage: timeline.py < TRACE
       timeline.py --compare ARGUMENT...

Checks a Perfetto trace, and prints its tracks and their events. Or compares what sqtt exports for
the arguments with what it dumps. If TRACE_PROCESSOR names Perfetto's program, the check includes
that it imports all of the trace.
"""

import json
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "utils/captures"))

from perfetto_reader import read_timeline
from tally import Tally
from timelines import compare_timeline
from trace_processor import compare_import

tally = Tally()
if sys.argv[1:2] == ["--compare"]:
    compare_timeline(sys.argv[2:], tally)
    tally.print_summary()
    sys.exit(1 if tally.failures else 0)

sys.stdout.reconfigure(encoding="utf-8")
timeline = sys.stdin.buffer.read()
root = read_timeline(timeline)
if program := os.environ.get("TRACE_PROCESSOR"):
    compare_import(Path(program), timeline, tally)
    if tally.failures:
        sys.exit("error: the trace processor has not imported this trace whole")
for path, track in root.walk():
    unit = [f"[{track.unit}]"] if track.unit else []
    print("/" * len(path), track.name, *unit, *(f"{time}:{value}" for time, value in track.samples))
    for span in track.slices:
        time = span.begin if span.end is None else f"{span.begin}..{span.end}"
        arguments = (f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in span.arguments.items())
        print("-" * (span.depth + 1), time, f"{span.category}:", span.name, *arguments)

"""usage: timeline.py < TRACE
       timeline.py --compare ARGUMENT...

Checks a Perfetto trace, and prints its tracks and their events. Or compares what sqtt exports for
the arguments with what it dumps.
"""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "utils/captures"))

from perfetto_reader import read_timeline
from tally import Tally
from timelines import compare_timeline

if sys.argv[1:2] == ["--compare"]:
    tally = Tally()
    compare_timeline(sys.argv[2:], tally)
    tally.print_summary()
    sys.exit(1 if tally.failures else 0)

sys.stdout.reconfigure(encoding="utf-8")
for path, track in read_timeline(sys.stdin.buffer.read()).walk():
    unit = [f"[{track.unit}]"] if track.unit else []
    print("/" * len(path), track.name, *unit, *(f"{time}:{value}" for time, value in track.samples))
    for span in track.slices:
        time = span.begin if span.end is None else f"{span.begin}..{span.end}"
        arguments = (f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in span.arguments.items())
        print("-" * (span.depth + 1), time, f"{span.category}:", span.name, *arguments)

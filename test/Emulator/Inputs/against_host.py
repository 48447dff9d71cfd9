"""against_host.py SOURCE FOLDER: sqtt-run gives the host's results, and a sound trace."""

import json
import sys
from pathlib import Path

import harness

source, folder = sys.argv[1], Path(sys.argv[2])
data = harness.write_input(folder)
expected = harness.run_on_host(source, data, folder)


def check(code_object, kernel):
    capture = folder / "capture"
    harness.compare(harness.run(code_object, kernel, data, capture), expected[kernel])
    info = json.loads(harness.call("sqtt", "info", "--json", capture))["dispatches"][0]
    if info["state"] != "sound" or info["pcs"]["recovered"] + info["pcs"]["unknown"]:
        raise harness.Failure(f"the trace is not sound: {info['findings']}")


tally = harness.Tally()
for target in sys.argv[3:] or harness.TARGETS:
    for level in (0, 3):
        ir = harness.front_end(source, target, level, folder / "plain.bc")
        code_object = harness.back_end(ir, target, level, folder / f"{target}-O{level}.hsaco")
        for kernel in expected:
            tally.check(f"{kernel} on {target} at -O{level}", check, code_object, kernel)
tally.finish()

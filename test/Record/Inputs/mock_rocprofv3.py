#!/usr/bin/env python3
"""Stands in for rocprofv3. It notes its settings in `runs.jsonl`, and becomes the application.

The application makes up the capture. Its environment has the folder as CAPTURE, and each
setting under the name of its flag, such as ATT_TARGET_CU.
"""

import argparse
import json
import os
import sys
from pathlib import Path

VALUED = [
    "att-library-path",
    "att-target-cu",
    "att-simd-select",
    "att-shader-engine-mask",
    "att-buffer-size",
    "att-activity",
    "att-gpu-index",
    "kernel-include-regex",
    "kernel-exclude-regex",
    "kernel-iteration-range",
    "output-format",
]


def main(words: list[str]) -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False, argument_default=argparse.SUPPRESS)
    parser.add_argument("-d", dest="capture", required=True)
    parser.add_argument("--att", action="store_true", required=True)
    parser.add_argument("--att-serialize-all", action="store_true")
    for flag in VALUED:
        parser.add_argument(f"--{flag}")
    end = words.index("--") if "--" in words else len(words)
    settings = vars(parser.parse_args(words[:end]))
    application = words[end + 1 :]
    if not Path(settings["att_library_path"], "librocprof-trace-decoder.so").exists():
        sys.exit("the decoder was not found")
    with Path("runs.jsonl").open("a") as runs:
        print(json.dumps({**settings, "application": application}), file=runs)
    environment = {name.upper(): str(value) for name, value in settings.items()}
    os.execvpe(application[0], application, {**os.environ, **environment})


main(sys.argv[1:])

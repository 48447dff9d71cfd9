"""Starts programs of the wheel. It stands outside the package so as not to wait for NumPy."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def _start(name: str) -> NoReturn:
    # Python ignores it, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(Path(__file__).with_name("sqtt") / "bin" / name, [name, *sys.argv[1:]])


def sqtt_as() -> NoReturn:
    _start("sqtt-as")


def sqtt_opt() -> NoReturn:
    _start("sqtt-opt")


def sqtt_run() -> NoReturn:
    _start("sqtt-run")

"""Runs a kernel on NumPy arrays, and compares its results."""

import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np


class Failure(Exception):
    pass


def call(*command, may_fail=False, **options):
    """Return the output. If the command may fail, its messages are part of that."""
    command = [str(word) for word in command]
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if may_fail:
        return result.stdout + result.stderr
    if result.returncode:
        raise Failure(f"{shlex.join(command)[:300]}\n{result.stderr[:2000]}")
    return result.stdout


def run(code_object, folder, arguments, *flags):
    """Return the arrays' final contents. An argument is an array, or a text such as `i32=5`.

    The command stays in the folder as run.sh, which passes on further flags.
    """
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    command = ["sqtt-run", code_object, *flags]
    for index, argument in enumerate(arguments):
        if not isinstance(argument, str):
            (folder / f"in{index}.bin").write_bytes(argument.tobytes())
        text = argument if isinstance(argument, str) else f"buffer={folder}/in{index}.bin"
        command.append(f"--arg={text}")
    (folder / "run.sh").write_text(shlex.join(map(str, command)) + ' "$@"\n')
    call(*command, "-o", folder / "capture")
    return {
        index: np.fromfile(folder / f"capture/arg{index}.bin", array.dtype).reshape(array.shape)
        for index, array in enumerate(arguments)
        if not isinstance(array, str)
    }


def compare(actual, expected, tolerance):
    """The tolerance is a share of the largest expected number."""
    largest = abs(expected).max()
    wrong = np.argwhere(~(abs(actual - expected) <= tolerance * largest))
    if not largest:
        raise Failure("only zeros are expected")
    if len(wrong):
        at = tuple(wrong[0].tolist())
        raise Failure(f"{len(wrong)} results differ: {at} is {actual[at]}, not {expected[at]}")


def check_all(cases):
    """Run each function of some pairs of a name and a function, print its outcome, and exit."""
    passed = failed = 0
    for name, check in cases:
        try:
            print(f"{name}: {check() or 'right'}", flush=True)
            passed += 1
        except Failure as why:
            print(f"{name}: {why}", flush=True)
            failed += 1
    print(f"{passed} passed, {failed} failed")
    sys.exit(failed > 0 or not passed)

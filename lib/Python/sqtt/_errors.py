"""The package's exception and warning. The extension raises them through `fail` and `warn`."""

import os
import sys
import traceback
import warnings
from itertools import takewhile
from typing import NoReturn


class Error(Exception):
    """Bad input. The text is what the command would print after `error:`."""

    __module__ = "sqtt"


class SqttWarning(UserWarning):
    """A result is incomplete or doubtful, as that of a damaged trace."""

    __module__ = "sqtt"


def warn(message: bytes) -> None:
    """Issue a warning that points at the first caller outside the package."""
    modules = (
        frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe())
    )
    inside = takewhile(lambda name: name.partition(".")[0] == "sqtt", modules)
    warnings.warn(os.fsdecode(message), SqttWarning, stacklevel=1 + len(list(inside)))


def fail(message: bytes) -> NoReturn:
    raise Error(os.fsdecode(message))

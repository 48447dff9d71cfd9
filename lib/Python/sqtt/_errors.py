"""What goes wrong. The extension calls `warn` and `fail`."""

import os
import warnings
from typing import NoReturn


class Error(Exception):
    """Bad input. The text is what the command would print after `error:`."""

    __module__ = "sqtt"


class SqttWarning(UserWarning):
    """A result is incomplete or doubtful, as that of a damaged trace."""

    __module__ = "sqtt"


def warn(message: bytes) -> None:
    warnings.warn(os.fsdecode(message), SqttWarning, stacklevel=2)


def fail(message: bytes) -> NoReturn:
    raise Error(os.fsdecode(message))

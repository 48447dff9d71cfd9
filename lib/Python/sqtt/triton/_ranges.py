"""Static scopes, as the ranges of lines that the passes read from `!sqtt.ranges`.

Any operation that stood for a scope would steer Triton's optimiser, which runs before the passes.
"""

import re
import threading
import warnings
from types import FrameType
from typing import NamedTuple

from .._errors import SqttWarning


class _Range(NamedTuple):
    file: str
    first_line: int
    last_line: int
    # Which of the statement's context managers it is.
    item: int


class _Kernel(threading.local):
    """The kernel that this thread is compiling."""

    def __init__(self) -> None:
        self.names: dict[_Range, set[str]] = {}


_kernel = _Kernel()


def begin_kernel() -> None:
    _kernel.names = {}


def add(name: str, caller: FrameType) -> None:
    """Note a scope. `caller` is the frame in which Triton visits its `with` statement."""
    if caller.f_code.co_name != "visit_With":
        raise TypeError("a static scope can be opened only by a `with` statement")
    generator, statement, item = (caller.f_locals[local] for local in ("self", "node", "item"))
    first, last = (generator.begin_line + line for line in (statement.lineno, statement.end_lineno))
    where = _Range(generator.file_name, first, last, statement.items.index(item))
    _kernel.names.setdefault(where, set()).add(name)


def _metadata_string(text: str) -> str:
    return '!"' + "".join(f"\\{byte:02X}" for byte in text.encode(errors="surrogateescape")) + '"'


def append_to(ir: str) -> str:
    """Return `ir` with the list of the kernel's scopes."""
    if not _kernel.names:
        return ir
    start = 1 + max(map(int, re.findall(r"^!(\d+) =", ir, re.MULTILINE)), default=-1)
    lines = []
    for number, (where, names) in enumerate(sorted(_kernel.names.items()), start):
        name = "|".join(sorted(names))
        if len(names) > 1:
            warnings.warn(
                f"{where.file}:{where.first_line}: the same lines are compiled as scopes of several"
                f' names, so they become one static scope, "{name}"',
                SqttWarning,
                stacklevel=1,
            )
        strings = f"{_metadata_string(name)}, {_metadata_string(where.file)}"
        lines.append(f"!{number} = !{{{strings}, i32 {where.first_line}, i32 {where.last_line}}}")
    members = ", ".join(f"!{number}" for number in range(start, start + len(lines)))
    return "\n".join([ir, f"!sqtt.ranges = !{{{members}}}", *lines, ""])

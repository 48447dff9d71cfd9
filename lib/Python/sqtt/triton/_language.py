"""The markers that a kernel calls.

Triton passes `_semantic` when it compiles a kernel. Its interpreter does not, and gets no markers.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import count
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from . import _hook, _ranges

_Callable = TypeVar("_Callable", bound=Callable[..., Any])
_odd_numbers = count(1, 2)


def _builtin(function: _Callable) -> _Callable:
    setattr(function, "__triton_builtin__", True)  # noqa: B010 (mypy rejects an assignment.)
    return function


def _quoted(name: Any) -> str:
    name = getattr(name, "value", name)
    if not isinstance(name, str) or not name:
        raise TypeError("a marker's name is a constant string that is not empty")
    return quote(name, safe="")


@contextmanager
def _always_taken_if(semantic: Any) -> Iterator[None]:
    """Put what is built inside into an `if` that is always taken, though only LLVM can tell.

    Each `if` has a different condition. Triton would otherwise merge two of them, and move the code
    that stands between them.
    """
    builder = semantic.builder
    even = semantic.shl(semantic.program_id(0), semantic.to_tensor(1))
    condition = semantic.not_equal(even, semantic.to_tensor(next(_odd_numbers)))
    if_op = builder.create_if_op([], condition.handle, False)
    after = builder.get_insertion_point()
    builder.set_insertion_point_to_start(if_op.get_then_block())
    yield
    builder.restore_insertion_point(after)


def _gets_markers(semantic: Any) -> bool:
    if semantic is None or not _hook.is_enabled():
        return False
    return _hook.is_for_amd(semantic.builder.options)


def _plant(semantic: Any, text: str, *values: Any) -> None:
    if not _gets_markers(semantic):
        return
    import triton.language as tl

    # Before 3.9, the software pipeliner gives up on assembly with effects unless it is in an `if`.
    with _always_taken_if(semantic) if _hook.version() < (3, 9) else nullcontext():
        tl.inline_asm_elementwise(
            f"; sqtt.{text}",
            "=s" + ",v" * len(values),
            list(values),
            dtype=tl.int32,
            is_pure=False,
            pack=1,
            _semantic=semantic,
        )


@_builtin
class scope:
    """`with scope("load"):` names a phase of a kernel."""

    def __init__(self, name: str, _semantic: Any = None) -> None:
        self._name, self._semantic = _quoted(name), _semantic

    def __enter__(self) -> None:
        if not _hook.has_static_scopes():
            _plant(self._semantic, f"enter {self._name}")
        elif _gets_markers(self._semantic):
            _ranges.add(unquote(self._name), sys._getframe(1))

    def __exit__(self, *_: object) -> None:
        if not _hook.has_static_scopes():
            _plant(self._semantic, "exit")


@_builtin
def point(name: str, _semantic: Any = None) -> None:
    """Mark a moment."""
    _plant(_semantic, f"point {_quoted(name)}")


@_builtin
def data(name: str, value: Any, _semantic: Any = None) -> None:
    """Mark a moment, and send the low 32 bits of a scalar."""
    if _semantic is None:
        return
    if getattr(value, "shape", None):
        raise TypeError("a marker's value is a scalar, and not a block")
    if _hook.is_enabled():
        _plant(_semantic, f"data {_quoted(name)}", _semantic.to_tensor(value))

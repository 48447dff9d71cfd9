"""A capture, with its tables and views."""

from __future__ import annotations

import keyword
import operator
import os
import textwrap
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from . import _native
from ._table import Table
from ._view import View, flags_of, run_command

StrPath = str | os.PathLike[str]
_Value = TypeVar("_Value")


class _cached(Generic[_Value]):
    """A `cached_property` without a lock.

    Before Python 3.12 all instances share one, which a forked child may never get.
    """

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> _Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value: _Value = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value


def _absolute(path: StrPath) -> str:
    text = os.fsdecode(path)
    return text and str(Path(text).absolute())


def _number(name: str, value: int) -> int:
    if operator.index(value) < 0:
        raise ValueError(f"{name} cannot be negative")
    return int(value)


def open(
    path: StrPath,
    *more: StrPath,
    code_object: StrPath | Sequence[StrPath] = (),
    dispatch: int | None = None,
    kernel: str | None = None,
    process: str | int | None = None,
    agent: int | None = None,
    engine: int | Sequence[int] = (),
    compat: str | None = None,
    assume_entry: bool = False,
) -> Capture:
    """Open a rocprofv3 folder at any level, loose `.att` files or an `.rgp` file.

    The keywords are the flags with which `sqtt` names a capture. A code object is
    `FILE[,id=N][,base=ADDR][,cpu=NAME]`.
    """
    objects = [code_object] if isinstance(code_object, str | os.PathLike) else code_object
    engines = engine if isinstance(engine, Iterable) else [engine]
    selector = {
        "code_object": [_absolute(spec) for spec in objects],
        "dispatch": None if dispatch is None else _number("dispatch", dispatch),
        "kernel": kernel,
        "process": process,
        "agent": None if agent is None else _number("agent", agent),
        "engine": [_number("engine", number) for number in engines],
        "compat": compat,
        "assume_entry": assume_entry,
    }
    capture = Capture([_absolute(operand) for operand in (path, *more)], selector)
    # Bad input fails here, and not at the first use.
    _ = capture._selection
    return capture


class Capture:
    """One or more dispatches, from `open`. It is pickled as its paths.

    A view takes the flags of its command as keywords: `hotspots(by="line", top=5, from_=100)`.
    """

    __module__ = "sqtt"

    def __init__(self, paths: list[str], selector: dict[str, Any]) -> None:
        self._paths, self._selector = paths, selector

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._paths, self._selector)

    def __repr__(self) -> str:
        flags = [f"--{name}={os.fsdecode(value)}" for name, value in flags_of(self._selector)]
        return f"<sqtt.{type(self).__name__} {' '.join(self._paths + flags)}>"

    @_cached
    def dispatches(self) -> list[Dispatch]:
        """Each dispatch, as a capture of its own."""
        return [
            Dispatch(
                self._paths,
                self._selector
                | {"dispatch": number, "agent": agent, "process": os.fsdecode(process)},
            )
            for number, agent, process in self._selection.dispatches()
        ]

    @_cached
    def waves(self) -> Table:
        """The waves that were traced in detail."""
        return Table(self._selection.table("waves"))

    @_cached
    def instructions(self) -> Table:
        """Every instruction that those waves executed."""
        return Table(self._selection.table("instructions"))

    @_cached
    def markers(self) -> Table:
        """Every marker that a wave sent."""
        return Table(self._selection.table("markers"))

    if TYPE_CHECKING:
        # `_add_commands` gives the class a method for each view.
        def __getattr__(self, view: str) -> Callable[..., View]: ...

    def profile(self, output: StrPath | None = None, **flags: Any) -> View:
        """Counts of blocks and loops; with `output`, also a sample profile for the compiler."""
        return self._run("profile", flags, output)

    def diff(self, after: Capture, output: StrPath | None = None, **flags: Any) -> View:
        """Compare with a later capture; with `output`, also as HTML. Each must be one path."""
        # Unless it is told the second dispatch in full, the command selects the same in both.
        later = dict((after.dispatches[0] if len(after.dispatches) == 1 else after)._selector)
        for name in ("dispatch", "process", "agent", "code_object"):
            flags[f"after_{name}"] = later.pop(name)
        if any(self._selector[name] != value for name, value in later.items()):
            raise ValueError(f"the two captures must be opened with the same {', '.join(later)}")
        return self._run("diff", flags, output, after._paths)

    def report(self, output: StrPath, **flags: Any) -> None:
        """Write all views as one HTML file."""
        self._run("report", flags, output)

    def export(self, output: StrPath, format: str, **flags: Any) -> None:
        """Write a file or folder in one of the formats of `sqtt export`."""
        self._run("export", flags | {"format": format}, output)

    def _run(
        self,
        command: str,
        flags: dict[str, Any],
        output: StrPath | None = None,
        more_paths: Sequence[str] = (),
    ) -> View:
        if output is not None:
            flags = flags | {"o": _absolute(output)}
        return run_command(command, [*self._paths, *more_paths], self._selector | flags)

    @_cached
    def _selection(self) -> _native.Selection:
        selector = self._selector
        texts = {"dispatch": "", "kernel": "", "process": "", "compat": "default"}
        texts |= {name: str(selector[name]) for name in texts if selector[name] is not None}
        return _native.select(
            [os.fsencode(path) for path in self._paths],
            [os.fsencode(path) for path in selector["code_object"]],
            {name: os.fsencode(text) for name, text in texts.items()},
            selector["agent"],
            selector["engine"],
            selector["assume_entry"],
        )


def _view_method(command: str, name: str, description: str) -> Callable[..., View]:
    def method(self: Capture, **flags: Any) -> View:
        return self._run(command, flags)

    method.__name__, method.__qualname__ = name, f"Capture.{name}"
    method.__doc__ = f"{description.rstrip('.')}. This is `sqtt {command}`."
    return method


def _describe_flag(flag: str, value: str, meaning: str) -> str:
    name = flag.replace("-", "_") + "_" * keyword.iskeyword(flag)
    line = f"{name}={f'<{value}>' if value else True}: {meaning}"
    return textwrap.fill(line, 88, initial_indent="    ", subsequent_indent="        ")


def _add_commands() -> None:
    """Make a method of each view, and list the flags of each command in its method's docstring."""
    for command, description, is_view, flags in _native.commands():
        # `markers` is the name of a table.
        name = "scopes" if command == "markers" else command.replace("-", "_")
        if is_view:
            setattr(Capture, name, _view_method(command, name, description))
        if method := vars(Capture).get(name):
            lines = [_describe_flag(*flag) for flag in flags if flag[0] not in ("o", "format")]
            method.__doc__ = "\n".join([f"{method.__doc__}\n\nKeywords:", *lines])


_add_commands()


class Dispatch(Capture):
    """A capture of one dispatch."""

    __module__ = "sqtt"

    @property
    def number(self) -> int:
        """The profiler's number, as in the tables' column `dispatch`."""
        return int(self._selector["dispatch"])

    @property
    def agent(self) -> int | None:
        """The GPU, if the profiler named it."""
        agent: int | None = self._selector["agent"]
        return agent

    @property
    def process(self) -> str:
        """What the paths of its files begin with."""
        return str(self._selector["process"])

    @_cached
    def kernel(self) -> str | None:
        """The name of the kernel that executed most. This reads the trace."""
        kernels = self.info()["dispatches"][0]["kernels"]
        return kernels[0]["name"] if kernels else None

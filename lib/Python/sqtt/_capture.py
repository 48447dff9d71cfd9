"""A capture, with its tables and views."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from . import _native
from ._table import Table
from ._view import View, flags_of, run_command, run_view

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
    choice = {
        "code_object": [_absolute(own) for own in objects],
        "dispatch": None if dispatch is None else _number("dispatch", dispatch),
        "kernel": kernel,
        "process": process,
        "agent": None if agent is None else _number("agent", agent),
        "engine": [_number("engine", own) for own in engines],
        "compat": compat,
        "assume_entry": assume_entry,
    }
    capture = Capture([_absolute(own) for own in (path, *more)], choice)
    _ = capture._chosen
    return capture


class Capture:
    """One or more dispatches, from `open`. It is pickled as its paths.

    A view takes the flags of its command as keywords: `hotspots(by="line", top=5, from_=100)`.
    """

    __module__ = "sqtt"

    def __init__(self, paths: list[str], choice: dict[str, Any]) -> None:
        self._paths, self._choice = paths, choice

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._paths, self._choice)

    def __repr__(self) -> str:
        return f"<sqtt.{type(self).__name__} {' '.join(self._paths + flags_of(self._choice))}>"

    @_cached
    def dispatches(self) -> list[Dispatch]:
        """Each as a capture of its own."""
        return [
            Dispatch(
                self._paths,
                self._choice
                | {"dispatch": number, "agent": agent, "process": os.fsdecode(process)},
            )
            for number, agent, process in self._chosen.dispatches()
        ]

    @_cached
    def waves(self) -> Table:
        """The waves that were traced in detail."""
        return Table((self._chosen, "waves"))

    @_cached
    def instructions(self) -> Table:
        """Every instruction that those waves executed."""
        return Table((self._chosen, "instructions"))

    @_cached
    def markers(self) -> Table:
        """Every marker that a wave sent."""
        return Table((self._chosen, "markers"))

    def info(self, **flags: Any) -> View:
        """Whether the capture can be trusted."""
        return self._view("info", flags)

    def summary(self, **flags: Any) -> View:
        """Where the cycles went, and what to try."""
        return self._view("summary", flags)

    def hotspots(self, **flags: Any) -> View:
        """Instructions, lines and categories by their cycles."""
        return self._view("hotspots", flags)

    def annotate(self, **flags: Any) -> View:
        """The code with its source, counts and stalls."""
        return self._view("annotate", flags)

    def loops(self, **flags: Any) -> View:
        """The time of each loop, and its use of the matrix pipe."""
        return self._view("loops", flags)

    def waits(self, **flags: Any) -> View:
        """What each wait waited for."""
        return self._view("waits", flags)

    def barriers(self, **flags: Any) -> View:
        """Who holds up each barrier."""
        return self._view("barriers", flags)

    def occupancy(self, **flags: Any) -> View:
        """How full the machine is, and what limits it."""
        return self._view("occupancy", flags)

    def advise(self, **flags: Any) -> View:
        """The changes that are worth trying."""
        return self._view("advise", flags)

    def scopes(self, **flags: Any) -> View:
        """The times of marked scopes, which is `sqtt markers`."""
        return self._view("markers", flags)

    def memory(self, **flags: Any) -> View:
        """Traced addresses, judged by cache lines and LDS banks."""
        return self._view("memory", flags)

    def profile(self, output: StrPath | None = None, **flags: Any) -> View:
        """Counts of blocks and loops; with `output`, also a sample profile for the compiler."""
        return self._view("profile", flags | {"o": output and _absolute(output)})

    def diff(self, after: Capture, output: StrPath | None = None, **flags: Any) -> View:
        """Compare with a later capture; with `output`, also as HTML. Each must be one path."""
        # Unless it is told the second dispatch in full, the command makes one choice for both.
        theirs = dict((after.dispatches[0] if len(after.dispatches) == 1 else after)._choice)
        for name in ("dispatch", "process", "agent", "code_object"):
            flags[f"after_{name}"] = theirs.pop(name)
        if any(self._choice[name] != value for name, value in theirs.items()):
            raise ValueError(f"the two captures must be opened with the same {', '.join(theirs)}")
        flags["o"] = output and _absolute(output)
        return run_view([*self._arguments("diff", flags), *after._paths])

    def report(self, output: StrPath, **flags: Any) -> None:
        """Write all views as one HTML file."""
        run_command(self._arguments("report", flags | {"o": _absolute(output)}))

    def export(self, output: StrPath, format: str, **flags: Any) -> None:
        """Write a file or folder in one of the formats of `sqtt export`."""
        run_command(self._arguments("export", flags | {"format": format, "o": _absolute(output)}))

    def _arguments(self, command: str, flags: dict[str, Any]) -> list[str]:
        return [command, *flags_of(self._choice | flags), *self._paths]

    def _view(self, command: str, flags: dict[str, Any]) -> View:
        return run_view(self._arguments(command, flags))

    @_cached
    def _chosen(self) -> _native.Chosen:
        own = self._choice
        texts = {"dispatch": "", "kernel": "", "process": "", "compat": "default"}
        texts |= {name: str(own[name]) for name in texts if own[name] is not None}
        return _native.choose(
            [os.fsencode(path) for path in self._paths],
            [os.fsencode(path) for path in own["code_object"]],
            {name: os.fsencode(text) for name, text in texts.items()},
            own["agent"],
            own["engine"],
            own["assume_entry"],
        )


class Dispatch(Capture):
    """A capture of one dispatch."""

    __module__ = "sqtt"

    @property
    def number(self) -> int:
        """The profiler's number, as in the tables' column `dispatch`."""
        return int(self._choice["dispatch"])

    @property
    def agent(self) -> int | None:
        """The GPU, if the profiler named it."""
        agent: int | None = self._choice["agent"]
        return agent

    @property
    def process(self) -> str:
        """What the paths of its files begin with."""
        return str(self._choice["process"])

    @_cached
    def kernel(self) -> str | None:
        """The name of the kernel that executed most. This reads the trace."""
        kernels = self.info()["dispatches"][0]["kernels"]
        return kernels[0]["name"] if kernels else None

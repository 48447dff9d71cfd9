"""The reports of the `sqtt` command, as data."""

import json
import os
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from . import paths
from ._errors import fail, warn
from ._table import Table, column_of, from_columns


class View(dict[str, Any]):
    """The document that a command writes with `--json`."""

    __module__ = "sqtt"

    def table(self, name: str | None = None) -> Table:
        """The list `name` of all dispatches as one table; without a name, a row for each dispatch.

        A list within a list is `outer.inner`, and a nested field is named `outer_inner`. Of a chain
        of inlined sources the innermost is kept, and other lists are left out.
        """
        rows = []
        for own in self.get("dispatches", [self]):
            key = {field: own[field] for field in ("process", "agent", "dispatch") if field in own}
            rows += [dict(_fields("", key | row)) for row in _records(own, name or "")]
        names = dict.fromkeys(field for row in rows for field in row)
        values = {field: [row.get(field) for row in rows] for field in names}
        # A record that is null in some rows is no column beside its own fields.
        columns = {
            field: column_of(own)
            for field, own in values.items()
            if own.count(None) < len(own)
            or not any(other.startswith(f"{field}_") for other in names)
        }
        return from_columns(columns, len(rows))


def _records(owner: dict[str, Any], path: str) -> Iterator[dict[str, Any]]:
    name, _, rest = path.partition(".")
    if not name:
        yield owner
        return
    if not isinstance(owner.get(name, 0), list | None):
        lists = [key for key, value in owner.items() if isinstance(value, list)]
        raise KeyError(f"there is no list {name!r}; there are {', '.join(lists)}")
    for value in owner[name] or []:
        yield from _records(value if isinstance(value, dict) else {name: value}, rest)


def _fields(prefix: str, record: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if key == "source" and isinstance(value, list) and value:
            value = value[0]
        if isinstance(value, dict):
            yield from _fields(f"{prefix}{key}_", value)
        elif not isinstance(value, list):
            yield prefix + key, value


def flags_of(options: Mapping[str, Any]) -> list[str]:
    """`top=5` is `--top=5`, `from_=1` is `--from=1`, and a list repeats its flag."""
    flags = []
    for name, given in options.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value is not False:
                flags.append(flag if value is True else f"{flag}={value}")
    return flags


def run_command(arguments: Sequence[str]) -> bytes:
    """Return its output. Other threads run meanwhile, and an exception ends it."""
    with subprocess.Popen(
        ["sqtt", *arguments],
        executable=paths.bin / "sqtt",
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as command:
        try:
            output, said = command.communicate()
        except BaseException:
            # Unlike a kill, this lets it remove a half-written file.
            command.terminate()
            raise
    # The answer of info is worth most for an empty capture, on which the command fails.
    if command.returncode and not (command.returncode == 1 and arguments[0] == "info" and output):
        message = said.rpartition(b"sqtt: error: ")[2].removeprefix(b"sqtt: ").strip()
        fail(message.replace(b"\n  ", b"\n") or b"sqtt ended with status %d" % command.returncode)
    for message in re.findall(rb"^warning: (.*(?:\n .*)*)", said, re.MULTILINE):
        warn(b" ".join(message.split()))
    return output


def run_view(arguments: Sequence[str]) -> View:
    view = View(json.loads(run_command([arguments[0], "--json", *arguments[1:]])))
    for own in view.get("dispatches", []):
        for finding in own.get("findings", []):
            if finding["severity"] == "warning":
                text = ". ".join(filter(None, [finding["message"], finding["advice"]]))
                warn(os.fsencode(f"dispatch {own['dispatch']} of {own['process']}: {text}"))
    return view

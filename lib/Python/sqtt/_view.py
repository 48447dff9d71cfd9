"""Runs the commands of `sqtt` in this process, and gives their results as data."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from . import _native
from ._errors import fail, warn
from ._table import Table


class View(dict[str, Any]):
    """The document that a command writes with `--json`."""

    __module__ = "sqtt"

    def table(self, name: str | None = None) -> Table:
        """The list `name` of all dispatches as one table; without a name, a row for each dispatch.

        A list within a list is `outer.inner`, and its column `outer_row` is the row of its parent
        in the table `outer`. A nested field is named `outer_inner`. Of a chain of inlined sources
        the innermost is kept, and other lists are left out.
        """
        return Table(_native.table_of(self, name or ""))


def flags_of(keywords: Mapping[str, Any]) -> Iterator[tuple[str, bytes]]:
    """`top=5` is `--top=5`, `from_=1` is `--from=1`, and a list repeats its flag."""
    for keyword, values in keywords.items():
        for value in values if isinstance(values, list | tuple) else [values]:
            if value is not None and value is not False:
                text = "true" if value is True else str(value)
                yield keyword.rstrip("_").replace("_", "-"), os.fsencode(text)


def run_command(command: str, paths: Sequence[str], keywords: Mapping[str, Any]) -> View:
    """Other threads run meanwhile, and what a signal's handler raises ends the command."""
    operands = [os.fsencode(path) for path in paths]
    document, warnings, error = _native.run(command, operands, list(flags_of(keywords)))
    # The answer of info is worth most for an empty capture, on which the command fails.
    if error and not (command == "info" and document):
        fail(error)
    view = View(json.loads(document or "{}"))
    for dispatch in view.get("dispatches", []):
        place = f"dispatch {dispatch['dispatch']} of {dispatch['process']}: "
        warnings += [
            os.fsencode(place + ". ".join(filter(None, [finding["message"], finding["advice"]])))
            for finding in dispatch.get("findings", [])
            if finding["severity"] == "warning"
        ]
    for message in warnings:
        warn(message)
    return view

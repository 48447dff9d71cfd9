"""Columns for NumPy, and batches for Arrow."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

Column = tuple[NDArray[Any], list[str] | None]
BATCH_ROWS = 1 << 17
# NumPy's types by Arrow's letters. Text is an int32 for each row, which indexes the labels.
_NUMBERS = {"C": "|u1", "I": "<u4", "i": "<i4", "L": "<u8", "l": "<i8", "g": "<f8"}
_LETTERS = {dtype: letter for letter, dtype in _NUMBERS.items()}
_TEXT = "u"


class _Values:
    """The memory of a column. An array that is made from this keeps the rows alive."""

    def __init__(self, rows: _native.Rows, letter: str, address: int) -> None:
        self._rows = rows
        self.__array_interface__ = {
            "version": 3,
            "shape": (rows.count(),),
            "typestr": _NUMBERS["i" if letter == _TEXT else letter],
            "data": (address, True),
        }


class Table:
    """Named columns of equal length, from a capture, a view or `concat`. Do not construct one.

    A capture's tables are decoded when they are first read.
    """

    __module__ = "sqtt"

    def __init__(self, source: _native.Rows | tuple[_native.Chosen, str]) -> None:
        self._source = self._origin = source

    @property
    def columns(self) -> list[str]:
        """The names."""
        if isinstance(self._source, tuple):
            return _native.names_of(self._source[1])
        return self._source.names()

    def __len__(self) -> int:
        return self._rows().count()

    def __contains__(self, name: object) -> bool:
        return name in self.columns

    # Otherwise Python would iterate by number.
    __iter__ = None

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A read-only array over the table's memory; for text, a new array of `str`."""
        values, labels = self._column(name)
        return values if labels is None else np.array(labels, dtype=object)[values]

    def codes(self, name: str) -> tuple[NDArray[np.int32], list[str]]:
        """A column of text without a copy: for each row, an index into the distinct texts."""
        values, labels = self._column(name)
        if labels is None:
            raise TypeError(f"column {name!r} holds numbers, and not text")
        return values, labels

    def batches(self, rows: int = BATCH_ROWS) -> Iterator[Table]:
        """Decode in bounded memory. A batch of instructions ends with the wave that fills it.

        A table that is not a capture's own is one batch.
        """
        if rows < 1:
            raise ValueError("a batch has at least one row")
        if not isinstance(self._origin, tuple):
            return iter([self] if len(self) else [])
        chosen, name = self._origin
        batches = iter(chosen.read(name, min(rows, sys.maxsize)).next, None)
        return (Table(batch) for batch in batches if batch.count())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """For pandas, Polars, DuckDB and PyArrow. Text is dictionary-encoded."""
        if isinstance(self._source, tuple):
            chosen, name = self._source
            return chosen.stream(name, BATCH_ROWS)
        return self._source.stream()

    def __reduce__(self) -> tuple[Any, ...]:
        return from_columns, ({name: self._column(name) for name in self.columns}, len(self))

    def __repr__(self) -> str:
        size = "not read yet" if isinstance(self._source, tuple) else f"{len(self):,} rows"
        return f"<sqtt.Table, {size}: {', '.join(self.columns)}>"

    def _rows(self) -> _native.Rows:
        source = self._source
        if isinstance(source, tuple):
            chosen, name = source
            (source,) = iter(chosen.read(name, sys.maxsize).next, None)
            self._source = source
        return source

    def _column(self, name: str) -> Column:
        # An empty list of a view does not tell its fields.
        if not self.columns:
            return np.empty(0), None
        if name not in self.columns:
            raise KeyError(f"there is no column {name!r}; there are {', '.join(self.columns)}")
        rows = self._rows()
        letter, address, labels = rows.column(self.columns.index(name))
        return np.asarray(_Values(rows, letter, address)), labels if letter == _TEXT else None


def _as_bytes(name: str, column: Column) -> tuple[str, str, bytes, list[str]]:
    values, labels = column
    if labels is None:
        return name, _LETTERS[values.dtype.str], values.tobytes(), []
    return name, _TEXT, values.astype(np.int32, copy=False).tobytes(), labels


def from_columns(columns: Mapping[str, Column], count: int) -> Table:
    """Pickles name this function, and give it these arguments."""
    if any(len(values) != count for values, _ in columns.values()):
        raise ValueError("the columns differ in length")
    return Table(_native.copy_columns((_as_bytes(*item) for item in columns.items()), count))


def column_of(values: Sequence[Any]) -> Column:
    """What is missing becomes NaN among numbers, and empty among texts."""
    if any(isinstance(value, str) for value in values):
        labels: dict[str, int] = {}
        texts = ("" if value is None else str(value) for value in values)
        # A path may hold bytes that are no text.
        texts = (text.encode(errors="replace").decode() for text in texts)
        codes = [labels.setdefault(text, len(labels)) for text in texts]
        return np.array(codes, np.int32), list(labels)
    if not all(isinstance(value, int) for value in values):
        return np.array(values, np.float64), None
    return np.array(values, np.int64 if max(values, default=0) < 1 << 63 else np.uint64), None


def _joined(parts: Sequence[tuple[Table, Column | None]]) -> Column:
    if all(column is None or column[1] is None for _, column in parts):
        arrays = [own[0] if own else np.full(len(table), np.nan) for table, own in parts]
        values = np.concatenate([own for own in arrays if len(own)] or arrays)
        return values, None
    labels: dict[str, int] = {}
    arrays = []
    for table, column in parts:
        # A view's column of text is all NaN where nothing is known.
        if column is None or column[1] is None:
            column = np.zeros(len(table), np.int32), [""] if len(table) else []
        numbers = [labels.setdefault(text, len(labels)) for text in column[1] or []]
        arrays.append(np.array(numbers, np.int32)[column[0]])
    return np.concatenate(arrays), list(labels)


def concat(tables: Iterable[Table] | Mapping[Any, Table], key: str = "capture") -> Table:
    """Merge tables, one below the other. The keys of a mapping become the column `key`.

    Where a table lacks a column, its rows have NaN or empty text.
    """
    columns: dict[str, Column] = {}
    parts = list(tables.values() if isinstance(tables, Mapping) else tables)
    if isinstance(tables, Mapping):
        if any(key in table for table in parts):
            raise ValueError(f"there is a column {key!r} already; give another key")
        keys = [own.item() if isinstance(own, np.generic) else own for own in tables]
        names, labels = column_of([k if isinstance(k, int | float) else str(k) for k in keys])
        columns[key] = np.repeat(names, [len(table) for table in parts]), labels
    for name in dict.fromkeys(name for table in parts for name in table.columns):
        columns[name] = _joined(
            [(own, own._column(name) if name in own else None) for own in parts]
        )
    return from_columns(columns, sum(map(len, parts)))

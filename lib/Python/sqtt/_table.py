"""Tables: columns for NumPy, and batches for Arrow."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native

# A column's values, which are a masked array if it may have nulls. A column of text also has its
# distinct texts, and then the values are indices into those.
Column = tuple[NDArray[Any], list[str] | None]
BATCH_ROWS = 1 << 17


class Field(NamedTuple):
    """What a column of a table holds."""

    type: str
    """NumPy's name for the type in which it is stored, or "str"."""
    nullable: bool
    """Whether a value may be unknown."""
    unit: str
    """What a number measures. It is empty for what is no quantity."""
    meaning: str


Field.__module__ = "sqtt"


class _Memory:
    """The values of a column. An array that is made from this keeps the rows alive."""

    def __init__(self, rows: _native.Rows, field: Field, address: int) -> None:
        self._rows = rows
        self.__array_interface__ = {
            "version": 3,
            "shape": (rows.count(),),
            "typestr": np.dtype("int32" if field.type == "str" else field.type).str,
            "data": (address, True),
        }


class Table:
    """Named columns of equal length, from a capture, a view or `concat`. Do not construct one.

    A capture's tables are decoded when they are first read.
    """

    __module__ = "sqtt"

    def __init__(self, source: _native.Rows | _native.UnreadTable) -> None:
        self._source = source
        self._rows = source if isinstance(source, _native.Rows) else None
        self._schema = {name: Field(*field) for name, field in source.schema()}

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return list(self._schema)

    @property
    def schema(self) -> dict[str, Field]:
        """The type, unit and meaning of each column. They never depend on the rows."""
        return dict(self._schema)

    def __len__(self) -> int:
        return self._all_rows().count()

    def __contains__(self, name: object) -> bool:
        return name in self.columns

    # Otherwise Python would iterate by number.
    __iter__ = None

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A read-only array over the table's memory.

        Text comes as a new array of `str`, and is empty where it is unknown. Integers and flags
        that may be unknown come as a masked array, and fractions are NaN there.
        """
        values, texts = self._column(name)
        if texts is not None:
            rows: NDArray[Any] = np.array(texts, dtype=object)[np.asarray(values)]
            return rows
        if self._schema[name].nullable and values.dtype.kind == "f":
            filled: NDArray[Any] = np.ma.filled(values, np.nan)
            return filled
        return values

    def codes(self, name: str) -> tuple[NDArray[np.int32], list[str]]:
        """A column of text without a copy: for each row, an index into the distinct texts."""
        values, texts = self._column(name)
        if texts is None:
            raise TypeError(f"column {name!r} holds numbers, and not text")
        return np.asarray(values), texts

    def batches(self, rows: int = BATCH_ROWS) -> Iterator[Table]:
        """Decode in bounded memory. A batch of instructions ends with the wave that fills it.

        A table that comes from a view or from `concat` is one batch.
        """
        if rows < 1:
            raise ValueError("a batch has at least one row")
        if isinstance(self._source, _native.Rows):
            return iter([self] if len(self) else [])
        batches = iter(self._source.read(min(rows, sys.maxsize)).next, None)
        return (Table(batch) for batch in batches if batch.count())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """For pandas, Polars, DuckDB and PyArrow. What is unknown is null there."""
        return (self._rows or self._source).stream(BATCH_ROWS)

    def __reduce__(self) -> tuple[Any, ...]:
        columns = {name: self._column(name) for name in self._schema}
        return from_columns, (columns, len(self), self._schema)

    def __repr__(self) -> str:
        size = f"{len(self):,} rows" if self._rows else "not read yet"
        return f"<sqtt.Table, {size}: {', '.join(self._schema)}>"

    def _all_rows(self) -> _native.Rows:
        if self._rows is None:
            assert isinstance(self._source, _native.UnreadTable)
            (self._rows,) = iter(self._source.read(sys.maxsize).next, None)
        return self._rows

    def _column(self, name: str) -> Column:
        if name not in self._schema:
            raise KeyError(f"there is no column {name!r}; there are {', '.join(self._schema)}")
        field, rows = self._schema[name], self._all_rows()
        address, nulls, texts = rows.column(self.columns.index(name))
        values = np.asarray(_Memory(rows, field, address))
        if field.nullable:
            values = np.ma.array(values, mask=np.frombuffer(nulls, bool))
        return values, texts if field.type == "str" else None


def from_columns(
    columns: Mapping[str, Column], count: int, described: Mapping[str, Field] | None = None
) -> Table:
    """Copy columns into a table, with the units and meanings that `described` has for them.

    Pickles name this function, and give it these arguments.
    """
    schema: _native._Schema = []
    copies = []
    for name, (values, texts) in columns.items():
        if len(values) != count:
            raise ValueError("the columns differ in length")
        nullable = np.ma.isMaskedArray(values)
        field = (described or {}).get(name, Field("", False, "", ""))
        field = field._replace(
            type=values.dtype.name if texts is None else "str", nullable=nullable
        )
        stored = np.ascontiguousarray(values, None if texts is None else np.int32)
        nulls = np.ma.getmaskarray(values).tobytes() if nullable else b""
        schema.append((name, field))
        copies.append((stored.tobytes(), nulls, texts or []))
    return Table(_native.copy_columns(schema, copies, count))


def _key_column(keys: Iterable[Any]) -> Column:
    """Numbers stay numbers, unless there are other keys too."""
    values = [key.item() if isinstance(key, np.generic) else key for key in keys]
    if all(isinstance(key, int) for key in values):
        return np.array(values, np.int64 if max(values, default=0) < 1 << 63 else np.uint64), None
    if all(isinstance(key, int | float) for key in values):
        return np.array(values, np.float64), None
    # A path may hold bytes that are no text.
    texts = (str(key).encode(errors="replace").decode() for key in values)
    codes: dict[str, int] = {}
    return _encode(texts, codes), list(codes)


def _encode(texts: Iterable[str], codes: dict[str, int]) -> NDArray[np.int32]:
    """The code of each text. Those that are new are added to `codes`."""
    return np.array([codes.setdefault(text, len(codes)) for text in texts], np.int32)


def _joined_column(tables: Sequence[Table], name: str) -> Column:
    fields = [table._schema[name] for table in tables if name in table]
    is_text = fields[0].type == "str"
    if any((field.type == "str") != is_text for field in fields):
        raise TypeError(f"column {name!r} holds text in one table, and numbers in another")
    codes: dict[str, int] = {}
    pieces = []
    for table in tables:
        if name in table:
            values, texts = table._column(name)
        else:
            zeros = np.zeros(len(table), np.int32 if is_text else fields[0].type)
            values, texts = np.ma.array(zeros, mask=True), [""] if is_text else None
        if texts is not None:
            recoded = _encode(texts, codes)[np.asarray(values)]
            nullable = np.ma.isMaskedArray(values)
            values = np.ma.array(recoded, mask=np.ma.getmask(values)) if nullable else recoded
        pieces.append(values)
    join = np.ma.concatenate if any(map(np.ma.isMaskedArray, pieces)) else np.concatenate
    return join(pieces), list(codes) if is_text else None


def concat(tables: Iterable[Table] | Mapping[Any, Table], key: str = "capture") -> Table:
    """Merge tables, one below the other. The keys of a mapping become the column `key`.

    A column that some table lacks becomes nullable, and is unknown in that table's rows.
    """
    columns: dict[str, Column] = {}
    ordered = list(tables.values() if isinstance(tables, Mapping) else tables)
    described = {name: field for table in ordered for name, field in table._schema.items()}
    if isinstance(tables, Mapping):
        if key in described:
            raise ValueError(f"there is a column {key!r} already; give another key")
        values, texts = _key_column(tables)
        columns[key] = np.repeat(values, [len(table) for table in ordered]), texts
    columns |= {name: _joined_column(ordered, name) for name in described}
    return from_columns(columns, sum(map(len, ordered)), described)

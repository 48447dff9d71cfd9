from collections.abc import Iterable, Mapping, Sequence
from typing import Any

version: str

# The name of each column, with the members of its `Field`.
_Schema = list[tuple[str, tuple[str, bool, str, str]]]

class Rows:
    def count(self) -> int: ...
    def schema(self) -> _Schema: ...
    def column(self, index: int, /) -> tuple[int, bytes, list[str]]:
        """The address of the values, a flag for each null if it is nullable, and the texts."""
    def stream(self, batch_rows: int, /) -> object:
        """A capsule for Arrow, with all rows in one batch."""

class BatchReader:
    def next(self) -> Rows | None: ...

class UnreadTable:
    def schema(self) -> _Schema: ...
    def read(self, batch_rows: int, /) -> BatchReader: ...
    def stream(self, batch_rows: int, /) -> object: ...

class Selection:
    def dispatches(self) -> list[tuple[int, int | None, bytes]]:
        """The number, the agent and the process of each."""
    def table(self, name: str, /) -> UnreadTable: ...

def select(
    paths: Sequence[bytes],
    objects: Sequence[bytes],
    texts: Mapping[str, bytes],
    agent: int | None,
    engines: Sequence[int],
    assume_entry: bool,
    /,
) -> Selection: ...
def copy_columns(
    schema: _Schema, columns: Iterable[tuple[bytes, bytes, Sequence[str]]], count: int, /
) -> Rows:
    """Each column has its values, a flag for each null, and its texts."""

def commands() -> list[tuple[str, str, bool, list[tuple[str, str, str]]]]:
    """Name, description, whether it is a view, and the name, value and help of each flag."""

def run(
    command: str, operands: Sequence[bytes], flags: Sequence[tuple[str, bytes]], /
) -> tuple[bytes, list[bytes], bytes]:
    """The result as JSON, the warnings and the error. Each may be empty."""

def table_of(document: Mapping[str, Any], path: str, /) -> Rows: ...
def compile(
    source: bytes,
    processor: str,
    features: str,
    pipeline: Sequence[str],
    settings: Mapping[str, str],
    /,
) -> bytes: ...

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

version: str

class Rows:
    def __len__(self) -> int: ...
    def names(self) -> list[str]: ...
    def column(self, index: int, /) -> tuple[NDArray[Any], list[str] | None]: ...
    def stream(self) -> object: ...

class Reader:
    def next(self) -> Rows | None: ...

class Chosen:
    def dispatches(self) -> list[tuple[int, int | None, bytes]]: ...
    def read(self, table: str, batch_rows: int, /) -> Reader: ...
    def stream(self, table: str, batch_rows: int, /) -> object: ...

def names_of(table: str, /) -> list[str]: ...
def choose(
    paths: Sequence[bytes],
    objects: Sequence[bytes],
    texts: Mapping[str, bytes],
    agent: int | None,
    engines: Sequence[int],
    assume_entry: bool,
    /,
) -> Chosen: ...
def copy_columns(
    columns: Sequence[tuple[str, NDArray[Any], Sequence[str] | None]], count: int, /
) -> Rows: ...
def compile(
    source: bytes,
    processor: str,
    features: str,
    steps: Sequence[str],
    settings: Mapping[str, str],
    /,
) -> bytes: ...

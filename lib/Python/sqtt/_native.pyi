from collections.abc import Iterable, Mapping, Sequence

version: str

class Rows:
    def count(self) -> int: ...
    def names(self) -> list[str]: ...
    def column(self, index: int, /) -> tuple[str, int, list[str]]:
        """Arrow's letter for the type, the address of the values, and the labels."""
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
    columns: Iterable[tuple[str, str, bytes, Sequence[str]]], count: int, /
) -> Rows: ...
def compile(
    source: bytes,
    processor: str,
    features: str,
    steps: Sequence[str],
    settings: Mapping[str, str],
    /,
) -> bytes: ...

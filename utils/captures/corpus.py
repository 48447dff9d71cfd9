"""The real captures: one folder each, described by its meta.json."""

import csv
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_statistics(text: str) -> list[dict[str, str]]:
    """The rows of a statistics file, in either of rocprofv3's spellings."""
    return list(csv.DictReader(text.splitlines(), skipinitialspace=True))


def engine_of(trace: Path) -> int:
    match = re.search(r"(?:shader_engine_|se)(\d+)(?:_\d+)?$", trace.stem)
    if not match:
        raise ValueError(f"{trace} names no engine")
    return int(match[1])


@dataclass(frozen=True)
class Capture:
    folder: Path
    meta: dict[str, Any]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def traces(self) -> list[Path]:
        return [self.folder / name for name in self.meta["traces"]]

    @property
    def objects(self) -> list[Path]:
        return [self.folder / entry["file"] for entry in self.meta["code_objects"]]

    @property
    def is_complete(self) -> bool:
        """Whether it has all the code objects that its producer saved, if any."""
        return all(path.exists() for path in self.objects)

    @property
    def has_objects(self) -> bool:
        return bool(self.objects) and self.is_complete

    @property
    def viewer_folder(self) -> Path | None:
        """rocprofv3's own, whose code.json is enough to stitch."""
        return next(self.folder.glob("ui_output_*"), None)

    @property
    def has_code(self) -> bool:
        return self.has_objects or self.viewer_folder is not None

    def statistics(self) -> list[dict[str, str]]:
        (path,) = [*self.folder.glob("stats_*.csv"), *self.folder.glob("*/att_output.csv")]
        return read_statistics(path.read_text())


def find_captures(folder: Path) -> list[Capture]:
    return [Capture(path.parent, read_json(path)) for path in sorted(folder.glob("*/meta.json"))]

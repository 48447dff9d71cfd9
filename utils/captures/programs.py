"""Runs sqtt, which is on the path, and the drop-in through abi-dump."""

import json
import os
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus import Capture

# The lines of a dump or a summary, by kind, as words. A dump's `inst` lines are split as a
# summary's are: their pcs are a kind of their own.
Records = dict[str, list[list[str]]]


def run(*command: str | Path, stdin: bytes = b"") -> bytes:
    return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout


def sqtt_json(*arguments: str | Path) -> Any:
    return json.loads(run("sqtt", *arguments, "--json"))


def waves_of(*arguments: str | Path) -> list[list[dict[str, Any]]]:
    """The instructions of each wave, as sqtt stitches them."""
    waves: list[list[dict[str, Any]]] = []
    for record in sqtt_json("dump", "--instructions", *arguments)["records"]:
        if record["record"] == "wave":
            waves.append([])
        elif record["record"] == "inst":
            waves[-1].append(record)
    return waves


def parse_records(text: bytes) -> Records:
    records: Records = defaultdict(list)
    is_dump = text.startswith(b"sqtt-dump")
    for line in text.decode().splitlines():
        kind, *words = line.split()
        if kind == "inst" and is_dump:
            records["pc"].append([words.pop()])
        if kind == "info":
            kind = words.pop(0)
        if not kind.startswith("#"):
            records[kind].append(words)
    return records


def expected_records(trace: Path) -> dict[str, Records]:
    """What AMD's decoder gave, by the command of abi-dump that printed it."""
    parsed = {}
    if (dump := trace.with_suffix(".expected.txt.zst")).exists():
        parsed["dump"] = parse_records(run("zstd", "-dc", dump))
    if (summary := trace.with_suffix(".summary.txt")).exists():
        parsed["summary"] = parse_records(summary.read_bytes())
    return parsed


def object_flags(capture: Capture) -> list[str]:
    processor_byte = 48
    flags = []
    for path, entry in zip(capture.objects, capture.meta["code_objects"], strict=True):
        spec = str(path)
        if entry.get("id"):
            spec += f",id={entry['id']}"
        if entry.get("load_base") is not None:
            spec += f",base={entry['load_base']}"
        if not path.read_bytes()[processor_byte]:
            spec += f",cpu={capture.meta['arch']}"
        flags += ["--code-object", spec]
    return flags


@dataclass(frozen=True)
class DropIn:
    abi_dump: Path
    library: Path

    def decode(self, command: str, capture: Capture, trace: Path, compat: bool = True) -> Records:
        environment = {**os.environ, "SQTT_DECODER_COMPAT": "0.1.6"}
        if not compat:
            del environment["SQTT_DECODER_COMPAT"]
        flags = object_flags(capture) if capture.is_complete else []
        result = subprocess.run(
            [self.abi_dump, command, "--lib", self.library, *flags, trace],
            capture_output=True,
            env=environment,
        )
        # With 1 the library refused the trace, which the `status` line says.
        if result.returncode != 1:
            result.check_returncode()
        return parse_records(result.stdout)

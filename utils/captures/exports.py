"""Under --compat=0.1.6, sqtt export writes what rocprofv3 wrote."""

import re
from pathlib import Path
from typing import Any

from corpus import Capture, engine_of, read_json, read_statistics
from programs import run
from tally import Tally

# rocprofv3's sums include an engine whose trace was not published.
OMIT_AN_ENGINE = ("gfx950-v3-triton-gemm-long", "gfx950-v3-triton-stale-object")
CODE_COLUMNS = (
    *("Instruction", "_", "LineNumber", "Source", "CodeObj", "Vaddr"),
    *("Hitcount", "Latency", "Stall", "Idle"),
)
Row = dict[str, Any]


def unpack_occupancy(word: int) -> list[int]:
    """In May 2025 a row was one number, with its time in steps of 8 cycles."""
    time, cu, simd, slot = word >> 23 << 3, word >> 19 & 15, word >> 12 & 3, word >> 14 & 15
    return [time, cu, simd, slot, word >> 18 & 1, word & 0xFFF]


def snapshots_of(folder: Path, tree: dict[str, Any], above: str = "") -> dict[str, bytes]:
    copies: dict[str, bytes] = {}
    for key, node in tree.items():
        if isinstance(node, dict):
            copies |= snapshots_of(folder, node, f"{above}/{key}")
        else:
            copies[f"{above}/{key}"] = (folder / node).read_bytes()
    return copies


class Comparison:
    def __init__(self, capture: Capture, theirs: Path, ours: Path, tally: Tally) -> None:
        self.capture, self.theirs, self.ours, self.tally = capture, theirs, ours, tally
        self.engines = {str(engine_of(trace)) for trace in capture.traces}

    def rows(self, ours: list[Row], theirs: list[Row], subject: str) -> None:
        if "Idle" not in theirs[0]:
            # In May 2025 the list ran one instruction past the kernel's symbol, marked labels
            # in the unused column, and had no inlined frames.
            if len(theirs) == len(ours) + 1 and not int(theirs[-1]["Hitcount"]):
                theirs = theirs[:-1]
            theirs = [{key: row[key] for key in row if key != "_"} for row in theirs]
            ours = [row | {"Source": row["Source"].split(" -> ")[0]} for row in ours]
        if self.capture.name in OMIT_AN_ENGINE:
            self.share_of_sums(ours, theirs, subject)
            theirs = [
                {k: row[k] for k in row if k not in ("Hitcount", "Latency")} for row in theirs
            ]
        self.tally.equal([{key: row[key] for key in theirs[0]} for row in ours], theirs, subject)
        self.tally.counts[f"rows of {subject}"] += len(theirs)

    def share_of_sums(self, ours: list[Row], theirs: list[Row], subject: str) -> None:
        """All waves of these kernels take one path, so hits go with the number of waves."""
        own_waves, all_waves = (
            sum(int(row["Hitcount"]) for row in rows if row["Instruction"] == "s_endpgm")
            for rows in (ours, theirs)
        )
        self.tally.check(0 < own_waves < all_waves, f"{subject}: {own_waves} of {all_waves} waves")
        self.tally.equal(
            [int(row["Hitcount"]) * all_waves for row in ours],
            [int(row["Hitcount"]) * own_waves for row in theirs],
            f"{subject}: hits, scaled by waves",
        )
        for our_row, their_row in zip(ours, theirs, strict=False):
            is_part = int(our_row["Latency"]) <= int(their_row["Latency"])
            self.tally.check(is_part, f"{subject}: too much latency at {our_row['Vaddr']}")

    def code(self, ours: Any, theirs: Any) -> None:
        our_rows, their_rows = (
            [dict(zip(CODE_COLUMNS, row, strict=False)) for row in file["code"]]
            for file in (ours, theirs)
        )
        self.rows(our_rows, their_rows, "code.json")

    def kernel_name(self, name: str) -> str:
        """rocprofv3 gives a symbol or an address. We demangle the symbol that holds either."""
        labels = [row for row in read_json(self.ours / "code.json")["code"] if row[0][0] == ";"]
        if match := re.fullmatch(r"(\d+) / (0x\w+)", name):
            before = [r for r in labels if r[4] == int(match[1]) and r[5] <= int(match[2], 16)]
        else:
            before = [row for row in labels if row[0] == f"; {name}"]
        return str(before[-1][3] or before[-1][0][2:]) if before else name

    def occupancy(self, ours: Any, theirs: Any) -> None:
        # rocprofv3 carries the kernels' numbers over from earlier dispatches.
        names = {int(key): self.kernel_name(name) for key, name in theirs["dispatches"].items()}
        self.tally.equal(set(filter(str.isdigit, ours)), self.engines & set(theirs), "engines")
        for engine in sorted(self.engines & set(theirs)):
            our_events = [[*row[:5], ours["dispatches"][str(row[5])]] for row in ours[engine]]
            their_events = theirs[engine]
            if isinstance(their_events[0], int):
                their_events = [unpack_occupancy(word) for word in their_events]
                our_events = [[row[0] >> 3 << 3, *row[1:]] for row in our_events]
            their_events = [[*row[:5], names[row[5]]] for row in their_events]
            self.tally.equal(our_events, their_events, f"occupancy of engine {engine}")
            self.tally.counts["rows of occupancy"] += len(their_events)

    def counters(self, ours: Any, theirs: Any, name: str) -> None:
        # Where the interval is known we add a zero for each silence, as the decoder does.
        # The release that wrote these files did not.
        self.tally.equal([row for row in ours["data"] if any(row[1:5])], theirs["data"], name)
        self.tally.counts["counter samples"] += len(theirs["data"])

    def keys(self, ours: Any, theirs: Any, subject: str) -> None:
        """Ours may have more keys, and has an empty list or map where rocprofv3 has null."""
        if isinstance(theirs, dict) and isinstance(ours, dict):
            for key, value in theirs.items():
                self.keys(ours.get(key, "no such key"), value, f"{subject}/{key}")
        elif theirs is None:
            self.tally.check(not ours, f"{subject} should be empty")
        else:
            self.tally.equal(ours, theirs, subject)

    def file(self, name: str) -> None:
        ours, theirs = read_json(self.ours / name), read_json(self.theirs / name)
        if name == "code.json":
            self.code(ours, theirs)
        elif name == "occupancy.json":
            self.occupancy(ours, theirs)
        elif name == "snapshots.json":
            # The copies are numbered in another order.
            same = snapshots_of(self.ours, ours) == snapshots_of(self.theirs, theirs)
            self.tally.check(same, "the copies of the sources differ")
        elif name.endswith("_perfcounter.json"):
            self.counters(ours, theirs, name)
        elif name == "filenames.json":
            waves = {k: v for k, v in theirs.pop("wave_filenames").items() if k in self.engines}
            self.tally.equal(ours["wave_filenames"], waves, "the list of wave files")
            theirs.pop("version", None)
            self.keys(ours, theirs, name)
        else:
            self.keys(ours, theirs, name)
            if wave := theirs.get("wave"):
                self.tally.counts["wave files"] += 1
                self.tally.counts["instructions"] += len(wave["instructions"])
                self.tally.counts["wait lists"] += len(wave["waitcnt"] or ())
        self.tally.counts["JSON files"] += 1


def check_exports(capture: Capture, scratch: Path, tally: Tally) -> None:
    theirs = capture.viewer_folder
    if not theirs:
        return
    if not capture.is_complete:
        tally.leave_out("text and lines from the code objects; code.json stood in for them")
    if not any(theirs.glob("se*_wv*.json")):
        tally.leave_out("wave and state files, which these captures lack")
    comparison = Comparison(capture, theirs, scratch / capture.name, tally)
    export = ("sqtt", "export", "--compat=0.1.6", capture.folder)
    ours = read_statistics(run(*export, "--format=csv").decode())
    comparison.rows(ours, capture.statistics(), "CSV")
    tally.counts["CSV files"] += 1
    run(*export, "--format=ui", "-o", comparison.ours)
    for path in sorted(theirs.glob("*.json")):
        comparison.file(path.name)

"""Perfetto's trace processor imports a timeline without a complaint, and holds all of it."""

from collections import defaultdict
from io import BytesIO
from pathlib import Path
from typing import Any

from corpus import Capture
from deviations import NOT_A_TRACE
from perfetto_reader import Track, read_timeline
from programs import run, sqtt_json
from tally import Tally

# The names of a track and of those above it, each with its rank among its siblings.
Place = tuple[tuple[int, str], ...]
Events = dict[Place, list[tuple[Any, ...]]]


def leaves(name: str, value: Any) -> dict[str, Any]:
    """An argument as the trace processor lists it: an array has a row for each element."""
    if isinstance(value, list):
        return {f"{name}[{index}]": element for index, element in enumerate(value)}
    # Its integers have 64 bits and a sign.
    return {name: value - 2**64 if isinstance(value, int) and value >= 2**63 else value}


def slice_row(begin: int, length: int, depth: int, *rest: Any) -> tuple[Any, ...]:
    """Perfetto stacks the instants of one time, so their depth is left out."""
    return (begin, length, depth if length else None, *rest)


def written_events(track: Track, place: Place = ()) -> Events:
    events: Events = {}
    for rank, child in track.ranked.items():
        events |= written_events(child, (*place, (rank, child.name)))
    if track.samples:
        events[place] = list(track.samples)
    for span in track.slices:
        arguments: dict[str, Any] = {}
        for name, value in span.arguments.items():
            arguments |= leaves(f"debug.{name}", value)
        length = 0 if span.end is None else span.end - span.begin
        row = slice_row(span.begin, length, span.depth, span.category, span.name, arguments)
        events.setdefault(place, []).append(row)
    return events


def imported_events(processor: Any) -> Events:
    tracks = {
        row.id: row
        for row in processor.query(
            "SELECT id, parent_id, name,"
            " extract_arg(source_arg_set_id, 'sibling_order_rank') AS rank FROM track"
        )
    }

    def place_of(track: int | None) -> Place:
        if track is None:
            return ()
        return (*place_of(tracks[track].parent_id), (tracks[track].rank or 0, tracks[track].name))

    arguments: dict[int, dict[str, Any]] = defaultdict(dict)
    for row in processor.query(
        "SELECT arg_set_id, key, coalesce(int_value, real_value, string_value) AS value"
        " FROM args WHERE key GLOB 'debug.*'"
    ):
        arguments[row.arg_set_id][row.key] = row.value
    by_track: dict[int, list[tuple[Any, ...]]] = defaultdict(list)
    for row in processor.query("SELECT track_id, ts, value FROM counter ORDER BY id"):
        by_track[row.track_id].append((row.ts, row.value))
    for row in processor.query(
        "SELECT track_id, ts, dur, depth, category, name, arg_set_id FROM slice ORDER BY id"
    ):
        details = row.category, row.name, arguments[row.arg_set_id]
        by_track[row.track_id].append(slice_row(row.ts, row.dur, row.depth, *details))
    return {place_of(track): rows for track, rows in by_track.items()}


def compare_import(program: Path, timeline: bytes, tally: Tally) -> None:
    # The other suites run without this package.
    from perfetto.trace_processor import TraceProcessor, TraceProcessorConfig

    config = TraceProcessorConfig(bin_path=str(program), load_timeout=60)
    with TraceProcessor(trace=BytesIO(timeline), config=config) as processor:
        complaints = processor.query(
            "SELECT name, value FROM stats WHERE severity != 'info' AND value != 0"
        )
        tally.equal([(row.name, row.value) for row in complaints], [], "complaints")
        imported = imported_events(processor)
    written = written_events(read_timeline(timeline))
    tally.equal(sorted(imported), sorted(written), "tracks")
    for place, events in written.items():
        tally.equal(imported.get(place), events, " / ".join(name for _, name in place))
    tally.counts["timelines"] += 1
    tally.counts["tracks"] += len(written)
    tally.counts["events"] += sum(map(len, written.values()))


def check_imports(capture: Capture, program: Path, tally: Tally) -> None:
    if capture.name == NOT_A_TRACE:
        return
    records = sqtt_json("dump", "--waves", *capture.traces)["records"]
    has_instructions = any(r["record"] == "wave" and r["instructions"] for r in records)
    for flags in [[], ["--cycles", "--wave=0"]] if has_instructions else [[]]:
        timeline = run("sqtt", "export", "--format=perfetto", *flags, *capture.traces)
        compare_import(program, timeline, tally)

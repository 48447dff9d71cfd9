"""Reads a Perfetto trace with Perfetto's own schema, and refuses one that breaks its rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


class BadTimeline(Exception):
    pass


@dataclass
class Slice:
    category: str
    name: str
    begin: int
    depth: int
    arguments: dict[str, Any]
    # None for an instant.
    end: int | None = None


@dataclass
class Track:
    name: str
    # Only a counter has one.
    unit: str = ""
    ranked: dict[int, "Track"] = field(default_factory=dict)
    slices: list[Slice] = field(default_factory=list)
    samples: list[tuple[int, int]] = field(default_factory=list)
    stack: list[Slice] = field(default_factory=list)
    latest: int = 0

    @property
    def children(self) -> list["Track"]:
        return [self.ranked[rank] for rank in sorted(self.ranked)]

    def walk(self, *path: str) -> Iterator[tuple[tuple[str, ...], "Track"]]:
        """Each track below this one, as it is shown, with the names that lead to it."""
        for child in self.children:
            yield (*path, child.name), child
            yield from child.walk(*path, child.name)


def require(condition: object, message: str) -> None:
    if not condition:
        raise BadTimeline(message)


class Reader:
    def __init__(self, schema: Any) -> None:
        self.schema = schema
        self.tracks = {0: Track("")}
        self.interned: dict[tuple[str, int], str] = {}

    def add_interned(self, data: Any) -> None:
        for table, entries in data.ListFields():
            for entry in entries:
                key = (table.name, entry.iid)
                require(entry.iid and key not in self.interned, f"{key} is taken")
                text = entry.name if hasattr(entry, "name") else entry.str
                self.interned[key] = as_text(text)

    def look_up(self, table: str, iid: int) -> str:
        require((table, iid) in self.interned, f"{table} lacks {iid}")
        return self.interned[table, iid]

    def add_track(self, descriptor: Any) -> None:
        name = as_text(descriptor.name)
        require(
            name and descriptor.uuid not in self.tracks,
            f"track {descriptor.uuid} is nameless or taken",
        )
        require(descriptor.parent_uuid in self.tracks, f"{name} comes before its parent")
        parent = self.tracks[descriptor.parent_uuid]
        require(not parent.unit, f"{name} is below a counter")
        require(descriptor.sibling_order_rank not in parent.ranked, f"the rank of {name} is taken")
        if not descriptor.HasField("counter"):
            require(
                descriptor.child_ordering == descriptor.EXPLICIT,
                f"{name} does not order its children",
            )
            merging = descriptor.sibling_merge_behavior
            require(merging == descriptor.SIBLING_MERGE_BEHAVIOR_NONE, f"{name} may be merged")
        track = Track(name, descriptor.counter.unit_name)
        self.tracks[descriptor.uuid] = parent.ranked[descriptor.sibling_order_rank] = track

    def value_of(self, annotation: Any) -> Any:
        kind = annotation.WhichOneof("value")
        if kind is None:
            return [self.value_of(element) for element in annotation.array_values]
        if kind == "string_value_iid":
            return self.look_up("debug_annotation_string_values", annotation.string_value_iid)
        return getattr(annotation, kind)

    # Perfetto sorts events by time, and keeps the file's order among equals. So the file's order
    # of begins and ends holds only if time never falls within a track.
    def add_event(self, time: int, event: Any) -> None:
        require(event.track_uuid and event.track_uuid in self.tracks, "an event has no track")
        track = self.tracks[event.track_uuid]
        require(track.latest <= time < 2**63, f"{track.name} goes from {track.latest} to {time}")
        track.latest = time
        require(bool(track.unit) == (event.type == event.TYPE_COUNTER), f"{track.name} is mixed")
        if track.unit:
            require(event.HasField("counter_value"), f"a sample of {track.name} has no value")
            track.samples.append((time, event.counter_value))
            return
        arguments = {
            self.look_up("debug_annotation_names", annotation.name_iid): self.value_of(annotation)
            for annotation in event.debug_annotations
        }
        if event.type == event.TYPE_SLICE_END:
            require(track.stack, f"an end on {track.name} has no begin")
            ended = track.stack.pop()
            ended.end = time
            ended.arguments |= arguments
            return
        require(event.type in (event.TYPE_SLICE_BEGIN, event.TYPE_INSTANT), "an event has no type")
        (category,) = (self.look_up("event_categories", iid) for iid in event.category_iids)
        name = self.look_up("event_names", event.name_iid) if event.name_iid else event.name
        track.slices.append(Slice(category, as_text(name), time, len(track.stack), arguments))
        if event.type == event.TYPE_SLICE_BEGIN:
            track.stack.append(track.slices[-1])

    def read(self, data: bytes) -> Track:
        trace = self.schema.Trace.FromString(data)
        size = len(trace.SerializeToString())
        trace.DiscardUnknownFields()
        require(len(trace.SerializeToString()) == size, "the schema lacks a field or a value")
        require(trace.packet, "there is no packet")
        for index, packet in enumerate(trace.packet):
            require(packet.trusted_packet_sequence_id == 1, "a packet is on another sequence")
            clears = packet.sequence_flags & packet.SEQ_INCREMENTAL_STATE_CLEARED
            require(bool(clears) == (index == 0), "only the first packet is to clear the state")
            if packet.HasField("interned_data"):
                self.add_interned(packet.interned_data)
            if packet.HasField("track_descriptor"):
                self.add_track(packet.track_descriptor)
            if packet.HasField("track_event"):
                needs = packet.sequence_flags & packet.SEQ_NEEDS_INCREMENTAL_STATE
                require(needs and packet.HasField("timestamp"), "an event lacks its time or flag")
                self.add_event(packet.timestamp, packet.track_event)
        for track in self.tracks.values():
            require(not track.stack, f"a slice on {track.name} has no end")
        return self.tracks[0]


def as_text(value: str | bytes) -> str:
    """Protobuf gives bytes for a string that is not UTF-8, and then this fails."""
    return value if isinstance(value, str) else value.decode()


def read_timeline(data: bytes) -> Track:
    """The nameless track above all others."""
    # The other suites run without this package.
    from perfetto.protos.perfetto.trace import perfetto_trace_pb2

    return Reader(perfetto_trace_pb2).read(data)

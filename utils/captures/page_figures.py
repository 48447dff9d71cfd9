"""Which field of which command each figure of the report must show; figures.py does the checking.

To cover a new table, add a `Table` to FIGURES. `c` has the commands' JSON, and `r` is a record.
"""

from collections.abc import Iterator
from math import floor, log10
from typing import Any
from urllib.parse import parse_qsl, urlencode

from figures import Cells, Entry, Figures, Listing, Sentence, Table, fraction, share


def pc_text(pc: Any) -> str | None:
    return f"{pc.code_object}:{pc.address:#x}".removeprefix("0:") if pc else None


def line_text(frame: Any) -> str | None:
    if not frame:
        return None
    return str(frame.file).rpartition("/")[2] + (f":{frame.line}" if frame.line else "")


def field(record: Any, path: str) -> Any:
    """The field at a dotted path, or None if anything on the way is null."""
    for name in path.split("."):
        record = record and getattr(record, name)
    return record


def fields(record: Any, *same: str, **paths: str) -> Cells:
    """Columns that show a field as it is. An underscore in a column's name is a space."""
    paths |= {name: name for name in same}
    return {name.replace("_", " "): field(record, path) for name, path in paths.items()}


def code(column: str, instruction: Any) -> Cells:
    return {
        "pc": pc_text(field(instruction, "pc")),
        column: field(instruction, "instruction"),
        "source": line_text(field(instruction, "source")),
    }


def costs(c: Any, cycles: int, exposed: int | None) -> Cells:
    return {
        "share": share(cycles, c.summary.total.cycles),
        "exposed": share(exposed or 0, c.summary.simds.cycles),
    }


def cause(r: Any, whole: int, column: str = "cause", of: str = "share") -> Cells:
    return {of: share(r.cycles, whole), "cycles": r.cycles, column: r.description} | code(
        "most at", r.most_at
    )


def prefixed(value: float | None) -> float | None:
    """The number that stands before k, M, G or T."""
    return value and value / 1000 ** min(max(floor(log10(value) / 3), 0), 4)


def listed(c: Any) -> list[Any]:
    return [inst for function in c.annotate.functions for inst in function.instructions]


def at_pc(records: list[Any], pc: str | None, name: str = "pc") -> Any:
    return next((r for r in records if pc_text(getattr(r, name)) == pc), None)


def selections_of(c: Any) -> Iterator[str]:
    """Selections that show figures which the pages do not show at first."""
    waits = c.waits.waits[:1]
    for instruction in [
        *waits,
        *(r for wait in waits for r in wait.waited_for[:1]),
        *c.barriers.barriers[:1],
    ]:
        yield f"page=code&pc={pc_text(instruction.pc)}"
    for row in [r for r in c.hotspots.lines if r.source and r.source.line][:1]:
        yield urlencode({"page": "code", "file": row.source.file, "line": row.source.line})
    for loop in c.loops.loops[1:2]:
        yield f"page=loops&pc={pc_text(loop.header)}"
    for site in range(1, min(len(c.memory.sites), 4)):
        yield f"page=memory&site={site}"
    if len(c.markers.scopes) > 1:
        yield "page=flame&scope=1"


def trust(c: Any) -> Cells:
    s, pcs = c.summary, c.summary.pcs
    efficiency = field(s, "main_loop.matrix_efficiency") or s.matrix_efficiency
    return {
        "Waves traced": (s.waves.traced, s.waves.seen),
        "Instructions": s.instruction_records,
        "Matched to code": share(
            pcs.exact + pcs.recovered, pcs.exact + pcs.recovered + pcs.unknown
        ),
        "Waves a SIMD": (s.occupancy.mean_waves_per_simd, *filter(None, [s.occupancy_limit])),
        "In the main loop": share(field(s, "main_loop.cycles"), s.total.cycles),
        "Matrix efficiency": fraction(efficiency),
        "Clock": s.clock_hz and s.clock_hz / 1e9,
    }


def hotspot(c: Any, r: Any) -> Cells:
    return costs(c, r.cycles, r.exposed) | {
        "cycles": r.cycles,
        "runs": field(at_pc(listed(c), pc_text(r.pc)), "runs"),
        "pc": pc_text(r.pc),
        "instruction": r.instruction if r.pc else "(no pc)",
        "source": line_text(getattr(r, "user_source", None) or next(iter(r.source), None)),
    }


def gains(c: Any) -> list[tuple[float, ...]]:
    ranges = [(100 * r.gain.low, 100 * r.gain.high) for r in c.advise.advice if r.gain]
    return [*ranges, *((high,) for low, high in ranges if round(low) == round(high))]


def at_line(c: Any, file: str, line: str) -> list[Any]:
    """The hotspots that come from a line, or were inlined at it."""
    return [
        r
        for r in c.hotspots.instructions
        if any((f.file, str(f.line)) == (file, line) for f in r.source)
    ]


def source_row(c: Any, shown: dict[str, str]) -> Cells:
    rows = at_line(c, shown["file"], shown["line"])
    sums = costs(c, sum(r.cycles for r in rows), sum(r.exposed for r in rows))
    return {**shown} | (sums if rows else dict.fromkeys(sums))


def listing_row(c: Any, shown: dict[str, str]) -> Cells:
    if "loop" in shown:
        loop = at_pc(c.loops.loops, dict(parse_qsl(shown["link"]))["pc"], "header")
        iteration = loop.later_iterations or loop.first_iteration
        matrix = loop.matrix_efficiency and 100 * loop.matrix_efficiency
        numbers = (field(loop, "trips.p50"), field(iteration, "p50"), matrix)
        return {
            "share": share(loop.cycles, c.summary.total.cycles),
            "loop": tuple(number for number in numbers if number is not None),
            "link": shown["link"],
        }
    text = shown["instruction"].lstrip("│ ")
    r = next(
        r for r in listed(c) if f"{r.pc.address:x}" == shown["address"] and r.instruction == text
    )
    parts = {
        "share": (r.cycles, c.summary.total.cycles),
        "exposed": (r.exposed, c.summary.simds.cycles),
    }
    shares = {name: share(a, b) if a and 1000 * a >= b else None for name, (a, b) in parts.items()}
    return {
        **shown,
        **shares,
        "runs": r.runs or None,
        "a run": r.cycles / r.runs if r.runs else None,
    }


def selected_pc(c: Any) -> str | None:
    return c.selected.get("pc") or next(pc_text(r.pc) for r in c.hotspots.instructions if r.pc)


def inspected(c: Any) -> Cells:
    if "line" in c.selected:
        file, line = c.selected["file"], c.selected["line"]
        rows = at_line(c, file, line)
        own = [
            r
            for r in c.hotspots.lines
            if r.source and (r.source.file, str(r.source.line)) == (file, line)
        ]
        return {
            "cycles": sum(r.cycles for r in rows),
            "without inlined calls": sum(r.cycles for r in own),
            "exposed": sum(r.exposed for r in rows),
        }
    r, wait, barrier = (
        at_pc(rows, selected_pc(c)) for rows in (listed(c), c.waits.waits, c.barriers.barriers)
    )
    return fields(
        r, "runs", "cycles", "issue", "stall", "idle", "exposed", hits_in_the_trace="hits"
    ) | {
        "taken": share(r.taken, r.runs),
        "median wait": field(wait, "each.p50") if wait else field(barrier, "wait.p50"),
        "median spread": field(barrier, "spread.p50"),
    }


def selected_line(c: Any) -> list[Any]:
    """Its instructions that ran, the heaviest first."""
    ran = {pc_text(r.pc) for r in at_line(c, c.selected["file"], c.selected["line"])}
    return sorted((r for r in listed(c) if pc_text(r.pc) in ran), key=lambda r: -r.cycles)


def waited_for(_: Any, r: Any) -> Cells:
    times = fields(
        r, covered="retired", held_up="candidate", lead="lead.p50", in_flight="in_flight.p50"
    )
    return code("waited for", r) | times


def last_waves(c: Any) -> list[tuple[float, ...]]:
    sentences = []
    for r in c.barriers.barriers:
        late = sorted(r.late_waves, key=lambda wave: -wave.meetings)[:4]
        waves = [n for wave in late for n in (wave.wave_on_simd + 1, wave.simd, wave.meetings)]
        sentences.append((r.meetings, *waves, *filter(None, [r.late_wave_not_traced])))
    return sentences


def loop_row(c: Any, r: Any) -> Cells:
    later = {
        "p10": "later_iterations.p10",
        "median": "later_iterations.p50",
        "p90": "later_iterations.p90",
    }
    return fields(r, "waves", trips="trips.p50", first="first_iteration.p50", **later) | {
        "share": share(r.cycles, c.loops.total.cycles),
        "matrix": fraction(r.matrix_efficiency),
        "loop": pc_text(r.header),
        "inside": pc_text(r.parent),
        "source": line_text(r.source),
    }


def selected_loop(c: Any) -> Any:
    header = c.selected.get("pc") or pc_text(c.loops.main_loop_header)
    return at_pc(c.loops.loops, header, "header") or c.loops.loops[0]


def region(r: Any) -> Cells:
    return {
        "Matrix efficiency": fraction(r.matrix_efficiency),
        "Matrix FLOPs a SIMD-cycle": r.matrix_flops_per_cycle,
        "Memory bytes a SIMD-cycle": r.memory_bytes_per_cycle,
        "LDS bytes a SIMD-cycle": r.lds_bytes_per_cycle,
    }


def loop_figures(c: Any) -> Cells:
    r = selected_loop(c)
    parts = {"Before it": r.cycles_before, "In it": r.cycles, "After it": r.cycles_after}
    return region(r) | {name: share(part, c.loops.total.cycles) for name, part in parts.items()}


def gap(r: Any, of_region: Any) -> Cells:
    whole = sum(other.cycles for other in of_region.matrix_gaps)
    return cause(r, whole, "the matrix pipe waited for", "of gaps")


def lifetime(_: Any, r: Any) -> Cells:
    name = f"Engine {r.engine}, {r.unit_name}, SIMD {r.simd}, slot {r.slot}"
    names = dict.fromkeys(["the slowest traced waves", "the slowest of all waves"], name)
    return {"cycles": r.cycles, "from": r.begin, **names}


def marker(r: Any) -> Cells:
    return {"values": r.values and (r.values.min, r.values.max)}


def whole_of(c: Any, r: Any) -> int:
    return int(c.markers.traced_cycles if r.covers == "traced" else c.markers.cycles)


def scope(c: Any, r: Any) -> Cells:
    inside = field(r, "detail.inclusive")
    return (
        fields(r, "name", "inclusive", "self", "count", median="cycles.p50", p90="cycles.p90")
        | marker(r)
        | {
            "share": share(r.inclusive, whole_of(c, r)),
            "interleaved": r.interleaved or None,
            "stalled": inside and share(inside.stall, inside.cycles),
        }
    )


def site_row(_: Any, r: Any) -> Cells:
    place = ":".join((r.location or "an unknown line").rpartition("/")[2].split(":")[:2])
    return (
        fields(r.cache_lines or r.bank_turns, "actual", "ideal")
        | fields(r, "instructions", "id", worst_ways="bank_turns.worst_ways")
        | {
            "active lanes": share(r.active_lanes, r.all_lanes),
            "site": f"{r.space.replace('lds', 'LDS')} {r.access} at {place}"
            + " ?" * r.width_is_assumed,
        }
    )


def selected_site(c: Any) -> Any:
    return c.memory.sites[int(c.selected.get("site", 0))]


def sample_figures(c: Any) -> Cells:
    sample = selected_site(c).sample
    demand = fields(
        sample.cache_lines or sample.bank_turns, Turns="actual", Cache_lines="actual", Ideal="ideal"
    )
    return demand | {"Bytes a lane": sample.width or "unknown", "Stride": sample.stride}


def device(c: Any) -> Cells:
    gpu, whole = c.limits.device, c.limits.regions[0]
    return {
        "GPU": gpu.product + " (assumed)" * gpu.is_assumed if gpu.product else (),
        "Clock": prefixed(gpu.clock_hz),
        "Time": whole.seconds and 1e6 * whole.seconds,
        "Bytes": prefixed(whole.bytes_per_second),
        "FLOPs": prefixed(whole.flops_per_second),
        "Latency": field(c.limits, "in_flight.latency"),
    }


def limit_row(c: Any, r: Any) -> Cells:
    return {
        "part": f"{c.limits.regions.index(r) + 1}. {r.kind} {r.name or ''}",
        **{name: fraction(getattr(r, name)) for name in ("share", "matrix", "vector", "scalar")},
        "pc": pc_text(r.header),
        "LDS": fraction(r.lds),
        "load and store path": fraction(r.load_store),
        "device memory": fraction(r.device_memory) or ("cached" if r.exceeds_memory else None),
    }


def in_flight(c: Any) -> list[float]:
    amounts = c.limits.in_flight
    return [amount for amount in (amounts.mean, amounts.most, amounts.needed) if amount is not None]


def phase_row(_: Any, r: Any) -> Cells:
    units = {"matrix": "matrix", "vector": "vector", "scalar": "scalar"}
    units |= {"LDS": "lds", "path": "load_store"}
    return (
        fields(r, phase="name", p10="cycles.p10", median="cycles.p50", p90="cycles.p90")
        | {name: fraction(getattr(r.limits, unit) or None) for name, unit in units.items()}
        | {
            "share": fraction(r.share),
            "pc": pc_text(r.first.pc),
            "source": line_text(r.first.source),
        }
    )


def iteration_caption(c: Any) -> list[tuple[float, ...]]:
    r = c.iteration.iteration
    wave = next(wave.wave for wave in r.waves if wave.is_chosen)
    return [(r.number, wave, r.engine, r.cycles, r.begin, *filter(None, [r.waves_left_out]))]


def iteration_row(c: Any, r: Any) -> Cells:
    names = [f"{w.simd}.{w.slot}{'*' * w.is_chosen}" for w in c.iteration.iteration.waves]
    cells: Cells = {"cycle": r.start}
    for name, cell in zip(names, r.cells, strict=True):
        cells[name + "'" * sum(known.rstrip("'") == name for known in cells)] = cell.activity
    return cells


def change(cycles: Any, scaled: Any = None, factor: float = 1) -> Cells:
    judged = scaled or cycles
    size = factor * (judged.after - judged.before)
    percent = [100 * abs(size) / (factor * judged.before)] if judged.before else []
    return {
        "before": factor * cycles.before,
        "after": factor * cycles.after,
        "scaled": scaled and factor * scaled.after,
        "change": (size, *percent) if judged.changed else "noise" if size else "0",
    }


def totals(c: Any) -> list[Cells]:
    d = c.diff
    rows = [
        (d.dispatch_cycles, None, 1.0),
        (d.dispatch_seconds, None, 1e6),
        (d.wave_cycles, d.wave_cycles_for_equal_work, 1.0),
        (d.wave_seconds, None, 1e6),
    ]
    cells = [change(*row) for row in rows if row[0]]
    for measure in d.work.measures if d.work.description else []:
        cost = measure.cycles_per_unit
        units = next(
            (1000**n for n in range(4) if 1000**n * max(cost.before, cost.after) >= 1), 10**12
        )
        cells.append(change(cost, None, units) | {"in all": (units,) if units > 1 else ()})
    return cells


def verdict(c: Any) -> Any:
    d = c.diff
    if d.work.relation == "different" and d.work.measures:
        return d.work.measures[0].cycles_per_unit
    return d.dispatch_cycles or d.wave_cycles


def changes(heading: str, name: str, describe: Any) -> Table:
    """A table of the comparison. `describe` gives the cell that names a row on one side."""

    def cells(_: Any, r: Any) -> Cells:
        sides = {"before:": (r.before, "new"), "after:": (r.after, "gone")}
        names = {column: describe(side) if side else tag for column, (side, tag) in sides.items()}
        return change(r.cycles, r.for_equal_work) | names

    return Table("comparison", heading, "before:", lambda c: getattr(c.diff, name), cells)


def paired_row(c: Any, shown: dict[str, str]) -> Cells:
    def address(side: Any) -> str:
        return f"{side.pc.address:x}" if side else ""

    wanted = shown["address"], shown["address'"]
    r = next(r for r in c.diff.instructions if (address(r.before), address(r.after)) == wanted)
    return {
        **shown,
        "cycles": r.before and r.cycles.before,
        "cycles'": r.after and r.cycles.after,
        "line": field(r, "before.source.line"),
        "line'": field(r, "after.source.line"),
        "change": change(r.cycles, r.for_equal_work)["change"]
        if (r.for_equal_work or r.cycles).changed
        else None,
    }


def demands(c: Any) -> list[Any]:
    memory = c.diff.memory
    return [row for row in (memory.cache_lines, memory.bank_turns, *memory.lines) if row]


# fmt: off
FIGURES: list[Entry] = [
    Figures("overview", "", trust),
    Sentence("overview", "The .* cycles of",
             lambda c: [(c.summary.simds.cycles, c.summary.simds.count)]),
    Sentence("overview", ".*% to gain", gains),
    Table("overview", "Where the cycles went", "cause", lambda c: c.summary.causes,
          lambda c, r: cause(r, c.summary.simds.cycles), "summary"),
    Table("overview", "Hotspots", "instruction", lambda c: c.hotspots.instructions, hotspot,
          "hotspots"),
    Table("overview", "Hotspots", "category", lambda c: c.hotspots.categories,
          lambda c, r: costs(c, r.cycles, r.exposed) | fields(r, "cycles", "hits"), "hotspots"),

    Listing("code", "Source", source_row),
    Listing("code", "Disassembly", listing_row),
    Figures("code", "", inspected),
    Sentence("code", r"[\d,]+ instructions? that ran$", lambda c: [(len(selected_line(c)),)]),
    Table("code", "", "waited for", lambda c: at_pc(c.waits.waits, selected_pc(c)).waited_for,
          waited_for),
    Table("code", "", "waited for by",
          lambda c: [r for r in c.waits.waits if at_pc(r.waited_for, selected_pc(c))],
          lambda c, r: costs(c, r.cycles, r.exposed) | code("waited for by", r)),
    Table("code", "", "instruction", selected_line,
          lambda c, r: costs(c, r.cycles, r.exposed) | code("instruction", r)),

    Table("loops", "Loops", "loop", lambda c: c.loops.loops, loop_row, "loops"),
    Figures("loops", "The loop at .*", loop_figures),
    Table("loops", "The loop at .*", "of gaps", lambda c: selected_loop(c).matrix_gaps,
          lambda c, r: gap(r, selected_loop(c)),
          "loops", is_printed=lambda c: c.loops.main_loop_header and "pc" not in c.selected),
    Figures("loops", "The (whole|selected) .*", lambda c: region(c.loops.whole_kernel)),
    Table("loops", "The (whole|selected) .*", "of gaps", lambda c: c.loops.whole_kernel.matrix_gaps,
          lambda c, r: gap(r, c.loops.whole_kernel),
          "loops", is_printed=lambda c: not c.loops.main_loop_header),

    Table("waits", "Waits", "wait", lambda c: c.waits.waits,
          lambda c, r: costs(c, r.cycles, r.exposed) | code("wait", r)
          | fields(r, hits="each.count", median="each.p50", max="each.max"),
          "waits", below=Table("waits", "", "waited for", lambda r: r.waited_for, waited_for)),
    Table("waits", "Stalled at issue", "access", lambda c: c.waits.issue_stalls,
          lambda c, r: costs(c, r.stall, r.exposed) | fields(r, "hits", "stall")
          | code("access", r), "waits"),
    Table("waits", "Stalled on a register", "held up", lambda c: c.waits.register_stalls,
          lambda c, r: costs(c, r.cycles, 0) | fields(r, "hits", "cycles")
          | code("the result of", r.producer)
          | {"its pc": pc_text(r.consumer.pc), "held up": r.consumer.instruction}, "waits"),

    Table("barriers", "Barriers", "barrier", lambda c: c.barriers.barriers,
          lambda c, r: costs(c, r.cycles, r.exposed) | code("barrier", r)
          | fields(r, "meetings", waves="most_waves", median_wait="wait.p50", max_wait="wait.max",
                   median_spread="spread.p50"),
          "barriers",
          below=Table("barriers", "", "meetings", lambda r: r.late_wave_longest_at,
                      lambda c, r: code("the last wave's longest step", r)
                      | fields(r, "meetings", "cycles"))),
    Sentence("barriers", "Last, of", last_waves),

    Figures("occupancy", "Waves over time",
            lambda c: fields(c.occupancy, Mean="measured.mean_waves_per_simd",
                             Peak="measured.peak_waves_per_simd", Limit="limit.waves_per_simd",
                             Cycles="measured.cycles", Tail="tail.cycles",
                             Most_to_save_by_even_work="tail.most_saved")),
    Sentence("occupancy", "The trace has none. On gfx9", lambda c: [(8,)]),
    # No command sums the counters. report-views.test holds them to the samples.
    Sentence("occupancy", ".* in all$", lambda c: [(r.total,) for r in c.report.counters.series]),
    Table("occupancy", "The limit", "resource",
          lambda c: list(vars(c.occupancy.limit.resources).values()),
          lambda c, r: fields(r, "used", "allocated", "available", waves_a_SIMD="waves_per_simd",
                              for_the_next_step="for_next_step")),
    Figures("occupancy", "Cycles of a wave",
            lambda c: fields(c.occupancy.durations, "min", "p90", "max", median="p50")),
    Table("occupancy", "Cycles of a wave", "the slowest traced waves",
          lambda c: c.occupancy.durations.slowest_traced, lifetime),
    Table("occupancy", "Cycles of a wave", "the slowest of all waves",
          lambda c: c.occupancy.durations.slowest, lifetime),
    Table("occupancy", "Engines", "engine", lambda c: c.occupancy.measured.engines,
          lambda c, r: fields(r, "engine", "waves", "cycles", tail="tail_cycles",
                              waves_a_SIMD="mean_waves_per_simd")),

    Table("flame", "Scopes and regions", "inclusive", lambda c: c.markers.scopes, scope, "markers",
          printed_apart=("stalled",)),
    Table("flame", "Scopes and regions", "points", lambda c: c.markers.points,
          lambda c, r: marker(r) | {"points": r.count, "name": " \u203a ".join(r.path[1:])}),
    Sentence("flame", r"[\d,]+ cycles?, ",
             lambda c: [(r.inclusive, 100 * r.inclusive / whole_of(c, r))
                        for r in [c.markers.scopes[int(c.selected["scope"])]]]),

    Table("memory", "Memory accesses", "site", lambda c: c.memory.sites, site_row),
    Figures("memory", "Site .*", sample_figures),
    Sentence("memory", "Site ", lambda c: [(selected_site(c).id,)]),
    Sentence("memory", r"\d+: ",
             lambda c: [sum(((r.lane, r.offset) for r in selected_site(c).sample.lanes), ())]),

    Figures("limits", "Limits", device),
    Table("limits", "Limits", "part", lambda c: c.limits.regions, limit_row, "limits"),
    Table("limits", "Bytes in flight", "bytes", in_flight, lambda c, r: {"bytes": prefixed(r)}),
    Sentence("limits", "The chain that",
             lambda c: [(c.critical_path.replay.replayed_cycles, c.critical_path.replay.waves)]),
    Table("limits", "The critical path", "cause", lambda c: c.critical_path.causes,
          lambda c, r: cause(r, c.critical_path.replay.replayed_cycles), "critical-path"),
    Sentence("limits", "One of its", lambda c: [(c.critical_path.repetitions,)]),
    Table("limits", "One of its .*|Its links", "link", lambda c: c.critical_path.chain,
          lambda c, r: fields(r, "cycles", SIMD="simd") | code("ends at", r.to)
          | {"link": r.instructions if r.cause == "run" else r.description}),

    Table("phases", "Phases", "phase", lambda c: c.phases.phases, phase_row, "phases"),
    Sentence("phases", "The median one", iteration_caption),
    Table("phases", "One iteration", "cycle", lambda c: c.iteration.iteration.rows, iteration_row),

    Sentence("comparison", ".*(faster|slower): ",
             lambda c: [(100 * abs(verdict(c).after / verdict(c).before - 1),)]),
    Sentence("comparison", "Noise", lambda c: [(100 * verdict(c).noise / verdict(c).before,)]),
    Sentence("comparison", "Dispatch",
             lambda c: [(r.waves_covered, r.waves.seen) for r in (c.diff.before, c.diff.after)]),
    Table("comparison", ".*", "in all", totals, lambda c, r: r),
    Table("comparison", "Coalescing .*", "accesses", demands,
          lambda c, r: fields(r, before="before.times_ideal", after="after.times_ideal")
          | {"accesses": ()}),
    Table("comparison", "Causes", "cause", lambda c: c.diff.causes,
          lambda c, r: change(r.cycles, r.for_equal_work)),
    changes("Loops", "loops",
            lambda r: (r.iterations_per_wave, *(100 * n for n in [r.matrix_efficiency] if n))),
    changes("Scopes and regions", "scopes",
            lambda r: " \u203a ".join(r.path) + " in traced waves" * (r.covers == "traced")),
    changes("Source lines", "lines", line_text),
    changes("Instructions", "instructions",
            lambda r: f"{r.instruction} {pc_text(r.pc)} {line_text(r.source) or ''}"),
    Listing("comparison", "Both listings", paired_row),
]
# fmt: on

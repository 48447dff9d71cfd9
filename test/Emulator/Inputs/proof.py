"""What must hold for a kernel that is instrumented, given its plain results."""

import json
from collections import Counter
from itertools import product
from typing import NamedTuple

import harness
from harness import Failure

BOTH = {"trace-addresses": "memory,lds"}
MODES = {
    "user": {},
    "functions": {"instrument-functions": "1"},
    "barriers": {"instrument-barriers": "1", "instrument-functions": "cost:20"},
    "chunks": {"instrument-memory": "2:4"},
    "addresses": BOTH,
    "compact": BOTH | {"address-format": "compact"},
    "clock": BOTH | {"address-format": "compact", "shader-clock-bits": "12"},
}
# The source's markers as the header writes them, without the passes. It has no options.
HEADER = "header"
FILTERS = {
    "all": {},
    "cu": {"scope-cu": "2"},
    "simd": {"scope-simd": "5"},
    "slot": {"scope-wave": "1", "scope-wg": "2"},
    "clone": {"scope-cu": "1", "scope-clone": "1"},
    "clone-mixed": {"scope-cu": "1", "scope-wg": "1", "scope-simd": "3", "scope-clone": "1"},
}
BOUNDARIES = {
    f"{kind}{'+sched' * sched}": {"mem-barrier": kind, "sched-barriers": str(sched)}
    for kind, sched in product(("fence", "asm", "none"), (1, 0))
}
MASKS = {"scope-cu": "cu", "scope-simd": "simd", "scope-wave": "slot", "scope-wg": "group_slot"}

# The high bits of a flat address on the emulator's stack.
STACK_APERTURE = 2


class Variant(NamedTuple):
    mode: str
    filter: str
    boundary: str

    @property
    def options(self):
        if self.mode == HEADER:
            return {}
        return MODES[self.mode] | FILTERS[self.filter] | BOUNDARIES[self.boundary]

    @property
    def flags(self):
        if self.mode == HEADER:
            return None
        return [f"-sqtt-marker-{name}={value}" for name, value in self.options.items()]


def modes_for(target):
    return [mode for mode in MODES if mode != "clock" or target.startswith("gfx12")]


def place_of(wave):
    return wave["cu"], wave["simd"], wave["slot"]


def decoded_waves(capture):
    """The records of each wave, by its place. A test's waves never share one."""
    dump = json.loads(harness.call("sqtt", "dump", "--markers", "--json", capture))
    waves, places = {}, {}
    for record in dump["records"]:
        if record["record"] == "wave_begin":
            places[record["wave"]] = waves.setdefault(place_of(record), [])
        if "wave" in record:
            current = places[record["wave"]]
        if record["record"] != "engine":
            current.append(record)
    return waves


def check_scopes(records):
    depth = 0
    for record in records:
        kind = record["record"]
        depth -= kind in ("exit", "transition")
        if depth < 0:
            raise Failure("an exit has no enter")
        depth += kind in ("enter", "transition")
    if depth or records[-1].get("cut"):
        raise Failure(f"the wave ends in {depth} scopes, or in a payload")


def words_touched(kind, is_lds, width, lanes):
    return (
        (kind, is_lds, lane, address + offset)
        for lane, address in lanes
        for offset in range(0, width or 4, 4)
    )


def check_addresses(wave, records, is_exact):
    """Each lane must touch the words that the records say; if exact, just as often."""
    touched, starts, reported = Counter(), Counter(), Counter()
    for access in wave["accesses"]:
        lanes = list(zip(access["lanes"], access["addresses"], strict=True))
        touched.update(words_touched(access["kind"], access["lds"], access["width"], lanes))
        # At -O0, one access to a wide vector on the stack becomes several instructions.
        if access["width"] < 16 or access["addresses"][0] >> 48 != STACK_APERTURE:
            starts.update(words_touched(access["kind"], access["lds"], 4, lanes))
    # A permute goes through LDS, but touches no word of it.
    accesses = [
        record
        for record in records
        if record["record"] == "access" and record["space"] != "permute"
    ]
    for access in accesses:
        lanes = [(n, at) for n, at in enumerate(access["addresses"]) if at is not None]
        reported.update(
            words_touched(access["access"], access["space"] == "lds", access["width"], lanes)
        )
    if is_exact:
        unrecorded, untouched = touched - reported, reported - touched
    else:
        # The back end joins repeated loads, and AMD's records do not say how wide an access is.
        must_be_told = touched if all(access["width"] for access in accesses) else starts
        unrecorded, untouched = (
            must_be_told.keys() - reported.keys(),
            reported.keys() - touched.keys(),
        )
    if unrecorded or untouched:
        raise Failure(
            f"the addresses differ: not recorded {list(unrecorded)[:2]}, "
            f"not accessed {list(untouched)[:2]}"
        )


def check_wave(wave, records, options, lanes, is_exact):
    if not all(int(options.get(name, "-1")) >> wave[id] & 1 for name, id in MASKS.items()):
        if wave["trace_words"]:
            raise Failure("a wave outside the masks sent markers")
        return
    if not records:
        raise Failure("a wave within the masks sent no marker")
    if records[-1]["words"] != wave["trace_words"]:
        raise Failure(f"{records[-1]['words']} of {wave['trace_words']} words were decoded")
    check_scopes(records)
    first_thread = wave["group"][0] * harness.GROUP_SIZE + wave["wave"] * lanes
    threads = [record["payload"] for record in records if record.get("name") == "thread"]
    if threads != [[first_thread]]:
        raise Failure(f"the marker 'thread' gave {threads}, not {first_thread}")
    if "trace-addresses" in options:
        check_addresses(wave, records, is_exact)


class Subject:
    """A source, compiled for one target and level, and the results that it must give."""

    def __init__(
        self, source, target, level, folder, *, has_only_words=True, on_host=False, other_level=None
    ):
        """Where the plain code at `other_level` gives other results, LLVM has miscompiled one of
        the two, and the instrumented code may agree with either."""
        self.source, self.target, self.level, self.folder = source, target, level, folder
        self.other_level = other_level
        self.is_exact = has_only_words and level > 0
        self.data = harness.write_input(folder)
        if on_host:
            self.results = harness.run_on_host(source, self.data, folder)
        else:
            self.results = self.run_plain(level, harness.kernels_of(source))
        self.ir = harness.front_end(source, target, level, folder / "marked.bc", "-DSQTT_ENABLED=1")

    def run_plain(self, level, kernels):
        ir = harness.front_end(self.source, self.target, level, self.folder / "plain.bc")
        plain = harness.back_end(ir, self.target, level, self.folder / "plain.hsaco")
        # LLVM leaves too few wait states in some plain code, which the passes do not guard.
        capture = self.folder / "plain"
        return {
            kernel: harness.run(plain, kernel, self.data, capture, "--ignore-wait-states")
            for kernel in kernels
        }

    def instrument(self, variant, damage=None):
        output = self.folder / "marked.hsaco"
        return harness.back_end(self.ir, self.target, self.level, output, variant.flags, damage)

    def check_kernel(self, code_object, kernel, options):
        capture = self.folder / "capture"
        logs = ["--log-accesses"] if "trace-addresses" in options else []
        actual = harness.run(code_object, kernel, self.data, capture, "--compute-units=2", *logs)
        expected = self.results[kernel]
        if actual != expected and self.other_level is not None:
            expected = self.run_plain(self.other_level, [kernel])[kernel]
        harness.compare(actual, expected)
        decoded, lanes = decoded_waves(capture), harness.lanes_of(self.target)
        for line in (capture / "waves.jsonl").read_text().splitlines():
            wave = json.loads(line)
            check_wave(wave, decoded.get(place_of(wave)), options, lanes, self.is_exact)
        return decoded

    def check(self, variant, damage=None):
        """Return the records of each wave of each kernel."""
        code_object = self.instrument(variant, damage)
        decoded = {}
        for kernel in self.results:
            try:
                decoded[kernel] = self.check_kernel(code_object, kernel, variant.options)
            except Failure as why:
                raise Failure(f"{kernel}: {why}") from None
        return decoded

"""Makes a large trace out of a small one, by repeating a part of it.

Tokens follow each other with nothing between them, and nearly all count time from the token before,
so a copy of some tokens is valid after the original. The exceptions are the readings of a clock,
which each copy moves on by the time that the part takes. `sqtt dump` says where the tokens are.
"""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

HEADER_BYTES = 8
# The bit of a timestamp at which its value begins.
GFX9_VALUE_BIT, RDNA_VALUE_BIT = 16, 12
TOKEN_LINE = re.compile(r"(\w+) (.*?)(?:\*(\d+))? *# t=(\d+) @(\d+)(\.5)?$")


@dataclass(frozen=True, slots=True)
class Token:
    """A token, or a run of equal tokens that take no time."""

    name: str
    text: str
    count: int
    time: int
    bit: int

    @property
    def fields(self) -> dict[str, str]:
        return parse_fields(self.text)


def parse_fields(text: str) -> dict[str, str]:
    return dict(re.findall(r"(\w+)=(\S+)", text))


class SourceTrace:
    """A trace with a header, and the ways to grow it."""

    def __init__(self, path: Path, programs: Path) -> None:
        self.path, self.programs = path, programs
        self.data = path.read_bytes()
        lines = self._dump("--tokens")
        self.format = next(line.split()[1] for line in lines if line.startswith(".format"))
        self.tokens = [
            Token(name, text, int(count or 1), int(time), 8 * int(byte) + (4 if half else 0))
            for match in map(TOKEN_LINE.match, lines)
            if match
            for name, text, count, time, byte, half in [match.groups()]
        ]
        if not self.tokens or self.tokens[0].name != "header":
            raise ValueError(f"{path} does not begin with a header")

    def write_short_waves(self, output: Path, size: int) -> None:
        """Repeats all tokens, as if the dispatch ran again and again."""
        self._write(output, size, self.data, HEADER_BYTES, len(self.data))

    def write_long_waves(self, output: Path, size: int, begin: int, end: int) -> None:
        """Repeats a range of bytes, at both ends of which each running wave has the same pc."""
        self._write(output, size, self.data[:end], begin, end)

    def write_beside_idle_wave(self, output: Path, size: int) -> None:
        """Writes short waves after one that runs a few instructions and never ends."""
        bit, wave = self._idle_wave()
        whole = int.from_bytes(self.data, "little")
        before, after = whole & ((1 << bit) - 1), whole >> bit
        joined = before | (int.from_bytes(wave, "little") | after << 8 * len(wave)) << bit
        first = joined.to_bytes(len(self.data) + len(wave), "little")
        self._write(output, size, first, HEADER_BYTES, len(self.data))

    def _dump(self, mode: str) -> list[str]:
        command = [str(self.programs / "sqtt"), "dump", mode, str(self.path)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split(
            "\n"
        )

    def _time_at(self, byte: int) -> int:
        """Returns the clock after the tokens before `byte`, which must lie between two tokens."""
        ends = [*(token.bit for token in self.tokens[1:]), 8 * len(self.data)]
        for token, end in zip(self.tokens, ends, strict=True):
            length = (end - token.bit) // token.count
            if token.bit < 8 * byte <= end and (8 * byte - token.bit) % length == 0:
                return token.time
        raise ValueError(f"byte {byte} of {self.path} does not lie between two tokens")

    def _clock_steps(self, begin: int, end: int) -> list[tuple[int, int]]:
        """Returns the byte of each clock reading, and what a copy of the range adds there."""
        step = self._time_at(end) - self._time_at(begin)
        readings = [token for token in self.tokens if token.name == "timestamp"]
        value_bit = GFX9_VALUE_BIT
        if self.format != "gfx9":
            # Only the reference clock is absolute here, and it has a rate of its own.
            readings = [token for token in readings if "realtime" in token.fields]
            value_bit = RDNA_VALUE_BIT
            if readings and (cycles := readings[-1].time - readings[0].time):
                first, last = (int(readings[i].fields.get("value", "0"), 0) for i in (0, -1))
                step = -(-step * (last - first) // cycles)
        return [(token.bit // 8, step << (value_bit + token.bit % 8)) for token in readings]

    def _write(self, output: Path, size: int, first: bytes, begin: int, end: int) -> None:
        """Writes `first`, copies of the range until `size` is about reached, and what follows."""
        if begin >= end:
            raise ValueError(f"the range {begin}:{end} is empty")
        steps = self._clock_steps(begin, end)
        part, rest = bytearray(self.data[begin:end]), bytearray(self.data[end:])
        steps_in_part = [(byte - begin, amount) for byte, amount in steps if begin <= byte < end]
        copies = max(round((size - len(self.data)) / len(part)), 0)
        with output.open("wb") as file:
            file.write(first)
            for _ in range(copies):
                for byte, amount in steps_in_part:
                    add_at(part, byte, amount)
                file.write(part)
            for byte, amount in steps:
                if byte >= end:
                    add_at(rest, byte - end, copies * amount)
            file.write(rest)

    def _first_instructions(self, start: int) -> Iterator[str]:
        """Yields the opcodes of the wave whose start is the token with that index."""
        wave = self.tokens[start].fields
        keys = ("simd", "slot") if self.format == "gfx9" else ("slot",)
        for token in islice(self.tokens, start, None):
            if token.name in ("inst", "valu", "immed") and all(
                token.fields.get(key, "0") == wave.get(key, "0") for key in keys
            ):
                yield token.fields.get("op", "0") if token.name == "inst" else token.name

    def _idle_wave(self) -> tuple[int, bytes]:
        """Returns a wave that begins as the first traced wave does, and the bit where it goes."""
        waves = [parse_fields(line) for line in self._dump("--waves") if line.startswith("wave ")]
        if not waves:
            raise ValueError(f"{self.path} has no traced wave")
        model = min(waves, key=lambda wave: int(wave["begin"]))
        start = next(
            index
            for index, token in enumerate(self.tokens)
            if token.name.startswith("wave_start")
            and token.time == int(model["begin"])
            and all(token.fields.get(key, "0") == model[key] for key in ("simd", "slot"))
        )
        taken = {int(wave["slot"]) for wave in waves if wave["simd"] == model["simd"]}
        free = set(range(10 if self.format == "gfx9" else 16)) - taken
        if not free:
            raise ValueError(f"{self.path} leaves no slot free for an idle wave")
        fields = self.tokens[start].fields | {"slot": str(min(free))}
        place = f"slot={min(free)}" + (f" simd={model['simd']}" if self.format == "gfx9" else "")
        text = [
            f".format {self.format}",
            "header",
            " ".join([self.tokens[start].name, *map("=".join, fields.items())]),
            " ".join([".run", place, *islice(self._first_instructions(start), 3)]),
        ]
        assembled = subprocess.check_output(
            [self.programs / "sqtt-as"], input="\n".join(text).encode()
        )
        return self.tokens[start].bit, assembled[HEADER_BYTES:]


def add_at(data: bytearray, byte: int, amount: int) -> None:
    """Adds to the little-endian number that begins at `byte`."""
    window = data[byte : byte + 9]
    total = int.from_bytes(window, "little") + amount
    data[byte : byte + len(window)] = total.to_bytes(len(window), "little")

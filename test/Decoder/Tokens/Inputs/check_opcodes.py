"""Usage: check_opcodes.py FORMAT LAST_OPCODE LEFT_OUT...

Decodes a wave that issues opcode N in cycle N, and checks rules that hold whatever
the table of opcodes says.
"""

import re
import subprocess
import sys
from typing import NamedTuple

# The unit that runs an instruction, by the first word of the opcode's name.
CATEGORIES = {
    **{word: word for word in ["salu", "smem", "valu", "flat", "lds", "vmem", "bvh"]},
    **dict.fromkeys(["global", "buffer", "image", "async", "block", "tensor"], "vmem"),
    "wmma": "valu",
}


class Record(NamedTuple):
    is_other_simd: bool
    category: str
    cycles: int


def assemble(trace_format: str, opcodes: list[int], double_rate: int) -> bytes:
    lines = [f".format {trace_format}", f"header dp={double_rate}", "wave_start"]
    for opcode in range(opcodes[-1] + 1):
        lines += [f"inst op={opcode}"] * (opcode in opcodes) + [".wait 1"]
    return subprocess.check_output(["sqtt-as"], input="\n".join([*lines, ""]).encode())


def dump(trace: bytes, *flags: str) -> str:
    command = ["sqtt", "dump", *flags, "-"]
    return subprocess.run(command, input=trace, capture_output=True, check=True).stdout.decode()


def records_by_cycle(listing: str) -> dict[int, Record]:
    pattern = r"(inst|other_simd) time=(\d+) .*category=(\w+) .*(?:duration|cycles)=(\d+)"
    records: dict[int, Record] = {}
    for kind, cycle, category, cycles in re.findall(pattern, listing):
        assert int(cycle) not in records, f"opcode {cycle} has two records"
        records[int(cycle)] = Record(kind == "other_simd", category, int(cycles))
    return records


def anomaly_count(listing: str, kinds: str) -> int:
    return sum(map(int, re.findall(rf"kind=(?:{kinds}) count=(\d+)", listing)))


def check(trace_format: str, opcodes: list[int]) -> None:
    trace = assemble(trace_format, opcodes, double_rate=2)
    printed = re.findall(r"^inst .*op=(\w+)", dump(trace, "--tokens"), re.MULTILINE)
    names = dict(zip(opcodes, printed, strict=True))
    listing = dump(trace, "--instructions", "--records")
    records = records_by_cycle(listing)
    # Of the opcodes that share a name, only the first has it as a token; its record always has.
    for cycle, name in re.findall(r"inst time=(\d+) .* op=(\w+)", listing):
        names[int(cycle)] = name

    assert records.keys() <= set(opcodes), "a record is in a cycle in which nothing was issued"
    without_record = anomaly_count(listing, "unknown_opcode|dropped_record")
    assert len(records) + without_record == len(opcodes), "an opcode is lost, or counted twice"

    for opcode, record in records.items():
        name = names[opcode]
        assert record.cycles > 0, name
        assert record.is_other_simd == name.startswith("other_") or name.isdigit(), name
        # Formats differ on which of the two units has the stack of a ray's traversal.
        if name != "lds_bvh":
            unit = name.removeprefix("other_").split("_")[0]
            assert CATEGORIES.get(unit, record.category) == record.category, name

    slow_trace = assemble(trace_format, opcodes, double_rate=6)
    slow_records = records_by_cycle(dump(slow_trace, "--instructions", "--records"))
    slowed = [opcode for opcode in records if slow_records[opcode] != records[opcode]]
    # On gfx1250, double precision has a fixed cost.
    assert bool(slowed) == (trace_format != "gfx1250"), f"the header's rate slows {slowed}"
    for opcode in slowed:
        assert records[opcode].category == "valu", names[opcode]
        assert slow_records[opcode].cycles == 16 * records[opcode].cycles, names[opcode]


if __name__ == "__main__":
    last, *left_out = map(int, sys.argv[2:])
    check(sys.argv[1], [opcode for opcode in range(last + 1) if opcode not in left_out])

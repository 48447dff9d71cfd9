"""Writes an .rgp file from traces and code objects."""

import argparse
import hashlib
import struct
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("output", type=Path)
parser.add_argument("--trace", nargs=3, action="append", default=[], help="file, engine, unit")
parser.add_argument("--object", type=Path, action="append", default=[])
parser.add_argument("--load", nargs=2, action="append", default=[], help="file or hash, base")
parser.add_argument("--version", type=int, default=1)
arguments = parser.parse_args()

data = bytearray(struct.pack("<4s4I36x", b"B00P", arguments.version, 6, 0, 56))


def add_chunk(kind, index, body):
    data.extend(struct.pack("<BB6xi4x", kind, index, 16 + len(body)) + body)


def hash_of(name):
    """Mesa's is given as two numbers. tinygrad's comes from the object's bytes."""
    if ":" in name:
        return struct.pack("<2Q", *(int(word, 0) for word in name.split(":")))
    return hashlib.md5(Path(name).read_bytes()).digest()[:8] * 2


add_chunk(200, 0, b"of no known type")
for index, (name, engine, unit) in enumerate(arguments.trace):
    trace = Path(name).read_bytes()
    add_chunk(1, index, struct.pack("<4i", int(engine), 0, 0, int(unit)))
    add_chunk(2, index, struct.pack("<2i", len(data) + 24, len(trace)) + trace)

loads = [struct.pack("<8xQ16s8x", int(base, 0), hash_of(name)) for name, base in arguments.load]
add_chunk(10, 0, struct.pack("<4I", len(data), 0, 40, len(loads)) + b"".join(loads))

objects = b""
for path in arguments.object:
    elf = path.read_bytes()
    elf += bytes(-len(elf) % 4)
    objects += struct.pack("<I", len(elf)) + elf
add_chunk(9, 0, struct.pack("<4I", len(data), 0, len(objects), len(arguments.object)) + objects)
arguments.output.write_bytes(data)

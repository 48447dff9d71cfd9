"""Compresses bundles in a given version and method, and lays them out as a linker does."""

import hashlib
import struct
import sys
import zlib
from pathlib import Path


def zstd_frame(data: bytes) -> bytes:
    """Stored blocks, and a last one that repeats a zero, so that the frame ends like padding."""
    blocks = [data[start : start + 1000] for start in range(0, len(data), 1000)]
    frame = struct.pack("<IBI", 0xFD2FB528, 0xA0, len(data) + 5)
    frame += b"".join((len(block) << 3).to_bytes(3, "little") + block for block in blocks)
    return frame + (5 << 3 | 3).to_bytes(3, "little") + b"\0"


def compressed(bundle: bytes, version: int, method: str) -> bytes:
    whole = bundle + bytes(5)
    packed = zstd_frame(bundle) if method == "zstd" else zlib.compress(whole)
    sizes = {
        1: struct.pack("<I", len(whole)),
        2: struct.pack("<II", 24 + len(packed), len(whole)),
    }.get(version, struct.pack("<QQ", 32 + len(packed), len(whole)))
    start = b"CCOB" + struct.pack("<HH", version, method == "zstd")
    return start + sizes + hashlib.md5(whole).digest()[:8] + packed


if __name__ == "__main__":
    version, method, *paths = sys.argv[1:]
    for path in paths:
        piece = compressed(Path(path).read_bytes(), int(version), method)
        sys.stdout.buffer.write(piece + bytes(-len(piece) % 4096))

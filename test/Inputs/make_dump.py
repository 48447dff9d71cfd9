"""Usage: make_dump.py [FIELD=NUMBER...] > FILE

Writes a dump of counters as docs/reference/profile-format.md describes it.

Its function has a loop that tests at the top, with an `if` in its body.
"""

import struct
import sys

FIELDS = {"version": 1, "bits": 0, "size": None, "cells": 12, "counters": 3, "trips": 640, "to": 1}
BACK, SKIPS_BODY = 1, 2


def words(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def text(string):
    return words(len(string.encode())) + string.encode()


def dump(version, bits, size, cells, counters, trips, to):
    # The line, counter, branch and successors of each block.
    blocks = [
        (1, 1, 0, [4 * to]),
        (2, 0, 1, [4 * 2, 4 * 5 + SKIPS_BODY]),
        (3, 0, 2, [4 * 3, 4 * 4]),
        (4, 3, 0, [4 * 4]),
        (5, 2, 0, [4 * 1 + BACK]),
        (6, 0, 0, []),
    ]
    body = struct.pack("<12Q", 0, 64, trips // 4, trips - trips // 4, 9, 0, 0, 0, 0, 0, 7, 3)
    body += words(1) + text("/src/café noir.hip") + words(1) + text("_Z4walkPi")
    body += struct.pack("<Q", 77) + words(counters, 2, 0, 0, len(blocks))
    for line, counter, branch, successors in blocks:
        body += words(1, line, 1, line, counter, branch, len(successors), *successors)
    body += bytes(-len(body) % 8)
    size = 32 + len(body) if size is None else size
    return b"SQTTPROF" + struct.pack("<IIQQ", version, bits, size, cells) + body


if __name__ == "__main__":
    overrides = {name: int(value, 0) for name, value in (word.split("=") for word in sys.argv[1:])}
    sys.stdout.buffer.write(dump(**FIELDS | overrides))

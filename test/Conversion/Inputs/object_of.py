"""Writes the bytes of the first object of the gpu.binary on standard input."""

import re
import sys

text = re.search(
    rb'(?:bin = |assembly = |offload = |, )"((?:[^"\\]|\\.)*)">\]?', sys.stdin.buffer.read()
)[1]
escape = rb"\\([0-9A-F]{2}|\\)"
sys.stdout.buffer.write(
    re.sub(escape, lambda m: b"\\" if m[1] == b"\\" else bytes([int(m[1], 16)]), text)
)

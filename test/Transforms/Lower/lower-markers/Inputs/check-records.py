"""Run the functions of address-records.ll, and compare their words with the format."""

import random
import sys
from pathlib import Path

sys.path.insert(0, sys.argv[1])
from wave_walker import wave_for

ASSEMBLY = Path(sys.argv[2]).read_text()
LLVM_MAJOR = int(sys.argv[3])
SIZE = int(sys.argv[4])
RANDOM = random.Random(SIZE)
EXEC = RANDOM.getrandbits(SIZE) & ~1
# Where stack accesses are buffer instructions, s0 to s3 hold their descriptor.
USES_S0 = "gfx906" in ASSEMBLY or "gfx10" in ASSEMBLY
# LLVM 19 also passes arguments in s6 and s7.
LATER_SGPRS = [16, 17, 18, 19, 20] if LLVM_MAJOR >= 20 else [6, 7, 16, 17, 18]
ARGUMENT_SGPRS = LATER_SGPRS if USES_S0 else [0, 1, 2, 3, *LATER_SGPRS]


def lanes(*choices):
    return [RANDOM.choice(choices) if choices else RANDOM.getrandbits(32) for _ in range(SIZE)]


def start(marker_id, mask=EXEC):
    return [marker_id << 2, mask & 0xFFFFFFFF, mask >> 32]


def mask_of(flags):
    return EXEC & sum(bool(flag) << lane for lane, flag in enumerate(flags))


def check(function, expected, vectors, scalars=()):
    wave = wave_for(ASSEMBLY, SIZE, EXEC)
    wave.vectors.update({f"v{n}": list(values) for n, values in enumerate(vectors)})
    wave.scalars.update({f"s{ARGUMENT_SGPRS[n]}": value for n, value in enumerate(scalars)})
    words = wave.walk(ASSEMBLY, function)
    assert words == expected, f"{function}: sent {words}, expected {expected}"


def pairs(low, high, addend):
    addresses = ((hi << 32 | lo) + addend for lo, hi in zip(low, high, strict=True))
    return [part & 0xFFFFFFFF for address in addresses for part in (address, address >> 32)]


a, b = lanes(), lanes()
check("pointer", start(1) + pairs(a, b, 0), [a, b])
near_carry = lanes(0, 63, 64, 0xFFFFFFFF)
check("pointer_and_constant", start(2) + pairs(near_carry, b, -64), [near_carry, b])
check("lds", start(3) + [(x + 1024) & 0xFFFFFFFF for x in a], [a])
check("raw_buffer", [*start(4), 11, 22, 55, *a], [a], [11, 22, 33, 44, 55])
check("struct_buffer", [*start(5), 11, 22, 12, *b, *a], [a, b], [11, 22, 33, 44])

shared = [lanes(1, 2), lanes(3, 4), lanes(5, 6)]
keys = list(zip(*shared, strict=True))
records = []
for key in dict.fromkeys(key for lane, key in enumerate(keys) if EXEC >> lane & 1):
    records += [*start(6, mask_of(other == key for other in keys)), *key, *a]
check("scattered", records, [*shared, a])

flags = lanes(0, 1)
check("masked", start(7, mask_of(flags)) + a, [a, flags])

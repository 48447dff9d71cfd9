"""The narrow floats as NumPy arrays of their bits, written from their definitions."""

from typing import NamedTuple

import numpy as np


class Format(NamedTuple):
    exponent_bits: int
    fraction_bits: int
    bias: int

    @property
    def bits(self):
        return 1 + self.exponent_bits + self.fraction_bits

    def decode(self, codes):
        codes = np.asarray(codes, np.int64)
        magnitude = codes % (1 << self.bits - 1)
        exponent, fraction = np.divmod(magnitude, 1 << self.fraction_bits)
        significand = (exponent > 0) + fraction / (1 << self.fraction_bits)
        size = significand * 2.0 ** (np.maximum(exponent, 1) - self.bias)
        return np.where(codes == magnitude, size, -size)

    def random(self, generator, shape, least=0.0, most=4.0):
        """Codes of finite numbers whose sizes are 0, or between the two limits."""
        codes = np.arange(1 << self.bits)
        sizes, magnitude = abs(self.decode(codes)), codes % (1 << self.bits - 1)
        fits = (least <= sizes) & (sizes <= most) & (magnitude > 0) | (codes == 0)
        return generator.choice(codes[fits], shape)


FORMATS = {
    "f16": Format(5, 10, 15),
    "bf16": Format(8, 7, 127),
    "fp8": Format(4, 3, 7),
    "bf8": Format(5, 2, 15),
    # gfx942 has these two in place of the two above.
    "fp8-fnuz": Format(4, 3, 8),
    "bf8-fnuz": Format(5, 2, 16),
    "fp6": Format(2, 3, 1),
    "bf6": Format(3, 2, 3),
    "fp4": Format(2, 1, 1),
}


def format_on(processor, name):
    return FORMATS[f"{name}-fnuz" if processor == "gfx942" and name in ("fp8", "bf8") else name]


def random_matrix(generator, processor, name, shape):
    """Return what memory holds, with one code in each element, and the numbers."""
    if name in ("f32", "f64"):
        stored = generator.uniform(-2, 2, shape).astype(f"f{int(name[1:]) // 8}")
    elif name == "i8":
        stored = generator.integers(-128, 128, shape, np.int8)
    else:
        kind = format_on(processor, name)
        codes = kind.random(generator, shape, least=1 / 8)
        return codes.astype(np.uint16 if kind.bits == 16 else np.uint8), kind.decode(codes)
    return stored, stored.astype(np.float64)


def pack_nibbles(codes, axis=-1):
    """Two neighbours share a byte, with the first in its low half."""
    moved = np.moveaxis(codes, axis, -1)
    return np.moveaxis(moved[..., 0::2] | moved[..., 1::2] << 4, -1, axis)

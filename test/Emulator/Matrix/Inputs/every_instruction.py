"""Run each matrix instruction that LLVM knows, plain and with modifiers, and compare with NumPy."""

import re
import sys
from functools import partial
from pathlib import Path

import layouts
import numpy as np
from assembly import assemble, lanes_of, target_flags
from formats import FORMATS, format_on
from launch import Failure, call, check_all, compare, run

MIXED_TYPES = ["fp8", "bf8", "fp6", "bf6", "fp4"]
# The first register of each operand. Each lane has a row of 96 words for them in memory.
FIRST = {"a": 8, "b": 16, "index": 24, "a_scale": 25, "b_scale": 26, "c": 32, "d": 64}
WORDS = 96
GENERATOR = np.random.default_rng(1)


def mnemonics_of(target):
    """Try each opcode of the encoding that matrix instructions have."""
    prefix = 0xD380 if target.startswith("gfx9") else 0xCC00
    sources = 256 | 256 << 9 | 256 << 18 | (0 if target.startswith("gfx9") else 3 << 27)
    words = (sources << 32 | (prefix + opcode) << 16 for opcode in range(128))
    high = 0 if target.startswith("gfx9") else 1 << 14
    text = "".join(f"{list((word | high).to_bytes(8, 'little'))}\n" for word in words)
    listing = call("llvm-mc", "--disassemble", *target_flags(target), input=text, may_fail=True)
    names = re.findall(r"v_(?:s?mfmac?|s?wmmac?)_\w+_\d+x\w+", listing)
    return names + [name.replace("mfma", "mfma_scale") for name in names if "f8f6f4" in name]


def bits_of(name):
    return int(re.search(r"\d+", name)[0])


def packed(codes, bits):
    """The words of each lane, which hold the low bits of its codes one after another."""
    spread = codes.astype(np.uint64)[..., None] >> np.arange(bits, dtype=np.uint64) & 1
    flat = spread.reshape(len(codes), -1).astype(np.uint8)
    flat = np.pad(flat, ((0, 0), (0, -flat.shape[1] % 32)))
    return np.packbits(flat, axis=1, bitorder="little").view(np.uint32)


class Instruction:
    """One instruction with random operands, and with random modifiers if it is varied."""

    def __init__(self, target, mnemonic, is_varied):
        self.processor, self.mnemonic, self.is_varied = target.split("-")[0], mnemonic, is_varied
        self.lanes = lanes_of(target)
        self.generation = 9 if target.startswith("gfx9") else int(target[3:5])
        result, side, k, factors = re.search(
            r"_([a-z]+\d+)_(\d+)x\d+x(\d+)_?(?:\d+b_)?(\w+?)(?:_1k)?$", mnemonic
        ).groups()
        self.side, self.k, self.is_sparse = int(side), int(k), mnemonic.startswith("v_s")
        self.modifiers = []
        left, _, right = factors.partition("_")
        if factors == "f8f6f4":
            left, right = (MIXED_TYPES[self.choose(name, 5)] for name in ("cbsz", "blgp"))
        self.types = {"a": left, "b": right or left, "d": result}
        self.bits = {role: bits_of(name) for role, name in self.types.items()}
        # A lane of a product with several blocks holds a whole row, which is short.
        has_blocks = self.k == {32: 1, 16: 4, 8: 4}.get(self.bits["a"]) or (
            self.k == 2 and left == "bf16"
        )
        is_old_bfloat = self.processor == "gfx90a" and mnemonic.endswith("x4bf16")
        self.blocks = 64 // self.side if has_blocks and not is_old_bfloat else 1
        if left == "f64" and self.side == 4:
            self.blocks = 4
        self.registers = GENERATOR.integers(0, 1 << 32, (self.lanes, WORDS), np.uint32)
        self.counts = {}
        self.sum_stride, self.sum_shift = self.bits["d"], 0
        self.expected = self.fill_operands()

    def choose(self, name, count):
        """Give the modifier a value below the count."""
        value = int(GENERATOR.integers(count)) if self.is_varied else 0
        self.modifiers += [f"{name}:{value}"] * bool(value)
        return value

    def choose_flags(self, name, *allowed):
        flags = [int(GENERATOR.integers(2)) * self.is_varied * may for may in allowed]
        self.modifiers += [f"{name}:{flags}"] * any(flags)
        return flags

    def random(self, role, shape, is_signed=True):
        """Return codes and the numbers that they stand for."""
        name, bits = self.types[role], self.bits[role]
        if name[0] == "i":
            codes = GENERATOR.integers(0, 1 << bits, shape)
            return codes, codes - (codes >> bits - 1 << bits) * is_signed
        if bits < 32:
            kind = format_on(self.processor, name)
            codes = kind.random(GENERATOR, shape, most=30)
            return codes, kind.decode(codes)
        numbers = GENERATOR.uniform(-9, 9, shape).astype(f"f{bits // 8}")
        codes = numbers.view(f"u{bits // 8}")
        return codes, (codes >> 13 << 13).view(np.float32) if name == "xf32" else numbers

    def store(self, role, words):
        self.counts[role] = words.shape[1]
        self.registers[:, FIRST[role] : FIRST[role] + words.shape[1]] = words

    def spread(self, stored, slots):
        """Put the two stored elements of each four where a new index says."""
        sets = 32 // slots
        chosen = self.choose("abid" if self.generation == 9 else "index_key", sets)
        pairs = np.sort(GENERATOR.random((self.lanes, slots // 4 * sets, 4)).argsort()[..., :2])
        self.store("index", packed(pairs.reshape(self.lanes, -1), 2))
        dense = np.zeros((self.lanes, slots // 4, 4))
        own = pairs[:, chosen * slots // 4 : (chosen + 1) * slots // 4]
        np.put_along_axis(dense, own, stored.reshape(own.shape), axis=2)
        return dense.reshape(self.lanes, slots)

    def factor(self, role, signs, is_signed, lane_sources):
        """Fill the registers of A or B, and return its blocks of lines."""
        places = layouts.factor_places(self, role)
        slots = places[0].shape[1]
        is_sparse = self.is_sparse and role == "a"
        codes, numbers = self.random(role, (self.lanes, slots // (1 + is_sparse)), is_signed)
        # Lanes that hold the same elements as lower ones are copies on gfx11, and else unused.
        used = self.blocks * self.side * self.k // slots
        if self.generation == 11:
            codes, numbers = (np.resize(each[:used], each.shape) for each in (codes, numbers))
        self.store(role, packed(codes, self.bits[role]))
        numbers = numbers[lane_sources] * np.resize(signs, numbers.shape[1])
        numbers = self.spread(numbers, slots) if is_sparse else numbers
        matrix = np.full((self.blocks, self.side, self.k), np.nan)
        matrix[tuple(each[:used] for each in places)] = numbers[:used]
        return matrix

    def scales(self, role, byte):
        exponents = GENERATOR.integers(125, 130, (self.lanes, 4))
        self.store(role, packed(exponents, 8))
        return np.repeat(2.0 ** (exponents[:, byte] - 127).reshape(-1, self.side).T, 32, axis=1)

    def addend(self):
        if self.generation == 11 and self.bits["d"] == 16:
            self.sum_stride, self.sum_shift = 32, 16 * self.choose_flags("op_sel", 0, 0, 1)[2]
            self.modifiers.sort(key=lambda text: not text.startswith("op_sel"))
        places = layouts.sum_places(self)
        codes, numbers = self.random("d", places[0].shape)
        words = packed(codes.astype(np.uint64) << self.sum_shift, self.sum_stride)
        self.store("c", words)
        self.store("d", words if self.is_sparse else ~words)
        return numbers.astype(np.float64)

    def negations(self):
        """The flags for the even and for the odd elements of A and B, and for C."""
        if self.generation == 9:
            may = self.types["a"] == "f64" and self.processor != "gfx90a"
            flags = self.choose_flags("neg", may, may, may)
            return flags, [*flags[:2], 0]
        is_integer, are_halves = self.types["d"] == "i32", self.bits["a"] == 16
        of_c = not is_integer and not self.is_sparse
        low = self.choose_flags("neg_lo", *[is_integer or are_halves] * 2, of_c)
        return low, self.choose_flags("neg_hi", are_halves, are_halves, of_c)

    def fill_operands(self):
        """Return what each lane and slot of D must hold."""
        low, high = self.negations()
        lanes = b_lanes = np.arange(self.lanes)
        blocks = np.arange(self.blocks)
        if self.blocks > 1 and self.types["a"] != "f64":
            size = 1 << self.choose("cbsz", self.blocks.bit_length())
            blocks = blocks // size * size + self.choose("abid", size)
            patterns = [lanes, lanes % 32, lanes % 32 + 32, (lanes + 16) % 64]
            patterns += [lanes % 16 + first for first in range(0, 64, 16)]
            b_lanes = patterns[self.choose("blgp", 8)]
        # For integers, the flag says that they have a sign.
        has_sign_flags = self.types["a"].startswith("iu")
        a, b = (
            self.factor(role, [1], low[n], sources)
            if has_sign_flags
            else self.factor(role, [(-1) ** low[n], (-1) ** high[n]], True, sources)
            for n, (role, sources) in enumerate([("a", lanes), ("b", b_lanes)])
        )
        if "_scale" in self.mnemonic:
            ones, twos = (self.choose_flags(name, 1, 1, 0) for name in ("op_sel", "op_sel_hi"))
            self.modifiers += ["op_sel_hi:[0,0,0]"] * (not any(twos))
            self.modifiers.sort(key=lambda text: not text.startswith("op_sel"))
            a *= self.scales("a_scale", ones[0] + 2 * twos[0])
            b *= self.scales("b_scale", ones[1] + 2 * twos[1])
        c = self.addend()
        c = (abs(c) if high[2] else c) * (-1) ** low[2]
        sums = (a[blocks] @ b.swapaxes(1, 2))[layouts.sum_places(self)] + c
        if has_sign_flags and self.is_varied:
            self.modifiers.append("clamp")
            return sums.clip(-(1 << 31), (1 << 31) - 1)
        return sums.astype(np.int64).astype(np.int32) if self.types["d"] == "i32" else sums

    def text(self):
        def registers(role):
            first, last = FIRST[role], FIRST[role] + self.counts[role] - 1
            return f"v[{first}:{last}]"

        roles = ["d", "a", "b", "index" if self.is_sparse else "c"]
        roles += ["a_scale", "b_scale"] * ("_scale" in self.mnemonic)
        modifiers = sorted(self.modifiers, key=lambda text: not text.startswith("index_key"))
        return " ".join([self.mnemonic, ", ".join(map(registers, roles)), *modifiers])

    def check(self, registers):
        words = np.ascontiguousarray(registers[:, FIRST["d"] : FIRST["d"] + self.counts["d"]])
        name = self.types["d"]
        if name in FORMATS:
            halves = words.view(np.uint16)[:, self.sum_shift // 16 :: self.sum_stride // 16]
            actual, tolerance = FORMATS[name].decode(halves), 2.0 ** -FORMATS[name].fraction_bits
        else:
            actual = words.view(f"{name[0]}{self.bits['d'] // 8}")
            tolerance = {"i32": 0, "f32": 1e-7, "f64": 1e-15}[name]
        try:
            compare(actual, self.expected.astype(np.float64), tolerance)
        except Failure as why:
            raise Failure(f"{self.text()}: {why}") from None


def check_target(target, folder):
    mnemonics = mnemonics_of(target)
    cases = [
        Instruction(target, mnemonic, is_varied=turn > 0)
        for mnemonic in mnemonics
        for turn in range(16 if "f8f6f4" in mnemonic else 4)
    ]
    wait = "s_wait_idle" if target.startswith("gfx12") else "s_waitcnt 0"
    lines = ["s_load_dwordx2 s[2:3], s[0:1], 0", f"v_mul_u32_u24 v0, {4 * WORDS}, v0", wait]
    add = "v_add_u32" if target.startswith("gfx9") else "v_add_nc_u32"
    for case in cases:
        lines += [f"global_load_dwordx4 v[{n}:{n + 3}], v0, s[2:3] offset:{4 * n}"
                  for n in range(FIRST["a"], WORDS, 4)]  # fmt: skip
        lines += ["s_wait_loadcnt 0" if target.startswith("gfx12") else wait, case.text()]
        lines += ["s_nop 15", "s_nop 3"]
        lines += [f"global_store_dwordx4 v0, v[{n}:{n + 3}], s[2:3] offset:{4 * n}"
                  for n in range(FIRST["d"], WORDS, 4)]  # fmt: skip
        lines.append(f"{add} v0, {4 * WORDS * case.lanes}, v0")
    folder.mkdir(parents=True, exist_ok=True)
    code_object = assemble(target, {"k": lines}, folder / "k.hsaco")
    registers = np.array([case.registers for case in cases])
    results = run(code_object, folder, [registers], f"--group-size={lanes_of(target)}")[0]
    for case, result in zip(cases, results, strict=True):
        case.check(result)
    return f"{len(mnemonics)} instructions are right"


if __name__ == "__main__":
    folder, *targets = sys.argv[1:]
    check_all((name, partial(check_target, name, Path(folder, name))) for name in targets)

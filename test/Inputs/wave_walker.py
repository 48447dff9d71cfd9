#!/usr/bin/env python3
"""Follow one wave through AMDGPU assembly, and report what it sends to the trace.

It serves where sqtt-run cannot: for processors that are not emulated, for functions that are no
kernels, for any hardware ids, and under older versions of LLVM.

It models the scalar instructions and lane reads that markers are made of, and nothing
else: any other instruction makes its result unknown. A branch on an unknown
value, or a trace instruction too soon after a write of M0, is an error.
"""

import argparse
import operator
import re
import sys
from collections.abc import Callable
from functools import reduce

WORD = 0xFFFFFFFF
STEP_LIMIT = 1_000_000
# Later generations rename instructions without changing them.
ALIASES = {
    "s_add_co_u32": "s_add_u32",
    "s_add_co_ci_u32": "s_addc_u32",
    "s_and_not1_b32": "s_andn2_b32",
    "s_and_not1_b64": "s_andn2_b64",
    "s_ctz_i32_b32": "s_ff1_i32_b32",
    "s_ctz_i32_b64": "s_ff1_i32_b64",
    "s_set_pc_i64": "s_setpc_b64",
}
HARDWARE_REGISTERS = {"HW_ID": 4, "HW_ID1": 23, "HW_ID2": 24, "SHADER_CYCLES_LO": 29}
LOGIC: dict[str, Callable[[int, int], int]] = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "andn2": lambda a, b: a & ~b,
    "lshl": lambda a, b: a << (b & 31),
    "lshr": lambda a, b: a >> (b & 31),
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lg": operator.ne,
    "lt": operator.lt,
}
IN_LANES = re.compile(r"v_(dual_)?(mov|xor)_b32")
WITHOUT_RESULT = re.compile(r"s_(wait|delay|nop|clause|sendmsg|barrier|set)|\w+_(store|write)")


class WalkError(Exception):
    """The code does something that a wave must not, or that cannot be followed."""


def register_names(operand: str) -> list[str]:
    if span := re.fullmatch(r"([sv])\[(\d+):(\d+)\]", operand):
        return [f"{span[1]}{n}" for n in range(int(span[2]), int(span[3]) + 1)]
    return [f"{operand}_lo", f"{operand}_hi"] if operand in ("vcc", "exec") else [operand]


def parse(assembly: str) -> tuple[list[tuple[str, list[str]]], dict[str, int]]:
    """Return the instructions with their operands, and the index of each label."""
    program: list[tuple[str, list[str]]] = []
    labels = {}
    for raw in assembly.splitlines():
        line = raw.partition(";")[0].strip()
        if line.endswith(":"):
            labels[line[:-1]] = len(program)
        elif re.match(r"[a-z]+_\w+(\s|$)", line):
            opcode, _, rest = line.partition(" ")
            opcode = re.sub(r"_e(32|64)$", "", opcode)
            operands = re.findall(r"hwreg\(.*\)|[^,\s]+", rest)
            program.append((ALIASES.get(opcode, opcode), operands))
    return program, labels


class Wave:
    def __init__(self, size: int, m0_wait: int, exec_mask: int = -1) -> None:
        self.size = size
        self.m0_wait = m0_wait
        self.scalars: dict[str, int | None] = {}
        self.vectors: dict[str, list[int | None]] = {}
        self.hardware: dict[int, int] = {}
        self.scc: bool | None = None
        self.since_m0 = STEP_LIMIT
        self.words: list[int | None] = []
        self.write("exec", exec_mask & ((1 << size) - 1))

    def read(self, operand: str, lane: int = 0) -> int | None:
        if re.fullmatch(r"-?(0x[0-9a-f]+|\d+)", operand):
            return int(operand, 0) & WORD
        value = 0
        for index, name in enumerate(register_names(operand)):
            part = self.vectors[name][lane] if name in self.vectors else self.scalars.get(name)
            if part is None:
                return None
            value |= part << (32 * index)
        return value

    def write(self, operand: str, value: int | None) -> None:
        for index, name in enumerate(register_names(operand)):
            self.vectors.pop(name, None)
            self.scalars[name] = None if value is None else value >> (32 * index) & WORD
        if operand == "m0":
            self.since_m0 = -1

    def active_lanes(self) -> list[int]:
        mask = self.read("exec")
        if mask is None:
            raise WalkError("EXEC is unknown")
        return [lane for lane in range(self.size) if mask >> lane & 1]

    def lane_result(self, opcode: str, sources: list[str], lane: int) -> int | None:
        values = [self.read(source, lane) for source in sources]
        known = [value for value in values if value is not None]
        return (
            reduce(operator.xor, known) if IN_LANES.fullmatch(opcode) and known == values else None
        )

    def run_in_lanes(self, words: list[str]) -> None:
        # A dual instruction has two halves, with "::" between them. gfx1250 writes the
        # exclusive or of a half as a truth table.
        text = re.sub(r"bitop2(_b32 \S+ \S+ \S+) bitop3:0x14", r"xor\1", " ".join(words))
        halves = [half.split() for half in text.split("::")]
        self.vectors |= {
            to: [self.lane_result(opcode, sources, lane) for lane in range(self.size)]
            for opcode, to, *sources in halves
        }

    def run_vector(self, opcode: str, operands: list[str]) -> int | None:
        if opcode == "v_readfirstlane_b32":
            return self.read(operands[1], self.active_lanes()[0])
        if opcode == "v_readlane_b32":
            lane = self.read(operands[2])
            return None if lane is None else self.read(operands[1], lane % self.size)
        if (how := re.fullmatch(r"v_cmp_(\w+)_u32", opcode)) and how[1] in COMPARISONS:
            mask = 0
            for lane in self.active_lanes():
                a, b = self.read(operands[1], lane), self.read(operands[2], lane)
                if a is None or b is None:
                    return None
                mask |= COMPARISONS[how[1]](a, b) << lane
            return mask
        return None

    def run_scalar(self, opcode: str, operands: list[str]) -> int | None:
        name = opcode.split("_")[1]
        if name == "getreg":
            register, offset, width = operands[1][6:-1].split(", ")
            register = re.sub(r"HW_REG_(WAVE_)?", "", register)
            value = self.hardware.get(HARDWARE_REGISTERS.get(register) or int(register), 0)
            return value >> int(offset) & ((1 << int(width)) - 1)
        if opcode == "s_get_shader_cycles_u64":
            return self.hardware.get(HARDWARE_REGISTERS["SHADER_CYCLES_LO"], 0)
        if name in ("mov", "ff1"):
            source = self.read(operands[1])
            if name == "mov" or source is None:
                return source
            return (source & -source).bit_length() - 1
        if name in ("load", "movk"):
            return None

        carry, self.scc = self.scc, None
        a, b = (self.read(operand) for operand in operands[-2:])
        if a is None or b is None:
            return None
        if name in LOGIC:
            result = LOGIC[name](a, b) & ((1 << int(opcode[-2:])) - 1)
            self.scc = result != 0
            return result
        if opcode == "s_add_u32" or (opcode == "s_addc_u32" and carry is not None):
            result = a + b + (name == "addc" and bool(carry))
            self.scc = result > WORD
            return result
        if name == "bitcmp1":
            self.scc = bool(a >> b & 1)
        elif name == "cmp" and opcode.split("_")[2] in COMPARISONS:
            self.scc = COMPARISONS[opcode.split("_")[2]](a, b)
        return None

    def step(self, opcode: str, operands: list[str]) -> None:
        if opcode == "s_ttracedata":
            if self.since_m0 < self.m0_wait:
                raise WalkError(f"s_ttracedata only {self.since_m0} wait states after M0's write")
            self.words.append(self.read("m0"))
        elif opcode == "s_ttracedata_imm":
            self.words.append(int(operands[0], 0) & 0xFF)
        elif opcode == "s_nop":
            self.since_m0 += int(operands[0], 0)
        elif IN_LANES.fullmatch(opcode) or opcode.startswith("v_dual_"):
            self.run_in_lanes([opcode, *operands])
        elif re.match(r"s_(bit)?cmp", opcode):
            self.run_scalar(opcode, operands)
        elif operands and not WITHOUT_RESULT.match(opcode):
            unit = self.run_scalar if opcode.startswith("s_") else self.run_vector
            self.write(operands[0], unit(opcode, operands))
        self.since_m0 += 1

    def walk(self, assembly: str, function: str) -> list[int | None]:
        program, labels = parse(assembly)
        if function not in labels:
            raise WalkError(f"there is no function {function}")
        index = labels[function]
        for _ in range(STEP_LIMIT):
            opcode, operands = program[index]
            index += 1
            if opcode in ("s_endpgm", "s_setpc_b64"):
                return self.words
            if opcode.startswith("s_cbranch"):
                if self.scc is None or "scc" not in opcode:
                    raise WalkError(f"{opcode} {operands[0]} depends on an unknown value")
                if self.scc == opcode.endswith("1"):
                    index = labels[operands[0]]
            else:
                self.step(opcode, operands)
        raise WalkError(f"{function} did not end within {STEP_LIMIT} instructions")


def wave_for(assembly: str, size: int | None = None, exec_mask: int = -1) -> Wave:
    """Return a wave of the processor that the assembly names."""
    is_gfx9 = bool(re.search(r"\.amdgcn_target .*gfx9", assembly))
    return Wave(size or (64 if is_gfx9 else 32), 1 if is_gfx9 else 4, exec_mask)


def preset(wave: Wave, setting: str) -> None:
    name, _, text = setting.partition("=")
    if name.startswith("hwreg"):
        wave.hardware[int(name[5:])] = int(text, 0)
    elif name.startswith("v"):
        first, stride, period = (int(part, 0) for part in [*text.split(":"), "0", "0"][:3])
        lanes = (lane % period if period else lane for lane in range(wave.size))
        wave.vectors[name] = [(first + stride * lane) & WORD for lane in lanes]
    else:
        wave.write(name, int(text, 0))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("function", help="where the wave starts; assembly is on standard input")
    parser.add_argument(
        "settings",
        nargs="*",
        metavar="REGISTER=VALUE",
        help="s4=7, exec=0xff, hwreg23=0x400, or v0=FIRST[:STRIDE[:PERIOD]] for the lanes",
    )
    parser.add_argument("--wave", type=int, choices=(32, 64), help="default: the processor's")
    args = parser.parse_intermixed_args()
    assembly = sys.stdin.read()
    wave = wave_for(assembly, args.wave)
    try:
        for setting in args.settings:
            preset(wave, setting)
        sent = wave.walk(assembly, args.function)
    except WalkError as error:
        print(f"wave_walker: error: {error}", file=sys.stderr)
        return 1
    words = ("?" if word is None else f"{word:x}" for word in sent)
    print(f"{len(sent)} words:", *words, "end")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""Let llc put wait states between pairs of instructions, and see that sqtt-run needs just those."""

import re
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

from assembly import assemble, lanes_of, target_flags
from launch import Failure, call, check_all


def vgprs(first, count=1):
    return "$" + "_".join(f"vgpr{n}" for n in range(first, first + count))


class Product(NamedTuple):
    """LLVM's name, the registers of D, A and B, and the operands after those, around C."""

    opcode: str
    sum_size: int
    a_size: int
    b_size: int
    operands: str = "{a}, {b}, {c}, 0, 0, 0, implicit $mode"

    def mir(self, d, a=96, c=None):
        result, addend = (vgprs(first, self.sum_size) for first in (d, d if c is None else c))
        sources = {"a": vgprs(a, self.a_size), "b": vgprs(112, self.b_size), "c": addend}
        return f"{result} = {self.opcode} {self.operands.format(**sources)}, implicit $exec"

    @property
    def adds_to_result(self):
        return "SMFMAC" in self.opcode or "twoaddr" in self.opcode


def mfma(name, sum_size, factor_size):
    return Product(f"V_MFMA_{name}_vgprcd_e64", sum_size, factor_size, factor_size)


def mixed(name, size, kind):
    operands = f"{{a}}, {{b}}, {{c}}, {kind}, {kind}, implicit $mode"
    return Product(f"V_MFMA_F32_16X16X128_F8F6F4_{name}_vgprcd_e64", 4, size, size, operands)


def wmma(name, size, modifiers):
    return Product(f"V_WMMA_F32_16X16X16_F16_{name}", 8, size, size, modifiers)


# Each pipe is here with each number of passes.
ON_CDNA = [
    mfma("F32_4X4X1F32", 4, 1),
    mfma("F32_16X16X4F32", 4, 1),
    mfma("F32_32X32X2F32", 16, 1),
    mfma("F32_4X4X4F16", 4, 2),
    mfma("F32_16X16X16F16", 4, 2),
    mfma("F32_32X32X8F16", 16, 2),
    mfma("F32_32X32X4F16", 32, 2),
    mfma("F64_4X4X4F64", 2, 2),
    mfma("F64_16X16X4F64", 8, 2),
]
SPARSE = Product(
    "V_SMFMAC_F32_16X16X32_F16_e64", 4, 2, 4, "{a}, {b}, $vgpr127, 0, 0, {c}, implicit $mode"
)
PRODUCTS = {
    "gfx90a": ON_CDNA,
    "gfx942": [*ON_CDNA, SPARSE, mfma("F32_16X16X8XF32", 4, 2)],
    "gfx950": [*ON_CDNA, SPARSE, mixed("f8_f8", 8, 0), mixed("f4_f4", 4, 4)],
    "gfx1100": [wmma("twoaddr_w32", 8, "8, {a}, 8, {b}, 8, {c}, 0, 0")],
    "gfx1201": [wmma("w32_twoaddr", 4, "8, {a}, 8, {b}, 8, {c}, 0, 0")],
}


def move(to, source):
    return f"{vgprs(to)} = V_MOV_B32_e32 {vgprs(source)}, implicit $exec"


def pairs_with(product, others):
    """The product writes from v32 on, and where it can, it adds what lies from v64 on."""
    first = product.mir(32, c=None if product.adds_to_result else 64)
    yield move(96, 1), first
    yield (
        "V_CMPX_EQ_U32_e32 0, $vgpr0, implicit-def $exec, implicit-def $vcc, implicit $exec",
        first,
    )
    doubles = (
        f"{vgprs(2, 2)} = V_FMA_F64_e64 0, 0, 0, 0, 0, 0, 0, 0, implicit $mode, implicit $exec"
    )
    followers = [
        *[move(1, 33), move(33, 1), move(65, 1), move(96, 1), doubles],
        "DS_WRITE_B32_gfx9 $vgpr0, $vgpr33, 0, 0, implicit $exec",
        "$vgpr33 = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit $exec",
    ]
    for other in others:
        followers += [other.mir(0, a=32), other.mir(32)]
        # This C overlaps the first result, and is not the same.
        addend = 32 if other.sum_size != product.sum_size else 34
        if not other.adds_to_result:
            followers.append(other.mir(0, c=addend))
    yield from ((first, follower) for follower in followers)


def compile_pairs(processor, pairs):
    """Return the instructions that llc makes of each pair."""
    functions = (
        f"---\nname: f{n}\nbody: |\n  bb.0:\n    {first}\n    {second}\n...\n"
        for n, (first, second) in enumerate(pairs)
    )
    flags = [flag.replace("-triple", "-mtriple") for flag in target_flags(processor)]
    flags += ["-x=mir", "-start-before=post-RA-hazard-rec", "-amdgpu-enable-delay-alu=0"]
    text = call("llc", *flags, input="".join(functions))
    bodies = re.findall(r"^f\d+:(.*?)^\.Lfunc_end", text, re.MULTILINE | re.DOTALL)
    return [re.findall(r"^\t((?:v|ds)_.*|s_nop.*)", body, re.MULTILINE) for body in bodies]


def without_one_state(lines):
    first, wait, *rest = lines
    count = int(wait.split()[1]) if wait.startswith("s_nop") else 0
    return [first, *[f"s_nop {count - 1}"] * bool(count), *rest]


def check_processor(processor, folder):
    products = PRODUCTS[processor]
    pairs = [pair for product in products for pair in pairs_with(product, products)]
    pairs = [pair for pair in pairs if processor.startswith("gfx9") or "CMPX" not in pair[0]]
    compiled = compile_pairs(processor, pairs)
    # LDS is read at v0, and each pair begins when all before it is done.
    wait = "s_wait_dscnt 0" if processor.startswith("gfx12") else "s_waitcnt 0"
    start = ["s_nop 15", "s_nop 3", wait, "v_mov_b32 v0, 0", "s_nop 4"]
    short = [without_one_state(lines) for lines in compiled if len(lines) > 2]
    kernels = {f"short{n}": start + lines for n, lines in enumerate(short)}
    kernels["whole"] = [line for lines in compiled for line in start + lines]
    folder.mkdir(parents=True, exist_ok=True)
    command = ["sqtt-run", assemble(processor, kernels, folder / "k.hsaco"), "-o", folder / "out"]
    command.append(f"--group-size={lanes_of(processor)}")
    call(*command, "--kernel=whole")
    for n, lines in enumerate(short):
        if "a wait state is missing" not in call(*command, f"--kernel=short{n}", may_fail=True):
            raise Failure(f"nothing is reported for {lines}")
    return f"{len(compiled)} pairs, of which {len(short)} need wait states"


folder, *processors = sys.argv[1:]
check_all((name, partial(check_processor, name, Path(folder, name))) for name in processors)

"""Generate kernels from seeds, and run each on the host and instrumented in some ways."""

import argparse
import random
from functools import partial
from pathlib import Path

import harness
import rewrite_proof
from profile_proof import check_profiles
from proof import BOUNDARIES, FILTERS, HEADER, MODES, Subject, Variant

KERNELS, FUNCTIONS, VARIANTS = 8, 3, 2
# A, B and C differ between lanes. U does not, until lanes part.
START = "u32 A = {}, B = A * 0x9E3779B9 >> 7, C = localId(), U = Count + groupId();"


class Generator:
    """Threads write only their own words, and read other threads' LDS only between barriers."""

    def __init__(self, seed, has_switches, has_products):
        self.has_switches, self.has_products = has_switches, has_products
        self.random = random.Random(seed)
        self.functions = self.names = 0

    def choose(self, *makers):
        maker = self.random.choice(makers)
        return maker() if callable(maker) else maker

    def number(self, limit):
        return self.random.randrange(1, limit)

    def index(self):
        row, stride = 1 << self.number(5), self.number(9)
        return self.choose(
            f"localId() + {stride}",
            f"localId() * {stride}",
            f"localId() / {row} * 37 + localId() % {row} * {stride}",
            "U % 64",
            lambda: f"{self.value(0)} % InWords",
        )

    def value(self, depth=2):
        if depth <= 0:
            return self.choose("A", "B", "C", "U", "U", f"{self.number(1000)}U")
        left, right = self.value(depth - 1), self.value(depth - 2)
        return self.choose(
            lambda: f"({left} {self.choose(*'+-*^|&')} {right})",
            f"({left} >> ({right} & 15))",
            f"({left} % ({right} | 1))",
            f"u32(u64({left}) * {right} + U >> 31)",
            lambda: f"({self.condition()} ? {left} : {right})",
            lambda: f"In[{self.index()}]",
        )

    def condition(self):
        return f"{self.choose('A', 'B', 'C', 'U', 'U')} % {self.number(6) + 1} < {self.number(3)}"

    def statement(self, depth, leave, in_loop):
        self.names += 1
        name, target = f"n{self.names}", self.choose(*"ABC")

        def block(loops=in_loop):
            return self.block(depth - 1, leave, loops)

        simple = [
            lambda: f"{target} += {self.value()};",
            lambda: f"U = U * 5 + (U % 3 ? Count : {self.number(99)});",
            lambda: f"Slot[{self.number(8)}] ^= {self.value()};",
            lambda: f'sqtt_marker_data("{name}", {self.value(0)});',
            lambda: f"if ({self.condition()}) {leave};",
            f'sqtt_marker_point("{name}");',
        ]
        if in_loop:
            simple.append(lambda: f"if ({self.condition()}) {self.choose('break', 'continue')};")
        if self.functions:
            callee = self.random.randrange(self.functions)
            simple.append(lambda: f"{target} ^= f{callee}(In, Slot, Count, {self.value(1)});")
        nested = [
            lambda: self.counted_loop(name, target, block),
            *[lambda: self.switch(target, block)] * self.has_switches,
            lambda: f"if ({self.condition()}) {{\n{block()}}}",
            lambda: f"if ({self.condition()}) {{\n{block()}}} else {{\n{block()}}}",
            lambda: f"for (u32 I = {self.value(0)} % 4; I; --I) {{\n{block(True)}}}",
            lambda: f'{{ SQTT_SCOPE("{name}");\n{block()}}}',
            lambda: f'{{ SQTT_SCOPE("{name}");\n{block()}}}',
        ]
        return self.choose(*simple, *(nested if depth else []))

    def counted_loop(self, name, target, block):
        """A loop that lanes leave apart, with a value that is uniform inside it and used after."""
        step = self.choose(f"++{name}", f"{name} += Count", f"{name} = {name} * 3 + 1")
        use = self.choose(
            f'sqtt_marker_data("{name}", {name});',
            f'sqtt_marker_data("{name}", {name});',
            f"{target} += In[{name} % InWords];",
            f"{target} += Count > 1 ? In[{name} % 64 + localId()] : 0;",
        )
        return (
            f"{{ u32 {name} = {self.choose('0', 'Count', 'groupId()')};\n"
            f"for (u32 I = {self.choose(*'ABC')} % 32; I > 1; I = I & 1 ? I - 1 : I / 2) {{\n"
            f"{self.choose('', lambda: block(True))}{step};\n{use}\n}}\n"
            f"{self.choose(f'Slot[{self.number(8)}] =', f'{target} +=')} {name}; }}"
        )

    def switch(self, target, block):
        """Some arms compute nothing: they give a part of a wider value, as it is."""
        arms = [
            self.choose(f"{target} = u32(W);", f"{target} = P[1];", f"{target} = Count;", block)
            for _ in range(2 + self.number(3))
        ]
        cases = "".join(
            f"case {index}: {{ {arm} }} {self.choose('break;', '')}\n"
            for index, arm in enumerate(arms)
        )
        return (
            f"{{ u64 W = u64({self.value(1)}) * {self.value(0)} + U;\n"
            f"Pair P = __builtin_bit_cast(Pair, W * ({self.value(0)} | 1));\n"
            f"switch ({self.value(0)} % {len(arms) + 1}) {{\n{cases}"
            f"default: {target} += (W >> 32) + P[0] * P[1]; }} }}"
        )

    def near_product(self, sums):
        """A statement for the neighbourhood of a matrix instruction, and often one itself."""
        self.names += 1
        name, target, changed = f"n{self.names}", self.choose(*"ABC"), self.choose(*sums)

        def result():
            return f"element({self.choose(*sums)}, {self.number(33)})"

        def multiply():
            left, right = (self.choose(result, lambda: self.value(1)) for _ in range(2))
            addend = self.choose(changed, changed, f"decltype({changed})({result()})")
            return f"{changed} = product({left}, {right}, {addend});"

        return self.choose(
            *[multiply] * 4,
            lambda: f'{{ SQTT_SCOPE("{name}"); {multiply()} }}',
            lambda: f'sqtt_marker_data("{name}", {result()});',
            lambda: f"{target} += In[{result()} % InWords];",
            lambda: f"{target} ^= Tile[{result()} % GroupSize];",
            lambda: f"Slot[{self.number(8)}] = {result()};",
            lambda: self.statement(1, "A = 1", in_loop=False),
        )

    def products(self):
        """Matrix instructions, where no lane has left, alone and in a loop."""
        sums = ["S", "T"]

        def run():
            return "".join(self.near_product(sums) + "\n" for _ in range(1 + self.number(6)))

        kinds = [self.choose("Short", "Medium", "Long") for _ in sums]
        return (
            f"if (inWholeWave()) {{\n{kinds[0]} S = A; {kinds[1]} T = 0;\n{run()}"
            f"for (u32 Step = 0; Step < Count; Step += 2) {{\n{run()}}}\n{run()}"
            f"B ^= element(S, {self.number(33)}) + element(T, {self.number(33)});\n}}\n"
        )

    def block(self, depth, leave, in_loop=False):
        return "".join(self.statement(depth, leave, in_loop) + "\n" for _ in range(self.number(4)))

    def function(self):
        leave = "return A ^ B + C"
        text = (
            f"{self.choose('OUT_OF_LINE', 'OUT_OF_LINE', 'static DEVICE')} u32 f{self.functions}"
            f"(const u32 *In, u32 *Slot, u32 Count, u32 Given) {{\n{START.format('Given')}\n"
            f"{self.block(2, leave)}{leave} + U;\n}}\n"
        )
        self.functions += 1
        return text

    def kernel(self, number):
        return (
            f"KERNEL(k{number}) {{\nSHARED u32 Tile[GroupSize];\n"
            'sqtt_marker_data("thread", globalId());\nu32 *Slot = Out + globalId() * 8;\n'
            f"{START.format('In[globalId()]')}\n{self.block(1, 'A = 1')}"
            "Slot[0] = Tile[localId()] = A;\nbarrier();\n"
            f"B += Tile[({self.index()}) % GroupSize];\n"
            f"{self.products() if self.has_products else ''}"
            f"{self.block(3, 'return')}{self.block(3, 'return')}Slot[1] ^= A + B + C + U;\n}}\n"
        )

    def source(self):
        parts = [self.function() for _ in range(FUNCTIONS)]
        header = "matrix.h" if self.has_products else "kernel.h"
        return "\n".join([f'#include "{header}"', *parts, *map(self.kernel, range(KERNELS))])


def check_rewritten_seed(seed, folder, has_products):
    """The plain build is the measure here, so it may be one that LLVM has miscompiled."""
    generator = Generator(seed, has_switches=False, has_products=has_products)
    source, data = folder / "kernels.hip", harness.write_input(folder)
    source.write_text(generator.source())
    pick = generator.random.choice
    target, level = pick([*harness.TARGETS, "gfx90a", "gfx950"]), pick((0, 3, 3, 3))
    ir = harness.front_end(source, target, level, folder / "plain.bc")
    code = harness.back_end(ir, target, level, folder / "plain.hsaco")
    flags = ["--addresses=memory,lds", f"--address-format={pick(rewrite_proof.FORMATS)}"]
    flags += ["--barriers", *rewrite_proof.random_regions(code, generator.random, 6)]

    def run(kernel, code_object, capture, *more):
        return harness.run(code_object, kernel, data, capture, *more)

    try:
        rewritten = rewrite_proof.instrument(code, flags)
        for kernel in harness.kernels_of(source):
            rewrite_proof.check_run(code, rewritten, partial(run, kernel))
    except harness.Failure as why:
        raise harness.Failure(f"{target} -O{level} {' '.join(flags)}: {why}") from None


def check_seed(seed, folder, has_profiles, has_passes, has_products):
    # LLVM 22 miscompiles some switches of plain code, and only the passes prevent that.
    has_switches = has_passes and not has_profiles and not has_products
    generator = Generator(seed, has_switches, has_products)
    source = folder / "kernels.hip"
    source.write_text(generator.source())
    pick = generator.random.choice
    target, level = pick([*harness.TARGETS, "gfx90a", "gfx950"]), pick((0, 3, 3, 3))
    if has_profiles:
        expected = harness.run_on_host(source, harness.write_input(folder), folder)
        check_profiles(source, target, level, folder, expected, pick(("waves", "drop", "lanes")))
        return
    # The host has no matrix instructions, and LLVM 22 miscompiles some plain code at each level.
    reference = {"other_level": 0 if level else 3} if has_products else {"on_host": True}
    subject = Subject(source, target, level, folder, has_only_words=False, **reference)
    variants = [
        Variant(*(pick(list(table)) for table in (MODES, FILTERS, BOUNDARIES)))
        for _ in range(VARIANTS)
    ]
    for variant in variants if has_passes else [Variant(HEADER, "all", "")]:
        try:
            subject.check(variant)
        except harness.Failure as why:
            raise harness.Failure(f"{target} -O{level} {' '.join(variant)}: {why}") from None


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--first", type=int, default=0, help="the first seed")
parser.add_argument("--seeds", type=int, default=1, help=f"each gives {KERNELS} kernels")
kinds = parser.add_mutually_exclusive_group()
kinds.add_argument(
    "--matrix", action="store_true", help="add matrix instructions, and compare with plain code"
)
kinds.add_argument("--profiles", action="store_true", help="try profiles, and not markers")
parser.add_argument("--header", action="store_true", help="try the header without the passes")
parser.add_argument("--rewrite", action="store_true", help="try sqtt instrument, not the passes")
parser.add_argument("--print", action="store_true", help="only print the first seed's source")
args = parser.parse_args()
if args.print:
    print(Generator(args.first, not args.matrix, args.matrix).source())
    raise SystemExit
args.folder.mkdir(parents=True, exist_ok=True)
tally = harness.Tally()
for seed in range(args.first, args.first + args.seeds):
    if args.rewrite:
        tally.check(f"seed {seed}", check_rewritten_seed, seed, args.folder, args.matrix)
        continue
    tally.check(
        f"seed {seed}", check_seed, seed, args.folder, args.profiles, not args.header, args.matrix
    )
tally.finish()

"""Generate kernels from seeds, and run each on the host, plain, and instrumented in some ways."""

import argparse
import random
from pathlib import Path

import harness
from profile_proof import check_profiles
from proof import BOUNDARIES, FILTERS, MODES, Subject, Variant

KERNELS, FUNCTIONS, VARIANTS = 8, 3, 2
# A, B and C differ between lanes. U does not, until lanes part.
START = "u32 A = {}, B = A * 0x9E3779B9 >> 7, C = localId(), U = Count + groupId();"


class Generator:
    """Threads write only their own words, and read other threads' LDS only between barriers."""

    def __init__(self, seed):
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
            lambda: f"Own[{self.number(8)}] ^= {self.value()};",
            lambda: f'sqtt_marker_data("{name}", {self.value(0)});',
            lambda: f"if ({self.condition()}) {leave};",
            f'sqtt_marker_point("{name}");',
        ]
        if in_loop:
            simple.append(lambda: f"if ({self.condition()}) {self.choose('break', 'continue')};")
        if self.functions:
            callee = self.random.randrange(self.functions)
            simple.append(lambda: f"{target} ^= f{callee}(In, Own, Count, {self.value(1)});")
        # No switch: LLVM 22 miscompiles divergent ones even in plain code.
        nested = [
            lambda: f"if ({self.condition()}) {{\n{block()}}}",
            lambda: f"if ({self.condition()}) {{\n{block()}}} else {{\n{block()}}}",
            lambda: f"for (u32 I = {self.value(0)} % 4; I; --I) {{\n{block(True)}}}",
            lambda: f'{{ SQTT_SCOPE("{name}");\n{block()}}}',
            lambda: f'{{ SQTT_SCOPE("{name}");\n{block()}}}',
        ]
        return self.choose(*simple, *(nested if depth else []))

    def block(self, depth, leave, in_loop=False):
        return "".join(self.statement(depth, leave, in_loop) + "\n" for _ in range(self.number(4)))

    def function(self):
        leave = "return A ^ B + C"
        text = (
            f"{self.choose('OUT_OF_LINE', 'OUT_OF_LINE', 'static DEVICE')} u32 f{self.functions}"
            f"(const u32 *In, u32 *Own, u32 Count, u32 Given) {{\n{START.format('Given')}\n"
            f"{self.block(2, leave)}{leave} + U;\n}}\n"
        )
        self.functions += 1
        return text

    def kernel(self, number):
        return (
            f"KERNEL(k{number}) {{\nSHARED u32 Tile[GroupSize];\n"
            'sqtt_marker_data("thread", globalId());\nu32 *Own = Out + globalId() * 8;\n'
            f"{START.format('In[globalId()]')}\n{self.block(1, 'A = 1')}"
            f"Own[0] = Tile[localId()] = A;\nbarrier();\nB += Tile[({self.index()}) % GroupSize];\n"
            f"{self.block(3, 'return')}{self.block(3, 'return')}Own[1] ^= A + B + C + U;\n}}\n"
        )

    def source(self):
        parts = [self.function() for _ in range(FUNCTIONS)]
        return "\n".join(['#include "kernel.h"', *parts, *map(self.kernel, range(KERNELS))])


def check_seed(seed, folder, has_profiles):
    generator = Generator(seed)
    source = folder / "kernels.hip"
    source.write_text(generator.source())
    pick = generator.random.choice
    target, level = pick(harness.TARGETS), pick((0, 3, 3, 3))
    if has_profiles:
        expected = harness.run_on_host(source, harness.write_input(folder), folder)
        check_profiles(source, target, level, folder, expected, pick(("waves", "drop", "lanes")))
        return
    subject = Subject(source, target, level, folder, has_only_words=False)
    for kernel, expected in harness.run_on_host(source, subject.data, folder).items():
        harness.compare(subject.results[kernel], expected)
    for _ in range(VARIANTS):
        variant = Variant(*(pick(list(table)) for table in (MODES, FILTERS, BOUNDARIES)))
        try:
            subject.check(variant)
        except harness.Failure as why:
            raise harness.Failure(f"{target} -O{level} {' '.join(variant)}: {why}") from None


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--first", type=int, default=0, help="the first seed")
parser.add_argument("--seeds", type=int, default=1, help=f"each gives {KERNELS} kernels")
parser.add_argument("--profiles", action="store_true", help="try profiles, and not markers")
args = parser.parse_args()
args.folder.mkdir(parents=True, exist_ok=True)
tally = harness.Tally()
for seed in range(args.first, args.first + args.seeds):
    tally.check(f"seed {seed}", check_seed, seed, args.folder, args.profiles)
tally.finish()

"""Generate kernels whose paths meet in every way, and check what each lane computes.

A kernel is a graph of blocks with a marker in each, through which one value flows. Many blocks
replace it by a part of a wider value, which takes no instruction.
"""

import argparse
import random
import struct
from pathlib import Path

import harness
from harness import Failure, call

GROUPS, LANES, WORD, ARGUMENT = 16, 64, 0xFFFFFFFF, 77
START = """
define amdgpu_kernel void @NAME(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %given) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %thread = add i32 %first, %lane
  %source = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %lane
  %words = load volatile <4 x i32>, ptr addrspace(1) %source
  %wide = load volatile i64, ptr addrspace(1) %source
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %thread
  br label %b0
"""


def make_step(generator):
    """Return a block's instruction, and what it makes of a value and a lane's four words."""
    number, index = generator.randrange(3, 60), generator.randrange(4)
    return generator.choice([
        (f"mul i32 OLD, {number}", lambda old, words: old * number & WORD),
        (f"add i32 OLD, {number}", lambda old, words: old + number & WORD),
        (f"extractelement <4 x i32> %words, i32 {index}", lambda old, words: words[index]),
        (f"extractelement <4 x i32> %words, i32 {index}", lambda old, words: words[index]),
        ("trunc i64 %wide to i32", lambda old, words: words[0]),
        ("bitcast i32 %given to i32", lambda old, words: ARGUMENT),
        ("bitcast i32 OLD to i32", lambda old, words: old),
    ])  # fmt: skip


class Kernel:
    def __init__(self, generator):
        self.size = generator.randrange(4, 9)
        self.steps = [make_step(generator) for _ in range(self.size)]
        # Each block branches on two bits of the lane's number, or of the work-group's.
        sources = generator.choice((["lane"], ["group"], ["lane", "group"]))
        self.tests = [(generator.choice(sources), generator.randrange(3)) for _ in range(self.size)]
        self.successors = [
            generator.sample(later, min(len(later), generator.choice((1, 1, 2, 2, 3, 4))))
            for later in (range(block + 1, self.size + 1) for block in range(self.size))
        ]

    def result(self, group, lane, words):
        block, value = 0, lane
        while block < self.size:
            value = self.steps[block][1](value, words)
            ways = self.successors[block]
            source, shift = self.tests[block]
            block = ways[min((lane if source == "lane" else group) >> shift & 3, len(ways) - 1)]
        return value

    def phi(self, block):
        sources = [n for n, ways in enumerate(self.successors) if block in ways]
        if not sources:
            return f"b{block}:\n%old{block} = add i32 %lane, 0\n"
        incoming = ", ".join(f"[%new{source}, %b{source}]" for source in sources)
        return f"b{block}:\n%old{block} = phi i32 {incoming}\n"

    def text(self, name):
        text = START.replace("NAME", name)
        for block, (*cases, default) in enumerate(self.successors):
            source, shift = self.tests[block]
            labels = " ".join(f"i32 {n}, label %b{case}" for n, case in enumerate(cases))
            text += (
                f'{self.phi(block)}call void asm sideeffect "; sqtt.point p", ""()\n'
                f"%new{block} = {self.steps[block][0].replace('OLD', f'%old{block}')}\n"
            )
            if cases:
                text += (
                    f"%high{block} = lshr i32 %{source}, {shift}\n"
                    f"%way{block} = and i32 %high{block}, 3\n"
                    f"switch i32 %way{block}, label %b{default} [{labels}]\n"
                )
            else:
                text += f"br label %b{default}\n"
        end = self.size
        return f"{text}{self.phi(end)}store i32 %old{end}, ptr addrspace(1) %place\nret void\n}}\n"


def check(code, name, kernel, data, folder):
    call("sqtt-run", code, f"--kernel={name}", f"--arg=buffer={data}", f"--groups={GROUPS}",
         f"--arg=zeros={4 * GROUPS * LANES}", f"--arg=u32={ARGUMENT}",
         "-o", folder / "capture")  # fmt: skip
    inputs = list(struct.iter_unpack("<4I", data.read_bytes()))
    expected = [
        kernel.result(n // LANES, n % LANES, inputs[n % LANES]) for n in range(GROUPS * LANES)
    ]
    if (folder / "capture/arg1.bin").read_bytes() != struct.pack(f"<{len(expected)}I", *expected):
        raise Failure("the results differ")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--kernels", type=int, default=100)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--processor", default="gfx942")
parser.add_argument("--passes", default="sqtt-late", help="as in sqtt-opt")
args = parser.parse_args()
data = harness.write_input(args.folder)
generator = random.Random(args.seed)
kernels = {f"k{number}": Kernel(generator) for number in range(args.kernels)}
source, code = args.folder / "joins.ll", args.folder / "joins.hsaco"
source.write_text("".join(kernel.text(name) for name, kernel in kernels.items()))
call("sqtt-opt", f"-passes={args.passes}", f"-mcpu={args.processor}", source, "-o", f"{code}.o")
call("ld.lld", "-shared", f"{code}.o", "-o", code)
tally = harness.Tally()
for name, kernel in kernels.items():
    tally.check(name, check, code, name, kernel, data, args.folder)
tally.finish()

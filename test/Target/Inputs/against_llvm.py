"""Compares the table with every matrix instruction that LLVM disassembles for some processors."""

import re
import struct
import subprocess
import sys


def run(*command, stdin):
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False).stdout


def matrix_instructions(processor, target):
    """Each VOP3P opcode, with registers that suit any operand, and f8f6f4 with inputs of 4 bits."""
    is_gfx9 = processor.startswith("gfx9")
    prefix = 0xD3800000 if is_gfx9 else 0xCC004000
    sources = 288 | 320 << 9 | 352 << 18 | (0 if is_gfx9 else 3 << 27)
    encodings = [(prefix | opcode << 16, sources) for opcode in range(128)]
    if is_gfx9:
        encodings += [(prefix | op << 16 | 4 << 8, sources | 4 << 29) for op in (0x2D, 0x2E)]
    lines = [" ".join(map(hex, struct.pack("<II", *words))) for words in encodings]
    text = run("llvm-mc", "-disassemble", *target, stdin="".join(f"[{line}]\n" for line in lines))
    return re.findall(r"v_(?:mfma|smfmac|wmma|swmmac)_\w+?_\d+x.*", text)


def passes_of(instructions, target):
    report = run("llvm-mca", *target, "-iterations=1", stdin="\n".join(instructions) + "\n")
    return [
        float(number) for number in re.findall(r"^ \d+ +\d+ +([\d.]+) .*v_", report, re.MULTILINE)
    ]


for processor in sys.argv[1:]:
    target = ["--arch=amdgcn", f"-mcpu={processor}"]
    instructions = matrix_instructions(processor, target)
    cycles = run("sqtt-matrix-cycles", processor, stdin="\n".join(instructions)).split()
    for text, table_cycles in zip(instructions, cycles, strict=True):
        if table_cycles == "?":
            print(f"{processor}: unknown: {text}")
    # LLVM's model gives WMMA no useful cost.
    if processor.startswith("gfx9"):
        modelled = passes_of(instructions, ["-mtriple=amdgcn", target[1]])
        for text, table_cycles, passes in zip(instructions, cycles, modelled, strict=True):
            if table_cycles != f"{4 * passes:g}":
                print(f"{processor}: {table_cycles} cycles, but {passes:g} passes: {text}")
    print(f"{processor}: {len(instructions)} instructions")

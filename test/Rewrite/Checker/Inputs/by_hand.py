"""Makes original.o, sound.o and faulty.o from the cases on standard input.

The last two are rewrites of the first, made without the rewriter. A case is a kernel:

    == NAME           begins a case, and `-- NAME` begins a function
    TEXT              is in the original, and is copied
    A | B             is A, except that the faulty object has B
    A < B             is A in the original, and B in both rewrites
    A | B | C         is A in the original, B in the sound object and C in the faulty one
    + TEXT            is planted in both rewrites
    ? TEXT            is planted in the sound one
    ! TEXT            is planted in the faulty one

TEXT is an instruction, a numbered label, a directive of the descriptor, or a field of the metadata.
Lines that begin with `#` are ignored.
"""

import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

VARIANTS = ("original", "sound", "faulty")
PLANTED_IN = {"+": ("sound", "faulty"), "?": ("sound",), "!": ("faulty",)}
LAYOUT = """SECTIONS {
  .rodata 0x100000 : { *(.rodata) }
  .text 0x200000 : { *(.text) }
  .text.sqtt 0x300000 : { *(.text.sqtt) }
}"""
METADATA = {
    ".kernarg_segment_size:": "0",
    ".kernarg_segment_align:": "4",
    ".group_segment_fixed_size:": "0",
    ".private_segment_fixed_size:": "0",
    ".wavefront_size:": "64",
    ".sgpr_count:": "54",
    ".vgpr_count:": "32",
    ".max_flat_workgroup_size:": "64",
}


@dataclass
class Function:
    name: str
    is_kernel: bool
    lines: list[str] = field(default_factory=list)

    def code(self, variant: str) -> list[tuple[str, bool]]:
        """Gives each line of the variant, and whether it is planted."""
        result = []
        for line in [*self.lines, *["s_endpgm"] * self.is_kernel]:
            if line[0] not in PLANTED_IN:
                old, _, new = line.partition(" < ")
                texts = [old, new, new] if new else line.split(" | ")
                texts = texts[:1] * (len(VARIANTS) - len(texts)) + texts
                result.append((texts[VARIANTS.index(variant)], False))
            elif variant in PLANTED_IN[line[0]]:
                result.append((line[1:].strip(), True))
        return result

    def settings(self, variant: str) -> dict[str, str]:
        pairs = (text.split() for text, _ in self.code(variant) if is_setting(text))
        return {pair[0]: pair[1] for pair in pairs}


def is_setting(text: str) -> bool:
    return text.startswith(".amdhsa_") or text.split()[0] in METADATA


def read_cases() -> list[Function]:
    functions: list[Function] = []
    for line in map(str.strip, sys.stdin):
        if line.startswith(("==", "--")):
            functions.append(Function(line[3:], is_kernel=line[0] == "="))
        elif line and line[0] != "#":
            functions[-1].lines.append(line)
    return functions


def body(function: Function, variant: str) -> list[str]:
    """Gives the code, with a label on each original instruction or a row for each new one."""
    lines = []
    position = 0
    for index, (text, is_planted) in enumerate(function.code(variant)):
        origin, label = f".Lold_{function.name}_{position}", f".Lnew_{function.name}_{index}"
        if is_setting(text):
            continue
        if text.endswith(":"):
            lines.append(text)
            continue
        position += not is_planted
        if variant == "original":
            lines.append(f"{origin}: {text}")
            continue
        lines += [
            f"{label}: {text}",
            f'{label}_end: .pushsection .sqtt_origins, ""',
            f".quad {label}, {origin}",
            f".long {label}_end - {label}, {int(is_planted)}",
            ".popsection",
        ]
    return lines


def descriptor(kernel: Function, variant: str, processor: str) -> list[str]:
    settings = {".amdhsa_next_free_vgpr": "32", ".amdhsa_next_free_sgpr": "48"}
    if processor.startswith("gfx9"):
        settings[".amdhsa_accum_offset"] = "24"
    settings |= kernel.settings(variant)
    directives = [f"{key} {value}" for key, value in settings.items() if key not in METADATA]
    return [".p2align 6", f".amdhsa_kernel {kernel.name}", *directives, ".end_amdhsa_kernel"]


def metadata(kernel: Function, variant: str) -> list[str]:
    settings = kernel.settings(variant)
    fields = [f"    {key} {settings.get(key, value)}" for key, value in METADATA.items()]
    return [f"  - .name: {kernel.name}", f"    .symbol: {kernel.name}.kd", *fields]


def source(functions: list[Function], variant: str, processor: str) -> list[str]:
    lines = ['.section .sqtt_origins, ""', ".long 1, (.Lrows_end - .Lrows) / 24", ".Lrows:"]
    sections = {"original": ".text"}
    sections.setdefault(variant, '.section .text.sqtt, "ax"')
    for shown, section in sections.items():
        lines.append(section)
        for function in functions:
            name = function.name
            lines.append(".p2align 8")
            if shown == variant:
                lines += [f".protected {name}", f".globl {name}", f".type {name},@function"]
                lines.append(f"{name}:")
            # The original's own references to a function use this label.
            lines += [f"old_{name}:"] * (shown == "original") + body(function, shown)
    lines += ['.section .sqtt_origins, ""', ".Lrows_end:", ".rodata", "table: .quad 0"]
    kernels = [function for function in functions if function.is_kernel]
    for kernel in kernels:
        lines += descriptor(kernel, variant, processor)
    lines += [".amdgpu_metadata", "amdhsa.version: [1, 2]", "amdhsa.kernels:"]
    for kernel in kernels:
        lines += metadata(kernel, variant)
    return [*lines, ".end_amdgpu_metadata", ""]


def main() -> None:
    processor, *assembler_flags = sys.argv[1:]
    functions = read_cases()
    assemble = ["llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={processor}", "-filetype=obj"]
    Path("layout").write_text(LAYOUT)
    link = ["ld.lld", "-shared", "--script=layout"]
    for variant in VARIANTS:
        text = "\n".join(source(functions, variant, processor)).encode()
        subprocess.run([*assemble, *assembler_flags, "-o", "unlinked.o"], input=text, check=True)
        subprocess.run([*link, "unlinked.o", "-o", f"{variant}.o"], check=True)


if __name__ == "__main__":
    main()

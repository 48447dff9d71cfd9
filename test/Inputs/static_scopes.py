"""Reads the static scopes of a code object with LLVM's tools, and compares its code with another's.

usage: static_scopes.py list CODE           each instruction, with its frames, the outermost first
       static_scopes.py same PLAIN CODE     fails unless CODE has scopes, and PLAIN's code
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# The kernel descriptors are in the second, and the rest of what the runtime reads in the third.
SECTIONS = (".text", ".rodata", ".note")


def output_of(*words: object, given: str = "") -> str:
    command = [str(word) for word in words]
    return subprocess.run(
        command, input=given, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def differing_sections(first: Path, second: Path) -> list[str]:
    def dump(code: Path, section: str) -> list[str]:
        lines = output_of("llvm-objdump", "-s", "-j", section, code).splitlines()
        return [line for line in lines if line.startswith(" ")]

    if not dump(first, ".text"):
        raise ValueError(f"{first} has no code")
    return [section for section in SECTIONS if dump(first, section) != dump(second, section)]


def instructions(code: Path) -> Iterator[tuple[str, list[tuple[str, int]]]]:
    """Each instruction's mnemonic, and the function and line of each of its frames."""
    listing = re.findall(r"^\t(\w+).*// (\w+):", output_of("llvm-objdump", "-d", code), re.M)
    addresses = "".join(f"0x{address}\n" for _, address in listing)
    flags = ["--output-style=JSON", "--functions=short", "--no-demangle", f"--obj={code}"]
    answers = output_of("llvm-symbolizer", *flags, given=addresses).splitlines()
    for (mnemonic, _), answer in zip(listing, answers, strict=True):
        frames = reversed(json.loads(answer)["Symbol"])
        yield mnemonic, [(frame["FunctionName"], frame["Line"]) for frame in frames]


def scopes_of(code: Path) -> set[str]:
    """The labels of the scopes that hold an instruction."""
    names = {name for _, frames in instructions(code) for name, _ in frames}
    return {name for name in names if name.startswith(("sqtt.scope:", "sqtt.function:"))}


def main(command: str, *paths: str) -> str | None:
    if command == "list":
        for mnemonic, frames in instructions(Path(paths[0])):
            print(mnemonic, " > ".join(f"{name}@{line}" for name, line in frames))
        return None
    plain, code = map(Path, paths)
    if sections := differing_sections(plain, code):
        return f"{code} differs from {plain} in {', '.join(sections)}"
    scopes = scopes_of(code)
    print("\n".join(sorted(scopes)))
    return None if scopes else f"{code} has no static scope"


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)

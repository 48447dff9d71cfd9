"""Prints a case for by_hand.py from each pair of an earlier and a later instruction.

The instructions are the lines of MIR on standard input that begin with `earlier`, `later` or
`both`. The sound rewrite has the waits that llc gives the pair, and the faulty one has a wait state
less. The file `expected` lists the cases that have any.
"""

import itertools
import re
import subprocess
import sys
from pathlib import Path


def main() -> None:
    lines = [line.strip().partition(" ") for line in sys.stdin]
    earlier = [text for role, _, text in lines if role in ("earlier", "both")]
    later = [text for role, _, text in lines if role in ("later", "both")]
    mir = "".join(
        f"---\nname: pair{index}\nbody: |\n  bb.0:\n"
        f"    {first}\n    {second}\n    S_ENDPGM 0\n...\n"
        for index, (first, second) in enumerate(itertools.product(earlier, later))
    )
    llc = ["llc", "-x", "mir", "-mtriple=amdgcn", f"-mcpu={sys.argv[1]}", "-asm-verbose=false"]
    llc += ["-start-before=post-RA-hazard-rec"]
    assembly = subprocess.check_output(llc, input=mir, text=True)
    expected = []
    for name, body in re.findall(r"^(pair\d+):\n(.*?)\s+s_endpgm", assembly, re.M | re.S):
        first, *nops, second = (line.strip() for line in body.splitlines())
        states = sum(int(nop.split()[1]) + 1 for nop in nops)
        print(f"== {name}\n{first}", *["+ s_nop 0"] * (states - 1), sep="\n")
        print(*["? s_nop 0"] * bool(states), f"+ {second}", sep="\n")
        expected += [f"{name}\n"] * bool(states)
    Path("expected").write_text("".join(expected))


if __name__ == "__main__":
    main()

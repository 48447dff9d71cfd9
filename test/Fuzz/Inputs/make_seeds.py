"""Writes the first inputs of each fuzz target: make_seeds.py FOLDER.

It needs sqtt-as, llvm-mc and ld.lld on the PATH.
"""

import struct
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent

# Values of InstClass, each with the words to its target. See FuzzTrace.cpp.
SCALAR, VECTOR, FLAT, LDS, BRANCH, CALL, RETURN, WAIT, END = 1, 4, 10, 11, 13, 16, 17, 18, 27
PROGRAM = [
    *[(kind, 0) for kind in (SCALAR, VECTOR, FLAT, WAIT)],
    (BRANCH, -4),
    *[(kind, 0) for kind in (CALL, END, LDS, RETURN)],
]

FUNCMAP = b"""\
F:1:helper@a.hip:3 -> b.hip:9
U:2:outer%0Ascope
P:3:addr_trace_load@a.hip:7
R:3:extra_payload_count=66
K:kernel@a.hip:1
W:32
M:shader_clock_bits=12;shader_clock_shift=4
\0"""

INSTRUCTIONS = [
    "s_cbranch_scc1 65511",
    "s_swappc_b64 s[30:31], s[4:5] // a call",
    "s_add_nc_u64 s[4:5], s[4:5], lit64(0x1234)",
    "ds_add_u32 v0, v1 gds",
]


def run(command: list[str], stdin: bytes) -> bytes:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def trace_texts() -> dict[str, str]:
    gfx9, rdna = (HERE / "gfx9.sqtt").read_text(), (HERE / "rdna.sqtt").read_text()
    texts = {"gfx9": gfx9, "gfx9-bare": gfx9.replace("header cu=1\n", "")}
    for name in ("gfx10", "gfx11", "gfx12", "gfx1250"):
        texts[name] = rdna.replace(".format gfx12", f".format {name}")
    return texts


def trace_input(trace: bytes, options: int) -> bytes:
    code = b"".join(struct.pack("Bb", *instruction) for instruction in PROGRAM)
    return bytes([options, 50]) + code.ljust(62, b"\0") + trace


def rgp_file(trace: bytes, elf: bytes) -> bytes:
    file = struct.pack("<5I", 0x50303042, 1, 6, 0, 56).ljust(56, b"\0")

    def chunk(kind: int, body: bytes) -> bytes:
        return struct.pack("<B7xI4x", kind, 16 + len(body)) + body

    elf += bytes(-len(elf) % 4)
    file += chunk(1, struct.pack("<4i", 0, 11, 0, 1))
    file += chunk(2, struct.pack("<2I", len(file) + 24, len(trace)) + trace)
    file += chunk(9, struct.pack("<5I", len(file), 0, 36 + len(elf), 1, len(elf)) + elf)
    return file + chunk(10, struct.pack("<4I5Q", len(file), 0, 40, 1, 0, 0x10000, 1, 2, 0))


def main(folder: Path) -> None:
    def write(target: str, name: str, data: bytes) -> Path:
        (folder / target).mkdir(parents=True, exist_ok=True)
        (folder / target / name).write_bytes(data)
        return folder / target / name

    assembler = ["llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-filetype=obj"]
    elf = run(assembler, (HERE / "kernel.s").read_bytes())
    linker = ["ld.lld", "-shared", str(write("elf", "kernel.o", elf)), "-o", "-"]
    write("elf", "kernel.hsaco", run(linker, b""))
    for index, line in enumerate(INSTRUCTIONS):
        write("elf", f"text-{index}", line.encode())
    write("funcmap", "one", FUNCMAP)
    write("funcmap", "linked", FUNCMAP + FUNCMAP.replace(b"helper", b"other"))
    dump = run([sys.executable, str(HERE / "../../Inputs/make_dump.py")], b"")
    write("profile", "one", dump)
    write("profile", "linked", dump + dump.replace(b"walk", b"jump") + dump)

    for name, text in trace_texts().items():
        write("text", name, text.encode())
        trace = run(["sqtt-as"], text.encode())
        write("trace", name, trace_input(trace, 0))
        write("rgp", name, rgp_file(trace, elf))
        # The decoder waits for 4096 bytes, so only a longer trace is read in chunks.
        longer = run(["sqtt-as"], text.replace(".repeat 3", ".repeat 400").encode())
        write("trace", f"{name}-long", trace_input(longer, 0))
        write("trace", f"{name}-0.1.6", trace_input(trace, 1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

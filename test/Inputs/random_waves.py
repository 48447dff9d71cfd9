"""Writes a capture of random waves that run one marked kernel, with loops, waits and barriers.

usage: random_waves.py PROCESSOR SEED FOLDER [sleepy] [lossy] [cut]

With `sleepy`, a wave now and then pauses while the others run on. With `lossy`, tokens are lost,
and with `cut` the trace ends while waves run. The kernel's text goes to standard output.
"""

import random
import subprocess
import sys
from pathlib import Path

processor, seed, folder, *traits = sys.argv[1:]
rng = random.Random(f"{processor} {seed}")
on_gfx9, on_gfx12 = processor.startswith("gfx9"), processor.startswith("gfx12")


def pick(gfx9, gfx11, gfx12=None):
    return gfx9 if on_gfx9 else gfx12 if on_gfx12 and gfx12 else gfx11


# Each is the text of an instruction, and the opcode of its token.
SCALAR = "s_add_u32 s0, s0, 1", pick("salu_32", "salu")
VECTOR = "v_add_f32 v2, v2, v1", pick("valu_32", "valu")
WMMA = "v_wmma_f32_16x16x16_f16 v[8:15], "
MATRIX = pick(
    ("v_mfma_f32_32x32x8_f16 a[0:15], v[4:5], v[6:7], a[0:15]", "valu_mai"),
    (WMMA + "v[16:23], v[24:31], v[8:15]", "valu"),
    (WMMA + "v[16:19], v[24:27], v[8:15]", "valu"),
)
LOAD = (
    pick("global_load_dword", "global_load_b32") + " v1, v0, s[2:3]",
    pick("flat_rd", "global_rd"),
)
READ = pick("ds_read_b32", "ds_load_b32") + " v3, v0", pick("lds", "lds_rd")
WAIT_LOAD = pick("s_waitcnt vmcnt(1)", "s_waitcnt vmcnt(1)", "s_wait_loadcnt 1"), "immed"
WAIT_READ = pick("s_waitcnt lgkmcnt(0)", "s_waitcnt lgkmcnt(0)", "s_wait_dscnt 0"), "immed"
NOP = "s_nop 0", "immed"
PLAIN = [SCALAR, VECTOR, VECTOR, VECTOR, LOAD, READ, WAIT_LOAD, WAIT_READ, NOP]
BEFORE, INNER, AFTER = ([*rng.choices(PLAIN, k=8), *PLAIN] for _ in range(3))
INNER += [MATRIX, MATRIX]
AFTER += [MATRIX]
BARRIER = pick(["s_barrier"], ["s_barrier"], ["s_barrier_signal -1", "s_barrier_wait -1"])
ENTER, EXIT = 6, 1


def kernel():
    def texts(instructions):
        return [text for text, _ in instructions]

    def send(word):
        return [f"s_mov_b32 m0, {word}", "s_ttracedata"]

    return [
        *[".type k,@function", "k:", ".Louter:", *texts(BEFORE), *send(ENTER), ".Linner:"],
        *[*texts(INNER), "s_cbranch_scc1 .Linner", *send(EXIT), ".Lrest:", *texts(BEFORE)],
        *["s_cbranch_scc1 .Lrest", *BARRIER, *texts(AFTER), "s_cbranch_scc1 .Louter", "s_endpgm"],
        *[".size k, . - k", ".section .sqtt_funcmap", r'.ascii "K:k\nU:1:tile\n"'],
    ]


def wave(simd, slot, rounds, arrivals):
    """Yields lines of the trace, or nothing while the wave waits at a barrier."""
    place = f"simd={simd} slot={slot}" if on_gfx9 else f"slot={slot}"

    def run(*opcodes):
        return [f".run {place} {opcode}" for opcode in opcodes]

    def loop(body, trips):
        for left in reversed(range(trips)):
            yield from run(*(opcode for _, opcode in body), "jump" if left else "next")

    def send(word):
        yield from run(SCALAR[1], pick("immed", "message"))
        yield f"shader_data {place} data={word}"

    yield f"wave_start delta=1 {place} count=64"
    for number in range(rounds):
        yield from run(*(opcode for _, opcode in BEFORE))
        yield from send(ENTER)
        yield from loop(INNER, rng.randint(1, 9))
        yield from send(EXIT)
        # The matrix pipe is sometimes idle for longer than any chunk.
        yield from loop(BEFORE, rng.choice([1, 1, 1, 2, 40]))
        yield from run(pick("message", "barrier", "message"))
        arrivals[slot, simd] = number
        while min(arrivals.values()) < number:
            yield None
        if on_gfx9:
            yield from run("immed")
        yield from run(*(opcode for _, opcode in AFTER), "jump" if number + 1 < rounds else "next")
    if on_gfx9:
        yield from run("message")
    yield f"wave_end {place}"


def workgroup(slots):
    """Yields the lines of workgroups that run in those slots one after another."""
    for _ in range(rng.randint(1, 3)):
        rounds = rng.choice([1, 3, 12, 24])
        arrivals = {(slot, rng.randrange(2 if on_gfx9 else 1)): -1 for slot in slots}
        yield from interleave([wave(simd, slot, rounds, arrivals) for slot, simd in arrivals])


def interleave(sources):
    while sources:
        source = rng.choice(sources)
        for _ in range(rng.randint(1, 6)):
            line = next(source, "")
            if line == "":
                sources.remove(source)
                break
            yield line


def sleepy(lines):
    for line in lines:
        if "sleepy" in traits and rng.random() < 0.001:
            yield from [None] * 6000
        yield line


def trace():
    lines = [f".format {processor}", "header no_barrier_wait=1" if on_gfx12 else "header"]
    lines += [".enable", ".load id=7 address=0x10000 size=0x4000", ".kernel 0x11000"]
    groups = [sleepy(workgroup(slots)) for slots in ([0, 1], [2, 3, 4], [5])]
    for line in filter(None, interleave(groups)):
        if "lossy" in traits and rng.random() < 0.0003:
            lines.append(pick("misc kind=packet_lost", "timestamp lost=1 value=8"))
        elif "lossy" not in traits or rng.random() > 0.0002:
            lines.append(line)
        if rng.random() < 0.05:
            lines.append(f".wait {4 * rng.randint(1, 40)}")
    return [*lines[: len(lines) * 3 // 4 if "cut" in traits else None], ".pad"]


Path(folder).mkdir()
for engine in range(2):
    output = f"{folder}/1_50_shader_engine_{engine}_3.att"
    subprocess.run(["sqtt-as", "-", "-o", output], input="\n".join(trace()), text=True, check=True)
print("\n".join(kernel()))

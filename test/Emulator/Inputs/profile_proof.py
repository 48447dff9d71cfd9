"""Takes the kernels of a source round both loops of feedback. Their results must never change."""

import re
import struct

import harness
from harness import Failure, call

LINES = ["-gline-tables-only", "-fdebug-info-for-profiling"]
INCREMENT = re.compile(
    r"call void @llvm\.instrprof\.increment(?:\.step)?\(.*?(@[^ ,]*__profn_[^ ,]*).*?, i64 -?\d+, "
    r"i32 \d+, i32 (\d+)(?:, i64 (\S+))?\)"
)


def link(text, target, level, output):
    # At -O0 LLVM can lose spilled SGPRs, and only instrumented code is guarded against that.
    spills = [] if b"!sqtt" in text else ["-amdgpu-spill-sgpr-to-vgpr=0"]
    call("llc", f"-O{level}", *harness.processor_flags(target), "-verify-machineinstrs", *spills,
         "-filetype=obj", "-o", f"{output}.o", input=text)  # fmt: skip
    call("ld.lld", "-shared", "--no-undefined", f"{output}.o", "-o", output)
    return output


def count_in_each_lane(ir):
    """Lower LLVM's counters in the plainest way. Return the IR, and the counter of each cell."""
    text = call("sqtt-opt", "-passes=pgo-instr-gen", ir).decode()
    names = dict(re.findall(r'^(@\S*__profn_\S*) = .* c"(.*)"', text, re.MULTILINE))
    cells = {}

    def atomic(site):
        cell = cells.setdefault((names[site[1]], int(site[2])), len(cells))
        place = f"getelementptr (i64, ptr addrspace(1) @__sqtt_profile_plain, i64 {cell})"
        operands = f"ptr addrspace(1) {place}, i64 {site[3] or 1}"
        return f"%add{site.start()} = atomicrmw add {operands} monotonic"

    text = re.sub(r".*call void @llvm\.instrprof\.value.*", "", INCREMENT.sub(atomic, text))
    array = f"[{len(cells)} x i64] zeroinitializer"
    return f"{text}@__sqtt_profile_plain = protected addrspace(1) global {array}\n".encode(), cells


def counters_of(profile):
    shown = call("llvm-profdata", "merge", "--text", profile, "-o", "-").decode()
    records = re.findall(r"(.+)\n# Func Hash:\n(?:.*\n){3}# Counter Values:\n([\d\n]+)", shown)
    return {
        (name, index): int(count)
        for name, counts in records
        for index, count in enumerate(counts.split())
        if not name.startswith("sqtt.branch:")
    }


def check_profiles(source, target, level, folder, expected, policy="waves"):
    data = harness.write_input(folder)
    ir = harness.front_end(source, target, level, folder / "k.bc", *LINES)

    def run_all(name, *flags, stdin=None):
        text = call("sqtt-opt", *flags, f"-O{level}", input=stdin or ir.read_bytes())
        code = link(text, target, level, folder / f"{name}.hsaco")
        for kernel, expected_output in expected.items():
            try:
                harness.compare(
                    harness.run(code, kernel, data, folder / name / kernel), expected_output
                )
            except Failure as why:
                raise Failure(f"{target} -O{level} {name} {kernel}: {why}") from None
        return [folder / name / kernel for kernel in expected], text

    dumps = [run / "profile.sqttprof" for run in run_all("counted", "-sqtt-profile-generate")[0]]
    call("sqtt", "profile", *dumps, "-o", folder / "k.profdata")
    plain_ir, cells = count_in_each_lane(ir)
    plain = dict.fromkeys(cells, 0)
    for run in run_all("each-lane", stdin=plain_ir)[0]:
        counts = struct.iter_unpack("<Q", (run / "profile.sqttprof").read_bytes())
        for counter, (count,) in zip(cells, counts, strict=True):
            plain[counter] += count
    ours = counters_of(folder / "k.profdata")
    if wrong := [
        (counter, count, plain[counter])
        for counter, count in ours.items()
        if count != plain[counter]
    ]:
        raise Failure(f"{target} -O{level}: counter, ours, and each lane's: {wrong[0]}")
    if not any(ours.values()):
        raise Failure("nothing was counted")

    call("sqtt", "profile", run_all("plain")[0][0], "-o", folder / "k.prof")
    for profile in ("k.profdata", "k.prof"):
        use = [f"-sqtt-profile-use={folder / profile}", f"-sqtt-profile-divergent={policy}"]
        if b"function_entry_count" not in run_all(f"with-{profile}", *use)[1]:
            raise Failure(f"{target} -O{level}: {profile} was not used")

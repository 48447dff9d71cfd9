"""Compiles and runs the kernels that are written with kernel.h."""

import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDES = ["-I", HERE, "-I", HERE.parents[2] / "include"]
LANGUAGE = ["-ffp-contract=off", "-fno-strict-aliasing", "-w"]
TARGETS = ["gfx942", "gfx1100", "gfx1100-w64", "gfx1201", "gfx1201-w64"]
GROUPS, GROUP_SIZE, COUNT, OUT_BYTES = 3, 96, 5, 4 << 15


class Failure(Exception):
    pass


def call(*command, **options):
    command = [str(word) for word in command]
    result = subprocess.run(command, capture_output=True, check=False, **options)
    if result.returncode:
        raise Failure(f"{shlex.join(command)}\n{(result.stderr or result.stdout).decode()[:2000]}")
    return result.stdout


def kernels_of(source):
    return re.findall(r"^KERNEL\((\w+)\)", Path(source).read_text(), re.MULTILINE)


def write_input(folder):
    """Random words, with some that are special as integers or as floats."""
    generator = random.Random(1)
    special = [0, 1, 0xFFFFFFFF, 0x80000000, 0x7F800000, 0x7FC00000, 0x3F800000, 0x00000100]
    words = [
        generator.choice(special) if generator.random() < 0.1 else generator.getrandbits(32)
        for _ in range(4096)
    ]
    path = Path(folder, "input.bin")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(word.to_bytes(4, "little") for word in words))
    return path


def processor_flags(target):
    cpu, _, is_wide = target.partition("-")
    return [f"-mcpu={cpu}", *(["-mattr=+wavefrontsize64"] if is_wide else [])]


def lanes_of(target):
    return 64 if target.startswith("gfx9") or target.endswith("-w64") else 32


def front_end(source, target, level, output, *flags):
    """Write the IR of a source, before LLVM's passes."""
    cpu, _, is_wide = target.partition("-")
    call("clang++", "-x", "hip", "-nogpuinc", "-nogpulib", "--offload-device-only", *INCLUDES,
         *LANGUAGE, f"--offload-arch={cpu}", f"-O{level}", f"-DWAVE_SIZE={lanes_of(target)}",
         *(["-mwavefrontsize64"] if is_wide else []), "-Xclang", "-disable-llvm-passes",
         "-c", "-emit-llvm", *flags, source, "-o", output)  # fmt: skip
    return output


def back_end(ir, target, level, output, flags=None, damage=None):
    """Optimise and link. With a list of flags, even an empty one, the IR is instrumented."""
    passes = [f"-O{level}"]
    if flags is not None:
        passes = ["-sqtt-early", *passes, "-sqtt-late", *flags]
    text = call("sqtt-opt", *passes, ir).decode()
    for pattern, replacement in damage or []:
        text = re.sub(pattern, replacement, text)
    call("llc", f"-O{level}", *processor_flags(target), "-verify-machineinstrs",
         "-filetype=obj", "-o", f"{output}.o", input=text.encode())  # fmt: skip
    call("ld.lld", "-shared", "--gc-sections", f"{output}.o", "-o", output)
    return output


def run(code_object, kernel, data, folder, *flags):
    """Return what the kernel wrote."""
    call("sqtt-run", code_object, f"--kernel={kernel}", f"--groups={GROUPS}",
         f"--group-size={GROUP_SIZE}", f"--arg=buffer={data}", f"--arg=zeros={OUT_BYTES}",
         f"--arg=u32={COUNT}", "-o", folder, *flags)  # fmt: skip
    return Path(folder, "arg1.bin").read_bytes()


def run_on_host(source, data, folder):
    """Return what each kernel writes when it is compiled for the host."""
    program = Path(folder, "host")
    call("clang++", "-O1", "-rdynamic", *INCLUDES, *LANGUAGE, "-x", "c++", source,
         HERE / "host.cc", "-o", program)  # fmt: skip
    return {
        name: call(program, name, COUNT, input=data.read_bytes()) for name in kernels_of(source)
    }


def compare(actual, expected):
    if not any(expected):
        raise Failure("the kernel writes nothing")
    if actual != expected:
        at = next(i for i, (a, b) in enumerate(zip(actual, expected, strict=True)) if a != b) // 4
        words = [data[4 * at : 4 * at + 4][::-1].hex() for data in (actual, expected)]
        raise Failure(f"the results differ: word {at} is 0x{words[0]}, not 0x{words[1]}")


class Tally:
    """Runs cases, prints those that fail, and ends with a count."""

    def __init__(self):
        self.passed = self.failed = 0

    def check(self, name, function, *arguments):
        try:
            function(*arguments)
            self.passed += 1
        except Failure as why:
            print(f"{name}: {why}", flush=True)
            self.failed += 1

    def finish(self):
        print(f"{self.passed} passed, {self.failed} failed")
        sys.exit(self.failed > 0 or not self.passed)

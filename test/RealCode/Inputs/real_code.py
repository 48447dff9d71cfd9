"""Instruments one library's sources in every mode and for every target, and runs them."""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sources import HERE, LIBRARIES, ROOT, Library, Source


class Mode(NamedTuple):
    # AMD's variables, without `SQTT_`.
    settings: dict[str, str]
    # A pattern that the name of some marker must match.
    plants: str = ""
    # Where it starts. Only the source has named markers, and the modes that plant theirs after
    # LLVM's optimiser can share one run of it.
    start: Literal["source", "bitcode", "optimised"] = "optimised"
    has_plugin: bool = True


ADDRESSES = {"TRACE_ADDRESSES": "memory,lds"}
COMPACT = ADDRESSES | {"ADDRESS_FORMAT": "compact"}
FUNCTIONS = {"INSTRUMENT_FUNCTIONS": "20"}
CHUNKS = {"INSTRUMENT_MEMORY": "4:8"}
MODES = {
    "named": Mode({}, start="source"),
    "header": Mode({}, start="source", has_plugin=False),
    "functions": Mode(FUNCTIONS, start="bitcode"),
    "barriers": Mode({"INSTRUMENT_BARRIERS": "1"}, "barrier"),
    "chunks": Mode(CHUNKS, "vmem_"),
    "addresses": Mode(ADDRESSES, "addr_trace_"),
    "compact": Mode(COMPACT, "addr_trace_compact"),
    "clock": Mode(CHUNKS | {"SHADER_CLOCK_BITS": "12"}, "vmem_"),
    "clean copy": Mode(
        FUNCTIONS | CHUNKS | {"SCOPE_CU": "1", "SCOPE_CLONE": "1"}, "vmem_", start="bitcode"
    ),
    "counters": Mode({"PROFILE_GENERATE": "1"}, start="bitcode"),
}
# Functions of these names only ever compute an index or a constant.
HELPERS = re.compile(r"__ockl_get_|__hip_get_|__HIP_Coordinates|strides|strideCounts|GetLength")
LEVEL = ["-O3", "-gline-tables-only"]
DEVICE_ONLY = ["--offload-device-only", "--no-gpu-bundle-output"]
# Function markers may add this much to a loop of matrix instructions.
MOST_LOOP_GROWTH = 1.5


class Failure(Exception):
    pass


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


def call(
    *words: object, settings: dict[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    command = [str(word) for word in words]
    variables = {f"SQTT_{name}": value for name, value in (settings or {}).items()}
    result = subprocess.run(
        command, capture_output=True, text=True, check=False, env=os.environ | variables
    )
    require(not result.returncode, f"{shlex.join(command)}\n{result.stderr[:2000]}")
    return result


def report(*words: object) -> Any:
    return json.loads(call("sqtt", *words, "--json").stdout)


def warnings_of(result: subprocess.CompletedProcess[str]) -> set[str]:
    return set(re.findall(r"warning: (.*)", result.stderr))


def matrix_loop_size(code_object: Path) -> int:
    """The instructions of the smallest loop that multiplies matrices."""
    listing = call("llvm-objdump", "-d", "--symbolize-operands", code_object).stdout
    lines = [line for line in listing.splitlines() if re.match(r"\t|\w+ <L\d+>:", line)]
    labels: dict[str, int] = {}
    sizes = []
    for index, line in enumerate(lines):
        if label := re.search(r"<(L\d+)>:", line):
            labels[label[1]] = index
        elif (jump := re.search(r"branch\w* (L\d+)", line)) and jump[1] in labels:
            body = [text for text in lines[labels[jump[1]] : index + 1] if text[0] == "\t"]
            if any(re.search("v_mfma|v_wmma", text) for text in body):
                sizes.append(len(body))
    require(sizes, "there is no loop of matrix instructions")
    return min(sizes)


def lanes_of(target: str) -> int:
    return 64 if target.startswith("gfx9") else 32


def front_end(rocm: Path, library: Library, source: Source, target: str) -> list[object]:
    command: list[object] = [
        *["clang++", "-x", "hip", "-std=c++17", *LEVEL, *DEVICE_ONLY],
        *[f"--rocm-path={rocm}", f"--offload-arch={target}"],
        # Headers before ROCm 7 need a macro that clang no longer defines.
        f"-D__AMDGCN_WAVEFRONT_SIZE={lanes_of(target)}",
        *[f"-I{rocm / folder}" for folder in library.includes],
        *["-I", ROOT / "include", "-include", HERE / "mark_barriers.h"],
        rocm / source.path,
    ]
    # It has all the instructions of gfx942, so a library that predates it may take it for one.
    if target == "gfx950" and not knows(rocm, library, target):
        command.append("-D__gfx942__")
    return command


def back_end(target: str) -> list[str]:
    clang = ["clang", "--target=amdgcn-amd-amdhsa", f"-mcpu={target}", "-nogpulib", *LEVEL]
    return [*clang, "-mllvm", "-amdgpu-internalize-symbols"]


def keep_kernel(bitcode: Path, pattern: str) -> None:
    symbol = re.search(pattern, call("llvm-nm", bitcode).stdout)
    require(symbol, f"no kernel matches {pattern}")
    keep = f"-internalize-public-api-list={symbol and symbol[0]}"
    call("opt", "-passes=internalize,globaldce", keep, bitcode, "-o", bitcode)


class Subject:
    """A source for one target, with its plain code and results."""

    def __init__(self, options: argparse.Namespace, library: Library, source: Source, target: str):
        self.source, self.target, self.plugin = source, target, options.plugin
        self.inputs, self.folder = options.work, options.work / f"{source.label}-{target}"
        self.folder.mkdir()
        self.lanes = lanes_of(target)
        self.front_end = front_end(options.rocm, library, source, target)
        self.clang = back_end(target)
        self.bitcode = self.folder / "plain.bc"
        only_ir = ["-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", self.bitcode]
        self.source_warnings = warnings_of(call(*self.front_end, *only_ir))
        if source.kernel:
            keep_kernel(self.bitcode, source.kernel)
        self.optimised, self.plain = self.folder / "optimised.bc", self.folder / "plain.hsaco"
        optimise = [*self.clang, self.bitcode, "-c", "-emit-llvm", "-o", self.optimised]
        self.source_warnings |= warnings_of(call(*optimise))
        self.source_warnings |= self.generate_code(self.optimised, self.plain)
        self.results = [results_in(capture) for capture in self.run(self.plain)]
        for files in self.results:
            inputs = [(self.inputs / name).read_bytes() for name in ("WORDS", "FLOATS", "HALVES")]
            wrote = any(any(data) and data not in inputs for data in files.values())
            require(wrote, "a kernel writes nothing")

    def generate_code(self, optimised: Path, code_object: Path) -> set[str]:
        command = [*self.clang, "-Xclang", "-disable-llvm-passes", optimised, "-o", code_object]
        return warnings_of(call(*command))

    def compile(self, mode: Mode, code_object: Path) -> set[str]:
        """Return the warnings."""
        if mode.start == "optimised":
            marked = code_object.with_suffix(".ll")
            late = call(
                "sqtt-opt", "-sqtt-late", self.optimised, "-o", marked, settings=mode.settings
            )
            return warnings_of(late) | self.generate_code(marked, code_object)
        from_source = [*self.front_end, "-DSQTT_ENABLED=1"]
        command = from_source if mode.start == "source" else [*self.clang, self.bitcode]
        plugin = [f"-fpass-plugin={self.plugin}"] if mode.has_plugin else []
        return warnings_of(call(*command, *plugin, "-o", code_object, settings=mode.settings))

    def run(self, code_object: Path) -> Iterator[Path]:
        for index, launch in enumerate(self.source.launches):
            capture = code_object.with_suffix(f".{index}")
            flags = [
                word.replace("buffer=", f"buffer={self.inputs}/")
                for word in launch.replace("LANES", str(self.lanes)).split()
            ]
            call("sqtt-run", code_object, *flags, "-o", capture)
            yield capture

    def check(self, name: str) -> None:
        code_object = self.folder / f"{name}.hsaco"
        new_warnings = self.compile(MODES[name], code_object) - self.source_warnings
        require(not new_warnings, f"it warns: {new_warnings}")
        if name == "counters":
            require(b"__sqtt_profile_" in code_object.read_bytes(), "it has no counters")
        else:
            self.check_funcmap(name, code_object)
        for capture, expected in zip(self.run(code_object), self.results, strict=True):
            require(results_in(capture) == expected, f"the results in {capture} differ")
            self.check_capture(name, capture)

    def check_funcmap(self, name: str, code_object: Path) -> None:
        mode = MODES[name]
        if name == "functions" and b".sqtt_funcmap" not in code_object.read_bytes():
            markers = []
        else:
            markers = report("funcmap", code_object)["markers"]
        names = [marker["name"] for marker in markers]
        if mode.plants:
            require(any(mode.plants in text for text in names), f"no marker is {mode.plants}")
        if mode.start == "source":
            require(set(self.source.markers) <= set(names), f"its markers are {names}")
        places = [marker["location"] or "" for marker in markers if marker["kind"] == "point"]
        require(not any("amd_detail" in place for place in places), "a point is in HIP's headers")
        if name != "functions":
            return
        functions = call("llvm-cxxfilt", "-p", "none", *names).stdout.splitlines()
        for function in functions:
            require(not HELPERS.search(function.split("::")[-1]), f"{function} has a scope")
        for wanted in self.source.functions:
            require(any(wanted in text for text in functions), f"{wanted} has no scope")
        if self.source.multiplies:
            plain, marked = matrix_loop_size(self.plain), matrix_loop_size(code_object)
            print(
                f"{self.source.label}, {self.target}: the main loop grows from {plain} to {marked}"
            )
            require(marked <= MOST_LOOP_GROWTH * plain, "the main loop grows too much")

    def check_capture(self, name: str, capture: Path) -> None:
        if name == "counters":
            call("sqtt", "profile", capture / "profile.sqttprof")
            return
        records = report("dump", "--markers", capture)["records"]
        kinds = [record["record"] for record in records]
        require(kinds.count("enter") == kinds.count("exit"), "the scopes do not balance")
        require(name == "functions" or "wave_begin" in kinds, "no marker arrived")
        if name == "barriers":
            text = call("sqtt", "barriers", capture).stdout
            require("amd_device_functions" not in text, "a barrier is in HIP's headers")


def results_in(capture: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in capture.glob("arg*.bin")}


def knows(rocm: Path, library: Library, target: str) -> bool:
    return not library.processor_header or target in (rocm / library.processor_header).read_text()


def write_inputs(folder: Path) -> None:
    generator, count = random.Random(1), 16384
    (folder / "WORDS").write_bytes(generator.randbytes(4 * count))
    floats = [generator.uniform(-1, 1) for _ in range(count)]
    (folder / "FLOATS").write_bytes(struct.pack(f"<{count}f", *floats))
    (folder / "HALVES").write_bytes(struct.pack(f"<{count}e", *floats))


def modes_of(source: Source, target: str) -> list[str]:
    left_out = {
        "named": not source.markers,
        "header": not source.markers,
        "barriers": not source.has_barriers,
        "clock": not target.startswith("gfx12"),
        "clean copy": target in source.brief_targets,
        "counters": target in source.brief_targets,
    }
    return [name for name in MODES if not left_out.get(name)]


def read_options(description: str) -> argparse.Namespace:
    """Read the command line, and empty the folder to work in."""
    parser = argparse.ArgumentParser(description=description)
    for name in ("rocm", "plugin", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("library", choices=LIBRARIES)
    parser.add_argument("--only", default="", help="a pattern for 'SOURCE, TARGET, MODE'")
    options = parser.parse_args()
    shutil.rmtree(options.work, ignore_errors=True)
    options.work.mkdir(parents=True)
    return options


def main() -> int:
    options = read_options(__doc__)
    write_inputs(options.work)

    library, passed, failed = LIBRARIES[options.library], 0, 0
    for source in library.sources:
        for target in source.targets:
            if target != "gfx950" and not knows(options.rocm, library, target):
                print(f"{source.label}, {target}: left out, since the library predates it")
                continue
            subject = None
            for name in modes_of(source, target):
                label = f"{source.label}, {target}, {name}"
                if not re.search(options.only, label):
                    continue
                try:
                    subject = subject or Subject(options, library, source, target)
                    subject.check(name)
                    passed += 1
                except Failure as why:
                    print(f"{label}: {why}", flush=True)
                    failed += 1
                    if not subject:
                        break
    print(f"{passed} passed, {failed} failed")
    return failed > 0 or not passed


if __name__ == "__main__":
    sys.exit(main())

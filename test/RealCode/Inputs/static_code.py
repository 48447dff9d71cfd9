"""Compiles one library's sources with and without static scopes, and compares the code."""

import re
import sys
from pathlib import Path

from real_code import Failure, back_end, call, front_end, keep_kernel, knows, read_options, require
from sources import HERE, LIBRARIES, Source

sys.path.append(str(HERE.parents[1] / "Inputs"))
from static_scopes import differing_sections, scopes_of

STATIC = {"MARKER_MODE": "static", "INSTRUMENT_FUNCTIONS": "20"}


def with_kernel_scopes(rocm: Path, source: Source, folder: Path) -> tuple[Source, list[object]]:
    """A copy of `source` with a scope round each kernel's body, and the flags that it needs."""
    original, copy = rocm / source.path, folder / f"{source.label}.hip"
    text, count = re.subn(r"__global__[^{;]*\{", r'\g<0> SQTT_SCOPE("body");', original.read_text())
    copy.write_text(text)
    markers = source.markers + (("body",) if count else ())
    return source._replace(path=copy, markers=markers), ["-iquote", original.parent]


def build(
    compiler: list[object], source: Source, target: str, code_object: Path, plugin: Path | None
) -> None:
    # The name of a symbol holds a hash of the command, and so could move the code.
    command = [*compiler, "-fuse-cuid=none", "-include", HERE / "only_scopes.h"]
    command.append(f"-DSQTT_ENABLED={int(plugin is not None)}")
    if source.kernel:
        bitcode = code_object.with_suffix(".bc")
        call(*command, "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", bitcode)
        keep_kernel(bitcode, source.kernel)
        command = [*back_end(target), bitcode]
    if plugin:
        command.append(f"-fpass-plugin={plugin}")
    result = call(*command, "-o", code_object, settings=STATIC)
    require("sqtt:" not in result.stderr, f"it warns: {result.stderr}")


def check(source: Source, plain: Path, static: Path) -> str:
    sections = differing_sections(plain, static)
    require(not sections, f"it differs in {sections}")
    scopes = scopes_of(static)
    require(scopes, "it has no scope")
    symbols = [label.partition(":")[2] for label in scopes if label.startswith("sqtt.function:")]
    require(len(symbols) < len(scopes) or not source.markers, "it has no named scope")
    functions = call("llvm-cxxfilt", "-p", "none", *symbols).stdout
    for wanted in source.functions:
        require(wanted in functions, f"{wanted} has no scope")
    return f"the same, with {len(scopes) - len(symbols)} named and {len(symbols)} function scopes"


def main() -> int:
    options = read_options(__doc__)
    library, passed, failed = LIBRARIES[options.library], 0, 0
    for original in library.sources:
        source, flags = with_kernel_scopes(options.rocm, original, options.work.resolve())
        for target in source.targets:
            label = f"{source.label}, {target}"
            if not re.search(options.only, label):
                continue
            if target != "gfx950" and not knows(options.rocm, library, target):
                print(f"{label}: left out, since the library predates it")
                continue
            compiler = front_end(options.rocm, library, source, target) + flags
            plain, static = (
                options.work / f"{source.label}-{target}-{kind}.hsaco"
                for kind in ("plain", "static")
            )
            try:
                build(compiler, source, target, plain, None)
                build(compiler, source, target, static, options.plugin)
                print(f"{label}: {check(source, plain, static)}", flush=True)
                passed += 1
            except Failure as why:
                print(f"{label}: {why}", flush=True)
                failed += 1
    print(f"{passed} passed, {failed} failed")
    return failed > 0 or not passed


if __name__ == "__main__":
    sys.exit(main())

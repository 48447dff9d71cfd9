#!/usr/bin/env python3
"""Runs the examples of the manual, and compares their output with what the manual shows.

Each page runs as one shell script, in a folder of its own. The language of a block says what is
done with it:

  sh        The commands must succeed. Those that build, install or measure are left out.
  console   Each command follows "$ ", and must print the lines below it. "..." is any lines.
  python    test/Python/test_manual.py runs it, because it needs the wheel.
  cmake     test/Package/installed.test runs it, because it needs an installation.
  (none)    It is a picture, or a fragment of the toolkit's own source, and is not run.

A block in any other language must be accepted by the command that FRAGMENTS gives. The text
between <!-- output of: COMMAND --> and <!-- end of output --> must be what that command prints.
"""

import argparse
import difflib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

INPUTS = Path(__file__).resolve().parent
ROOT = INPUTS.parents[2]
# The manual's name for a real capture, and its name among the outside data.
REAL_CAPTURE, REAL_CAPTURE_FOLDER = "triton-gemm", "gfx950-v3-triton-gemm"

BLOCK = re.compile(
    r"^(?P<opening>```(?P<language>\S*)|<!-- output of: (?P<generator>.*) -->)\n"
    r"(?P<text>(?:.*\n)*?)(?P<closing>```|<!-- end of output -->)",
    re.MULTILINE,
)
EXAMPLE = re.compile(r"^\$ (?P<command>.*)\n(?P<output>(?:(?!\$ ).*\n)*)", re.MULTILINE)
SLOW_COMMAND = re.compile(
    r"(PATH=\S+ \S+ )?((python3? )?(utils|test)/|(cmake|make|ninja|pip|lit) "
    r"|build/(bin/sqtt-bench|test-tools))"
)

HOST = "clang++ -x c++ -std=c++17 -fsyntax-only -I include"
DEVICE = "clang++ -x hip --offload-arch=gfx942 -I include -DSQTT_ENABLED=1 -fsyntax-only -"
KERNEL = """#include <sqtt/markers.h>
__global__ void k(int *out, float *values, unsigned thread, unsigned n, unsigned Threads) { {} }"""
# For a language, or a language on one page: the text round the fragment, in which {} stands for it,
# and the command that reads the whole.
FRAGMENTS = {
    "README.md c++": ("{}", DEVICE),
    "header.md c++": (KERNEL, DEVICE),
    "phases.md c++": (KERNEL, DEVICE),
    "decoder.md c++": ("{}", f"tee waves.cpp | {HOST} -"),
    "profile.md c++": (
        "#include <sqtt/profile.h>\nvoid f(hipModule_t Module, char *Image, int ImageSize) {\n{} }",
        f"{HOST} -I {shlex.quote(str(ROOT / 'test/Header/Inputs'))} -",
    ),
    "llvm": (
        "define amdgpu_kernel void @k(i32 %i) { {} ret void }",
        "sqtt-opt -sqtt-late -mcpu=gfx942 | grep ttracedata",
    ),
    "mlir": ("func.func @f(%a: f32, %b: f32, %row: index) { {} return }", "sqtt-opt --mlir"),
    "sqtt": ("{}", "tee wave.txt | sqtt-as > /dev/null"),
}


def shell_script(page: Path, has_real_capture: bool) -> str:
    """Returns the page's examples as a script. The Nth output that it shows goes to output.N."""
    lines, outputs = [], 0
    for block in BLOCK.finditer(page.read_text()):
        language, text = block["language"], block["text"]
        if block["generator"]:
            lines.append(f"{block['generator']} > output.{outputs}")
            outputs += 1
        elif language == "sh":
            commands = text.replace("\\\n", " ").splitlines()
            lines += [command for command in commands if not SLOW_COMMAND.match(command)]
        elif language == "console":
            for example in EXAMPLE.finditer(text):
                command = example["command"]
                # A pc of the real capture means nothing in the one that stands in for it.
                if not has_real_capture and re.search(f"{REAL_CAPTURE}.*0x", command):
                    command = "true"
                lines.append(f"{{ {command}\n}} > output.{outputs} 2>&1")
                outputs += 1
        elif language not in ("", "python", "cmake"):
            frame, command = FRAGMENTS.get(f"{page.name} {language}") or FRAGMENTS[language]
            lines.append(f"echo {shlex.quote(frame.replace('{}', text))} | {command}")
    # `set -e` overlooks a failure before &&, so each complete command is followed by a test.
    return "\n".join(
        line if line.endswith(("&&", "{")) else f"{line}\n[ $? = 0 ]" for line in lines if line
    )


def shows(expected: str, output: str) -> bool:
    pattern = "".join(
        r"(?:.*\n)*" if line == "...\n" else re.escape(line)
        for line in expected.splitlines(keepends=True)
    )
    return re.fullmatch(pattern, output) is not None


def with_real_output(text: str, outputs: list[str], has_real_capture: bool) -> str:
    """Returns a page's text with the real output in place of each one that differs from it."""
    remaining = iter(outputs)

    def correct_example(example: re.Match[str]) -> str:
        output = next(remaining)
        is_comparable = has_real_capture or REAL_CAPTURE not in example["command"]
        if not is_comparable or shows(example["output"], output):
            return example[0]
        return f"$ {example['command']}\n{output}"

    def correct_block(block: re.Match[str]) -> str:
        body = block["text"]
        if block["generator"]:
            body = next(remaining)
        elif block["language"] == "console":
            body = EXAMPLE.sub(correct_example, body)
        return f"{block['opening']}\n{body}{block['closing']}"

    return BLOCK.sub(correct_block, text)


def run_page(page: Path, inputs: Path, arguments: argparse.Namespace) -> list[str] | None:
    """Runs a page in a copy of the inputs. Returns the outputs, or None if it fails."""
    folder = inputs.with_name("page")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(inputs, folder, symlinks=True)
    report_failure = """trap 'echo "failed: $BASH_COMMAND" >&3' ERR; exec 3>&2"""
    script = shell_script(page, arguments.captures is not None)
    shell = ["bash", "-eo", "pipefail", "-c", f"{report_failure}\n{script}"]
    run = subprocess.run(shell, cwd=folder, capture_output=True, text=True, check=False)
    files = sorted(folder.glob("output.*"), key=lambda file: int(file.suffix[1:]))
    outputs = [file.read_text() for file in files]
    if run.returncode:
        print(f"{page}: a command failed", *outputs[-1:], run.stderr, sep="\n")
        return None
    shown_paths = {
        INPUTS / "bin": "/opt/rocm/bin",
        arguments.build: "/opt/sqtt",
        folder: "/home/me",
        inputs: "/home/me",
    }
    for real, shown in shown_paths.items():
        outputs = [output.replace(str(real), shown) for output in outputs]
    return outputs


def check_page(page: Path, inputs: Path, arguments: argparse.Namespace) -> bool:
    outputs = run_page(page, inputs, arguments)
    if outputs is None:
        return False
    text = page.read_text()
    corrected = with_real_output(text, outputs, arguments.captures is not None)
    if corrected == text:
        return True
    lines = text.splitlines(keepends=True), corrected.splitlines(keepends=True)
    sys.stdout.writelines(difflib.unified_diff(*lines, str(page), "the real output"))
    if arguments.update:
        page.write_text(corrected)
    return bool(arguments.update)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=lambda path: Path(path).resolve(), help="the build folder")
    parser.add_argument("pages", type=Path, nargs="*", help="the default is all pages")
    parser.add_argument("--captures", type=Path, help="the folder of real captures")
    parser.add_argument("--update", action="store_true", help="write the real output to the pages")
    arguments = parser.parse_intermixed_args()
    build = arguments.build

    os.environ["PATH"] = f"{build / 'bin'}{os.pathsep}{os.environ['PATH']}"
    os.environ["HIPCC"] = str(ROOT / "utils/no-rocm/hip-clang")
    os.environ.pop("COLUMNS", None)
    os.environ["SQTT_CACHE_DIR"] = str(build / "test/cache")
    with tempfile.TemporaryDirectory() as temporary:
        inputs = Path(temporary).resolve() / "inputs"
        inputs.mkdir()
        subprocess.run([INPUTS / "make_inputs.sh", ROOT, build], cwd=inputs, check=True)
        # Without the real capture, its commands run on another, and their output is not compared.
        (inputs / REAL_CAPTURE).symlink_to(
            arguments.captures.resolve() / REAL_CAPTURE_FOLDER if arguments.captures else "before"
        )
        os.environ["PATH"] = f"{INPUTS / 'bin'}{os.pathsep}{os.environ['PATH']}"
        pages = arguments.pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
        failures = [page for page in pages if not check_page(page, inputs, arguments)]
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

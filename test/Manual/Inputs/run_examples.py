"""Runs the examples of the README and of docs, in the current folder: run_examples.py ROOT."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(sys.argv[1])
# Whole pages and languages that another test runs.
PAGES = {
    "decoder.md": "Decoder/manual.test",
    "first-kernel.md": "Emulator/Workflow/guide.test",
    "profile.md sh": "Emulator/Profiles/profile-manual.test",
    "libraries.md": "Package/installed.test",
    "python": "Python/test_manual.py",
    "python.md": "Python/test_process.py",
}
# Commands that build, install or measure for minutes. What they name must exist.
LONG = re.compile(
    r"(PATH=\S+ \S+ )?(utils/|cmake |make |ninja |pip |python3 test/"
    r"|build/(bin/sqtt-bench|test-tools))"
)
# What stands round a fragment, and the command that reads the whole.
HOST = "clang++ -x c++ -std=c++17 -fsyntax-only -I include -I test/Header/Inputs -"
DEVICE = "clang++ -x hip --offload-arch=gfx942 -I include -DSQTT_ENABLED=1 -fsyntax-only -"
FRAGMENTS = {
    "README.md c++": ("{}", f"tee step.hip | {DEVICE}"),
    "header.md c++": (
        "#include <sqtt/markers.h>\n__global__ void k(int *out, int thread, int n) { {} }",
        DEVICE,
    ),
    "phases.md c++": ("#include <sqtt/Decoder/Markers.h>\nvoid f(sqtt::Bytes Trace) { {} }", HOST),
    "profile.md c++": (
        "#include <sqtt/profile.h>\nvoid f(hipModule_t Module, char *Image, int ImageSize) {\n{} }",
        HOST,
    ),
    "llvm": (
        "define amdgpu_kernel void @k(i32 %i) { {} ret void }",
        "sqtt-opt -sqtt-late -mcpu=gfx942 | grep ttracedata",
    ),
    "mlir": ("func.func @f(%a: f32, %b: f32, %row: index) { {} return }", "sqtt-opt --mlir"),
}


def run(commands, given=""):
    print("$", commands, flush=True)
    shell = ["bash", "-eo", "pipefail", "-c", commands]
    return subprocess.run(shell, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout


def run_block(page, language, text):
    keys = [f"{page} {language}", language, page]
    if elsewhere := next((PAGES[key] for key in keys if key in PAGES), None):
        assert (ROOT / "test" / elsewhere).exists()
    elif language == "sh":
        lines = text.replace("\\\n", " ").splitlines()
        for script in re.findall(r"(?<!\S)(?:utils|test)/\S+", text):
            assert (ROOT / script).exists(), script
        run("\n".join(line for line in lines if not LONG.match(line)))
    elif language == "console":
        command, _, output = text.removeprefix("$ ").partition("\n")
        assert (found := run(f"{command} 2>&1")) == output, found
    else:
        frame, command = next(FRAGMENTS[key] for key in keys if key in FRAGMENTS)
        run(command, frame.replace("{}", text))


for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
    # A block without a language is output.
    for block in re.finditer(r"^```(\S*)\n(.*?)^```", path.read_text(), re.MULTILINE | re.DOTALL):
        if block[1]:
            run_block(path.name, block[1], block[2])

"""The wheel as a file, and on the oldest C library that it claims."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sqtt
from conftest import ROOT

MLIR_TO_BINARY = [
    ROOT / "docs/examples/scale.mlir",
    "-sqtt-scope-loops",
    "-sqtt-gpu-to-binary=chip=gfx942",
]


@pytest.fixture
def old_glibc(request):
    """The words that start a program on glibc 2.28."""
    sysroot = request.config.getoption("glibc")
    if not sysroot:
        pytest.skip("the wheel was linked against this machine's C library")
    folders = [Path(sysroot, "lib64"), Path(sysroot).parents[1] / "lib"]
    loader = folders[0] / "ld-linux-x86-64.so.2"
    return [loader, "--inhibit-cache", "--library-path", os.pathsep.join(map(str, folders))]


def test_it_is_one_small_file_for_all_versions_of_python(wheel):
    assert "-cp310-abi3-" in wheel.name
    assert wheel.stat().st_size <= 100_000_000


def test_its_programs_run_on_glibc_2_28(wheel, old_glibc, loop):
    assert wheel.name.endswith("-manylinux_2_28_x86_64.whl")

    def output(program, *arguments):
        environment = os.environ | {"LD_BIND_NOW": "1"}
        return subprocess.check_output(
            [*old_glibc, program, *arguments], env=environment, text=True
        )

    assert "s_endpgm" in output(sqtt.paths.bin / "sqtt", "annotate", "run é")
    assert "gpu.binary" in output(sqtt.paths.bin / "sqtt-opt", *MLIR_TO_BINARY)
    for program in [*sqtt.paths.bin.iterdir(), Path(sys.executable).with_name("sqtt-cc")]:
        assert sqtt.__version__ in output(program, "--version")


@pytest.mark.usefixtures("old_glibc")
def test_its_libraries_import_only_what_they_were_linked_against(shell):
    # A library may leave a symbol undefined, so its link cannot show this.
    for library in [Path(sqtt._native.__file__), *sqtt.paths.decoder.iterdir()]:
        imports = re.findall(r" U (\S+)", shell(f"llvm-nm -D '{library}'"))
        assert imports
        assert not [name for name in imports if not re.search("@|^_?Py", name)]


def test_its_optimiser_takes_mlir():
    binary = subprocess.check_output(["sqtt-opt", *MLIR_TO_BINARY], text=True)
    assert re.search(r"gpu.binary.*U:\d+:rounds", binary)

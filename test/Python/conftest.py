"""The tests run on the installed wheel. They make captures as the tests of `sqtt` do."""

import json
import os
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
import sqtt

ROOT = Path(__file__).resolve().parents[2]


def pytest_addoption(parser):
    parser.addoption("--clang", default="clang++", help="the compiler that sqtt-cc launches")
    parser.addoption("--rocm", help="a ROCm folder with HIP, rocPRIM and rocWMMA")
    parser.addoption("--glibc", help="the sysroot of glibc 2.28 that the wheel was linked against")


@pytest.fixture(scope="session")
def wheel():
    """The file that the package was installed from."""
    origin = json.loads(distribution("sqtt").read_text("direct_url.json"))
    path = Path(unquote(urlparse(origin["url"]).path))
    if path.suffix != ".whl":
        pytest.skip("the package was not installed from a wheel")
    return path


@pytest.fixture(autouse=True)
def _in_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def shell():
    """Runs commands with the functions of fixtures.sh, and returns their output."""

    def run(commands):
        script = ["bash", "-eo", "pipefail", "-c", f'source "$0"; {commands}']
        fixtures = ROOT / "test/Inputs/fixtures.sh"
        return subprocess.run(
            [*script, fixtures], check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    return run


@pytest.fixture
def loop(shell):
    """The wave of loop.sqtt."""
    shell("process 'run é/1'")
    return sqtt.open("run é")


@pytest.fixture
def many(shell):
    """Makes a capture of such waves, of 10 instructions each, and gives its folder."""

    def make(waves):
        shell(f"process many/1; trace many/1_50_shader_engine_0_3.att 's/1 # waves/{waves}/'")
        return "many"

    return make


@pytest.fixture
def python():
    """Runs a program in a new process, and returns its output."""

    def run(program, *arguments):
        command = [sys.executable, "-c", program, *arguments]
        return subprocess.run(
            command, check=True, stdout=subprocess.PIPE, text=True, timeout=300
        ).stdout

    return run

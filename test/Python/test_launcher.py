"""From `pip install` to scopes: CMake projects, built by a clang that has never met the plugin."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

INPUTS = Path(__file__).with_name("Inputs")


def run(*words, **options):
    done = subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False, **options
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def home(tmp_path_factory, wheel):
    """A user's folder, with a new virtual environment that holds the wheel alone."""
    folder = tmp_path_factory.mktemp("a home")
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python"]
    run(*pip, "install", "--no-deps", "--no-index", wheel)
    return folder


@pytest.fixture(autouse=True)
def _as_that_user(_in_new_folder, home, monkeypatch):
    monkeypatch.setenv("PATH", f"{home / 'venv/bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "the cache"))
    monkeypatch.delenv("SQTT_CACHE_DIR", raising=False)


@pytest.fixture
def clang(request):
    return request.config.getoption("clang")


def build(project, clang, flags, link_flags, *options):
    run(
        *("cmake", "-S", INPUTS / project, "-B", "out", "-G", "Ninja"),
        "-DCMAKE_BUILD_TYPE=Release",
        "-DCMAKE_HIP_COMPILER_LAUNCHER=sqtt-cc",
        f"-DCMAKE_HIP_COMPILER={clang}",
        f"-DCMAKE_CXX_COMPILER={clang}",
        f"-DCMAKE_HIP_COMPILER_ROCM_ROOT={INPUTS / 'rocm-for-cmake'}",
        "-DCMAKE_HIP_ARCHITECTURES=gfx942",
        f"-DCMAKE_HIP_FLAGS={flags}",
        f"-DCMAKE_EXE_LINKER_FLAGS={link_flags}",
        *options,
    )
    return run("cmake", "--build", "out")


def scopes():
    """The paths of the scopes below the kernel, with how often each was entered."""
    (dispatch,) = json.loads(run("sqtt", "markers", "capture", "--json"))["dispatches"]
    return {tuple(row["path"][1:]): row["count"] for row in dispatch["scopes"] if row["depth"]}


def run_sum(file):
    values = np.arange(64, dtype=np.int32) ** 2
    values.tofile("in.bin")
    run("sqtt-run", file, "--arg", "buffer=in.bin", "--arg", "zeros=256", "-o", "capture")
    assert list(np.fromfile("capture/arg1.bin", np.int32)) == list(np.cumsum(3 * values + 1))


def test_a_project_with_separate_units_gets_its_scopes(clang, home):
    Path("links.cmake").write_text("set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK sqtt-cc)")
    log = build(
        "bare-project",
        clang,
        "-nogpuinc -nogpulib -no-hip-rt",
        "-Wl,--unresolved-symbols=ignore-all",
        f"-DCMAKE_PROJECT_INCLUDE={Path('links.cmake').absolute()}",
    )
    assert "without the plugin" not in log
    assert len(list(home.glob("the cache/sqtt/plugins/*/SQTTPlugin.so"))) == 1
    for file in ["out/app", "out/libalone.so"]:
        run_sum(file)
        assert scopes() == {("load",): 1, ("load", "weigh"): 1, ("add",): 1}


# Not gfx1201, for which sqtt-run demands waits that LLVM 19 leaves out of any kernel.
@pytest.mark.parametrize("processor", ["gfx942", "gfx1100"])
@pytest.mark.parametrize(
    ("settings", "row"),
    [
        ("SQTT_INSTRUMENT_FUNCTIONS=1 SQTT_INSTRUMENT_BARRIERS=1", "barrier"),
        ("SQTT_INSTRUMENT_MEMORY=1:0 SQTT_SCOPE_CU=1 SQTT_SCOPE_CLONE=1", "vmem_load"),
        ("SQTT_TRACE_ADDRESSES=memory,lds", "addr_trace_load"),
        ("SQTT_TRACE_ADDRESSES=memory,lds SQTT_ADDRESS_FORMAT=compact", "addr_"),
    ],
)
def test_planted_markers_change_no_result(clang, processor, settings, row):
    compile_sum(clang, processor, *settings.split())
    assert row in run("sqtt", "funcmap", "sum.hsaco")
    run_sum("sum.hsaco")


def compile_sum(clang, processor, *settings):
    return run(
        *("env", *settings, "sqtt-cc", clang, f"--offload-arch={processor}", "-O3", "-DALONE"),
        *("-nogpuinc", "-nogpulib", "--offload-device-only", "--no-gpu-bundle-output"),
        *(INPUTS / "bare-project/sum.hip", "-o", "sum.hsaco"),
    )


def test_a_project_on_rocprim_and_rocwmma_gets_its_scopes(clang, request):
    rocm = request.config.getoption("rocm")
    if not rocm:
        pytest.skip("it needs --rocm FOLDER")
    # The program is not started, so a folder with headers alone will do.
    runtime = "" if Path(rocm, "lib/libamdhip64.so").exists() else "-no-hip-rt"
    log = build(
        "rocm-project",
        clang,
        # Headers before ROCm 7 need this macro, which clang 22 no longer defines.
        f"--rocm-path='{rocm}' -D__AMDGCN_WAVEFRONT_SIZE=64 -Wno-macro-redefined {runtime}",
        "-Wl,--unresolved-symbols=ignore-all" if runtime else "-Wl,--allow-shlib-undefined",
    )
    assert "without the plugin" not in log

    matrix = (np.arange(256) % 5).reshape(16, 16)
    matrix.astype(np.float16).tofile("matrix.bin")
    arguments = ["--arg", "buffer=matrix.bin", "--arg", "zeros=1024", "--arg", "zeros=4"]
    run("sqtt-run", "out/app", "--kernel", "square_and_sum", *arguments, "-o", "capture")
    assert (np.fromfile("capture/arg1.bin", np.float32).reshape(16, 16) == matrix @ matrix).all()
    assert np.fromfile("capture/arg2.bin", np.float32)[0] == (matrix @ matrix).sum()
    assert scopes() == {("tile",): 1, ("tile", "multiply"): 1, ("tile", "reduce"): 1}

"""Runs `sqtt record` with each rocprofv3.py in a folder: check_rocprofv3.py SCRIPTS WORK.

The script gets a ROCm whose libraries are empty files, so it parses its flags and starts the
application, which prints the settings that the profiler's library would have read.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

LIBRARIES = [
    "lib/librocprofiler-sdk.so",
    "lib/librocprofiler-sdk-roctx.so",
    "lib/librocprofiler-sdk-rocattach.so",
    "lib/rocprofiler-sdk/librocprofiler-sdk-tool.so",
    "lib/rocprofiler-sdk/librocprofiler-sdk-tool-kokkosp.so",
    "lib/rocprofiler-sdk/librocprofv3-list-avail.so",
    "libexec/rocprofiler-sdk/librocprofv3-list-avail.so",
]
# The flags of sqtt record, and the variables that must come of them, without ROCPROF_.
CASES = [
    (
        ["--gpu=gfx942"],
        {
            "ATT_PARAM_TARGET_CU": "1",
            "ATT_PARAM_SIMD_SELECT": "15",
            "ATT_PARAM_SHADER_ENGINE_MASK": "1",
            "ATT_PARAM_BUFFER_SIZE": str(256 << 20),
            "OUTPUT_FORMAT": "csv",
        },
    ),
    (["--gpu=gfx1201"], {"ATT_PARAM_TARGET_CU": "0", "ATT_PARAM_SIMD_SELECT": "0"}),
    (
        ["--gpu=gfx1100", "--att-simd-select=2", "--att-target-cu=3", "--att-serialize-all"],
        {"ATT_PARAM_TARGET_CU": "3", "ATT_PARAM_SIMD_SELECT": "2", "ATT_PARAM_SERIALIZE_ALL": "1"},
    ),
    (
        ["--gpu=gfx950", "--att-activity=8", "--att-shader-engine-mask=0xFFFFFFFF"],
        {"ATT_PARAM_PERFCOUNTER_CTRL": "8", "ATT_PARAM_SHADER_ENGINE_MASK": str(0xFFFFFFFF)},
    ),
    (
        ["--gpu=gfx90a", "--kernel=-gemm<.*, 4>", "--exclude-kernel=a b", "--iteration=2-4,9"],
        {
            "KERNEL_FILTER_INCLUDE_REGEX": "-gemm<.*, 4>",
            "KERNEL_FILTER_EXCLUDE_REGEX": "a b",
            "KERNEL_FILTER_RANGE": "2-4,9",
        },
    ),
]


def install(script: Path, rocm: Path) -> Path:
    for name in LIBRARIES:
        (rocm / name).parent.mkdir(parents=True, exist_ok=True)
        (rocm / name).touch()
    program = rocm / "bin/rocprofv3"
    program.parent.mkdir()
    # CMake would fill these in.
    program.write_text(re.sub(r"@\w+@", "1", script.read_text()))
    program.chmod(0o755)
    return program


def faults_of(script: Path, work: Path) -> list[str]:
    program = install(script, work)
    is_usable = "librocprof-trace-decoder.so" in script.read_text()
    faults = []
    for flags, expected_settings in CASES:
        folder = work / "capture"
        run = subprocess.run(
            ["sqtt", "record", f"--rocprofv3={program}", "-o", folder, *flags, "--", "env"],
            capture_output=True,
            text=True,
            env={"PATH": os.environ["PATH"]},
        )
        if not is_usable:
            return [] if "too old" in run.stderr else [f"not called too old: {run.stderr}"]
        settings = dict(re.findall(r"^ROCPROF_(\w+)=(.*)$", run.stdout, re.MULTILINE))
        expected = {**expected_settings, "ADVANCED_THREAD_TRACE": "1", "OUTPUT_PATH": str(folder)}
        wrong = {
            name: settings.get(name) for name in expected if settings.get(name) != expected[name]
        }
        if wrong or not Path(settings["ATT_LIBRARY_PATH"], "librocprof-trace-decoder.so").exists():
            faults.append(f"{flags} gave {wrong}: {run.stderr}")
    return faults


def main() -> int:
    scripts = sorted(Path(sys.argv[1]).glob("*.py"))
    failed = not scripts
    for script in scripts:
        faults = faults_of(script, Path(sys.argv[2]) / script.stem)
        print(script.name, "; ".join(faults) or "passes")
        failed |= bool(faults)
    return failed


sys.exit(main())

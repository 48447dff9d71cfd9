import os
import shlex
import shutil
import sys
from pathlib import Path

import lit.formats

source, build = Path(config.source_root), Path(config.build_root)

config.name = "SQTT"
# Bash, because tests loop over processors and levels.
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".mir", ".mlir", ".hip", ".c", ".cl", ".test"]
config.excludes = ["Inputs", "Python"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")
# conda-forge keeps FileCheck and its kin apart from the other tools.
llvm_utils = Path(config.llvm_bin).parent / "libexec/llvm"
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_bin, str(llvm_utils), config.environment["PATH"]]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
# llvm-20 means LLVM 20 or later.
config.available_features.update(f"llvm-{n}" for n in range(20, config.llvm_version + 1))


def quoted(path):
    return shlex.quote(str(path))


python = quoted(sys.executable)
inputs = source / "test/Inputs"
hip_clang = source / "utils/no-rocm/hip-clang"
config.environment["HIPCC"] = str(hip_clang)
config.environment["SQTT_CACHE_DIR"] = str(build / "test/cache")
config.substitutions += [
    ("%plugin", quoted(build / "lib/SQTTPlugin.so")),
    ("%python", python),
    ("%root", quoted(source)),
    ("%build", quoted(build)),
    ("%llvm-version", str(config.llvm_version)),
    ("%llc", "llc -verify-machineinstrs"),
    ("%instrument", "sqtt-opt -sqtt-early -sqtt-late"),
    ("%walk", f"{python} {quoted(inputs / 'wave_walker.py')}"),
    ("%hip", f"{quoted(hip_clang)} -x hip -I {quoted(source / 'include')}"),
    ("%device", "--offload-device-only --no-gpu-bundle-output"),
    ("%begin", f"source {quoted(inputs / 'fixtures.sh')} && begin %s %t"),
    ("%query", f"{python} {quoted(inputs / 'query.py')}"),
    ("%scopes", f"{python} {quoted(inputs / 'static_scopes.py')}"),
    ("%make-rgp", f"{python} {quoted(inputs / 'make_rgp.py')}"),
    ("%on-terminal", f"{python} {quoted(inputs / 'on_terminal.py')}"),
    ("%watch", f"{python} {quoted(inputs / 'watch.py')}"),
    ("%damage", f"{python} {quoted(inputs / 'damage.py')}"),
]

if shutil.which("g++"):
    config.available_features.add("gcc")

if shutil.which("ccache"):
    config.available_features.add("ccache")

if config.has_emulator:
    config.available_features.add("emulator")

if config.has_mlir:
    config.available_features.add("mlir")
    config.substitutions += [
        ("%mlir-plugin", quoted(build / "lib/SQTTMLIRPlugin.so")),
        ("%object-of", f"{python} {quoted(source / 'test/Conversion/Inputs/object_of.py')}"),
    ]

# utils/check.sh installs the packages that read reports and timelines.
if (tools := build / "test-tools/bin/python").exists():
    config.available_features.add("test-tools")
    config.substitutions += [
        ("%tools-python", quoted(tools)),
        ("%timeline", f"{quoted(tools)} {quoted(inputs / 'timeline.py')}"),
        ("%browse", f"{quoted(tools)} {quoted(inputs / 'browse.py')}"),
    ]
    if shutil.which("chromium"):
        config.available_features.add("browser")
    if shutil.which("firefox-esr") or shutil.which("firefox"):
        config.available_features.add("firefox")

if data := lit_config.params.get("data"):
    config.available_features.add("outside-data")
    captures = lit_config.params.get("captures", Path(data) / "captures")
    if any(Path(captures).glob("*/*.hsaco")):
        config.available_features.add("code-objects")
    driver = quoted(source / "utils/captures/check_captures.py")
    config.substitutions += [
        ("%data", quoted(data)),
        ("%captures", quoted(captures)),
        ("%check-captures", f"{python} {driver} {quoted(captures)}"),
    ]

if aiter := lit_config.params.get("aiter"):
    config.available_features.add("aiter")
    config.substitutions.append(("%aiter", quoted(aiter)))

if peer := lit_config.params.get("peer"):
    config.available_features.add("peer")
    config.substitutions.append(("%peer", quoted(peer)))

if processor := lit_config.params.get("trace-processor"):
    config.available_features.add("trace-processor")
    config.environment["TRACE_PROCESSOR"] = processor

if scripts := lit_config.params.get("rocprofv3"):
    config.available_features.add("rocprofv3")
    config.substitutions.append(("%rocprofv3", quoted(scripts)))

"""The package as a guest in a process, and on a machine without LLVM."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import sqtt
from conftest import ROOT

# No machine decodes this between two signals of the timer below.
LONG = 1_000_000


def test_a_signal_interrupts_decoding_and_the_table_can_be_read_again(many, python):
    program = """
import signal, sqtt
table = sqtt.open("many").instructions
signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.002)
    len(table)
except KeyboardInterrupt:
    print(repr(table))
print(len(table))
"""
    many(LONG)
    assert re.fullmatch(f"<sqtt.Table, not read yet.*\n{10 * LONG}\n", python(program))


def test_other_threads_run_during_decoding(many, python):
    # With so long an interval, the other thread runs only if this one lets it.
    program = """
import sqtt, sys, threading, time
table, turns = sqtt.open("many").instructions, []
def count():
    while True:
        turns.append(time.sleep(0.0001))
sys.setswitchinterval(1000)
threading.Thread(target=count, daemon=True).start()
before = len(turns)
len(table)
print(len(turns) > before)
"""
    many(LONG)
    assert python(program) == "True\n"


def test_a_forked_child_and_an_exit_handler_decode(loop, shell, python):
    shell("trace 'run é/1_50_shader_engine_1_3.att'")
    program = """
import atexit, os, sqtt
def show():
    table = sqtt.open("run é", kernel="loop").instructions
    print(len(table), table["instruction"][-1], flush=True)
show()
unfinished = sqtt.open("run é").instructions.batches(1)
next(unfinished)
if not os.fork():
    show()
    raise SystemExit
assert os.wait()[1] == 0
atexit.register(show)
"""
    assert python(program) == "20 s_endpgm\n" * 3


def test_a_child_works_whenever_it_was_forked(loop, shell):
    shell("trace 'run é/1_50_shader_engine_1_3.att'")
    program = ROOT / "test/Python/Inputs/fork_at_random.py"
    output = shell(f"timeout 300 '{sys.executable}' '{program}' 'run é' 100")
    assert output == "100 children work; 3 threads\n"


def test_a_fork_does_not_wait_for_the_end_of_decoding(many, python):
    # The file is mapped for as long as the waves are being decoded.
    program = """
import os, pathlib, sqtt, threading
def is_decoding():
    return "engine_0_3.att" in pathlib.Path("/proc/self/maps").read_text()
def forks_while_decoding():
    thread = threading.Thread(target=len, args=[sqtt.open("many").waves])
    assert not is_decoding()
    thread.start()
    while thread.is_alive() and not is_decoding():
        pass
    if not os.fork():
        os._exit(is_decoding())
    thread.join()
    return os.wait()[1]
print(any(forks_while_decoding() for _ in range(5)))
"""
    many(LONG)
    assert python(program) == "True\n"


def test_no_signal_handler_is_changed(loop, python):
    # Python does not know of a handler that native code installs, so this asks the C library.
    program = """
import ctypes, faulthandler, signal
def handlers():
    actions = [ctypes.create_string_buffer(256) for _ in range(signal.SIGSYS)]
    for number, action in enumerate(actions, 1):
        assert ctypes.CDLL(None).sigaction(number, None, action) == 0
    return [action.raw[:8] for action in actions]
faulthandler.enable()
before = handlers()
import sqtt
print("import", handlers() == before)
sqtt.instrument("define amdgpu_kernel void @k() { ret void }", target="gfx942")
print("instrument", handlers() == before)
steps = sqtt.open("run é").instructions
print(steps["instruction"][-1], len(steps["source"]), handlers() == before)
"""
    assert python(program) == "import True\ninstrument True\ns_endpgm 10 True\n"


def test_a_crash_of_llvm_is_survived_each_time(shell, python):
    # LLVM's disassembler crashes on a barrier signal with a literal.
    Path("crash.s").write_text(".long 0xbe804eff, 9\nv_nop\ns_endpgm\n")
    Path("crash.sqtt").write_text("wave_start\n.run barrier_signal valu\nwave_end delta=2\n")
    shell("written crash gfx1201")
    program = """
import sqtt
for _ in range(2):
    print(*sqtt.open("crash").instructions["instruction"][1:])
"""
    assert python(program) == "v_nop s_endpgm\n" * 2


def binaries():
    package = Path(sqtt.__file__).parent
    return [
        *package.glob("_native*.so"),
        *sqtt.paths.decoder.iterdir(),
        *sqtt.paths.bin.iterdir(),
        Path(sys.executable).with_name("sqtt-cc"),
    ]


@pytest.mark.parametrize("path", binaries(), ids=lambda path: path.name.split(".")[0])
def test_a_binary_needs_and_exports_no_llvm(path, shell):
    dynamic = shell(f"llvm-readelf -d '{path}'")
    needed = set(re.findall(r"NEEDED.*\[([a-z+]+)", dynamic))
    system = {"libc", "libm", "libdl", "libpthread", "librt", "libgcc", "ld"}
    assert {"libc"} <= needed <= system and "PATH" not in dynamic
    exported = shell(f"llvm-nm -Dj --defined-only '{path}'").split()
    assert not [name for name in exported if "llvm" in name.lower()]
    if path.suffix == ".so":
        assert all(
            name.startswith(("PyInit__native", "rocprof_trace_decoder_")) for name in exported
        )


def test_the_commands_and_their_paths(shell):
    assert shell("sqtt --version") == f"sqtt {sqtt.__version__}\n"
    assert shell("sqtt-opt --version").startswith(f"sqtt-opt {sqtt.__version__}, on LLVM 22")
    assert subprocess.run(["sqtt", "info", "missing"], check=False).returncode == 1
    for name, file in [
        ("decoder", "librocprof-trace-decoder.so"),
        ("include", "sqtt/markers.h"),
        ("bin", "sqtt"),
    ]:
        assert Path(shell(f"'{sys.executable}' -m sqtt {name}").strip(), file).is_file()


def test_the_version_is_that_of_the_distribution():
    from importlib.metadata import version

    assert version("sqtt") == sqtt.__version__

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


@pytest.mark.parametrize("call", ["summary()", "report('out')", "export('out', 'perfetto')"])
def test_a_signal_interrupts_a_command_and_leaves_no_file(call, many, python):
    program = f"""
import os, signal, sqtt
capture, files = sqtt.open("many"), os.listdir()
signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.02)
    capture.{call}
except KeyboardInterrupt:
    print("interrupted", os.listdir() == files)
"""
    many(LONG)
    assert python(program) == "interrupted True\n"


def test_commands_start_no_process(loop, python):
    program = """
import resource, sqtt
def page_faults_of_children():
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt
before, capture = page_faults_of_children(), sqtt.open("run é")
capture.summary(), capture.diff(capture), capture.report("r.html"), capture.export("c", "csv")
print(page_faults_of_children() - before)
"""
    assert python(program) == "0\n"


def test_the_process_exits_while_daemon_threads_work(loop, python):
    program = """
import sqtt, threading
capture, started = sqtt.open("run é"), threading.Barrier(4)
def repeat():
    started.wait()
    while True:
        capture.annotate()
for _ in range(3):
    threading.Thread(target=repeat, daemon=True).start()
started.wait()
print(len(capture.waves))
"""
    assert python(program) == "1\n"


@pytest.mark.parametrize("call", ["len(capture.instructions)", "capture.info()"])
def test_other_threads_run_during_decoding(call, many, python):
    # With so long an interval, the other thread runs only if this one lets it.
    program = f"""
import sqtt, sys, threading, time
capture, turns = sqtt.open("many"), []
def count():
    while True:
        turns.append(time.sleep(0.0001))
sys.setswitchinterval(1000)
threading.Thread(target=count, daemon=True).start()
before = len(turns)
{call}
print(len(turns) > before)
"""
    many(LONG)
    assert python(program) == "True\n"


def test_a_forked_child_and_an_exit_handler_decode(loop, shell, python):
    shell("trace 'run é/1_50_shader_engine_1_3.att'")
    program = """
import atexit, os, sqtt
def show():
    capture = sqtt.open("run é", kernel="loop")
    table = capture.instructions
    assert len(capture.hotspots().table("instructions")) == 6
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


@pytest.mark.parametrize("call", ["len(capture.waves)", "capture.info(jobs=2)"])
def test_a_fork_does_not_wait_for_the_end_of_decoding(call, many, shell, python):
    # The file is mapped for as long as the waves are being decoded.
    program = f"""
import os, pathlib, sqtt, threading
def is_decoding():
    return "engine_0_3.att" in pathlib.Path("/proc/self/maps").read_text()
def forks_while_decoding():
    capture = sqtt.open("many")
    thread = threading.Thread(target=lambda: {call})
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
    shell(f"trace {many(LONG)}/1_50_shader_engine_1_3.att")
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
sqtt.open("run é").report("report.html")
print("report", handlers() == before)
"""
    assert python(program) == "import True\ninstrument True\ns_endpgm 10 True\nreport True\n"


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
        Path(sys.executable).with_name("sqtt"),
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


def test_the_command_finds_a_decoder(shell):
    words = shell("sqtt record --dry-run --gpu=gfx942 -- true").split()
    folder = words[words.index("--att-library-path") + 1]
    assert Path(folder, "librocprof-trace-decoder.so").is_file()


def test_the_version_is_that_of_the_distribution():
    from importlib.metadata import version

    assert version("sqtt") == sqtt.__version__

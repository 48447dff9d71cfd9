import importlib
import json
import re
import sys
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import sqtt

triton = pytest.importorskip("triton")
kernels = importlib.import_module("triton_kernels")
pytestmark = pytest.mark.filterwarnings(
    "error::sqtt.SqttWarning", "ignore:TRITON_DEFAULT_FP_FUSION"
)
SCOPES = Path(__file__).resolve().parents[1] / "Inputs/static_scopes.py"
NAMES = {"matmul": {"load", "multiply", "store $0 é%41"}, "attention": {"step", "softmax", "done"}}


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "cache"))
    yield
    sqtt.triton.disable()


@pytest.fixture
def names_in(shell):
    def read(compiled):
        Path("k.hsaco").write_bytes(compiled.asm["hsaco"])
        assert "s_ttracedata" in shell("llvm-objdump -d k.hsaco")
        return {row["name"] for row in json.loads(shell("sqtt funcmap --json k.hsaco"))["markers"]}

    return read


@pytest.mark.parametrize("processor", ["gfx942", "gfx950", "gfx1201"])
@pytest.mark.parametrize("name", NAMES)
def test_markers_reach_the_code_object(name, processor, names_in):
    kernel = getattr(kernels, name)
    plain = kernels.compile_for(processor, kernel).asm["amdgcn"]
    sqtt.triton.enable(instrument_barriers=True, trace_addresses="memory", address_format="compact")
    marked = kernels.compile_for(processor, kernel)
    names = names_in(marked)
    assert NAMES[name] | {"barrier"} <= names
    assert any(re.match("addr_trace.*load", marker) for marker in names) and any(
        "addr_trace" in marker and "store" in marker for marker in names
    )
    # The software pipeline is the same.
    work = r"\t(v_mfma|v_wmma|buffer_load|buffer_store)"
    assert sorted(re.findall(work, marked.asm["amdgcn"])) == sorted(re.findall(work, plain))


def test_switched_off_the_code_object_is_identical(monkeypatch):
    monkeypatch.setenv("TRITON_DISABLE_LINE_INFO", "1")
    monkeypatch.setenv("TRITON_ALWAYS_COMPILE", "1")
    source = re.sub(r"with sqtt.*:", "if True:", Path(kernels.__file__).read_text())
    Path("unmarked.py").write_text(re.sub(r"sqtt\.triton\..*", "", source))
    monkeypatch.syspath_prepend(".")
    unmarked = importlib.import_module("unmarked")
    sqtt.triton.enable()
    sqtt.triton.disable()
    for name in NAMES:
        ours, theirs = (
            kernels.compile_for("gfx942", getattr(module, name)) for module in (kernels, unmarked)
        )
        assert ours.asm["hsaco"] == theirs.asm["hsaco"]


def test_options_enter_the_key_on_disk(names_in):
    def build():
        return kernels.compile_for("gfx942", kernels.sums, 256)

    plain = build()
    sqtt.triton.enable()
    first = build()
    sqtt.triton.enable(instrument_memory="4:8")
    assert names_in(build()) - names_in(first) == {"vmem_load", "vmem_store"}
    sqtt.triton.enable()
    assert build().hash == first.hash != plain.hash
    sqtt.triton.disable()
    assert build().hash == plain.hash


def test_options_enter_the_key_in_memory(monkeypatch, names_in):
    # To choose them, Triton 3.6 would import PyTorch.
    monkeypatch.setenv("AMDGCN_USE_BUFFER_OPS", "0")
    driver = SimpleNamespace(
        get_current_device=lambda: 0,
        get_current_stream=lambda _: 0,
        get_current_target=lambda: kernels.target_of("gfx942"),
    )
    monkeypatch.setattr(triton.runtime.driver, "_active", driver)

    class Tensor:
        dtype = "float16"

        def data_ptr(self):
            return 0

    def launch():
        return kernels.sums.run(Tensor(), Tensor(), Tensor(), 7, 7, 256, grid=(1,), warmup=True)

    plain = launch()
    sqtt.triton.enable()
    assert "add" in names_in(launch())
    sqtt.triton.disable()
    assert launch() is plain


@pytest.mark.parametrize("processor", ["gfx942", "gfx1201"])
def test_a_marked_kernel_computes_the_same_and_its_markers_decode(processor, shell):
    Path("a.bin").write_bytes(
        np.random.default_rng(1).random(16 * 256).astype(np.float16).tobytes()
    )
    arguments = "buffer=a.bin zeros=16 zeros=512 i32=0 i32=16 zeros=16 zeros=16".replace(
        " ", " --arg="
    )
    for folder in ("plain", "marked"):
        compiled = kernels.compile_for(processor, kernels.sums, 256)
        Path("k.hsaco").write_bytes(compiled.asm["hsaco"])
        threads = 4 * compiled.metadata.target.warp_size
        shell(f"sqtt-run k.hsaco --group-size={threads} --lds=1024 --arg={arguments} -o {folder}")
        sqtt.triton.enable(instrument_barriers=True, trace_addresses="memory,lds")
    assert Path("marked/arg2.bin").read_bytes() == Path("plain/arg2.bin").read_bytes() != bytes(512)
    markers = sqtt.open("marked").markers
    assert markers["value"][(markers["name"] == "step") & (markers["wave"] == 0)].tolist() == list(
        range(16)
    )
    assert (markers["name"] == "add").sum() == 2 * 4 * 16


def test_ir_that_our_llvm_cannot_read_is_an_exception(monkeypatch):
    def spoil(*arguments):
        if not arguments:
            return "spoilt", "spoilt"
        make = arguments[1]["llir"]
        arguments[1]["llir"] = lambda *given: make(*given) + "\nnew syntax"
        return None

    monkeypatch.setattr(triton.knobs.runtime, "add_stages_inspection_hook", spoil)
    sqtt.triton.enable()
    with pytest.raises(sqtt.Error, match=r"cannot instrument Triton's IR for gfx942: .*invalid IR"):
        kernels.compile_for("gfx942", kernels.sums)
    sqtt.triton.disable()
    assert triton.knobs.runtime.add_stages_inspection_hook is spoil


def test_ir_that_tritons_llvm_cannot_read_is_an_exception(monkeypatch):
    monkeypatch.setattr(sqtt.triton._hook, "instrument", lambda ir, *_, **__: ir + "\nnew syntax")
    sqtt.triton.enable()
    with pytest.raises(sqtt.Error, match="Triton's LLVM cannot compile the instrumented IR"):
        kernels.compile_for("gfx942", kernels.sums)


def test_an_unknown_version_and_a_bad_option_are_refused_at_once(monkeypatch):
    for name in ("barriers", "wave_size", "generate"):
        with pytest.raises(sqtt.Error, match="unknown option"):
            sqtt.triton.enable(**{name: 64})
    with pytest.raises(sqtt.Error, match="cannot read the profile"):
        sqtt.triton.enable(profile_use="missing")
    monkeypatch.setattr(triton, "__version__", "3.10.0+git1")
    with pytest.raises(
        sqtt.Error, match=r"works with Triton 3.6 to 3.9, and this is Triton 3.10.0"
    ):
        sqtt.triton.enable()
    assert triton.knobs.runtime.add_stages_inspection_hook is None


@pytest.mark.parametrize("order", ["sqtt, triton", "triton, sqtt"])
def test_either_may_be_imported_first(order, python):
    program = f"""
import sys, {order}
sys.path.append(sys.argv[1])
import triton_kernels as kernels
sqtt.triton.enable()
print("s_ttracedata" in kernels.compile_for("gfx942", kernels.sums).asm["amdgcn"])
"""
    assert python(program, str(Path(kernels.__file__).parent)) == "True\n"


def test_a_kernel_for_another_gpu_gets_no_markers():
    signature = dict.fromkeys("abc", "*fp16") | {"n": "i32", "k": "i32", "BLOCK": "constexpr"}
    source = triton.compiler.ASTSource(kernels.sums, signature, {"BLOCK": 256})
    sqtt.triton.enable(instrument_barriers=True)
    assert (
        "sqtt." not in triton.compile(source, target=kernels.GPUTarget("cuda", 80, 32)).asm["llir"]
    )


@pytest.mark.parametrize("processor", ["gfx942", "gfx950", "gfx1201"])
def test_a_pipelined_product_stays_in_its_scope(processor):
    sqtt.triton.enable()
    ttgir = kernels.compile_for(processor, kernels.matmul).asm["ttgir"]
    events = re.findall(r"sqtt\.enter \w+|sqtt\.exit|tt\.dot ", ttgir)
    assert {before for before, event in pairwise(events) if event == "tt.dot "} == {
        "sqtt.enter multiply"
    }


def test_the_code_generator_imports_nothing_from_the_current_folder():
    Path("pickle.py").write_text("raise SystemExit(1)")
    sqtt.triton.enable()
    assert "s_ttracedata" in kernels.compile_for("gfx942", kernels.sums).asm["amdgcn"]


def frames_of(compiled, shell):
    Path("static.hsaco").write_bytes(compiled.asm["hsaco"])
    return shell(f"'{sys.executable}' '{SCOPES}' list static.hsaco")


@pytest.mark.parametrize("processor", ["gfx942", "gfx950", "gfx1201"])
def test_static_scopes_change_no_instruction(processor, shell):
    Path("plain.hsaco").write_bytes(kernels.compile_for(processor, kernels.matmul).asm["hsaco"])
    sqtt.triton.enable(mode="static")
    frames = frames_of(kernels.compile_for(processor, kernels.matmul), shell)
    labels = shell(f"'{sys.executable}' '{SCOPES}' same plain.hsaco static.hsaco").splitlines()
    assert labels == [f"sqtt.scope:{name}" for name in sorted(NAMES["matmul"])]
    # The pipeliner has moved loads out of the loop, and they are still in their scope.
    for mnemonic, name in [("buffer_load", "load"), ("v_mfma|v_wmma", "multiply")]:
        lines = re.findall(f"^(?:{mnemonic}).*", frames, re.MULTILINE)
        assert lines and all(f"> sqtt.scope:{name}@" in line for line in lines)


def test_static_scopes_nest_through_calls(shell):
    sqtt.triton.enable(mode="static")
    with pytest.warns(sqtt.SqttWarning, match='one static scope, "left.right"'):
        frames = frames_of(kernels.compile_for("gfx942", kernels.pairs, 256), shell)
    path = r"sqtt.scope:outer@\d+ > sqtt.scope:inner@\d+ > .*sqtt.scope:left\|right@"
    assert re.search(f"^buffer_load.*{path}", frames, re.MULTILINE)
    assert re.search(r"^buffer_store\S* pairs@\d+$", frames, re.MULTILINE)


def test_static_scopes_are_not_lost_silently(monkeypatch):
    monkeypatch.setenv("TRITON_DISABLE_LINE_INFO", "1")
    sqtt.triton.enable(mode="static")
    with pytest.warns(sqtt.SqttWarning, match='"add" is left out.*no line tables'):
        kernels.compile_for("gfx942", kernels.sums, 256)

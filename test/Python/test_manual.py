"""The manual's Python runs."""

import re
import runpy
from pathlib import Path

import pytest
import sqtt
from conftest import ROOT

triton = pytest.importorskip("triton")
pytestmark = pytest.mark.filterwarnings("ignore:TRITON_DEFAULT_FP_FUSION")
PAGES = [
    page
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    if "```python" in page.read_text()
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page(page, shell, monkeypatch, request):
    request.addfinalizer(sqtt.triton.disable)
    monkeypatch.setenv("TRITON_CACHE_DIR", str(Path("cache").absolute()))
    shell("marked capture")
    Path("page.py").write_text(
        "\n".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))
    )
    names = runpy.run_path(str(Path("page.py").absolute()))
    if page.name == "triton.md":
        signature = {"values": "*fp32", "out": "*fp32", "rows": "i32", "BLOCK": "constexpr"}
        source = triton.compiler.ASTSource(names["total"], signature, {"BLOCK": 512})
        target = triton.backends.compiler.GPUTarget("hip", "gfx942", 64)
        assert "s_ttracedata" in triton.compile(source, target=target).asm["amdgcn"]

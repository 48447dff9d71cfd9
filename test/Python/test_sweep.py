import subprocess
import sys

import pytest
from conftest import ROOT

pytest.importorskip("distributed")


def test_the_example_ranks_a_sweep_on_a_local_cluster(shell):
    for name, wait in [("slow", 300), ("fast", 20), ("middle", 100)]:
        shell(f"process sweep/{name}/1; trace sweep/{name}/*.att 's/wait 100/wait {wait}/'")
    shell("mkdir sweep/crashed")
    command = [sys.executable, ROOT / "docs/examples/rank_sweep.py", "sweep"]
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    assert [line.split() for line in done.stdout.splitlines()[1:]] == [
        ["112", "fast"],
        ["272", "middle"],
        ["672", "slow"],
    ]
    assert "crashed is left out" in done.stderr

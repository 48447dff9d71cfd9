"""Runs Triton's code generator in another process, since it aborts on IR that it cannot read."""

import pickle
import subprocess
import sys
from typing import Any

from .._errors import Error

# Triton's knobs reach it through the environment. What Triton prints must not mix with the result.
_PROGRAM = """
import sys
sys.path[:] = sys.argv[1:]
import os, pickle
result = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
from triton._C.libtriton import llvm
from triton.backends.amd.compiler import HIPBackend
ir, options = pickle.load(sys.stdin.buffer)
llvm.init_targets()
metadata = {}
pickle.dump((HIPBackend.make_amdgcn(ir, metadata, options), metadata), result)
result.close()
"""


def compile_in_child(ir: str, metadata: dict[str, Any], options: Any) -> str:
    """Do what Triton's stage `amdgcn` does: return the assembly, and add to `metadata`."""
    child = subprocess.run(
        [sys.executable, "-c", _PROGRAM, *sys.path],
        input=pickle.dumps((ir, options)),
        capture_output=True,
        check=False,
    )
    messages = child.stderr.decode(errors="replace")
    if child.returncode:
        reason = messages.strip()[-2000:]
        raise Error(f"Triton's LLVM cannot compile the instrumented IR: {reason}")
    sys.stderr.write(messages)
    assembly, new_metadata = pickle.loads(child.stdout)
    metadata.update(new_metadata)
    return str(assembly)

"""The folders of what the package holds besides Python. `python -m sqtt` prints them."""

from pathlib import Path

__all__ = ["bin", "decoder", "include"]

_root = Path(__file__).resolve().parent
bin = _root / "bin"
"""The programs."""
decoder = _root / "lib"
"""`librocprof-trace-decoder.so`, for rocprofv3's `--att-library-path`."""
include = _root / "include"
"""`sqtt/markers.h` and `sqtt/profile.h`, for a compiler's `-I`."""

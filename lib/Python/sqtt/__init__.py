"""AMD GPU thread traces as columns and reports, and markers for LLVM IR and Triton kernels."""

from . import paths, triton
from ._capture import Capture, Dispatch, open
from ._errors import Error, SqttWarning
from ._instrument import instrument
from ._native import version as __version__
from ._table import Field, Table, concat
from ._view import View

__all__ = [
    "Capture",
    "Dispatch",
    "Error",
    "Field",
    "SqttWarning",
    "Table",
    "View",
    "__version__",
    "concat",
    "instrument",
    "open",
    "paths",
    "triton",
]

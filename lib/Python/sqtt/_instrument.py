"""Instruments LLVM IR in this process, through the library behind sqtt-opt."""

import os
from collections.abc import Mapping, Sequence
from typing import AnyStr

from . import _native
from ._errors import Error

Option = bool | int | str | os.PathLike[str] | Sequence[str] | None
# The options whose keyword differs from their pass parameter by more than hyphens.
_PARAMETERS = {
    "profile_generate": "generate",
    "profile_sample_bits": "sample-bits",
    "profile_use": "file",
    "profile_divergent": "divergent",
}
# These pass parameters are no keywords: they have another name here, or no use.
_NOT_KEYWORDS = {"cpu", "defer", "early", *_PARAMETERS.values()}


def _text_of(value: Option) -> str:
    if isinstance(value, list | tuple):
        return ",".join(value)
    return str(int(value) if isinstance(value, bool) else value)


def settings_of(options: Mapping[str, Option]) -> dict[str, str]:
    """Return the options as text, under their names as pass parameters."""
    settings = {}
    for name, value in options.items():
        parameter = _PARAMETERS.get(name, name.replace("_", "-"))
        if name not in _PARAMETERS and parameter in _NOT_KEYWORDS:
            raise Error(f'unknown option "{name}"')
        if value is not None and (value or parameter != "file"):
            settings[parameter] = _text_of(value)
    return settings


def instrument(
    ir: AnyStr,
    target: str | None = None,
    *,
    wave_size: int | None = None,
    optimize: int | None = None,
    **options: Option,
) -> AnyStr:
    """Plant and lower the markers of LLVM IR. Text gives text, and bitcode gives bitcode.

    `target`, such as "gfx942", and `wave_size` serve functions that name none. With `optimize`,
    LLVM's pipeline of that level runs between the early and the late passes. `options` are those
    of the passes, as in `instrument_barriers=True` or `profile_use=FILE`; the environment is not
    read.
    """
    if wave_size not in (None, 32, 64) or optimize not in (None, 0, 1, 2, 3):
        raise ValueError("wave_size is 32 or 64, and optimize is 0, 1, 2 or 3")
    steps: list[str] = [] if optimize is None else ["sqtt-early", f"default<O{optimize}>"]
    source = ir.encode(errors="surrogateescape") if isinstance(ir, str) else ir
    result = _native.compile(
        source,
        target or "",
        f"+wavefrontsize{wave_size}" if wave_size else "",
        [*steps, "sqtt-late"],
        settings_of(options),
    )
    return result.decode(errors="surrogateescape") if isinstance(ir, str) else result

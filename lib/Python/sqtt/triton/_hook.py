"""Joins Triton's pipeline for AMD GPUs, and its cache keys."""

import hashlib
import importlib
import re
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import _native
from .._errors import Error, SqttWarning
from .._instrument import Option, instrument, settings_of
from . import _backend, _dialects

VERSIONS = [(3, 6), (3, 7), (3, 8), (3, 9)]
_EMPTY_KERNEL = b"define amdgpu_kernel void @k() { ret void }"


@dataclass
class _Hook:
    options: dict[str, Option]
    key: str
    # Someone else's hook, which goes on working.
    earlier: Callable[..., Any] | None

    def __call__(self, *arguments: Any) -> Any:
        if not arguments:
            key, digest = self.earlier() if self.earlier else ("", "")
            return key + self.key, digest + self.key
        if self.earlier:
            self.earlier(*arguments)
        stages, settings = arguments[1:3]
        if is_for_amd(settings):
            make_ir = stages["llir"]
            stages["llir"] = lambda *given: self.instrumented(make_ir(*given), settings)
            stages["amdgcn"] = lambda ir, metadata: _backend.compile_apart(ir, metadata, settings)
        return None

    def instrumented(self, ir: str, settings: Any) -> str:
        def run(text: str) -> str:
            given: dict[str, Any] = self.options
            return instrument(text, settings.arch, wave_size=settings.warp_size, **given)

        try:
            return _dialects.through_our_llvm(ir, run)
        except Error as why:
            raise Error(f"cannot instrument Triton's IR for {settings.arch}: {why}") from None


_undo = ExitStack()
_is_enabled = False


def is_enabled() -> bool:
    return _is_enabled


def is_for_amd(settings: Any) -> bool:
    return bool(settings.backend_name == "hip")


def version() -> tuple[int, ...]:
    try:
        text = importlib.import_module("triton").__version__
    except ImportError as why:
        raise Error(f"Triton cannot be imported: {why}") from None
    found = tuple(map(int, re.findall(r"\d+", text)[:2]))
    if found not in VERSIONS:
        first, last = (".".join(map(str, own)) for own in (VERSIONS[0], VERSIONS[-1]))
        raise Error(
            f"sqtt {_native.version} works with Triton {first} to {last}, and this is Triton {text}"
        )
    return found


def _replace(owner: Any, name: str, value: Any) -> None:
    _undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def _extend_key(module: str, function: str, key: str) -> None:
    owner = importlib.import_module(module)
    plain = getattr(owner, function)
    _replace(owner, function, lambda *given, **named: plain(*given, **named) + key)


def enable(**options: Option) -> None:
    """Instrument the kernels that Triton compiles from now on for AMD GPUs.

    `options` are those of `sqtt.instrument`, such as `instrument_barriers=True`. They replace
    those of an earlier call, and enter Triton's cache keys.
    """
    global _is_enabled
    found = version()
    settings = settings_of(options)
    # This raises the errors of the options now, and not in the middle of a launch.
    steps = ["sqtt-profile-use"] if "file" in settings else []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SqttWarning)
        _native.compile(_EMPTY_KERNEL, "gfx1201", "", steps, settings)
    digest = hashlib.sha256(repr((_native.version, sorted(settings.items()))).encode())
    if "file" in settings:
        digest.update(Path(settings["file"]).read_bytes())
    key = "sqtt" + digest.hexdigest()

    disable()
    knobs = importlib.import_module("triton.knobs").runtime
    _replace(
        knobs, "add_stages_inspection_hook", _Hook(options, key, knobs.add_stages_inspection_hook)
    )
    # Later versions ask the hook for a key. These are the caches on disk and in memory.
    if found == (3, 6):
        _extend_key("triton.compiler.compiler", "get_cache_key", key)
        _extend_key("triton.runtime.jit", "compute_cache_key", key)
    _is_enabled = True


def disable() -> None:
    """Leave Triton as it was. Kernels then compile as if they had no markers."""
    global _is_enabled
    _undo.close()
    _is_enabled = False

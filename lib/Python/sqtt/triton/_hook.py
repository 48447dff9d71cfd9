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
from . import _backend, _ranges

VERSIONS = [(3, 6), (3, 7), (3, 8), (3, 9)]
_EMPTY_KERNEL = b"define amdgpu_kernel void @k() { ret void }"


@dataclass
class _Hook:
    """Triton calls this with no arguments for a cache key, and else with its stages to change."""

    options: dict[str, Option]
    key: str
    # The hook that was installed before ours. We call it, so that it goes on working.
    previous: Callable[..., Any] | None

    def __call__(self, *arguments: Any) -> Any:
        if not arguments:
            key, digest = self.previous() if self.previous else ("", "")
            return key + self.key, digest + self.key
        if self.previous:
            self.previous(*arguments)
        stages, target = arguments[1:3]
        if is_for_amd(target):
            _ranges.begin_kernel()
            make_ir = stages["llir"]
            stages["llir"] = lambda *args: self.instrument(make_ir(*args), target)
            stages["amdgcn"] = lambda ir, metadata: _backend.compile_in_child(ir, metadata, target)
        return None

    def instrument(self, ir: str, target: Any) -> str:
        options: dict[str, Any] = self.options
        ir = _ranges.append_to(ir)
        try:
            return instrument(ir, target.arch, wave_size=target.warp_size, **options)
        except Error as error:
            raise Error(f"cannot instrument Triton's IR for {target.arch}: {error}") from None


_undo = ExitStack()
_is_enabled = False
_has_static_scopes = False


def is_enabled() -> bool:
    return _is_enabled


def has_static_scopes() -> bool:
    return _has_static_scopes


def is_for_amd(target: Any) -> bool:
    """`target` is the object of options that Triton's back end has made."""
    return bool(target.backend_name == "hip")


def version() -> tuple[int, ...]:
    try:
        text = importlib.import_module("triton").__version__
    except ImportError as error:
        raise Error(f"Triton cannot be imported: {error}") from None
    installed = tuple(map(int, re.findall(r"\d+", text)[:2]))
    if installed not in VERSIONS:
        first, last = (".".join(map(str, known)) for known in (VERSIONS[0], VERSIONS[-1]))
        raise Error(
            f"sqtt {_native.version} works with Triton {first} to {last}, and this is Triton {text}"
        )
    return installed


def _replace(owner: Any, name: str, value: Any) -> None:
    """Set an attribute until `disable` is called."""
    _undo.callback(setattr, owner, name, getattr(owner, name))
    setattr(owner, name, value)


def _extend_key(module: str, function: str, key: str) -> None:
    owner = importlib.import_module(module)
    original = getattr(owner, function)
    _replace(owner, function, lambda *args, **kwargs: original(*args, **kwargs) + key)


def enable(**options: Option) -> None:
    """Instrument the kernels that Triton compiles from now on for AMD GPUs.

    `options` are those of `sqtt.instrument`, such as `instrument_barriers=True`. They replace
    those of an earlier call, and enter Triton's cache keys.
    """
    global _is_enabled, _has_static_scopes
    installed = version()
    settings = settings_of(options)
    # This raises the errors of the options now, and not in the middle of a launch.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SqttWarning)
        _native.compile(_EMPTY_KERNEL, "gfx1201", "", ["sqtt-early"], settings)
    digest = hashlib.sha256(repr((_native.version, sorted(settings.items()))).encode())
    if "file" in settings:
        digest.update(Path(settings["file"]).read_bytes())
    key = "sqtt" + digest.hexdigest()

    disable()
    knobs = importlib.import_module("triton.knobs").runtime
    _replace(
        knobs, "add_stages_inspection_hook", _Hook(options, key, knobs.add_stages_inspection_hook)
    )
    # Triton 3.6 does not ask the hook for a key, so we extend the keys of its caches on disk and
    # in memory.
    if installed == (3, 6):
        _extend_key("triton.compiler.compiler", "get_cache_key", key)
        _extend_key("triton.runtime.jit", "compute_cache_key", key)
    _is_enabled = True
    _has_static_scopes = settings.get("mode", "").strip().lower() == "static"


def disable() -> None:
    """Leave Triton as it was. Kernels then compile as if they had no markers."""
    global _is_enabled
    _undo.close()
    _is_enabled = False

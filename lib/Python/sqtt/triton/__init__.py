"""Markers in Triton kernels. Importing this does not import Triton."""

from ._hook import disable, enable
from ._language import data, point, scope

__all__ = ["data", "disable", "enable", "point", "scope"]

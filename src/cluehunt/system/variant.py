"""Chooses which build of the C++ kernel runs. There is a build for each instruction set."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from cluehunt import _kernel
from cluehunt.errors import InputError

if TYPE_CHECKING:
    from cluehunt._kernel import Variant


def variant_name() -> str:
    """Returns the widest instruction set that the CPU has, unless CLUEHUNT_SIMD names another."""
    name = os.environ.get("CLUEHUNT_SIMD") or list(_kernel.variants)[-1]
    if name not in _kernel.variants:
        choices = ", ".join(_kernel.variants)
        raise InputError(f"CLUEHUNT_SIMD is {name!r}, but this CPU runs only: {choices}")
    return name


def kernel() -> Variant:
    """Returns the kernel's functions, from the build that `variant_name` chooses."""
    return _kernel.variants[variant_name()]

"""The build backend: scikit-build-core, with Zig as the compiler where there is no other.

Zig comes from PyPI like any other need of the build, so a source install asks nothing of the user.
It is the default on Windows, where MSVC lacks the kernel's vector types and GCC misaligns them.
`CXX` names another compiler, and `CLUEHUNT_ZIG` a target for which Zig must be used.
"""

import os
import subprocess
import sys
import tomllib
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import *  # noqa: F403  # The hooks that are not replaced below.

_HERE = Path(__file__).resolve().parent
_ZIG = tomllib.loads((_HERE.parent / "pyproject.toml").read_text())["dependency-groups"]["zig"]


@cache
def _zig_target() -> str | None:
    if target := os.environ.get("CLUEHUNT_ZIG"):
        return target
    if "CXX" in os.environ or (sys.platform != "win32" and _has_compiler()):
        return None
    return "native"


def _has_compiler() -> bool:
    """Whether `c++` knows C++20. Clusters often have an older one, and macOS a mere stub."""
    command = ["c++", "-std=c++20", "-fsyntax-only", "-x", "c++", "-"]
    source = b"#include <span>\nstd::span<int> items;\n"
    try:
        return subprocess.run(command, input=source, capture_output=True).returncode == 0
    except OSError:
        return False


def _asking_for_zig(hook: Callable[..., list[str]]) -> Callable[..., list[str]]:
    def requires(config_settings: Any = None) -> list[str]:
        return [*hook(config_settings), *(_ZIG if _zig_target() else [])]

    return requires


def _using_zig(hook: Callable[..., str]) -> Callable[..., str]:
    def run(*arguments: Any, **options: Any) -> str:
        if target := _zig_target():
            if not (package := find_spec("ziglang")):
                sys.exit(f"There is no C++20 compiler. Install one, or {' and '.join(_ZIG)}.")
            os.environ |= {
                "CLUEHUNT_ZIG": target,
                "CLUEHUNT_ZIG_FOLDER": str(Path(str(package.origin)).parent),
                "CMAKE_GENERATOR": "Ninja",
                "CMAKE_TOOLCHAIN_FILE": str(_HERE / "zig.cmake"),
            }
        return hook(*arguments, **options)

    return run


get_requires_for_build_wheel = _asking_for_zig(build.get_requires_for_build_wheel)
get_requires_for_build_editable = _asking_for_zig(build.get_requires_for_build_editable)
build_wheel = _using_zig(build.build_wheel)
build_editable = _using_zig(build.build_editable)

"""The build backend: scikit-build-core, with the compiler that `compiler_choice` picks.

Zig comes from PyPI like any other need of the build, so a source install asks nothing of the user.
"""

import os
import sys
import tomllib
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import *  # noqa: F403  # The hooks that are not replaced below.

from compiler_choice import chosen_variables

_HERE = Path(__file__).resolve().parent
_ZIG = tomllib.loads((_HERE.parent / "pyproject.toml").read_text())["dependency-groups"]["zig"]


def _asking_for_tools(hook: Callable[..., list[str]]) -> Callable[..., list[str]]:
    def requires(config_settings: Any = None) -> list[str]:
        os.environ |= chosen_variables()  # scikit-build-core asks for Ninja if these name it.
        return [*hook(config_settings), *(_ZIG if os.environ.get("CLUEHUNT_ZIG") else [])]

    return requires


def _using_the_compiler(hook: Callable[..., str]) -> Callable[..., str]:
    def run(*arguments: Any, **options: Any) -> str:
        os.environ |= chosen_variables()
        if os.environ.get("CLUEHUNT_ZIG"):
            if not (package := find_spec("ziglang")):
                sys.exit(f"There is no C++20 compiler. Install one, or {' and '.join(_ZIG)}.")
            os.environ |= {
                "CLUEHUNT_ZIG_FOLDER": str(Path(str(package.origin)).parent),
                "CMAKE_TOOLCHAIN_FILE": str(_HERE / "zig.cmake"),
            }
        return hook(*arguments, **options)

    return run


get_requires_for_build_wheel = _asking_for_tools(build.get_requires_for_build_wheel)
get_requires_for_build_editable = _asking_for_tools(build.get_requires_for_build_editable)
build_wheel = _using_the_compiler(build.build_wheel)
build_editable = _using_the_compiler(build.build_editable)

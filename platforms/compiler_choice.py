"""Chooses the compiler for a source build, as variables of the environment that CMake will get.

Zig is chosen where there is no other, and by default on Windows, where MSVC lacks the kernel's
vector types and GCC misaligns them. `CXX` names another compiler, and `CLUEHUNT_ZIG` a target for
which Zig must be used.
"""

import os
import shlex
import subprocess
import sys
import sysconfig
from itertools import takewhile

IS_WINDOWS = sys.platform == "win32"


def chosen_variables() -> dict[str, str]:
    """The variables to set. They hold `CLUEHUNT_ZIG` if the compiler is Zig, and `CXX` if not."""
    if target := os.environ.get("CLUEHUNT_ZIG"):
        return _for_zig(target)
    compiler = os.environ.get("CXX") or _installed_compiler()
    if not compiler:
        return _for_zig("native")
    if IS_WINDOWS:
        # Where Visual Studio is installed, CMake's default generator uses MSVC and ignores `CXX`.
        return {"CXX": compiler, "CMAKE_GENERATOR": os.environ.get("CMAKE_GENERATOR") or "Ninja"}
    return {"CXX": compiler}


def _for_zig(target: str) -> dict[str, str]:
    return {"CLUEHUNT_ZIG": target, "CMAKE_GENERATOR": "Ninja"}


def _installed_compiler() -> str | None:
    """The compiler that Python was built with, or else `c++`, if it is here and knows C++20.

    Unless `CXX` is set, scikit-build-core takes the first of these even if it is not installed.
    """
    if IS_WINDOWS:
        return None
    words = shlex.split(sysconfig.get_config_var("CXX") or "")
    # A wrapper stays and flags go, so "ccache g++ -pthread" becomes "ccache g++".
    pythons = list(takewhile(lambda word: not word.startswith("-"), words))
    commands = filter(None, [pythons, ["c++"]])
    return next((shlex.join(command) for command in commands if _knows_cpp20(command)), None)


def _knows_cpp20(compiler: list[str]) -> bool:
    """Clusters often have an older compiler, and macOS a stub that only offers to install one."""
    command = [*compiler, "-std=c++20", "-fsyntax-only", "-x", "c++", "-"]
    source = b"#include <span>\nstd::span<int> items;\n"
    try:
        return subprocess.run(command, input=source, capture_output=True).returncode == 0
    except OSError:
        return False

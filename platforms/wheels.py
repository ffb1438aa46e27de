"""Builds the sdist into dist/, and from it the wheels. `make wheels` runs this, on x86-64 Linux.

Zig compiles for every system. Each gets two wheels: one for Python 3.11, and one on the stable ABI
for 3.12 and later. Arguments such as `win-64` or `linux-64:3.12` choose some of them.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import ziglang

from systems import DIST, LINUX, ROOT, SYSTEMS, TOOLS, WINDOWS, System, run

VERSIONS = "3.11", "3.12"
# Zig keeps its compiled libraries by the path of their sources, which would be new in each build.
ZIG_SOURCES = str(Path(ziglang.__file__).with_name("lib"))


def build_sdist() -> Path:
    for old in DIST.glob("*.tar.gz"):
        old.unlink()
    run(TOOLS / "uv", "build", "--quiet", "--sdist", "--out-dir", DIST, ROOT)
    return next(DIST.glob("*.tar.gz"))


def build_wheel(sdist: Path, system: System, version: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        build_untagged(sdist, system, version, Path(folder))
        _tag_and_keep(Path(folder), system)


def build_untagged(sdist: Path, system: System, version: str, folder: Path) -> None:
    """The build runs in this machine's Python of that version, with the system's own headers."""
    python = LINUX.python_folder(version) / "bin" / "python"
    defines = {"CLUEHUNT_WERROR": "ON"} | _python_files(system, version)
    options = [f"-Ccmake.define.{name}={value}" for name, value in defines.items()]
    build = TOOLS / "uv", "build", "--wheel", "--python", python, "--out-dir", folder
    run(*build, *options, sdist, env={"CLUEHUNT_ZIG": system.zig, "ZIG_LIB_DIR": ZIG_SOURCES})


def _python_files(system: System, version: str) -> dict[str, object]:
    """CMake's settings that would otherwise describe the Python which runs the build."""
    folder, digits = system.python_folder(version), version.replace(".", "")
    if system is not WINDOWS:
        cpu = system.wheel.removeprefix("linux_")
        target = "darwin" if system.wheel.startswith("macosx") else f"{cpu}-linux-gnu"
        return {
            "Python_INCLUDE_DIR": folder / "include" / f"python{version}",
            "SKBUILD_SOABI": f"cpython-{digits}-{target}",
        }
    return {
        "Python_INCLUDE_DIR": folder / "include",
        "Python_LIBRARY": folder / "libs" / f"python{digits}.lib",
        "Python_SABI_LIBRARY": folder / "libs" / "python3.lib",
        "SKBUILD_SOABI": "",
        "NB_SUFFIX": f".cp{digits}-{system.wheel}.pyd",
        "SKBUILD_SOSABI": "",
    }


def _tag_and_keep(folder: Path, system: System) -> None:
    """The wheel there is tagged as this machine's. auditwheel finds which Linuxes can load it."""
    run(TOOLS / "wheel", "tags", "--remove", "--platform-tag", system.wheel, *folder.glob("*.whl"))
    (wheel,) = folder.glob("*.whl")
    if system is WINDOWS:
        shutil.copy(wheel, DIST)
    else:
        run(TOOLS / "auditwheel", "repair", "--patcher", "none", "--wheel-dir", DIST, wheel)


def main(choices: list[str]) -> None:
    sdist = build_sdist()
    for choice in choices or SYSTEMS:
        name, _, only = choice.partition(":")
        for version in [only] if only else VERSIONS:
            build_wheel(sdist, SYSTEMS[name], version)


if __name__ == "__main__":
    main(sys.argv[1:])

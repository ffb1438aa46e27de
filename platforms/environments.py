"""Fresh Pythons of each system, with cluehunt installed as a user would have it.

ARM runs under qemu-aarch64, and Windows under Wine. Neither needs any right of root's.
"""

import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from systems import DIST, LINUX, LINUX_ARM, ROOT, TOOLS, WINDOWS, WORK, System, run

_WINE = {
    "WINEPREFIX": str(WORK / "wine"),
    "WINEDEBUG": "-all",
    # Wine 8 lacks functions that NumPy needs of the C library, so Python's own copy is used. Its
    # WMI crashes, and Python does without. With no debugger, a crash ends the process.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;wbemprox=d;winedbg.exe=d",
}


@dataclass(frozen=True)
class Environment:
    """How to start one such Python."""

    system: System
    python: tuple[str, ...]
    packages: Path
    variables: dict[str, str] = field(default_factory=dict)


def fresh(system: System, version: str, *, with_tests: bool = True) -> Environment:
    """An environment with the wheel from dist/. Nothing is compiled for it."""
    folder = WORK / f"environment-{version}-{system.conda}"
    shutil.rmtree(folder, ignore_errors=True)
    make = {LINUX: _native, LINUX_ARM: _under_qemu, WINDOWS: _under_wine}[system]
    environment = make(system.python_folder(version), version, folder)
    python = LINUX.python_folder(version) / "bin" / "python"
    install = TOOLS / "uv", "pip", "install", "--quiet", "--python", python, "--no-build"
    place = "--python-platform", system.uv, "--target", environment.packages
    tests = ["--group", f"{ROOT / 'pyproject.toml'}:test"] if with_tests else []
    run(*install, *place, wheel_of(system, version), *tests)
    return environment


def wheel_of(system: System, version: str) -> Path:
    abi = "cp311" if version == "3.11" else "abi3"
    (wheel,) = DIST.glob(f"*-{abi}-*{system.wheel.removeprefix('linux')}.whl")
    return wheel


def _native(base: Path, version: str, folder: Path) -> Environment:
    run(base / "bin" / "python", "-m", "venv", "--without-pip", folder)
    _add_command(folder / "bin")
    return Environment(LINUX, (str(folder / "bin" / "python"),), _packages(folder, version))


def _under_qemu(base: Path, version: str, folder: Path) -> Environment:
    """Its `python` is a script that gives Python its own name, so child processes use it too."""
    python, libraries = folder / "bin" / "python", base / "aarch64-conda-linux-gnu" / "sysroot"
    python.parent.mkdir(parents=True)
    (folder / "pyvenv.cfg").write_text(f"home = {base / 'bin'}\n")
    qemu = ["qemu-aarch64", "-L", libraries, "-0", python, base / "bin" / f"python{version}"]
    _write_script(python, qemu)
    _add_command(python.parent)
    # Emulating the newest CPUs' pointer authentication would slow every call.
    variables = {"QEMU_CPU": "neoverse-n1"}
    return Environment(LINUX_ARM, (str(python),), _packages(folder, version), variables)


def _under_wine(base: Path, _: str, folder: Path) -> Environment:
    """It is a whole copy, less the `lib` that micromamba makes, which would hide `Lib`."""
    shutil.copytree(base, folder, ignore=lambda parent, _: ["lib"] * (Path(parent) == base))
    packages = folder / "Lib" / "site-packages"
    # Wine 8 lacks this call too, and `shutil` copies without it.
    (packages / "wine.pth").write_text("import _winapi; vars(_winapi).pop('CopyFile2', None)\n")
    if not Path(_WINE["WINEPREFIX"]).exists():
        run("wine", "winecfg", "-v", "win10", env=_WINE)
    python = "wine", str(folder / "python.exe")
    return Environment(WINDOWS, python, packages, _WINE)


def _packages(folder: Path, version: str) -> Path:
    return folder / "lib" / f"python{version}" / "site-packages"


def _add_command(programs: Path) -> None:
    """The `cluehunt` that uv writes would start the Python that installed it."""
    _write_script(programs / "cluehunt", [programs / "python", "-m", "cluehunt"])


def _write_script(path: Path, words: list[str | Path]) -> None:
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
    path.chmod(0o755)

"""The systems that wheels are built for, and their Pythons, which come from conda-forge."""

import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
# Not in the checkout: the sdist's builder would follow Wine's link to the whole disk.
WORK = Path.home() / ".cache" / "cluehunt-platforms"
DIST = ROOT / "dist"
TOOLS = Path(sys.executable).parent


@dataclass(frozen=True)
class System:
    """An operating system and a CPU, in the spelling of each tool that needs one."""

    conda: str
    zig: str
    uv: str
    wheel: str

    def python_folder(self, version: str) -> Path:
        """Where its Python of that version is installed. The first call fetches it."""
        folder = WORK / f"python-{version}-{self.conda}"
        if not (folder / "fetched").exists():
            # An emulator needs the C library too.
            more = [f"sysroot_{self.conda}"] if self is LINUX_ARM else []
            source = "--override-channels", "--channel", "conda-forge", "--platform", self.conda
            create = "micromamba", "create", "--quiet", "--yes", "--prefix", folder
            run(*create, *source, f"python={version}", *more)
            (folder / "fetched").touch()
        return folder


LINUX = System("linux-64", "x86_64-linux-gnu.2.17", "x86_64-manylinux_2_28", "linux_x86_64")
LINUX_ARM = System(
    "linux-aarch64", "aarch64-linux-gnu.2.17", "aarch64-manylinux_2_28", "linux_aarch64"
)
WINDOWS = System("win-64", "x86_64-windows-gnu", "x86_64-pc-windows-msvc", "win_amd64")
SYSTEMS = {system.conda: system for system in (LINUX, LINUX_ARM, WINDOWS)}
# These get no wheels, since nothing here could run them. The kernel is only linked for them.
MACOS_ARM = System("osx-arm64", "aarch64-macos.11.0", "aarch64-apple-darwin", "macosx_11_0_arm64")
MACOS_INTEL = System("osx-64", "x86_64-macos.11.0", "x86_64-apple-darwin", "macosx_11_0_x86_64")


def run(*words: object, env: dict[str, str] | None = None, **options: Any) -> None:
    """Show a command and run it, with `env` added to the environment. A failure is raised."""
    command = list(map(str, words))
    print("+", shlex.join(command), flush=True)
    subprocess.run(command, check=True, env=os.environ | (env or {}), **options)

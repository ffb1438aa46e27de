"""What the benchmarks share: timing whole processes, and judging figures against targets."""

from __future__ import annotations

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import cluehunt

if TYPE_CHECKING:  # The hunt's benchmark also runs on older builds, which lack this module.
    from cluehunt.core.batch import Batch, Puzzles

CLUEHUNT = [sys.executable, "-m", "cluehunt"]
TESTS = Path(__file__).resolve().parent.parent / "tests"


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # Peak resident memory.
    output: bytes


def timed(
    command: Sequence[object], stdin: Path | None = None, env: Mapping[str, str] | None = None
) -> Timing:
    """Run a command to its end. It must succeed."""
    # An installed package has its bytecode cached.
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(env or {})}
    with tempfile.TemporaryFile() as output, (stdin or Path(os.devnull)).open("rb") as source:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdin=source, stdout=output, env=env)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{command} failed with status {process.returncode}")
        output.seek(0)
        kilobytes = usage.ru_maxrss / 1024 if sys.platform == "darwin" else usage.ru_maxrss
        return Timing(seconds, kilobytes / 1024, output.read())


def peak_megabytes() -> int:
    """Returns the most memory that this process has held so far, on Linux."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def median_of(
    runs: int,
    command: Sequence[object],
    stdin: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> Timing:
    """The median time and the largest memory of several runs."""
    timings = [timed(command, stdin, env) for _ in range(runs)]
    seconds = statistics.median(timing.seconds for timing in timings)
    return Timing(seconds, max(timing.megabytes for timing in timings), timings[0].output)


class Targets:
    """Prints each figure beside its target, and remembers whether all were met."""

    def __init__(self) -> None:
        self.missed = 0

    def at_least(self, name: str, value: float, target: float, unit: str = "") -> None:
        self._print(name, f"{value:,.2f}{unit}", f"at least {target:,}{unit}", value >= target)

    def at_most(self, name: str, value: float, target: float, unit: str = "") -> None:
        self._print(name, f"{value:,.2f}{unit}", f"at most {target:,}{unit}", value <= target)

    def holds(self, name: str, truth: bool) -> None:
        self._print(name, "yes" if truth else "no", "", truth)

    def exit(self) -> None:
        sys.exit(1 if self.missed else 0)

    def _print(self, name: str, value: str, target: str, met: bool) -> None:
        self.missed += not met
        print(f"{name:<66}{value:>16}  {target:<22}{'ok' if met else 'MISSED'}", flush=True)


def with_lists(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    """Adds the option for the folder of published lists, which are not in this repository."""
    folder = Path(os.environ.get("CLUEHUNT_DATA") or TESTS.parent.parent / "shared/data") / "lists"
    parser.add_argument("--lists", type=Path, default=folder, metavar="DIR", help=str(folder))
    return parser


def morphed(path: Path, puzzles: Puzzles) -> Path:
    """Writes a random morph of each puzzle, the same in every run."""
    cluehunt.write(path, cluehunt.morph(puzzles, random_seed=35))
    return path


def spread(puzzles: Batch, count: int) -> Batch:
    """So many puzzles, from all over a list."""
    return puzzles[:: max(1, len(puzzles) // count)][:count]

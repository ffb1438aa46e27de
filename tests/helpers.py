"""Data and small tools that many tests use."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import cluehunt
from cluehunt import _kernel
from cluehunt.core.batch import to_strings
from cluehunt.formats.bundled import bundled_hard_seeds
from posix_tools import IS_WINDOWS

DATA = Path(__file__).parent / "data"
EXTRA = Path(os.environ.get("CLUEHUNT_DATA") or Path(__file__).parents[2] / "shared" / "data")
needs_extra = pytest.mark.skipif(not EXTRA.is_dir(), reason="needs the lists in CLUEHUNT_DATA")

COMMAND = [sys.executable, "-m", "cluehunt"]
SEEDS = to_strings(cluehunt.bundled_seeds())
HARD = to_strings(bundled_hard_seeds())
FORTIES = (DATA / "40s.txt").read_text().split()
# It is minimal, and automorphic under the diagonal.
DIAGONAL_39 = "........1..2.13.4..15642.37...4.6.8..48.2.3..2.6.38.....7.814...243.7.18.8126.7.3"
EMPTY = "." * 81
CLASHING = "11" + "." * 79
SPARSE = (
    "5..2...3.9....8....7....2........8.54...6...3....49..7.1.9.......375.6....6......"  # Minimal.
)


def slow(*values):
    """A case of a parametrized test that is left to `make test-long`."""
    return pytest.param(*values, marks=pytest.mark.slow)


def slow_if_sanitized(*values):
    """A case of a parametrized test that `make sanitize` leaves to `make sanitize-long`."""
    return pytest.param(*values, marks=pytest.mark.slow_if_sanitized)


# For a costly test with the `variant` fixture: `make test` runs it in the fastest variant only.
*_SLOWER, _FASTEST = _kernel.variants
slow_in_other_variants = pytest.mark.parametrize(
    "variant", [*map(slow, _SLOWER), _FASTEST], indirect=True
)


def lines(*rows):
    return "".join(f"{row}\n" for row in rows)


def set_lines(puzzles):
    return lines(*(f"{puzzle}\t{81 - puzzle.count('.')}" for puzzle in sorted(set(puzzles))))


def table(path):
    """The rows of a TSV file, less its header."""
    return [line.split("\t") for line in path.read_text().splitlines()[1:]]


def start(*arguments, **options):
    """The command line as a process of its own, for tests of signals and pipes."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], text=True, **pipes | options)


def as_ordinary_user():
    """Words to put before a command, so that a file's mode binds it even if we are root."""
    if IS_WINDOWS:
        pytest.skip("needs the modes of POSIX files")
    if os.geteuid():
        return []
    words = [
        "setpriv",
        "--bounding-set",
        "-dac_override,-dac_read_search,-fowner",
        "--inh-caps=-all",
    ]
    if not shutil.which("setpriv") or subprocess.run([*words, "true"]).returncode:
        pytest.skip("needs setpriv, to give up root's rights")
    return words


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def snapshot(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def forms(puzzles, form="subcanon"):
    """The distinct canonical forms, sorted."""
    return sorted(set(to_strings(cluehunt.canon(list(puzzles), form))))


def puzzle_of(clues, index=0):
    """One of three minimal puzzles with 19 to 39 clues."""
    listed = (DATA / "minimal-by-size.txt").read_text().split()[::2] + SEEDS
    return [puzzle for puzzle in listed if 81 - puzzle.count(".") == clues][index]


def eased(rng, depth, count):
    """So many puzzles of that depth, made by adding clues to the bundled puzzles of depth 3."""
    found = []
    while len(found) < count:
        puzzle = rng.choice(HARD)
        solution = str(cluehunt.Puzzle(puzzle).solve())
        while (reached := cluehunt.Puzzle(puzzle).depth()) > depth:
            cell = rng.choice([cell for cell in range(81) if puzzle[cell] == "."])
            puzzle = puzzle[:cell] + solution[cell] + puzzle[cell + 1 :]
        found += [puzzle] * (reached == depth)
    return found

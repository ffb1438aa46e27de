"""Runs an outside program that rates puzzles, a batch at a time and without a shell."""

import logging
import os
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

from cluehunt._kernel import Cancelled, CancelToken
from cluehunt.arguments import checked, checked_value
from cluehunt.compute.rater_programs import Program, program_of
from cluehunt.core.batch import Batch, Puzzles, as_batch, to_strings
from cluehunt.errors import InputError
from cluehunt.formats.rater_output import Reading, read_scores
from cluehunt.system.parallel import map_parts
from cluehunt.system.processes import APART, stopping_tree
from cluehunt.system.resources import thread_count
from cluehunt.system.shell import unsplit_words

MOST_PER_RUN = 256  # Enough to hide the start of Java, and few enough for a failure to cost little.
FAILURE_CODE = "the rater printed its failure code in place of a score"
_POLL_SECONDS = 0.05
_QUOTED_BYTES = 300
_INPUT, _OUTPUT = "{input}", "{output}"

_log = logging.getLogger("cluehunt")


@dataclass(frozen=True)
class Rater:
    """A command, and the most seconds that one run of it may take."""

    words: tuple[str, ...]
    timeout: float | None

    @classmethod
    def of(cls, command: str | Sequence[str], timeout: float | None) -> Self:
        return cls(checked_value("rater", command), timeout)

    def __str__(self) -> str:
        return unsplit_words(self.words)

    @property
    def program(self) -> Program:
        return program_of(self.words)

    def require_program(self) -> None:
        if not shutil.which(self.words[0]):
            cure = "give its path, or put its interpreter before it"
            raise InputError(f"`rater`: there is no program {self.words[0]!r} to run; {cure}")

    def rate(self, puzzles: Sequence[str], cancel: CancelToken) -> Reading:
        """Runs the command once. The puzzles must be distinct."""
        with tempfile.TemporaryDirectory(prefix="cluehunt-", ignore_cleanup_errors=True) as name:
            folder = Path(name)
            (folder / "puzzles.txt").write_bytes("".join(f"{one}\n" for one in puzzles).encode())
            fault = self._run(folder, cancel)
            with self._results(folder).open(encoding="utf-8-sig", errors="replace") as lines:
                reading = read_scores(lines, puzzles, is_whole=not fault)
            if fault := reading.fault and (fault or reading.fault):
                fault += _last_words(folder / "errors")
        scores = list(map(self.program.interpret, reading.scores))
        if None in scores and not fault:
            fault = FAILURE_CODE
        return Reading(scores, fault)

    def _holds(self, placeholder: str) -> bool:
        return any(placeholder in word for word in self.words)

    def _results(self, folder: Path) -> Path:
        if self._holds(_OUTPUT) and (folder / "scores.txt").is_file():
            return folder / "scores.txt"
        # skfr takes no name for its results, and writes them beside its input.
        return min(folder.glob("*_rat.txt"), default=folder / "printed")

    def _run(self, folder: Path, cancel: CancelToken) -> str | None:
        """Runs the command on the files in `folder`. Returns what went wrong, if anything did."""
        source, results = str(folder / "puzzles.txt"), str(folder / "scores.txt")
        command = [word.replace(_INPUT, source).replace(_OUTPUT, results) for word in self.words]
        command[0] = shutil.which(command[0]) or command[0]  # Windows alone would try only .exe.
        with (
            Path(os.devnull if self._holds(_INPUT) else source).open("rb") as stdin,
            (folder / "printed").open("wb") as printed,
            (folder / "errors").open("wb") as errors,
        ):
            stdout = errors if self._holds(_OUTPUT) else printed
            try:
                process = subprocess.Popen(
                    command, stdin=stdin, stdout=stdout, stderr=errors, **APART
                )
            except OSError as error:
                return f"the rater could not start: {command[0]}: {error.strerror}"
        with stopping_tree(process):  # A rater is often a script, and what it starts must stop too.
            return self._wait(process, cancel)

    def _wait(self, process: subprocess.Popen[bytes], cancel: CancelToken) -> str | None:
        started = time.monotonic()
        while process.returncode is None:
            if cancel.is_requested():
                raise Cancelled
            if self.timeout is not None and time.monotonic() - started > self.timeout:
                return f"the rater timed out after {self.timeout:g} s (`rater_timeout`)"
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
        if (status := process.returncode) < 0:
            return f"the rater was stopped by signal {-status}"
        return f"the rater failed with status {status}" if status else None


@checked
def rate_with(
    puzzles: Puzzles,
    rater: str | Sequence[str],
    *,
    rater_timeout: float | None = None,
    threads: int | None = None,
) -> list[float | None]:
    """Each puzzle's score from an outside program, which runs once on each thread at a time.

    A puzzle that it fails to rate has None, and the logger "cluehunt" says why.
    """
    program = Rater.of(rater, rater_timeout)
    program.require_program()
    return outside_scores(as_batch(puzzles), program, threads)


def outside_scores(batch: Batch, rater: Rater, threads: int | None) -> list[float | None]:
    """Does the work of `rate_with`, for arguments that have been checked."""
    puzzles = to_strings(batch)
    distinct = list(dict.fromkeys(puzzles))
    size = min(MOST_PER_RUN, -(-len(distinct) // thread_count(threads))) or 1
    parts = (distinct[at : at + size] for at in range(0, len(distinct), size))
    with closing(map_parts(rater.rate, parts, threads)) as running:
        readings = list(running)
    unrated: Counter[str | None] = Counter()
    for reading in readings:
        unrated[reading.fault] += reading.scores.count(None)
    for fault, count in (+unrated).items():
        _log.warning("%s left unrated: %s", f"{count:,}", fault)
    scores = dict(zip(distinct, chain(*(one.scores for one in readings)), strict=True))
    return [score.value if (score := scores[puzzle]) else None for puzzle in puzzles]


def _last_words(path: Path) -> str:
    """The last line of the rater's messages, quoted so that it cannot steer a terminal."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _QUOTED_BYTES))
        lines = file.read().decode(errors="replace").strip().splitlines()
    return f"; it said {lines[-1]!r}" if lines else ""

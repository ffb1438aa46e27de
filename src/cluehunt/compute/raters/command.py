"""Runs an outside program that rates puzzles, a batch at a time and without a shell.

Each run has a temporary folder, which holds the puzzles and all that the program prints. The
program gets one puzzle a line: in a file if the command has `{input}`, which is replaced by that
file's path, and otherwise on standard input.

The scores are read from the file whose path replaces `{output}`. If there is no such file, they are
read from any `NAME_rat.txt` beside the input, which is what skfr writes, or else from standard
output. `formats/rater_output.py` reads them by these rules:

- On a line that repeats a puzzle, three numbers such as `9.1/1.5/1.2` are its score wherever they
  stand. Otherwise its score is the first number after the puzzle. `11,8` means 11.8, unless commas
  separate the line's fields. A higher score means a harder puzzle.
- If no line repeats a puzzle, the lines that hold only a score are matched to the puzzles in order.
  There must then be exactly one such line for each puzzle.
- A number after a word such as `error` or `failed` is not a score. Nor is there a score on a line
  that can be read in two ways, such as `PUZZLE 1,234` or `11.8 PUZZLE 23`, or on a line of more
  than 10,000 characters.

A program's failure codes are not scores either: 0.0 and 20.0 on Sudoku Explainer's scale, and -1 to
-4 from SHC. serate also prints 20.0 for each puzzle that it rejects as no pearl or diamond.

A run is stopped, with every process that it started, if it exceeds its time-out or writes more than
64 MB. After that, or after a crash, the output may have been cut short, so only complete lines that
repeat their puzzle count.
"""

import math
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cluehunt._kernel import Cancelled, CancelToken
from cluehunt.compute.raters.programs import INPUT, OUTPUT, Program, holds, program_of
from cluehunt.compute.raters.rater import FAILURE_CODE, Rater
from cluehunt.errors import InputError
from cluehunt.formats.rater_output import Reading, read_scores
from cluehunt.system.processes import NEW_PROCESS_GROUP, stopping_tree
from cluehunt.system.shell import unsplit_words

_MOST_MEGABYTES = 64  # A run that writes more than this is stopped.
_POLL_SECONDS = 0.05
_QUOTED_BYTES = 300  # An error message quotes at most this much from the end of a rater's output.
_PUZZLES, _SCORES, _PRINTED, _ERRORS = "puzzles.txt", "scores.txt", "printed", "errors"


@dataclass(frozen=True)
class CommandRater(Rater):
    """A rater that runs the command `words`, as the user gave it.

    One run may take at most `timeout` seconds, or any time if that is None.
    """

    words: tuple[str, ...]
    timeout: float | None

    def __str__(self) -> str:
        return unsplit_words(self.words)

    @cached_property
    def program(self) -> Program:
        return program_of(self.words)

    @property
    def name(self) -> str:
        return self.program.name

    @property
    def seconds_per_run(self) -> float:
        """Returns the program's usual time for a run, but at most a quarter of the time-out."""
        return min(self.program.seconds_per_run, (self.timeout or math.inf) / 4)

    def require_program(self) -> None:
        given, runs = self.words[0], self.program.words[0]
        if given != runs and not Path(given).is_file():
            raise InputError(f"`rater`: there is no file {given!r}; give its path")
        if not shutil.which(runs):
            cure = "give its path, or put its interpreter before it"
            cure = cure if given == runs else "install Java, which runs that jar"
            raise InputError(f"`rater`: there is no program {runs!r} to run; {cure}")
        if self.name == "SHC" and len(self.words) == 1:
            raise InputError("`rater`: name a measure after SHC.jar: B, BxB, BxBB or TE-depth")

    def rate(self, puzzles: Sequence[str], cancel: CancelToken) -> Reading:
        with tempfile.TemporaryDirectory(prefix="cluehunt-", ignore_cleanup_errors=True) as name:
            folder, text = Path(name), "".join(f"{one}\n" for one in puzzles).encode()
            for file in {_PUZZLES, self.program.input_name}:
                (folder / file).write_bytes(text)
            fault, results = self._run(folder, cancel), self._results(folder)
            reading = read_scores(_lines_of(results), puzzles, is_whole=not fault)
            if fault := reading.fault and (fault or reading.fault):
                fault += _last_words(folder / _ERRORS, "said") + _last_words(results[0], "printed")
        scores = list(map(self.program.interpret, reading.scores))
        return Reading(scores, fault or (FAILURE_CODE if None in scores else None))

    def _results(self, folder: Path) -> list[Path]:
        """Returns the files in `folder` from which the scores are to be read."""
        if (folder / _SCORES).is_file():
            return [folder / _SCORES]
        # skfr has no option for an output file. It writes `NAME_rat.txt` beside its input, and puts
        # the puzzles that it refuses into `NAME_N_rat.txt`.
        return sorted(folder.glob("*_rat.txt"), reverse=True) or [folder / _PRINTED]

    def _run(self, folder: Path, cancel: CancelToken) -> str | None:
        """Runs the command on the files in `folder`. Returns what went wrong, if anything did."""
        source, scores = str(folder / self.program.input_name), str(folder / _SCORES)
        words = self.program.words
        command = [word.replace(INPUT, source).replace(OUTPUT, scores) for word in words]
        command[0] = shutil.which(command[0]) or command[0]  # Windows alone would try only .exe.
        with (
            Path(os.devnull if holds(self.words, INPUT) else source).open("rb") as stdin,
            (folder / _PRINTED).open("wb") as printed,
            (folder / _ERRORS).open("wb") as errors,
        ):
            stdout = errors if holds(self.words, OUTPUT) else printed
            try:
                process = subprocess.Popen(
                    command, stdin=stdin, stdout=stdout, stderr=errors, **NEW_PROCESS_GROUP
                )
            except OSError as error:
                return f"the rater could not start: {command[0]}: {error.strerror}"
        with stopping_tree(process):  # A rater is often a script, and what it starts must stop too.
            return self._wait(process, folder, cancel)

    def _wait(
        self, process: subprocess.Popen[bytes], folder: Path, cancel: CancelToken
    ) -> str | None:
        """Waits until the rater ends or exceeds a limit. Returns what went wrong, or None."""
        started = time.monotonic()
        while process.returncode is None:
            if cancel.is_requested():
                raise Cancelled
            if self.timeout is not None and time.monotonic() - started > self.timeout:
                return f"the rater timed out after {self.timeout:g} s (`rater_timeout`)"
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
            if _bytes_in(folder) > _MOST_MEGABYTES << 20:
                return f"the rater was stopped after it wrote more than {_MOST_MEGABYTES} MB"
        if (status := process.returncode) < 0:
            return f"the rater was stopped by signal {-status}"
        return f"the rater failed with status {status}" if status else None


def _bytes_in(folder: Path) -> int:
    with suppress(FileNotFoundError):  # The rater may remove a file of its own at any moment.
        return sum(file.lstat().st_size for file in folder.iterdir())
    return 0


def _lines_of(files: list[Path]) -> Iterator[str]:
    """Yields the lines of `files`, skipping any file that is larger than `_MOST_MEGABYTES`."""
    for path in files:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            yield from file if path.stat().st_size <= _MOST_MEGABYTES << 20 else ()


def _last_words(path: Path, verb: str) -> str:
    """Returns the file's last line for an error message, as in "; it said 'bad input'".

    The line is quoted with `repr`, so that control characters in it cannot reach the terminal. If
    the file is blank, the result is an empty string.
    """
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _QUOTED_BYTES))
        lines = file.read().decode(errors="replace").strip().splitlines()
    return f"; it {verb} {lines[-1]!r}" if lines else ""

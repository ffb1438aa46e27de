"""Tells outside raters apart without keeping their commands, which may hold a secret.

A well-known program is recognised by the name of its file, and we know its scale and its failure
codes. Any other command is named by a hash of its words, and is taken at its word.
"""

import hashlib
import shlex
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import NamedTuple

from cluehunt.formats.rater_output import OutsideScore

_SHC_MEASURES = "B", "BxB", "BxBB", "TE-depth"
_HASH_DIGITS = 12


class Program(NamedTuple):
    """What we know of the program that a command runs."""

    name: str  # A campaign stores this name with each score.
    is_explainer: bool = False  # Whether its scores are on the scale of Sudoku Explainer.
    failure_codes: tuple[float, ...] = ()  # The numbers that it prints for a puzzle it cannot rate.

    def interpret(self, score: OutsideScore | None) -> OutsideScore | None:
        """Returns None for a failure code, and otherwise the score with its scale."""
        if score is None or score.value in self.failure_codes:
            return None
        return OutsideScore(score.value, score.is_explainer or self.is_explainer)


_SERATE = Program("serate", is_explainer=True, failure_codes=(0.0, 20.0))
_BY_EXECUTABLE = {
    "serate": _SERATE,
    "skfr": Program("skfr", is_explainer=True, failure_codes=(0.0,)),
    "sukaku-forge-rate": Program("sukaku-forge", is_explainer=True),
}


def program_of(words: Sequence[str]) -> Program:
    # A Windows path is split at both kinds of slash, so this suits a command from any system.
    files = [PureWindowsPath(word) for word in words]
    if program := _BY_EXECUTABLE.get(files[0].stem.lower()):
        return program
    names = {file.name.lower() for file in files}
    if names & {"sukakuexplainer.jar", "diuf.sudoku.test.serate"}:
        return _SERATE
    if "shc.jar" in names:
        measures = [word for word in words if word in _SHC_MEASURES]
        return Program(" ".join(["SHC", *measures]), failure_codes=(-1, -3, -4))
    digest = hashlib.sha256(shlex.join(words).encode(errors="backslashreplace")).hexdigest()
    return Program(f"command {digest[:_HASH_DIGITS]}")

"""An adapter for each well-known rater: how to call it, its scale, and its failure codes.

A program is recognised by the name of its file. A campaign stores the program's name with each
score, and never the command, which may hold a secret. Any other command is named by a hash of its
words, and is run as it was given.
"""

import hashlib
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

from cluehunt.core.outside_score import EXPLAINER_FAILURE_CODES, OutsideScore

INPUT, OUTPUT = "{input}", "{output}"
EXPLAINER_PROGRAMS = "serate", "sukaku-forge", "skfr"  # They have Sudoku Explainer's scale.
_FORMAT = "--format=%g ED=%r/%p/%d"  # The puzzle, and then its three numbers.
_SERATE_CLASS = "diuf.sudoku.test.serate"
_SERATE_JARS = {"sukakuexplainer.jar", "sudokuexplainer.jar"}
# The options of serate that leave its ratings as they are. Any other changes its rules.
_SERATE_PLAIN_OPTIONS = """
    -a --after -b --before -d --diamond -f --format -i --input -o --output -p --pearl -s --start
    -S --showArguments -t --threads -T --totalTime
"""
_SHC_MEASURES = "B", "BxB", "BxBB", "TE-depth"
_HASH_DIGITS = 12


@dataclass(frozen=True)
class Program:
    """What we know of the program that a command runs."""

    name: str
    words: tuple[str, ...]  # The user's command, with any options that it needs added.
    # Whether the program's scores are on Sudoku Explainer's scale. If None, a score counts as on
    # that scale only if it is printed like `ED=9.1` or `9.1/1.5/1.2`.
    is_explainer: bool | None = None
    # The numbers that the program prints for a puzzle that it cannot rate. On Sudoku Explainer's
    # scale, 0.0 and 20.0 are failure codes without being listed here.
    failure_codes: tuple[float, ...] = ()
    # How long a run should take. Short runs give a hunt its scores sooner, but Java needs time to
    # warm up.
    seconds_per_run: float = 10
    input_name: str = "puzzles.txt"  # The name of the file whose path replaces `{input}`.

    def interpret(self, score: OutsideScore | None) -> OutsideScore | None:
        """Returns `score` marked with this program's scale, or None for a failure code."""
        if score and self.is_explainer is not None:
            score = score._replace(is_explainer=self.is_explainer)
        return None if not score or score.is_failure or score.er in self.failure_codes else score


def program_of(command: Sequence[str]) -> Program:
    """Recognises the program that `command` runs, and adds the options that it needs."""
    words = tuple(command)
    # A Windows path is split at both kinds of slash, so this suits a command from any system.
    files = [PureWindowsPath(word.lower()) for word in words]
    names = {file.name for file in files}
    if files[0].stem == "skfr":
        return _skfr(words)
    if files[0].stem == "sukaku-forge-rate":
        return _sukaku_forge(words)
    if files[0].stem == "serate" or names & {*_SERATE_JARS, _SERATE_CLASS}:
        return _serate(words, has_threads="sudokuexplainer.jar" not in names)
    if "shc.jar" in names:
        return _shc(words)
    return Program(f"command {short_hash(shlex.join(words))}", words)


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:_HASH_DIGITS]


def _skfr(words: tuple[str, ...]) -> Program:
    """Adapts skfr, which appends ".txt" to its input's name and writes its results beside it."""
    words += _input_option(words, INPUT)
    return Program("skfr", words, True, seconds_per_run=1, input_name="puzzles")


def _sukaku_forge(words: tuple[str, ...]) -> Program:
    """Adapts sukaku-forge, which needs `--allow-uniqueness` to agree with Sudoku Explainer."""
    words += _unless_given(words, "--allow-uniqueness") + _unless_given(words, _FORMAT)
    return Program("sukaku-forge", words, True, seconds_per_run=1)


def _serate(words: tuple[str, ...], *, has_threads: bool) -> Program:
    """Adapts serate, the command-line rater of Sudoku Explainer and Sukaku Explainer.

    The jar's main class opens a window, so `-jar FILE` is replaced by `-cp FILE` and the rating
    class. `has_threads` says whether this serate has the option `--threads`.
    """
    if _is_jar(words[0]):
        words = ("java", "-jar", *words)
    if "-jar" in words and _SERATE_CLASS not in words:
        at = words.index("-jar")
        words = (*words[:at], "-cp", *words[at + 1 : at + 2], _SERATE_CLASS, *words[at + 2 :])
    options = words[words.index(_SERATE_CLASS) + 1 :] if _SERATE_CLASS in words else words[1:]
    words += _input_option(options, "-") + _unless_given(options, _FORMAT, "-f")
    words += _unless_given(options, "--threads=1", "-t") if has_threads else ()
    if rules := _changed_rules(options):
        name = f"serate with options {short_hash(shlex.join(rules))}"
        return Program(name, words, False, EXPLAINER_FAILURE_CODES)
    return Program("serate", words, True)


def _changed_rules(options: Sequence[str]) -> list[str]:
    """Returns the serate options in `options` that change its ratings, with their values."""
    changed, is_plain = [], True
    for word in options:
        if word.startswith("-") and word != "-":
            is_plain = _flag_of(word) in _SERATE_PLAIN_OPTIONS.split()
        changed += [] if is_plain else [word]
    return changed


def _shc(words: tuple[str, ...]) -> Program:
    """Adapts the Sudoku Hierarchical Classifier (SHC).

    Each of its measures has its own scale, so the name includes the measure, as in "SHC BxB".
    """
    if _is_jar(words[0]):
        words = ("java", "-jar", *words)
    if measures := [word for word in words if word in _SHC_MEASURES]:
        words += () if "-input" in words else ("-input", INPUT)
        words += () if "-output" in words else ("-output", OUTPUT)
    return Program(" ".join(["SHC", *measures]), words, False, failure_codes=(-1, -2, -3, -4))


def holds(words: Sequence[str], placeholder: str) -> bool:
    return any(placeholder in word for word in words)


def _input_option(words: Sequence[str], value: str) -> tuple[str, ...]:
    """Returns `--input=VALUE` in a tuple, or an empty tuple if `words` already name an input."""
    return () if holds(words, INPUT) else _unless_given(words, f"--input={value}", "-i")


def _is_jar(word: str) -> bool:
    return word.lower().endswith(".jar")


def _flag_of(word: str) -> str:
    """Returns "--input" for "--input=FILE", and "-i" for "-iFILE"."""
    return word.partition("=")[0] if word.startswith("--") else word[:2]


def _unless_given(words: Sequence[str], option: str, *short_flags: str) -> tuple[str, ...]:
    """Returns `(option,)`, or `()` if `words` have its flag or one of `short_flags` already."""
    return () if {_flag_of(option), *short_flags} & set(map(_flag_of, words)) else (option,)

"""Command lines as this system's shells write them.

On Windows a backslash is part of a path, only double quotes quote, and the shell leaves `*.txt` to
the program.
"""

import glob
import re
import shlex
import sys
from collections.abc import Iterable

IS_WINDOWS = sys.platform == "win32"
# What neither cmd nor PowerShell gives a meaning to. The second reads `a,b` as a list.
_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def split_words(command: str) -> list[str]:
    """The words of a command. An open quote is a `ValueError`."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if IS_WINDOWS:
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)


def unsplit_words(words: Iterable[str]) -> str:
    """A command from which `split_words` gets these words back, such as a rater's."""
    if not IS_WINDOWS:
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"\S+", word) else f'"{word}"' for word in words)


def join_words(words: Iterable[str]) -> str:
    """A command that the user can paste into the shell."""
    return " ".join(map(_quoted_for_windows if IS_WINDOWS else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    """Backslashes are doubled where a quote follows them, and there only."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '\\"') + '"'


def with_wildcards_expanded(arguments: list[str]) -> list[str]:
    """The arguments as a POSIX shell would have passed them. What matches no file stays."""
    return [name for word in arguments for name in _matches(word)] if IS_WINDOWS else arguments


def _matches(word: str) -> list[str]:
    """No name on Windows holds `*` or `?`. A bracket may be in one, so it is no wildcard."""
    if "*" not in word and "?" not in word:
        return [word]
    return sorted(glob.glob(word.replace("[", "[[]"))) or [word]  # noqa: PTH207

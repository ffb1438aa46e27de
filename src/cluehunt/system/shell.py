"""Splits, quotes and expands command lines by the rules of this operating system's shells.

On Windows, a backslash is part of a path and not an escape, single quotes are ordinary characters,
and the shell leaves it to the program to expand wildcards such as `*.txt`.
"""

import glob
import re
import shlex
import sys
from collections.abc import Iterable

IS_WINDOWS = sys.platform == "win32"
# Matches a word that needs no quotes in cmd or in PowerShell. The comma is left out because
# PowerShell reads `a,b` as a list.
_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def split_words(command: str) -> list[str]:
    """Splits `command` into words. Raises `ValueError` if a quote is not closed."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if IS_WINDOWS:
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)


def unsplit_words(words: Iterable[str]) -> str:
    """Joins `words` into a string that `split_words` splits into the same words again."""
    if not IS_WINDOWS:
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"\S+", word) else f'"{word}"' for word in words)


def join_words(words: Iterable[str]) -> str:
    """Joins `words` into a command that the user can paste into the shell."""
    return " ".join(map(_quoted_for_windows if IS_WINDOWS else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    """Quotes `word` if need be. Backslashes are doubled only where a double quote follows them."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '\\"') + '"'


def with_wildcards_expanded(arguments: list[str]) -> list[str]:
    """Expands wildcards on Windows, as a POSIX shell would. A pattern with no match is kept."""
    return [name for word in arguments for name in _matches(word)] if IS_WINDOWS else arguments


def _matches(word: str) -> list[str]:
    """Returns the files that match the pattern `word`, or `[word]` if there are none.

    Only `*` and `?` are wildcards, since Windows forbids them in file names. It allows brackets in
    names, so `[` is escaped.
    """
    if "*" not in word and "?" not in word:
        return [word]
    return sorted(glob.glob(word.replace("[", "[[]"))) or [word]  # noqa: PTH207

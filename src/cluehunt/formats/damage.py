"""Tells a damaged puzzle from prose, in text that holds no whole puzzle.

The reader passes over prose, so a damaged puzzle that is taken for prose would be lost. These are
refused as damage:

- A long run with the wrong number of cells. The line may have been wrapped or cut off, or have a
  full stop right after the puzzle.
- A long word that is mostly cells but has another character, such as `?` for a blank or `O` for
  `0`.
- Many separated cells that are not exactly 81, evenly spaced and alone on their line.
- A number such as `1.23456E+69`, to which a spreadsheet has rounded a puzzle.
- NUL bytes, which binary files and tar archives have.

The checks are heuristics, and the tests list the prose and the damage that they must tell apart.
"""

import re
from collections import Counter

from cluehunt.formats.findings import DamageError

CELLS = b"0123456789.*_-"
# A run of at least this many cells is taken for a puzzle, or a part of one. The longest number that
# people quote, the count of Sudoku grids, has 22 digits.
LONG_RUN = 24
LONG_RUNS = re.compile(rb"[0-9.*_-]{%d,}" % LONG_RUN)
# A puzzle with a unique solution has at least 17 clues, and clues in at least 6 rows.
FEWEST_CLUES, FEWEST_ROWS = 17, 6
MEND_THE_LINE = "mend or delete the line"
# Decoding with `surrogateescape` turns each byte that is not UTF-8 into one of these characters.
NOT_UTF8 = re.compile(r"[\udc80-\udcff]")

_SPACE_EVENLY = "write 81, evenly spaced, with nothing else on the line"
_LONG_WORDS = re.compile(rb"""[^\s,;:|"']{40,}""")
_SPACING = b" \t,;|/[]()\"'"
_SPACED_CELLS = re.compile(rb"[%b]{60,}" % re.escape(CELLS + _SPACING))
# Matches 40 or more cells that each have a field of their own or a space after them, whatever else
# stands on the line.
_SINGLE_CELLS = re.compile(rb'(?: ?"?[0-9.*_-]?"?[,;\t]){40,}+|(?:[0-9.*_-] ){40,}+')
_TRIPLES = re.compile(rb"(?<![\w.*-])\d{3}(?![\w.*-])")
# Matches a typed command such as `$ solver -v 261 282 293 ...`: a prompt, a program, its options,
# and at least 17 numbers of up to three digits with no zero in them.
_COMMAND_WITH_NUMBERS = re.compile(
    rb"\S*[$%>] (?=\S*[a-z])\S++(?: -\S++)*+(?:[ ,:]++[1-9]{1,3}+){17,}+"
)
_GROUPS = re.compile(rb"[0-9.*_-]+")
# A spreadsheet saves 81 digits as a number such as 1.23456E+69.
_ROUNDED = re.compile(rb"(?<![\w.])\d(?:[.,]\d+)?[Ee]\+?0?(?:[3-7]\d|80)(?![\w.])")


def refuse_damage(text: bytes) -> None:
    """Raises `DamageError` if anything in `text` looks like a damaged puzzle on one line."""
    if b"\0" in text:
        raise DamageError(
            "it holds NUL bytes, as binary files, tar archives and mixed encodings do; "
            "unpack the file, or save it as text"
        )
    if rounded := _ROUNDED.search(text):
        raise DamageError(
            f"{rounded[0][:30].decode()} is a puzzle that a spreadsheet rounded to a number; "
            "import the column as text, and save it again"
        )
    if text.count(b"e+00") >= 40:
        raise DamageError(
            f"it has floats as NumPy saves them, but not 81 whole ones; {MEND_THE_LINE}"
        )
    if len(text) >= LONG_RUN:
        _refuse_strange_characters(text)
        _refuse_long_runs(text)
        _refuse_spaced_cells(text)


def count_clues(text: bytes) -> int:
    return len(text) - len(text.translate(None, b"123456789"))


def is_list_of_numbers(text: bytes) -> bool:
    """Returns whether `text` lists numbers that are not the cells of a puzzle.

    Solvers name clues and candidates by row, column and digit, as in `261 282 293 311`, which looks
    like a puzzle written in groups of three cells. Numbers after a typed command are taken for such
    a list. So are ten or more numbers of three digits, on a line with no long run like a puzzle, if
    they are in rising order or if two of them each repeat a digit.
    """
    if _COMMAND_WITH_NUMBERS.fullmatch(text):
        return True
    triples = _TRIPLES.findall(text)
    if len(triples) < 10 or any(map(_is_like_a_puzzle, LONG_RUNS.findall(text))):
        return False
    repeating = sum(bool(re.search(rb"([1-9]).?\1", triple)) for triple in triples)
    return repeating >= 2 or triples == sorted(set(triples))


def wrong_length(cells: int) -> str:
    """Returns the message for a line of `cells` cells."""
    if cells == 729:
        return "it has 729 cells, which are pencil marks; give the 81 cells of the puzzle"
    if cells and cells % 81 == 0:
        return f"it has {cells} cells, and a puzzle has 81; put each puzzle on a line of its own"
    return f"it has {cells} cells, and a puzzle has 81; {MEND_THE_LINE}"


def strange_character(text: str) -> str:
    """Returns the message for the character or word `text`, which stands where a cell should."""
    if NOT_UTF8.search(text):
        return "it is drawn with characters that are not UTF-8; save the file as UTF-8"
    return f"{text!r} is neither a digit nor a blank (one of . 0 * _ -); {MEND_THE_LINE}"


def _refuse_strange_characters(text: bytes) -> None:
    """Refuses a long word that is mostly cells, such as a puzzle with `?` for its blanks."""
    for word in _LONG_WORDS.findall(text):
        if not (strange := word.translate(None, CELLS)):
            continue
        if not strange.strip(b"xX") and len(set(word)) > 1:
            raise DamageError(wrong_length(len(word)))
        # Hashes and addresses are long too, but they have many different letters.
        if count_clues(word) >= 8 and (len(set(strange)) <= 3 or word.count(b".") >= 40):
            raise DamageError(strange_character(strange.decode(errors="surrogateescape")[0]))


def _refuse_long_runs(text: bytes) -> None:
    for run in LONG_RUNS.findall(text):
        if _is_like_a_puzzle(run):
            raise DamageError(wrong_length(len(run)))


def _is_like_a_puzzle(run: bytes) -> bool:
    """Returns whether a long run of digits and blanks is a puzzle or a part of one."""
    if run.isdigit():
        return True
    blanks, numbers = set(run.translate(None, b"123456789")), len(re.findall(rb"\d+", run))
    if len(run) < 40:  # A puzzle has one kind of blank. A time stamp mixes zeros with dashes.
        return numbers >= 3 and len(blanks) == 1
    # A longer run with only a number or two in it is usually a title, such as -----39-----.
    return numbers >= 3 or count_clues(run) > 4 or (70 < len(run) < 92 and blanks == set(b"."))


def _refuse_spaced_cells(text: bytes) -> None:
    """Refuses a long stretch of cells that are separated singly, in threes or in nines.

    A line of exactly 81 evenly spaced cells has been read as a puzzle before this check.
    """
    strange = text.translate(None, CELLS + _SPACING)
    # A few stray characters do not turn a line of cells into prose.
    if len(strange) < 4:
        text = text.translate(None, strange)
    for stretch in _SPACED_CELLS.findall(text):
        sizes = Counter(map(len, _GROUPS.findall(stretch)))
        cells = sum(size * count for size, count in sizes.items())
        evenly = max(size * sizes[size] for size in (1, 3, 9)) >= 0.6 * cells
        fields = max(map(stretch.count, b",;\t"))
        if count_clues(stretch) >= 8 and evenly and max(cells, fields) >= 40:
            raise DamageError(f"it has {cells} cells with separators between them; {_SPACE_EVENLY}")
    if any(count_clues(stretch) >= 8 for stretch in _SINGLE_CELLS.findall(text)):
        raise DamageError(f"its cells run into other text; {_SPACE_EVENLY}")

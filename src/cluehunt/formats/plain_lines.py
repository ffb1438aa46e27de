"""The fast path of the reader: finds the lines of a block that can be read in only one way.

Such a line is called plain. It has a run of exactly 81 cells, and no other long run of cells except
full grids after it. NumPy finds these lines without a Python step for each. Every other line is
left to `text`, which would read the plain lines in the same way; a test checks that the two agree.

All else is read one line at a time, and far more slowly: grids of nine rows, JSON, logs, the
programs' own formats, puzzles with `x` or two kinds of blank, lines that start with a full grid and
have a tag, and lines with two puzzles.
"""

import string
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from cluehunt.core.batch import BLANKS, Batch, Indices, empty_batch
from cluehunt.formats.damage import LONG_RUN
from cluehunt.formats.findings import Found, Tags
from cluehunt.formats.one_line import DELIMITERS, SEPARATORS, tag_around

Bytes = NDArray[np.uint8]


def _byte_table(characters: bytes) -> NDArray[np.bool_]:
    """Returns a lookup table that is True at each byte value in `characters`."""
    table = np.zeros(256, np.bool_)
    table[list(characters)] = True
    return table


_IS_DELIMITER = _byte_table(DELIMITERS)
_IS_SEPARATOR = _byte_table(SEPARATORS)
_IS_SPACE = _byte_table(b" ")
_IS_INDENT = _byte_table(b" \t")
_DEEPEST_INDENT = 16
_IS_LETTER = _byte_table(string.ascii_letters.encode())
_MAY_PRECEDE_CODE = _IS_LETTER | _byte_table(b"+")
_MAY_START_A_RULE = _byte_table(b"*_-")
# After the indent, these bytes may begin a comment, a deeper indent, or the byte-order mark of a
# file that was appended to another.
_IS_DOUBTFUL_START = _byte_table(b"#/ \t\v\f\xef")


class Scan(NamedTuple):
    """The puzzles on the plain lines of a block, and three arrays with an entry for every line.

    `starts` has the offset of each line's first byte, and `ends` the offset of its line feed.
    """

    found: Found
    starts: Indices
    ends: Indices
    is_plain: NDArray[np.bool_]


def scan(first: int, block: bytes, *, tags: Tags) -> Scan:
    """Finds the plain lines of `block`, whose first line has the number `first`."""
    data = np.frombuffer(block, np.uint8)
    ends = np.flatnonzero(data == ord("\n"))
    starts = np.concatenate([[0], ends[:-1] + 1])
    blanks = [blank for blank in BLANKS.encode() if blank in block]
    lines, offsets = _sole_runs(data, ends, blanks)
    characters = _characters_at(data, offsets)
    doubtful = _mixes_blanks(characters, blanks)
    puzzles = _as_cells(characters)
    has_tag = ends[lines] - starts[lines] > 81
    if has_tag.any():
        # A run with a letter after it may be a part of a program's code, such as a SudokuWiki
        # board.
        doubtful |= _IS_LETTER[data[offsets + 81]]
    text_starts = starts
    if (offsets > starts[lines]).any():
        text_starts = _skip(_IS_INDENT, data, starts, _DEEPEST_INDENT)
        doubtful |= _IS_DOUBTFUL_START[data[text_starts[lines]]] | _follows_code(data, offsets)
    # Two more cases are left to the slow path. A run of dashes with no clue may be a ruled line,
    # and a full grid with a tag may be the solution of a damaged puzzle in that tag.
    ruled = np.flatnonzero(_MAY_START_A_RULE[data[offsets]])
    doubtful[ruled] |= ~puzzles[ruled].any(axis=1)
    filled = np.flatnonzero(has_tag & (puzzles[:, 0] != 0) & (puzzles[:, 1] != 0))
    doubtful[filled] |= puzzles[filled].all(axis=1)
    if doubtful.any():
        lines, offsets, puzzles = lines[~doubtful], offsets[~doubtful], puzzles[~doubtful]
    is_plain = np.zeros(len(ends), np.bool_)
    is_plain[lines] = True
    texts = None
    if tags is Tags.LINES and len(lines):
        texts = _slices(data, starts[lines], ends[lines])
    elif tags is Tags.REST and has_tag.any():
        texts = _tags(block, text_starts[lines], offsets, ends[lines])
    return Scan(Found(puzzles, lines + first, texts), starts, ends, is_plain)


def _mixes_blanks(characters: Bytes, blanks: list[int]) -> NDArray[np.bool_]:
    """Returns, for each puzzle, whether it has more than one kind of blank.

    In such a puzzle, `0` may really be a digit, and `*` may mark a pattern's clue.
    """
    places = [characters == blank for blank in blanks] if len(blanks) > 1 else []
    places = [place for place in places if place.any()]
    if len(places) < 2:
        return np.zeros(len(characters), np.bool_)
    mixes: NDArray[np.bool_] = np.sum([place.any(axis=1) for place in places], axis=0) > 1
    return mixes


def _follows_code(data: Bytes, offsets: Indices) -> NDArray[np.bool_]:
    """Returns, for each run at `offsets`, whether the text before it may change its meaning.

    A letter before the run may belong to a SudokuWiki board. A `+` may be HoDoKu's sign that the
    first digit is no clue. A word, a space and a quote may be a solver's command, `(solve "`.
    """
    before = data[offsets - 1]
    follows_code: NDArray[np.bool_] = _MAY_PRECEDE_CODE[before]
    quoted = np.flatnonzero(before == ord('"'))
    after_space = data[offsets[quoted] - 2] == ord(" ")
    follows_code[quoted] |= after_space & ~_IS_DELIMITER[data[offsets[quoted] - 3]]
    return follows_code


def _skip(is_wanted: NDArray[np.bool_], data: Bytes, places: Indices, most: int) -> Indices:
    """Returns the offsets `places`, each advanced past up to `most` bytes of `data`.

    Only the bytes for which the lookup table `is_wanted` is True are passed.
    """
    for _ in range(most):
        if not (steps := is_wanted[data[places]]).any():
            break
        places = places + steps
    return places


def _sole_runs(data: Bytes, ends: Indices, blanks: list[int]) -> tuple[Indices, Indices]:
    """Returns the index of each line that has one puzzle, and the offset at which that starts.

    The first long run of cells on such a line has exactly 81, and any later one is a full grid.
    `ends` has the offsets of the line feeds, and `blanks` the blank characters that occur in
    `data`.
    """
    is_cell = np.zeros(len(data) + 1, np.bool_)
    # In ASCII, `-./0123456789` follow each other.
    is_cell[1:] = (data - ord("-") <= ord("9") - ord("-")) & (data != ord("/"))
    for blank in set(blanks).intersection(b"*_"):
        is_cell[1:] |= data == blank
    edges = np.flatnonzero(is_cell[1:] != is_cell[:-1])
    lengths = edges[1::2] - edges[::2]
    long = np.flatnonzero(lengths >= LONG_RUN)
    offsets, whole = edges[2 * long], lengths[long] == 81
    # Usually, each line has exactly one long run.
    if len(offsets) == len(ends) and (offsets < ends).all() and (offsets[1:] > ends[:-1]).all():
        return np.flatnonzero(whole), offsets[whole]
    lines = np.searchsorted(ends, offsets)
    is_first = np.diff(lines, prepend=-1) > 0
    later = np.flatnonzero(whole & ~is_first)
    whole[later] = _as_cells(_characters_at(data, offsets[later])).all(axis=1)
    spoiled = np.zeros(len(ends), np.bool_)
    spoiled[lines[~whole]] = True
    sole = is_first & ~spoiled[lines]
    return lines[sole], offsets[sole]


def _characters_at(data: Bytes, offsets: Indices) -> Bytes:
    """Returns a copy of the 81 bytes at each of `offsets`, as an array of shape (n, 81)."""
    return sliding_window_view(data, 81)[offsets] if len(offsets) else empty_batch()


def _as_cells(cells: Bytes) -> Batch:
    """Turns characters into cells, in place. Every character but a digit is a blank."""
    cells -= ord("0")
    cells *= (cells <= 9).view(np.uint8)
    return cells


def _slices(data: Bytes, starts: Indices, stops: Indices) -> list[bytes]:
    """Returns the bytes from each of `starts` up to the matching one of `stops`.

    The ranges must be in order, and each within its own line. They are copied into one text with
    line feeds between them, because one `split` is several times faster than a slice for each.
    """
    edges = np.stack([starts, stops + 1], axis=1).ravel()
    is_kept = np.repeat(np.tile([False, True], len(starts)), np.diff(edges, prepend=0))
    kept: Bytes = data[: len(is_kept)][is_kept]
    kept[np.cumsum(stops + 1 - starts) - 1] = ord("\n")
    return kept.tobytes().split(b"\n")[:-1]


def _tags(block: bytes, starts: Indices, offsets: Indices, ends: Indices) -> list[bytes]:
    """Returns the tag of each line, whose puzzle starts at its entry in `offsets`.

    The result is that of `tag_around`, which is called only for lines with unusual separators.
    """
    data = np.frombuffer(block, np.uint8)
    begins = _skip(_IS_DELIMITER, data, _skip(_IS_SPACE, data, offsets + 81, 8), 1)
    tags = _slices(data, begins, ends)
    if _IS_SEPARATOR[data[ends - 1]].any():
        tags = list(map(bytes.rstrip, tags))
    is_unusual = _IS_SEPARATOR[data[begins]]
    # Text before the puzzle, such as an id, is handled in bulk if exactly one separator follows it.
    if (has_id := offsets > starts).any():
        stops = np.maximum(offsets - 1, starts)
        is_simple = _IS_SEPARATOR[data[stops]] & ~_IS_SEPARATOR[data[stops - 1]] & (stops > starts)
        is_unusual |= has_id & ~is_simple
        parts = zip(_slices(data, starts, stops), tags, strict=True)
        tags = list(map(bytes.strip, map(b" ".join, parts)))
    unusual = np.flatnonzero(is_unusual)
    places = np.stack([unusual, starts[unusual], offsets[unusual], ends[unusual]], axis=1)
    for index, start, offset, end in places.tolist():
        tags[index] = tag_around(block[start:offset], block[offset + 81 : end])
    return tags

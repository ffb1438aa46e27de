"""Streams a file that is promised to be sorted and in subcanon form.

The kernel turns plain lines (`puzzle`, or `puzzle TAB clues`) straight into keys. From the first
block that holds anything else, the slower general reader takes over. The order is checked, but the
form is not, since that would cost as much as canonicalising.
"""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from cluehunt.core.batch import Indices, Keys, as_keys, pack
from cluehunt.errors import InputError
from cluehunt.formats.reader import read_blocks
from cluehunt.formats.streams import Blocks, texts
from cluehunt.system.variant import kernel


class SortedFile:
    """A sorted file as a stream of keys, in which repeated lines count once.

    Each iteration reads the file again. `note`, `skip_bad` and `memory` are passed to the general
    reader, `read_blocks`.
    """

    def __init__(
        self,
        path: str,
        note: Callable[[str], None] | None = None,
        skip_bad: bool = False,
        memory: int | None = None,
    ) -> None:
        self.is_plain = True  # Whether the lines read so far hold only a puzzle and its clue count.
        self._path = path
        self._note = note
        self._skip_bad = skip_bad
        self._memory = memory

    def __iter__(self) -> Iterator[Keys]:
        last = b""
        for name, blocks in texts(self._path, self._memory):
            for keys, lines in self._keys_and_lines(name, blocks):
                ordered = _checked_distinct(keys, last, name, lines)
                last = keys[-1].tobytes()
                yield ordered

    def _keys_and_lines(self, name: str, blocks: Blocks) -> Iterator[tuple[Keys, range | Indices]]:
        """Yields each block of keys, with the line number of each key."""
        before: list[tuple[int, bytes]] = []
        for first, block in blocks:
            keys = as_keys(kernel().read_lines(np.frombuffer(block, np.uint8)))
            if not len(keys):
                self.is_plain = False
                # The general reader refuses a text with no puzzle, and the rest of the file may be
                # only a comment. So that reader is also given the last plain line again, and
                # `__iter__` drops it as a repeat.
                rest = chain(before, [(first, block)], blocks)
                for chunk in read_blocks(
                    name, rest, note=self._note, skip_bad=self._skip_bad, memory=self._memory
                ):
                    yield pack(chunk.puzzles), chunk.lines
                return
            yield keys, range(first, first + len(keys))
            before = [(first + len(keys) - 1, block[block.rfind(b"\n", 0, -1) + 1 :])]


def _checked_distinct(keys: Keys, last: bytes, name: str, lines: range | Indices) -> Keys:
    """Returns `keys` without repeats, or raises `InputError` at the first line out of order.

    `last` is the final key of the previous block. For the error message, `name` is the file's name
    and `lines` has the line number of each key.
    """
    if keys[0].tobytes() > last and kernel().count_ascending(keys.view(np.uint8)) == len(keys):
        return keys
    kept = np.flatnonzero(np.append(keys[0].tobytes() != last, keys[1:] != keys[:-1]))
    distinct = keys[kept]
    good = kernel().count_ascending(distinct.view(np.uint8)) if keys[0].tobytes() >= last else 0
    if good < len(kept):
        cure = "sort the list with `cluehunt union`"
        raise InputError(f"{name}, line {lines[kept[good]]}: it is out of order; {cure}")
    return distinct

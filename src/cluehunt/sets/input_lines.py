"""Remembers the file and line of each puzzle of a long input.

A search reads all of its input before it starts, so a puzzle may fail long after its line has gone
by. The line numbers are kept compressed, and looking one up reads them from the start, which is
cheap enough for an error message.
"""

import os

import numpy as np

from cluehunt.formats.reader import Chunk
from cluehunt.sets.spill import Spill, SpillArea


class InputLines:
    """The file and line of every puzzle that has been added, by the puzzle's index."""

    def __init__(self, area: SpillArea) -> None:
        self._records = Spill(area, held=area.memory // 256)

    def add(self, chunk: Chunk) -> None:
        # Store the differences between line numbers: nearly all are 1, so they compress very well.
        steps = np.diff(chunk.lines, prepend=0).astype(np.int64)
        self._records.append(os.fsencode(chunk.name) + b"\0" + steps.tobytes())

    def place(self, index: int) -> str:
        """Returns where the puzzle at `index` was read, such as "seeds.txt, line 12"."""
        for record in self._records:
            name, _, data = record.partition(b"\0")
            steps = np.frombuffer(data, np.int64)
            if index < len(steps):
                return f"{os.fsdecode(name)}, line {steps[: index + 1].sum()}"
            index -= len(steps)
        raise IndexError(index)

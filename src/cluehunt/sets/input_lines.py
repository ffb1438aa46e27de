"""Where each puzzle of a long input stood, so that an error found late can still name its line."""

import os

import numpy as np

from cluehunt.formats.reader import Chunk
from cluehunt.sets.spill import Spill, SpillArea


class InputLines:
    def __init__(self, area: SpillArea) -> None:
        self._records = Spill(area, held=area.memory // 256)

    def add(self, chunk: Chunk) -> None:
        # Steps from line to line are nearly all 1, and compress to nothing.
        steps = np.diff(chunk.lines, prepend=0).astype(np.int64)
        self._records.append(os.fsencode(chunk.name) + b"\0" + steps.tobytes())

    def place(self, index: int) -> str:
        for record in self._records:
            name, _, data = record.partition(b"\0")
            steps = np.frombuffer(data, np.int64)
            if index < len(steps):
                return f"{os.fsdecode(name)}, line {steps[: index + 1].sum()}"
            index -= len(steps)
        raise IndexError(index)

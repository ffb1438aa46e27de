"""A list of puzzles that keeps its order, and can grow past the memory that it is given."""

from collections.abc import Iterable, Iterator

from cluehunt.core.batch import Batch, pack, unpack
from cluehunt.sets.merging import cut
from cluehunt.sets.spill import Spill, SpillArea

_PUZZLES_PER_RECORD = 1 << 14


class SpilledList:
    """A compressed list of puzzles. It stays in memory up to `area.memory` bytes, then spills."""

    def __init__(self, area: SpillArea, batches: Iterable[Batch] = ()) -> None:
        self._records = Spill(area, held=area.memory)
        self._length = 0
        for batch in batches:
            self.add(batch)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Batch]:
        return map(unpack, self._records)

    def add(self, batch: Batch) -> None:
        for keys in cut([pack(batch)], _PUZZLES_PER_RECORD):
            self._records.append(keys.tobytes())
        self._length += len(batch)

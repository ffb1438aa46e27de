"""Queues the multis that the user has given as seeds, until a walk starts from them.

The frontier hands out only minimal puzzles, so these multis wait in the strategy's own state. Each
row holds the keys of the group that one walk will start from, and the newest row goes first.
"""

from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.store import unpacked
from cluehunt.campaign.strategy_state import StrategyState
from cluehunt.core.batch import Batch, as_keys, empty_batch, pack

_NAME = "multi seeds"
_PER_WALK = 64


class MultiSeeds:
    """A stored stack of groups of multis. The methods that write belong inside a transaction."""

    def __init__(self, state: StrategyState) -> None:
        self._state = state

    def groups(self) -> list[Batch]:
        return [_puzzles(keys) for _, keys in self._state.items(_NAME)]

    def next_group(self) -> Batch:
        """Returns the multis for the next walk without removing them, or an empty batch."""
        last = self._state.last(_NAME)
        return _puzzles(last[1]) if last else empty_batch()

    def drop_next_group(self) -> None:
        if last := self._state.last(_NAME):
            self._drop(last[0])

    def add(self, multis: Batch) -> None:
        """Queues `multis`, which are in subcanon form. A group that waits already moves ahead."""
        waiting = {keys: number for number, keys in self._state.items(_NAME)}
        for start in reversed(range(0, len(multis), _PER_WALK)):
            if (keys := pack(multis[start : start + _PER_WALK]).tobytes()) in waiting:
                self._drop(waiting[keys])
            waiting[keys] = self._state.append(_NAME, keys)

    def _drop(self, number: int) -> None:
        self._state.delete(_NAME, range(number, number + 1))


def _puzzles(keys: bytes) -> Batch:
    with as_damage("the multis that wait for a walk cannot be read"):
        return unpacked(as_keys(keys).tolist())

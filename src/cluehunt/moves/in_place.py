"""A move whose results stay as they lie in their sources, and are not made canonical."""

from dataclasses import dataclass, replace

from cluehunt.compute.move import Move, MoveContext, Outcome
from cluehunt.compute.sweep import Divisible
from cluehunt.core.batch import Batch


def in_place(move: Move) -> Move:
    return _DivisibleInPlace(move) if isinstance(move, Divisible) else _InPlace(move)


@dataclass(frozen=True)
class _InPlace:
    move: Move

    @property
    def limit(self) -> str:
        return self.move.limit

    def __call__(self, batch: Batch, context: MoveContext) -> Outcome:
        context.in_place = True
        outcome = self.move(batch, context)
        fallback = outcome.fallback and outcome.fallback._replace(
            move=in_place(outcome.fallback.move)
        )
        return replace(outcome, fallback=fallback)


class _DivisibleInPlace(_InPlace):
    def results_per_source(self, batch: Batch) -> int:
        assert isinstance(self.move, Divisible)
        return self.move.results_per_source(batch)

    def part(self, first: int, count: int) -> Move:
        assert isinstance(self.move, Divisible)
        return _InPlace(self.move.part(first, count))

"""Wraps a move so that its results keep their sources' layout, and are not canonicalised."""

from dataclasses import dataclass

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
        return self.move(batch, context).wrap_fallback(in_place)


class _DivisibleInPlace(_InPlace):
    def results_per_source(self, batch: Batch) -> int:
        assert isinstance(self.move, Divisible)
        return self.move.results_per_source(batch)

    def part(self, first: int, count: int) -> Move:
        assert isinstance(self.move, Divisible)
        return _InPlace(self.move.part(first, count))

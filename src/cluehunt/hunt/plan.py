"""A hunt's plan: which moves it may run on which sizes, and which finds it keeps."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from cluehunt.arguments import checked_value
from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.store import Store
from cluehunt.errors import InputError
from cluehunt.hunt.shard import Shard
from cluehunt.moves.table import WALK, Step, move_named, parse_moves, within_pattern
from cluehunt.objectives.objective import Objective
from cluehunt.objectives.size import SizeObjective

_BOUNDS = "min_clues", "max_clues"


def _stored_bound(store: Store, name: str) -> int | None:
    bound = store.setting(name)
    return None if bound is None else int(checked_value(name, int(bound)))


def began_from_scratch(store: Store) -> bool:
    return bool(store.setting("from_scratch"))


@dataclass(frozen=True)
class Plan:
    """The objective, and the user's options. An option that is None follows what is stored."""

    objective: Objective
    moves: str | None = None
    min_clues: int | None = None
    max_clues: int | None = None
    from_scratch: bool = False  # The campaign began with no seeds. This never changes.
    same_pattern: bool = False
    shard: Shard | None = None

    def __post_init__(self) -> None:
        """Refuse bad options now, before anything is written."""
        self.objective.least_score_asked(self.min_clues, self.max_clues)
        if self.same_pattern and self.from_scratch:
            raise InputError("`same_pattern` keeps the patterns of seeds; leave out `from_scratch`")
        if WALK in self._given_moves() and not self.objective.walks:
            raise InputError(
                f"the walk climbs to many clues, so a {self.objective.name} hunt has none"
            )

    @property
    def walks(self) -> bool:
        is_automatic = self.moves is None and not self.same_pattern
        return self.objective.walks and (is_automatic or WALK in self._given_moves())

    @property
    def starts_at_random(self) -> bool:
        """Whether walks may start from random puzzles. Given moves stay with the seeds."""
        return self.moves is None or self.from_scratch

    @classmethod
    def load(cls, store: Store, objective: Objective) -> Self:
        """The plan of the campaign's latest hunt."""
        moves = store.setting("moves")
        with as_damage("its settings are not a hunt's"):
            min_clues, max_clues = (_stored_bound(store, name) for name in _BOUNDS)
            moves, from_scratch = None if moves is None else str(moves), began_from_scratch(store)
            same_pattern = bool(store.setting("same_pattern"))
            text = store.setting("shard")
            shard = Shard(*checked_value("shard", text)) if text else None
            return cls(objective, moves, min_clues, max_clues, from_scratch, same_pattern, shard)

    def save(self, store: Store) -> None:
        store.remember("moves", self.moves)
        store.remember("min_clues", self.min_clues)
        store.remember("max_clues", self.max_clues)
        store.remember("from_scratch", self.from_scratch)
        store.remember("same_pattern", self.same_pattern)
        store.remember("shard", str(self.shard) if self.shard else None)

    def top_score(self, stored_scores: Collection[int]) -> int:
        """The score that the hunt builds on. A walk from scratch needs none of the way up."""
        return self.objective.top_score([] if self.from_scratch else stored_scores)

    def least_score(self, stored_scores: Collection[int]) -> int:
        """Finds that score less are not kept. A mapping says how many families have each score."""
        objective = self.objective
        if (asked := objective.least_score_asked(self.min_clues, self.max_clues)) is not None:
            return asked
        # Within a pattern no move changes the size, so the seeds of every size stay in the hunt.
        if self.moves is None and not (self.same_pattern and isinstance(objective, SizeObjective)):
            return objective.least_score(Counter(stored_scores), self.top_score(stored_scores))
        # The user's moves lead to a closure, which must not depend on the order of the finds. So
        # the bound never rises: it lets in the sizes that the moves name, or else the worst seed.
        sizes = [clues for _, clues in self._given_moves() if clues]
        named = [score for score in map(objective.score_of_size, sizes) if score is not None]
        return max(0, min([objective.always_kept, *(named or stored_scores)]))

    def steps(self, stored_sizes: Collection[int], stored_scores: Collection[int]) -> list[Step]:
        """The user's steps in their order, or else the automatic ones, the best size first."""
        sizes = self.objective.best_first(stored_sizes)
        if self.moves is None:
            return self._automatic_steps(sizes, stored_scores) + [WALK] * self.walks
        steps = (
            Step(move, size)
            for move, clues in self._given_moves()
            for size in (sizes if clues is None else [clues])
        )
        return list(dict.fromkeys(steps))

    def name_of(self, step: Step) -> str:
        """How a status names the step. Where sizes say nothing, it counts a move's as one."""
        is_by_size = self.objective.score_of_size(step.clues) is not None or step == WALK
        # A bare number would not read as a move.
        if is_by_size or step.on_every_size.isdigit() or step in self._given_moves():
            return str(step)
        return step.on_every_size

    def walk_starts(self, stored_sizes: Collection[int], top_score: int) -> list[Step]:
        """The steps whose queues hold the stored puzzles that a walk may start from, best first."""
        sizes = self.objective.best_first(stored_sizes) if self.walks else []
        # Where random starts are to be had, they are a better use of time than small puzzles.
        least = top_score - 1 if self.starts_at_random else 0
        return [Step(WALK.move, clues) for clues in sizes if clues >= least]

    def _automatic_steps(self, sizes: list[int], stored_scores: Collection[int]) -> list[Step]:
        top = self.top_score(stored_scores)
        kept = self.objective.sizes_reaching(self.least_score(stored_scores))
        objective = self.objective
        moves_for = objective.pattern_moves if self.same_pattern else objective.automatic_moves
        # A move such as {-1,+2} is there to reach another size, so that size must be kept too.
        # Beside the walk, {-1} would only take its steps a second time.
        return [
            Step(move, size)
            for size in sizes
            if size in kept
            for move in moves_for(size, top)
            if size + (move_named(move).gain or 0) in kept
            and not (self.walks and move_named(WALK.move).covers(move_named(move)))
        ]

    def _given_moves(self) -> list[tuple[str, int | None]]:
        given = [] if self.moves is None else parse_moves(self.moves)
        return (
            [(within_pattern(move), size) for move, size in given] if self.same_pattern else given
        )

"""A hunt's plan: which moves it may run on which sizes, and which finds it keeps."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from cluehunt.arguments import checked_value
from cluehunt.campaign.layouts import constraint_of
from cluehunt.campaign.store import Counts, Store
from cluehunt.core.constraints import NO_CONSTRAINT, Constraint, Symmetric
from cluehunt.errors import InputError
from cluehunt.hunt.shard import Shard
from cluehunt.moves.table import Job, is_move, move_named, parse_moves, within_pattern
from cluehunt.objectives.objective import RECORD_CLUES, Objective
from cluehunt.objectives.table import objective_of


@dataclass(frozen=True)
class Plan:
    """The objective and the user's options for one run. An option that is None is automatic."""

    objective: Objective
    moves: str | None = None
    min_clues: int | None = None
    max_clues: int | None = None
    from_scratch: bool = False  # Whether the campaign began with no seeds. This never changes.
    same_pattern: bool = False
    shard: Shard | None = None
    # The campaign's pattern or symmetry, which never changes either.
    constraint: Constraint = NO_CONSTRAINT
    # `with_strategies` in strategies/table.py fills in these two fields. The first has the names of
    # the strategies that `moves` may list. The second has the automatic moves to leave out, because
    # one of the plan's strategies does their work.
    strategies: tuple[str, ...] = ()
    replaced_moves: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        """Raises `InputError` for options that conflict, before anything is written."""
        least = self.objective.least_score_asked(self.min_clues, self.max_clues)
        kept = self.objective.sizes_reaching(least or 0)
        if self.constraint and not any(map(self.constraint.allows_size, kept)):
            cure = "leave out `min_clues` and `max_clues`"
            raise InputError(f"no puzzle with {self.constraint} has a size that is kept; {cure}")
        if self.same_pattern and self.from_scratch and not self.constraint:
            raise InputError("`same_pattern` keeps the patterns of seeds; leave out `from_scratch`")

    @classmethod
    def load(cls, store: Store) -> Self:
        """Returns the plan of the campaign's latest hunt."""
        moves, min_clues, max_clues, shard = (
            None if (value := store.setting(name)) is None else checked_value(name, value)
            for name in ("moves", "min_clues", "max_clues", "shard")
        )
        flags = bool(store.setting("from_scratch")), bool(store.setting("same_pattern"))
        share = Shard(*shard) if shard else None
        objective = objective_of(store).within(min_clues, max_clues)
        return cls(objective, moves, min_clues, max_clues, *flags, share, constraint_of(store))

    def save(self, store: Store) -> None:
        for name in ("moves", "min_clues", "max_clues", "from_scratch", "same_pattern"):
            store.remember(name, getattr(self, name))
        store.remember("shard", str(self.shard) if self.shard else None)

    @cached_property
    def given_moves(self) -> list[tuple[str, int | None]]:
        """Returns the entries of `moves` in order, as (stored name, size or None for every size).

        For example, "39:3,twins" gives `[("near:3", 39), ("twins", None)]`. Raises `InputError` for
        an entry that is not a move, or that does not suit the pattern or the symmetry.
        """
        given = [] if self.moves is None else parse_moves(self.moves, self.strategies)
        for move in filter(is_move, dict(given)):
            move_named(move).under(self.constraint)
        return [
            (within_pattern(move) if self.same_pattern and is_move(move) else move, size)
            for move, size in given
        ]

    @property
    def climbs_by_walking(self) -> bool:
        """Returns whether the walk suits this hunt: it seeks many clues, with no fixed pattern."""
        scores_by_clues = self.objective.score_of_size(RECORD_CLUES) == RECORD_CLUES
        return scores_by_clues and not self.constraint.pattern

    def position(self, job: Job) -> int:
        """Returns the index of `job` in `moves`. A job that is not named there comes last."""
        entries = (job.move, None), (job.move, job.clues)
        places = (at for at, entry in enumerate(self.given_moves) if entry in entries)
        return next(places, len(self.given_moves))

    def score_counts(self, store: Store) -> dict[int, Counts]:
        """Returns the count of families with each stored score, for `least_score` to work from.

        If the user gave `moves`, the counts include the sizes that the hunt does not keep. The
        least score then follows the worst seed, whatever that seed's size.
        """
        objective = self.objective if self.moves is None else self.objective.within(None, None)
        return objective.score_counts(store)

    def top_score(self, stored_scores: Collection[int]) -> int:
        """Returns the best of `stored_scores`, capped at the objective's `top_score_cap`.

        A walk from scratch gets `top_score_cap` at once, so that the hunt does not store the many
        small puzzles that the walk meets on its way up.
        """
        aims_high = self.from_scratch and self.climbs_by_walking
        return self.objective.top_score([] if aims_high else stored_scores)

    def least_score(self, stored_scores: Collection[int]) -> int:
        """Returns the lowest score that a find may have and still be stored.

        `stored_scores` holds the campaign's scores, or maps each to its number of families.
        """
        objective = self.objective
        asked = objective.least_score_asked(self.min_clues, self.max_clues)
        # Random draws seldom reach the user's `min_clues` or `max_clues`. So in a hunt that starts
        # from random draws, that bound applies only once a stored puzzle has met it.
        is_drawn = self.from_scratch and not self.climbs_by_walking
        if asked is not None and (not is_drawn or max(stored_scores, default=0) >= asked):
            return asked
        if is_drawn and not stored_scores:
            return 0  # Keep the first random puzzles, whose scores then set the bound.
        # An automatic hunt raises the bound as its finds improve. A high or low hunt within its
        # seeds' patterns does not, because no move there changes the size.
        if self.moves is None and (objective.stores_scores or not self.same_pattern):
            return objective.least_score(Counter(stored_scores), self.top_score(stored_scores))
        # The set of puzzles that the user's moves reach must not depend on the order of the finds,
        # so the bound never rises. It admits the sizes that `moves` names, or if it names none, the
        # worst stored score. It always admits the objective's `always_kept`.
        sizes = [clues for _, clues in self.given_moves if clues]
        named = [score for score in map(objective.score_of_size, sizes) if score is not None]
        return max(0, min([objective.always_kept, *(named or stored_scores)]))

    def jobs(self, stored_sizes: Collection[int], stored_scores: Collection[int]) -> list[Job]:
        """Returns the exhaustive jobs: the user's in their order, or else the automatic ones."""
        sizes = self.objective.best_first(stored_sizes)
        if self.moves is None:
            return self._automatic_jobs(sizes, stored_scores)
        jobs = (
            Job(move, size)
            for move, clues in self.given_moves
            for size in (sizes if clues is None else [clues])
            if is_move(move)
        )
        return list(dict.fromkeys(jobs))

    def name_of(self, job: Job) -> str:
        """Returns the name under which a status lists `job`, such as "39:3".

        In a hunt with stored scores the size is usually left out, so that one name covers all
        sizes.
        """
        is_by_size = self.objective.score_of_size(job.clues) is not None
        # The size stays in a name such as "39:3", because "3" alone would not read as a move.
        if is_by_size or job.without_size.isdigit() or job in self.given_moves:
            return str(job)
        return job.without_size

    def _automatic_jobs(self, sizes: list[int], stored_scores: Collection[int]) -> list[Job]:
        objective, top = self.objective, self.top_score(stored_scores)
        kept = objective.sizes_reaching(self.least_score(stored_scores))
        # A move such as {-1,+2} exists to reach another size, so it runs only if that size is kept.
        # In a hunt with stored scores, it may start from a seed whose own size is not kept.
        return [
            Job(move, size)
            for size in sizes
            if size in kept or objective.stores_scores
            for move in self._automatic_moves(size, top)
            if size + (move_named(move).gain or 0) in kept and move not in self.replaced_moves
        ]

    def _automatic_moves(self, clues: int, top_score: int) -> Sequence[str]:
        if self.same_pattern:
            return self.objective.pattern_moves(clues, top_score)
        if isinstance(self.constraint, Symmetric):
            return self.objective.symmetric_moves(clues, top_score, self.constraint.orbit_cells)
        return self.objective.automatic_moves(clues, top_score)

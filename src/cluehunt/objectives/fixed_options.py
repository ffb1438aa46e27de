"""The options that a campaign takes from its first run, and that later runs cannot change."""

from pathlib import Path
from typing import NamedTuple, Self

from cluehunt.campaign.directory import exists, read
from cluehunt.campaign.layouts import constraint_of
from cluehunt.campaign.store import Store
from cluehunt.core.constraints import Constraint
from cluehunt.errors import CampaignError
from cluehunt.objectives.objective import Objective
from cluehunt.objectives.table import objective_named, objective_of


class FixedOptions(NamedTuple):
    """A campaign's objective, how it began, and the pattern or symmetry that it keeps to."""

    objective: Objective
    from_scratch: bool  # Whether it began with no seeds.
    same_pattern: bool  # Whether it began within its seeds' patterns, and so stays there.
    constraint: Constraint

    @classmethod
    def load(cls, store: Store) -> Self:
        began = store.setting("from_scratch"), store.setting("began_within_patterns")
        return cls(objective_of(store), bool(began[0]), bool(began[1]), constraint_of(store))

    def save(self, store: Store) -> None:
        store.remember("goal", self.objective.name)
        store.remember("began_within_patterns", self.same_pattern)
        store.remember("symmetry", self.constraint.symmetry)
        store.remember("pattern", self.constraint.pattern)


def fixed_options(
    directory: Path,
    goal: str | None,
    constraint: Constraint,
    *,
    from_scratch: bool,
    same_pattern: bool,
    has_seeds: bool,
    has_rater: bool,
) -> FixedOptions:
    """Returns the options asked for if the campaign is new, and otherwise the stored ones.

    Raises `CampaignError` if the options asked for conflict with the stored ones. The one change
    that a later run may make is to give a hard campaign an outside rater.
    """
    asked = objective_named(goal)
    if not exists(directory):
        objective = asked.with_rater() if has_rater else asked
        if constraint:
            within = same_pattern or bool(constraint.pattern)
            return FixedOptions(objective, not has_seeds, within, constraint)
        is_seedless = from_scratch and objective.begins_without_seeds()
        return FixedOptions(objective, is_seedless, same_pattern, constraint)
    stored = read(directory, FixedOptions.load)
    objective = stored.objective
    if goal is not None and asked.name != objective.name:
        cause = f"its goal is {objective.name}; start a {asked.name} campaign in another directory"
    elif constraint and not constraint.is_same_as(stored.constraint):
        cause = f"it keeps to {stored.constraint}; use {constraint} in a new directory"
    elif from_scratch and not stored.from_scratch and objective.begins_without_seeds():
        cause = "it began with seeds; use `from_scratch` in a new directory"
    elif objective.needs_rater and not has_rater:
        cause = "its scores are an outside rater's, and it runs no stored command; give `rater`"
    else:
        return stored._replace(objective=objective.with_rater()) if has_rater else stored
    raise CampaignError(f"{directory}: {cause}")

"""The table of strategies. Hunts, `status`, `merge` and `verify` know them only through this."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cluehunt.errors import InputError
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.strategies.exhaustive import ExhaustiveMoves
from cluehunt.hunt.strategies.outside_rating import OutsideRating
from cluehunt.hunt.strategies.random_draws import RandomDraws
from cluehunt.hunt.strategies.walk.rule import WalkRule
from cluehunt.hunt.strategies.walk.symmetric_rule import symmetric_rule
from cluehunt.hunt.strategies.walk.walks import Walks
from cluehunt.hunt.strategy import Strategy

STRATEGIES: list[type[Strategy]] = [
    OutsideRating,
    ExhaustiveMoves,
    Walks.by(WalkRule, symmetric=symmetric_rule),
    RandomDraws,
]


def optional_strategies() -> tuple[str, ...]:
    """Returns the names that users may give in `moves`, beside those of the moves."""
    return tuple(kind.name for kind in STRATEGIES if kind.is_optional)


def strategies_of(plan: Plan) -> list[type[Strategy]]:
    """Returns the strategies that take part in a hunt with this `plan`."""
    return [kind for kind in STRATEGIES if kind.takes_part(plan)]


def with_strategies(plan: Plan) -> Plan:
    """Returns `plan` with its fields `strategies` and `replaced_moves` filled in.

    Raises `InputError` if a strategy objects to the plan, or if its `moves` has a bad entry.
    """
    kinds = strategies_of(plan)
    for kind in kinds:
        if objection := kind.objection(plan):
            raise InputError(objection)
    replaced = frozenset(move for kind in kinds for move in kind.replaced_moves)
    plan = replace(plan, strategies=optional_strategies(), replaced_moves=replaced)
    plan.given_moves  # noqa: B018 (Reading them raises the error for a bad entry.)
    return plan


def settings_of(plan: Plan, tuning: Mapping[str, Mapping[str, float]]) -> dict[str, Any]:
    """Returns the settings of each strategy by its name, with the changes that `tuning` gives."""
    settings = {kind.name: kind.settings_for(plan) for kind in STRATEGIES}
    try:
        return settings | {name: replace(settings[name], **new) for name, new in tuning.items()}
    except (KeyError, TypeError, ValueError):
        cure = "map the name of a strategy to new values for some of its settings"
        raise InputError(f"`tuning`: {tuning!r} cannot be applied; {cure}") from None

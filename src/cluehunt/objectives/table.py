"""The objectives that a campaign can have."""

from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.store import Store
from cluehunt.errors import InputError
from cluehunt.objectives.hard import Hard
from cluehunt.objectives.objective import Objective
from cluehunt.objectives.size import High, Low

# The first objective is the default goal.
OBJECTIVES: list[Objective] = [
    High(),
    Low(),
    Hard(),
]


def objective_named(name: str | None) -> Objective:
    by_name = {objective.name: objective for objective in OBJECTIVES}
    if name and name not in by_name:
        raise InputError(f"there is no goal {name!r}; choose from: {', '.join(by_name)}")
    return by_name[name] if name else OBJECTIVES[0]


def objective_of(store: Store) -> Objective:
    """Returns the objective that a campaign was given when it began."""
    with as_damage("its settings are not a hunt's"):
        objective = objective_named(str(store.setting("goal") or ""))
        return objective.with_rater() if store.setting("rater") else objective

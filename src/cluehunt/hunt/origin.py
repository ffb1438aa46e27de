"""What a campaign takes from its first run for good: its goal, its kind of scores and its start."""

import logging
from pathlib import Path

from cluehunt.campaign.directory import exists, read
from cluehunt.campaign.scores import score_book
from cluehunt.campaign.store import Store
from cluehunt.compute.rater import Rater
from cluehunt.errors import CampaignError, InputError
from cluehunt.hunt.plan import began_from_scratch
from cluehunt.objectives.hard import Hard, OutsideRated
from cluehunt.objectives.objective import Objective
from cluehunt.objectives.table import objective_named

ONLY_PATTERNS = "began_within_patterns"  # A setting.

_log = logging.getLogger("cluehunt")


def origin_of(
    directory: Path, goal: str | None, from_scratch: bool, *, has_rater: bool
) -> tuple[Objective, bool]:
    """The campaign's objective, and whether it began with no seeds. A new one does as asked."""
    asked = objective_named(goal)
    if not exists(directory):
        if has_rater and not isinstance(asked, Hard):
            raise InputError('`rater` goes with `goal="hard"`')
        if from_scratch and isinstance(asked, Hard):
            raise InputError("a hard hunt starts from seeds; leave out `from_scratch`")
        # A low hunt has random puzzles for its default seeds.
        return OutsideRated() if has_rater else asked, from_scratch and asked.walks
    stored, is_seedless = read(
        directory, lambda store: (score_book(store).objective, began_from_scratch(store))
    )
    if goal is not None and asked.name != stored.name:
        cause = f"its goal is {stored.name}; start a {asked.name} campaign in another directory"
    elif from_scratch and stored.walks and not is_seedless:
        cause = "it began with seeds; use `from_scratch` in a new directory"
    elif isinstance(stored, OutsideRated) and not has_rater:
        cause = "its scores are an outside rater's, and it runs no stored command; give `rater`"
    elif has_rater and not isinstance(stored, OutsideRated):
        cause = "it goes by cluehunt's own scores; use `rater` in a new directory"
    else:
        return stored, is_seedless
    raise CampaignError(f"{directory}: {cause}")


def keeps_patterns(directory: Path) -> bool:
    """A campaign that began within its seeds' patterns stays there."""
    return exists(directory) and bool(read(directory, lambda store: store.setting(ONLY_PATTERNS)))


def remember_rater(store: Store, rater: Rater) -> None:
    """The command is stored only to be compared with the next run's."""
    command = str(rater).encode(errors="backslashreplace").decode()
    if (before := store.setting("rater")) not in (None, command):
        _log.warning("the stored scores came from %r; this rater's will rank beside them", before)
    store.remember("rater", command)

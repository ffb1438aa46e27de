"""Works out whether a campaign is still finding: its latest finds, their rate and a forecast.

The counts come from the tallies, which are small summary tables in the campaign's database. So this
takes about as long for any number of puzzles.
"""

import math
import time
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from cluehunt.campaign.clock import Clock
from cluehunt.campaign.layouts import as_shown
from cluehunt.campaign.lists import known_lists
from cluehunt.campaign.store import Counts, Store, unpacked
from cluehunt.campaign.timeline import FindCounts, Timeline
from cluehunt.core.batch import to_strings
from cluehunt.hunt.forecast import Forecast, Trend, interval_edges
from cluehunt.objectives.objective import Objective, Tier

# A number of clues, or in a hard campaign a score as it is shown, such as "depth 3, bxbb 2".
SizeOrScore: TypeAlias = int | str

# A find is recent if it came in the last quarter of the time hunted. That window is at least 30
# seconds long, and at most a day.
_RECENT_SHARE, _LEAST_RECENT_SECONDS, _MOST_RECENT_SECONDS = 0.25, 30, 86400
_LEAST_SECONDS_FOR_FORECAST = 60


@dataclass(frozen=True)
class TopFinds:
    """The counts of finds for one of a campaign's best sizes or scores, as in `Status.top`.

    - `key`: the number of clues, or in a hard campaign a score such as "depth 3, bxbb 2". It is
      also the key into `Status.last_find` and `Status.forecast`.
    - `new`: how many puzzles the moves have found that no seed list or known list holds.
    - `recent_new`: how many of the new finds came in the last `Status.recent_seconds` of hunting.
    - `recent_listed`: how many finds of that period a list already held. If nearly all recent finds
      are listed, the hunt is searching where others have searched before.
    - `has_list`: whether a known or searched list has puzzles of this size, or in a hard campaign
      whether there is any such list. If not, the finds are only new to this campaign.

    The two recent counts leave out finds that were merged in under another campaign's name.
    """

    key: SizeOrScore
    new: int
    recent_new: int
    recent_listed: int
    has_list: bool


@dataclass(frozen=True)
class BestFind:
    """A new puzzle of the best size or score at which the campaign has any new puzzle.

    `puzzle` is its 81 cells as a string, and `clues` is its number of clues. `score` is text such
    as "depth 3, bxbb 2" in a hard campaign, and None in any other. `found` is the time of the find,
    in Unix seconds. A high or low hunt picks the new puzzle of that size that was stored last.
    """

    puzzle: str
    clues: int
    score: str | None
    found: int


class ActivitySummary(NamedTuple):
    """The fields of `Status` that describe the finds over time. `Status` documents each of them."""

    running: bool
    seconds: float | None
    cpu_seconds: float
    recent_seconds: float
    top: list[TopFinds]
    best_find: BestFind | None
    last_find: dict[SizeOrScore, int]
    forecast: dict[SizeOrScore, Forecast | None]


class Activity:
    """Reads the history of an open campaign's finds, for each tier (a size or a score)."""

    def __init__(self, store: Store, objective: Objective, *, running: bool) -> None:
        self._store, self._objective, self._running = store, objective, running
        self.clock = Clock(store, time.time() if running else None)
        self.tiers = objective.best_tiers(store)
        # A campaign with an older schema has no tallies, so each query of its timeline would scan
        # all the puzzles of a tier. Counting its time as 0 skips the rates and the forecasts.
        self._hunted = self.clock.hunted if store.has_tallies else 0
        recent = max(_RECENT_SHARE * self._hunted, _LEAST_RECENT_SECONDS)
        self._recent_seconds = min(recent, _MOST_RECENT_SECONDS, self._hunted)

    def summary(self) -> ActivitySummary:
        trends = {tier.shown: self.trend(tier) for tier in self.tiers}
        return ActivitySummary(
            running=self._running,
            seconds=self.clock.hunted if self.clock.end else None,
            cpu_seconds=self.clock.work,
            recent_seconds=self._recent_seconds,
            top=[self._top_finds(tier) for tier in self.tiers],
            best_find=self._best_find(),
            last_find=self._last_finds(),
            forecast={key: trend.forecast() if trend else None for key, trend in trends.items()},
        )

    def timeline(self, tier: Tier) -> Timeline:
        return Timeline(self._store, self._objective.timeline, tier.key)

    def trend(self, tier: Tier) -> Trend | None:
        """Returns the trend of the tier's new finds, or None if it is too early to tell."""
        clock, timeline = self.clock, self.timeline(tier)
        if self._hunted < _LEAST_SECONDS_FOR_FORECAST or not clock.pace:
            return None
        edges = interval_edges(clock.untimed_work, clock.work)
        times = [*(math.floor(clock.unix_time_at_work(edge)) for edge in edges[:-1]), self._stop]
        finds = [timeline.own_new_finds(*stretch) for stretch in pairwise(times)]
        return Trend.fit(edges, finds, tier.new, clock.pace)

    @property
    def _stop(self) -> int:
        """Returns the first whole Unix second after the time hunted, as an exclusive bound."""
        return math.floor(self.clock.end) + 1

    def _top_finds(self, tier: Tier) -> TopFinds:
        if isinstance(tier.shown, int):
            has_list = self._store.sizes().get(tier.shown, Counts()).listed > 0
        else:
            has_list = bool(known_lists(self._store))
        return TopFinds(tier.shown, tier.new, *self._recent(tier), has_list)

    def _recent(self, tier: Tier) -> FindCounts:
        if not self._recent_seconds:
            return FindCounts(0, 0)
        start = self.clock.unix_time_at_hunted(self._hunted - self._recent_seconds)
        return self.timeline(tier).own_finds(math.floor(start), self._stop)

    def _last_finds(self) -> dict[SizeOrScore, int]:
        tiers = self._objective.tiers(self._store) if self._store.has_tallies else self.tiers
        times = {tier.shown: self.timeline(tier).last_new_find() for tier in tiers if tier.new}
        return {key: found for key, found in times.items() if found is not None}

    def _best_find(self) -> BestFind | None:
        store, objective = self._store, self._objective
        best = next((tier for tier in objective.tiers(store) if tier.new), None)
        if best is None:
            return None
        row, score = store.row(objective.new_puzzle(store, best)), objective.shown(best.key)
        [puzzle] = to_strings(as_shown(unpacked([row.key]), store))
        return BestFind(puzzle, row.clues, score and str(score), row.found)

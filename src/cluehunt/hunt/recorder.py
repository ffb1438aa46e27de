"""The recorder is the only writer of a hunt's finds, whatever the strategy and the objective.

Every find takes the same steps: it is scored, saved as text if it is a record, committed, and then
announced. A batch's finds and its strategy's progress go into one transaction, so a hunt can be
stopped at any moment. An outside rater's score takes the same steps when it arrives later.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

from cluehunt.campaign.families import Rating
from cluehunt.campaign.multis import any_row
from cluehunt.campaign.outside_ratings import Ranking, RatedPuzzle, add_rating
from cluehunt.campaign.records import Record, save_record
from cluehunt.campaign.runs import Run
from cluehunt.campaign.schema import Standing
from cluehunt.campaign.store import Row
from cluehunt.compute.driver import Report
from cluehunt.compute.move import Move
from cluehunt.core.batch import clue_counts, pack, to_strings, unpack
from cluehunt.core.hardness import Score
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.rating_queue import RatingQueue
from cluehunt.moves.constrained import Constrained
from cluehunt.moves.table import Job
from cluehunt.objectives.scoring import Candidates, OutsideScores, ScreenedMove
from cluehunt.puzzle import Puzzle


@dataclass(frozen=True)
class Find:
    """One of a campaign's best finds, which `run_hunt` passes to `on_find` once it is stored.

    A high hunt announces every find of 39 clues or more, and a low hunt every find of 17 or fewer.
    Until it gets there, each announces the first ten finds of its best size. A hard hunt announces
    each find that beats its best score. Records are always announced.

    - `puzzle`: the `Puzzle`, in subcanon form, or laid out so that the campaign's symmetry or
      pattern shows. With an outside rater, it is the morph that was rated.
    - `move`: the move that found it, such as "39:3" or "walk".
    - `known`: whether a known list holds it, or None if no known list has any puzzle of its size.
    - `score`: its `Score` in a hard hunt, and otherwise None.
    - `is_record`: whether it has 40 clues or more, or is harder than any published puzzle. Under
      cluehunt's own ratings, a record score counts only for the first puzzle of an expansion. A
      record has passed an independent check, and is saved in the campaign's `records.txt`.
    - `three_numbers`: its ER, EP and ED, if an outside rater gave all three, and otherwise None.
    """

    puzzle: Puzzle
    move: str
    known: bool | None
    score: Score | None = None
    is_record: bool = False
    three_numbers: tuple[float, float, float] | None = None


class Recorded(NamedTuple):
    """What the recorder tells its listeners after a commit: a job's CPU seconds and its finds."""

    job: Job
    seconds: float
    finds: list[Row]  # The finds that have their scores now.
    # These finds wait for an outside rater. Once rated, each comes again in a later `finds`.
    unrated: list[Row]


class _News(NamedTuple):
    """A find that is to be announced once it is committed."""

    rating: Rating
    is_record: bool
    job: Job
    source: bytes  # The key of the puzzle that it came from.
    rated: RatedPuzzle | None = None  # The outside rater's result, if there is one.


class Recorder:
    """Stores the finds of one run, and calls each of its `listeners` after every commit."""

    def __init__(
        self, directory: Path, queues: Queues, run: Run, on_find: Callable[[Find], None] | None
    ) -> None:
        self._directory, self._queues, self._run, self._on_find = directory, queues, run, on_find
        self._store, self._objective = queues.store, queues.objective
        self.rating_queue = RatingQueue(queues)
        self.listeners: list[Callable[[Recorded], None]] = []
        self.refused: dict[str, str] = {}  # The cause for each job that could not be finished.

    def screened(self, move: Move) -> ScreenedMove:
        """Wraps `move` so that its worker sends back only the candidates that `record` may store.

        The wrapper drops the results that lack the campaign's pattern or symmetry, so any move is
        safe under such a constraint. It then applies the objective's `screen`.
        """
        if constraint := self._queues.plan.constraint:
            move = Constrained(constraint, move)
        return ScreenedMove(move, self._objective.screen, self._queues.least_score)

    def record(
        self,
        job: Job,
        report: Report[Candidates],
        save_progress: Callable[[list[Row]], object],
        parents_of: Callable[[list[int], dict[bytes, int]], list[int]] | None = None,
    ) -> None:
        """Stores the new finds in `report` under `job`, as soon as they all have their ratings.

        That may be after this call returns. `parents_of` and `save_progress` are both called inside
        the transaction that stores the finds. `save_progress` gets the finds' rows.

        `parents_of` is needed only if the task's ids are not the ids of stored puzzles. It gets the
        task's id for the source of each find, and a map from each find's key to the row id that the
        find is about to get. It returns the row id of each find's parent.
        """
        if len(report.refused):
            self.refused[str(job)] = report.task.move.limit
        candidates, store = report.outcome, self._store

        def commit(ratings: dict[bytes, Rating], rating_seconds: float) -> None:
            chosen, news = self._choose(job, report, ratings)
            self._save_records(news)
            puzzles, seconds = candidates.puzzles[chosen], candidates.cpu_seconds + rating_seconds
            with store.transaction():
                parents = report.task.ids[candidates.sources[chosen]].tolist()
                if parents_of:
                    ids = store.next_ids(clue_counts(puzzles).tolist())
                    parents = parents_of(
                        parents, dict(zip(pack(puzzles).tolist(), ids, strict=True))
                    )
                self._objective.match_lists(store, puzzles)
                rows = store.add_finds(job, puzzles, parents)
                self._objective.add_scores(store, rows, candidates.families[chosen], ratings)
                store.add_effort(job, len(report.finished), seconds)
                self._run.add_work(seconds)
                save_progress(rows)
            if rows:
                self._queues.refresh()
            # An objective either scores all its finds before they are stored, or none of them.
            finds, unrated = ([], rows) if self._objective.needs_rater else (rows, [])
            self._announce([Recorded(job, seconds, finds, unrated)], rows, news)

        self.rating_queue.hold(candidates.families, commit)

    def record_outside_ratings(self, report: Report[OutsideScores], ranking: Ranking) -> None:
        """Stores the scores that an outside rater has given to stored puzzles."""
        store, outcome = self._store, report.outcome
        rows, texts = map(store.row, report.task.ids.tolist()), to_strings(report.task.batch)
        rated, ranked = dict[Row, RatedPuzzle](), dict[Row, Rating]()
        for row, text, score, grid in zip(
            rows, texts, outcome.reading.scores, outcome.grids.tolist(), strict=True
        ):
            if score:
                rated[row] = RatedPuzzle(text, ranking.program, score)
                ranked[row] = Rating(score.field(ranking.field), grid)
        news = self._news_by_rater(rated, ranked)
        self._save_records(news)
        with store.transaction():
            newly_ranked = [row for row in rated if store.families.score_of(row.key) is None]
            for row, one in rated.items():
                add_rating(store, row.id, one)
                store.families.set_rating(row.id, ranked[row])
            for row in newly_ranked:
                self._queues.frontier.admit(row.id)
            self._run.add_work(outcome.cpu_seconds)
        commits = [Recorded(row.job, 0, [row], []) for row in newly_ranked if row.job]
        self._announce(commits, rated, news)

    def _news_by_rater(
        self, rated: dict[Row, RatedPuzzle], ranked: dict[Row, Rating]
    ) -> dict[bytes, _News]:
        """Returns, by key, the newly rated finds that are to be announced."""
        kept = self._queues.kept_sizes
        scores = [ranked[row].score if row.clues in kept else None for row in rated]
        verdicts = self._objective.worth_announcing(self._store, scores)
        news = {}
        for (row, one), is_announced in zip(rated.items(), verdicts, strict=True):
            if row.job and row.parent and (is_announced or one.score.is_record):
                source = any_row(self._store, row.parent).key
                news[row.key] = _News(ranked[row], one.score.is_record, row.job, source, one)
        return news

    def _choose(
        self, job: Job, report: Report[Candidates], by_family: dict[bytes, Rating]
    ) -> tuple[list[int], dict[bytes, _News]]:
        """Returns the indices of the candidates to store, and those to announce by their keys."""
        candidates, objective, least = report.outcome, self._objective, self._queues.least_score
        keys, families = pack(candidates.puzzles).tolist(), pack(candidates.families).tolist()
        sizes = clue_counts(candidates.puzzles).tolist()
        ratings = [by_family[family] for family in families]
        # A better find may have raised the least score since the worker screened the candidates.
        chosen = [at for at in self._store.unstored(keys) if ratings[at].reaches(least)]
        verdicts = objective.worth_announcing(self._store, [ratings[at].score for at in chosen])
        news, first_members = {}, dict[bytes, int]()
        for at, is_announced in zip(chosen, verdicts, strict=True):
            # A record score counts only once, for the first puzzle of its family.
            is_record = objective.is_record_size(sizes[at]) or (
                objective.is_record_score(ratings[at])
                and first_members.setdefault(families[at], at) == at
                and not self._store.families.ratings([families[at]])
            )
            if is_announced or is_record:
                source = pack(report.task.batch[candidates.sources[[at]]]).tobytes()
                news[keys[at]] = _News(ratings[at], is_record, job, source)
        return chosen, news

    def _save_records(self, news: dict[bytes, _News]) -> None:
        for key, one in news.items():
            if one.is_record:
                origin = f"by {one.job} from {Puzzle(unpack(one.source))}"
                score = self._objective.shown_rating(one.rating)
                record = Record.of_rated(one.rated) if one.rated else Record.of_key(key, score)
                save_record(self._directory, record, origin)

    def _announce(
        self, commits: list[Recorded], rows: Iterable[Row], news: dict[bytes, _News]
    ) -> None:
        for recorded, listener in product(commits, self.listeners):
            listener(recorded)
        for row in rows if news else ():
            if self._on_find and (one := news.get(row.key)):
                self._on_find(self._find_of(row, one))

    def _find_of(self, row: Row, news: _News) -> Find:
        is_listed = self._queues.by_size[row.clues].listed
        is_known = row.standing != Standing.NEW
        known = is_known if is_known or is_listed else None
        if rated := news.rated:
            puzzle, numbers = Puzzle(rated.puzzle), rated.score.three_numbers
        else:
            laid_out = self._queues.plan.constraint.laid_out(unpack(row.key), 1)
            puzzle, numbers = Puzzle(laid_out), None
        score = self._objective.shown_rating(news.rating)
        return Find(puzzle, str(news.job), known, score, news.is_record, numbers)

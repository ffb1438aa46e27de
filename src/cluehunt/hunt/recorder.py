"""The recorder is the only writer of a hunt's finds, whatever the strategy and the objective.

Every find takes the same steps: it is scored, saved as text if it is a record, committed, and then
announced. A batch's finds and its strategy's progress go into one transaction, so a hunt can be
stopped at any moment. An outside rater's score takes the same steps when it arrives later.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cluehunt.campaign.families import Rating
from cluehunt.campaign.records import save_record
from cluehunt.campaign.runs import Run
from cluehunt.campaign.schema import Standing
from cluehunt.campaign.store import Row
from cluehunt.compute.driver import Report
from cluehunt.compute.move import Move
from cluehunt.core.batch import clue_counts, pack, unpack
from cluehunt.core.hardness import Score
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.rating_queue import RatingQueue
from cluehunt.moves.table import Job
from cluehunt.objectives.scoring import Candidates, Ratings, ScreenedMove
from cluehunt.puzzle import Puzzle


@dataclass(frozen=True)
class Find:
    """A puzzle that has just been stored, and is among the campaign's best."""

    puzzle: Puzzle
    move: str
    known: bool | None  # Whether a known list has it; None if none has any puzzle of its size.
    score: Score | None = None  # Only in a hard hunt.
    is_record: bool = False  # It has passed the independent check, and is in `records.txt`.


class Recorded(NamedTuple):
    """What one commit has added to the account of one job."""

    job: Job
    seconds: float
    finds: list[Row]  # The finds that have their scores now.
    unrated: list[Row]  # These wait for an outside rater, and will be in a later `finds`.


class _Result(NamedTuple):
    """A puzzle that is about to be stored."""

    key: bytes
    clues: int
    family: bytes
    rating: Rating
    at: int  # Its index among the candidates of its batch.


class Recorder:
    """Keeps the finds of one run, and tells its `listeners` of every commit."""

    def __init__(
        self, directory: Path, queues: Queues, run: Run, on_find: Callable[[Find], None] | None
    ) -> None:
        self._directory, self._queues, self._run, self._on_find = directory, queues, run, on_find
        self._store, self._objective = queues.store, queues.objective
        self.rating_queue = RatingQueue(queues)
        self.listeners: list[Callable[[Recorded], None]] = []
        self.refused: dict[str, str] = {}  # The work that could not be finished, with the cause.

    def screened(self, move: Move) -> ScreenedMove:
        """Wraps a move, so that the worker sends back the candidates that `record` takes."""
        return ScreenedMove(move, self._objective.screen, self._queues.least_score)

    def record(
        self,
        job: Job,
        report: Report[Candidates],
        save_progress: Callable[[list[Row]], object],
        parent_of: Callable[[int], int] = int,
    ) -> None:
        """Stores a task's new finds, as soon as they all have their ratings.

        Both functions are called inside that transaction. `save_progress` gets the finds' rows.
        `parent_of` is needed only if the task's ids are not those of stored puzzles. It turns the
        id of a find's source into the id of a row.
        """
        if len(report.refused):
            self.refused[str(job)] = report.task.move.limit
        commit = partial(self._commit, job, report, save_progress, parent_of)
        self.rating_queue.hold(report.outcome.families, commit)

    def record_outside_ratings(self, report: Report[Ratings], program: str) -> None:
        """Stores the scores of stored puzzles. Their cost counts for the jobs that found them."""
        ids, store = report.task.ids.tolist(), self._store
        pairs = zip(map(store.row, ids), report.outcome.ratings, strict=True)
        rated = {row: rating for row, rating in pairs if rating.score is not None}
        by_job, records = defaultdict[Job, list[Row]](list), set()
        for row, rating in rated.items():
            if row.job and row.parent:
                by_job[row.job].append(row)
                if self._objective.is_record_score(rating):
                    records.add(
                        self._save_record(row.key, rating, row.job, store.row(row.parent).key)
                    )
        announced = self._to_announce({row.key: rating for row, rating in rated.items()})
        seconds_each = report.outcome.cpu_seconds / len(ids)
        with store.transaction():
            for row, rating in rated.items():
                store.families.add_outside_rating(row.id, row.standing, rating, program)
                self._queues.frontier.admit(row.id)
            for job, rows in by_job.items():
                store.add_effort(job, 0, seconds_each * len(rows))
            self._run.add_work(report.outcome.cpu_seconds)
        self._tell(
            Recorded(job, seconds_each * len(rows), rows, []) for job, rows in by_job.items()
        )
        self._announce(rated.items(), announced, records)

    def _commit(
        self,
        job: Job,
        report: Report[Candidates],
        save_progress: Callable[[list[Row]], object],
        parent_of: Callable[[int], int],
        ratings: dict[bytes, Rating],
        rating_seconds: float,
    ) -> None:
        candidates, store = report.outcome, self._store
        results = self._new_results(candidates, ratings)
        chosen, seconds = [one.at for one in results], candidates.cpu_seconds + rating_seconds
        records = self._save_records(job, report, results)
        announced = self._to_announce({one.key: one.rating for one in results})
        with store.transaction():
            parents = list(map(parent_of, report.task.ids[candidates.sources[chosen]].tolist()))
            rows = store.add_finds(job, candidates.puzzles[chosen], parents)
            self._objective.add_scores(store, rows, [one.family for one in results], ratings)
            store.add_effort(job, len(report.finished), seconds)
            self._run.add_work(seconds)
            save_progress(rows)
        if rows:
            self._queues.refresh()
        rated = [(row, one.rating) for row, one in zip(rows, results, strict=True)]
        finds = [row for row, rating in rated if rating.score is not None]
        unrated = [row for row, rating in rated if rating.score is None]
        self._tell([Recorded(job, seconds, finds, unrated)])
        self._announce(rated, announced, records)

    def _new_results(self, candidates: Candidates, ratings: dict[bytes, Rating]) -> list[_Result]:
        """A better find may have raised the least score since the worker screened these."""
        keys, families = pack(candidates.puzzles).tolist(), pack(candidates.families).tolist()
        sizes, least = clue_counts(candidates.puzzles).tolist(), self._queues.least_score
        return [
            _Result(keys[at], sizes[at], families[at], ratings[families[at]], at)
            for at in self._store.unstored(keys)
            if ratings[families[at]].reaches(least)
        ]

    def _save_records(self, job: Job, report: Report[Candidates], new: list[_Result]) -> set[bytes]:
        """Returns the records' keys. A record score counts once, for its family's first puzzle."""
        records, seen = set(), set()
        for one in new:
            is_first = one.family not in seen
            seen.add(one.family)
            if self._objective.is_record_size(one.clues) or (
                self._objective.is_record_score(one.rating)
                and is_first
                and not self._store.families.ratings([one.family])
            ):
                source = pack(report.task.batch)[report.outcome.sources[one.at]].tobytes()
                records.add(self._save_record(one.key, one.rating, job, source))
        return records

    def _save_record(self, key: bytes, rating: Rating, job: Job, source: bytes) -> bytes:
        origin = f"by {job} from {Puzzle(unpack(source))}"
        save_record(self._directory, key, self._objective.shown_rating(rating), origin)
        return key

    def _to_announce(self, ratings: dict[bytes, Rating]) -> set[bytes]:
        """Call this before the commit, because the objective compares them with what is stored."""
        scores = {key: one.score for key, one in ratings.items() if one.score is not None}
        verdicts = (
            self._objective.worth_announcing(self._store, [*scores.values()]) if scores else []
        )
        return {key for key, is_worth_it in zip(scores, verdicts, strict=True) if is_worth_it}

    def _tell(self, commits: Iterable[Recorded]) -> None:
        for recorded in commits:
            for listener in self.listeners:
                listener(recorded)

    def _announce(
        self, rated: Iterable[tuple[Row, Rating]], announced: set[bytes], records: set[bytes]
    ) -> None:
        for row, rating in rated:
            if self._on_find and (row.key in announced or row.key in records) and row.job:
                is_listed = self._queues.by_size[row.clues].listed
                known = row.standing != Standing.NEW if is_listed else None
                puzzle, score = Puzzle(unpack(row.key)), self._objective.shown_rating(rating)
                self._on_find(Find(puzzle, str(row.job), known, score, row.key in records))

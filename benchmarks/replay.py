"""An executor that runs each move on each puzzle once, and from then on replays it.

A replayed move is charged the CPU time measured the first time. So hunts differ by their choices
and not by the machine's noise, and the later ones take a fraction of the time that they count.
"""

import sqlite3
from concurrent.futures import Future

import numpy as np

from cluehunt._kernel import CancelToken
from cluehunt.compute.move import Move, Outcome
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import KEY_BYTES, Batch, clue_counts, pack, unpack
from cluehunt.objectives.scored_move import ScoredMove

FEWEST_KEPT = 36


class OutOfTime(Exception):
    pass


class Replay:
    """It works at once, on one thread. Processes may share the `cache` file."""

    slots = 1
    batch_seconds = ThreadExecutor.batch_seconds
    isolates = False

    def __init__(self, executor: ThreadExecutor, cache: str) -> None:
        self.seconds_left = 0.0
        self._executor = executor
        self._cache = sqlite3.connect(cache, timeout=600)
        self._cache.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA mmap_size = 8000000000;"
            "CREATE TABLE IF NOT EXISTS runs (move, key, results, seconds, UNIQUE (move, key))"
        )

    def submit(self, scored: ScoredMove, batch: Batch, *, alone: bool = False) -> Future[Outcome]:
        if self.seconds_left <= 0:
            raise OutOfTime
        move = scored.move
        name, keys = repr(move), pack(batch).tolist()
        query = "SELECT results, seconds FROM runs WHERE move = ? AND key = ?"
        runs = [self._cache.execute(query, (name, key)).fetchone() for key in keys]
        if fresh := [at for at, run in enumerate(runs) if run is None]:
            for at, run in zip(fresh, self._run(move, batch[fresh]), strict=True):
                runs[at] = run
            with self._cache:
                rows = [(name, keys[at], *runs[at]) for at in fresh]
                self._cache.executemany("INSERT OR IGNORE INTO runs VALUES (?, ?, ?, ?)", rows)
        results, seconds = zip(*runs, strict=True)
        self.seconds_left -= sum(seconds)
        sources = np.arange(len(keys)).repeat([len(own) // KEY_BYTES for own in results])
        future: Future[Outcome] = Future()
        puzzles, unique = unpack(b"".join(results)), np.ones(len(sources), np.bool_)
        outcome = Outcome(puzzles, sources, unique, sources[:0], sum(seconds))
        future.set_result(scored.scored(outcome, CancelToken()))
        return future

    def _run(self, move: Move, batch: Batch) -> list[tuple[bytes, float]]:
        """Each puzzle's results, packed, and its share of the time."""
        outcome = self._executor.submit(move, batch, alone=True).result()
        if len(outcome.unfinished):
            raise SystemExit(f"{move}: {move.limit}")
        kept = clue_counts(outcome.puzzles) >= FEWEST_KEPT
        results: list[set[bytes]] = [set() for _ in batch]
        keys = pack(outcome.puzzles[kept]).tolist()
        for source, key in zip(outcome.sources[kept].tolist(), keys, strict=True):
            results[source].add(key)
        return [(b"".join(sorted(own)), outcome.cpu_seconds / len(batch)) for own in results]

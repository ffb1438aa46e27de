"""Ways to share out a hunt's time, compared on equal CPU time. About half an hour.

Every policy runs in the real hunt. A move that has been run on a puzzle before is replayed, at the
cost measured then, so policies differ by their choices and not by the machine's noise.
"""

import argparse
import statistics
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import numpy as np

import cluehunt
from cluehunt.batch import Batch, clue_counts, pack, unpack
from cluehunt.executors import Move, Outcome, ThreadExecutor
from cluehunt.hunt import schema
from cluehunt.hunt.goals import HIGH
from cluehunt.hunt.plan import Plan, Step
from cluehunt.hunt.runner import _Hunt
from cluehunt.hunt.scheduler import Scheduler
from cluehunt.hunt.store import Size, Store


class Fixed(Scheduler):
    """The first queue that is not empty, in an order that is known to work well."""

    ORDER = "39:twins 38:twins 39:2 38:1 39:3 38:2 37:twins 37:1 38:3 37:2 39:4"

    def choose(self, waiting: Sequence[Step], sizes: Mapping[int, Size]) -> Step:
        places = {name: place for place, name in enumerate(self.ORDER.split())}
        return min(waiting, key=lambda step: places.get(str(step), len(places)))


class TopOnly(Scheduler):
    """By yield, but only finds of the top size count."""

    def worths(self, sizes: Mapping[int, Size]) -> dict[int, float]:
        return {clues: float(clues >= 39) for clues in sizes}


class Scarcity(Scheduler):
    """By yield, and a find is worth more the fewer of its size there are."""

    def worths(self, sizes: Mapping[int, Size]) -> dict[int, float]:
        top = sizes.get(39, Size(1)).stored
        return {clues: min(1, top / size.stored) for clues, size in sizes.items()}


POLICIES = {"fixed": Fixed, "top only": TopOnly, "scarcity": Scarcity, "shipped": Scheduler}


class OutOfTime(Exception):
    pass


class Replay:
    """An executor that works at once, and remembers the results of 37 clues or more."""

    slots = 1
    batch_seconds = ThreadExecutor.batch_seconds
    isolates = False

    def __init__(self, executor: ThreadExecutor) -> None:
        self.seconds_left = 0.0
        self._executor = executor
        self._seen: dict[Move, dict[bytes, tuple[bytes, float]]] = {}

    def submit(self, move: Move, batch: Batch, *, alone: bool = False) -> Future[Outcome]:
        if self.seconds_left <= 0:
            raise OutOfTime
        seen, keys = self._seen.setdefault(move, {}), pack(batch).tolist()
        if fresh := [at for at, key in enumerate(keys) if key not in seen]:
            outcome = self._executor.submit(move, batch[fresh], alone=True).result()
            large = clue_counts(outcome.puzzles) >= 37
            results, sources = pack(outcome.puzzles[large]), outcome.sources[large]
            for source, at in enumerate(fresh):
                own = np.unique(results[sources == source]).tobytes()
                seen[keys[at]] = own, outcome.cpu_seconds / len(fresh)
        results, seconds = zip(*map(seen.get, keys), strict=True)
        self.seconds_left -= sum(seconds)
        sources = np.arange(len(keys)).repeat([len(own) // len(keys[0]) for own in results])
        future: Future[Outcome] = Future()
        puzzles, unique = unpack(b"".join(results)), np.ones(len(sources), np.bool_)
        future.set_result(Outcome(puzzles, sources, unique, sources[:0], sum(seconds)))
        return future


def new_39s(policy: type[Scheduler], seeds: Batch, seed: int, replay: Replay) -> int:
    with closing(Store(schema.create(Path(":memory:")))) as store:
        with store.transaction():
            # One at a time, so that the order of the queues differs from run to run.
            for one in np.random.default_rng(seed).permutation(seeds)[:, None]:
                store.add_seeds(one)
        with suppress(OutOfTime):
            hunt = _Hunt(
                Path(),
                store,
                Plan(),
                policy(store, HIGH, Random(seed)),
                replay,
                None,
                None,
            )
            hunt.run(float("inf"), None)
        return store.sizes()[39].new


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=100, help="CPU time for each run")
    parser.add_argument("--runs", type=int, default=3, help="for each policy and list of seeds")
    options, bundled = parser.parse_args(), cluehunt.bundled_seeds()
    lists = {"the 175": bundled, "every fifth": bundled[::5], "the last 20": bundled[-20:]}
    with ThreadExecutor(1) as executor:
        replay = Replay(executor)
        for list_name, seeds in lists.items():
            for name, policy in POLICIES.items():
                finds = []
                for seed in range(options.runs):
                    replay.seconds_left = options.seconds
                    finds.append(new_39s(policy, seeds, seed, replay))
                print(
                    f"{list_name:<14}{name:<10}{statistics.median(finds):>6}  {finds}", flush=True
                )


if __name__ == "__main__":
    main()

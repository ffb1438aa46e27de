"""Ways to share out a hunt's time, compared in the real hunt on equal CPU time."""

import argparse
import statistics
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import numpy as np

import cluehunt
from cluehunt.campaign.connection import create
from cluehunt.campaign.scores import score_book
from cluehunt.campaign.store import Counts, Store
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import Batch
from cluehunt.hunt.plan import Plan
from cluehunt.hunt.policy import YieldPolicy
from cluehunt.hunt.queues import Queues
from cluehunt.hunt.runner import Hunt
from cluehunt.moves.table import Step
from cluehunt.objectives.size import High
from replay import OutOfTime, Replay
from timing import with_lists


class Fixed(YieldPolicy):
    """The first queue that is not empty, in an order that was tuned on the 175."""

    ORDER = "39:twins 38:twins 39:2 38:1 39:3 38:2 37:twins 37:1 38:3 37:2 39:4"

    def choose(self, waiting: Sequence[Step], sizes: Mapping[int, Counts]) -> Step:
        places = {name: place for place, name in enumerate(self.ORDER.split())}
        return min(waiting, key=lambda step: places.get(str(step), len(places)))


class Untuned(Fixed):
    """An order that looks as plausible: by the clues left after deleting, the larger size first."""

    ORDER = "39:twins 38:twins 37:twins 39:2 38:1 39:3 38:2 37:1 39:4 38:3 37:2"


class TopOnly(YieldPolicy):
    """By yield, but only finds of the top size count."""

    def worths(self, sizes: Mapping[int, Counts]) -> dict[int, float]:
        return {clues: float(clues >= 39) for clues in sizes}


class Scarcity(YieldPolicy):
    """By yield, and a find is worth more the fewer of its size there are."""

    def worths(self, sizes: Mapping[int, Counts]) -> dict[int, float]:
        return {clues: min(1, sizes[39].stored / size.stored) for clues, size in sizes.items()}


class Hopeful(YieldPolicy):
    """As shipped, but each step is credited with one 39 more than it found, so it explores more."""

    def earnings(self, step: Step, worths: Mapping[int, float]) -> float:
        is_choosing = step.clues in worths  # Else that size's worth is being worked out.
        return super().earnings(step, worths) + is_choosing


POLICIES = {
    "shipped": YieldPolicy,
    "fixed": Fixed,
    "untuned": Untuned,
    "scarcity": Scarcity,
    "hopeful": Hopeful,
    "top-only": TopOnly,
}
# Which of the bundled or the published 39s, in the order of their files.
SEEDS = {
    "bundled": ("39s-thread-175.txt", slice(None)),
    "bundled-20": ("39s-thread-175.txt", slice(-20, None)),
    "published-177": ("39s-published-2650.txt", slice(None, None, 15)),
    "published-31": ("39s-published-2650.txt", slice(7, None, 88)),
}


def hunt(policy: type[YieldPolicy], seeds: Batch, seed: int, replay: Replay) -> dict[int, Counts]:
    with closing(Store(create(Path(":memory:")))) as store:
        with store.transaction():
            # One at a time, so that the order of the queues differs from run to run.
            for one in np.random.default_rng(seed).permutation(seeds)[:, None]:
                store.add_seeds(one)
        steering = policy(High(), {}, Random(seed))
        with suppress(OutOfTime):
            Hunt(Path(), Queues(score_book(store), Plan(High())), steering, replay).run(
                float("inf"), None
            )
        return store.sizes()


def summary(runs: list[dict[int, Counts]], clues: int) -> str:
    finds = [sizes.get(clues, Counts()).new for sizes in runs]
    return f"{clues}s: {statistics.median(finds):,} ({min(finds):,} to {max(finds):,})"


def main() -> None:
    parser = with_lists(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("--seeds", action="append", choices=SEEDS, help="default: all")
    parser.add_argument("--policy", action="append", choices=POLICIES, help="default: all")
    parser.add_argument("--seconds", type=float, default=150, help="CPU time for each run")
    parser.add_argument("--runs", type=int, default=3, help="for each policy and list of seeds")
    parser.add_argument("--cache", default=":memory:", metavar="FILE", help="to keep what was run")
    options = parser.parse_args()
    with ThreadExecutor(1) as executor:
        replay = Replay(executor, options.cache)
        for list_name in options.seeds or SEEDS:
            file, part = SEEDS[list_name]
            seeds = cluehunt.canon(cluehunt.read(options.lists / file))[part]
            for name in options.policy or POLICIES:
                runs = []
                for seed in range(options.runs):
                    replay.seconds_left = options.seconds
                    runs.append(hunt(POLICIES[name], seeds, seed, replay))
                print(
                    f"{list_name:<15}{name:<10}", summary(runs, 39), summary(runs, 38), flush=True
                )


if __name__ == "__main__":
    main()

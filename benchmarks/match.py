"""Plays two rules of the walk, or two builds, against each other until a sequential test ends.

    python benchmarks/match.py default penalty=0.3,twin_bonus=0 --campaign hour-old
    python benchmarks/match.py default python=../old/.venv/bin/python --seeded
    python benchmarks/match.py default python=../old/.venv/bin/python --hard

A player is a list of fields of `WalkRule`. It may also name a `python` that has another build, and
`moves`, with spaces for their commas. A game is a hunt on one thread, from scratch or from a part
of the bundled 39s. With --hard, it is a hard hunt from the bundled puzzles of depth 3. With
--campaign, it goes on in a copy of that campaign, with new walks that keep off the old ground. Both
players get the same starts, and play side by side.
"""

import argparse
import json
import math
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import cluehunt

# The sequential test goes by the first of a game's measures.
WALK_MEASURES = ("new 38s", "new 39s", "their clusters", "steps")
HARD_MEASURES = ("expansions", "new puzzles", "solution grids")
SEEDS_PER_GAME = 5
CLUSTER_BY = "minus:5"
FEWEST_GAMES = 8  # The test needs the variance of the games, and fewer say too little of it.
ERROR_RATE = 0.05
KINDS = ("scratch", "seeded", "hard")


def play(options: dict[str, str], start: int, seconds: float, kind: str) -> list[float]:
    """Plays one game in this process, and returns each measure for each CPU second.

    `kind` is one of `KINDS`, or else the path of a campaign.
    """
    arguments = {
        "scratch": {"from_scratch": True},
        "seeded": {"seeds": seeds_of(start)},
        "hard": {"goal": "hard"},
    }.get(kind, {})
    moves = options.pop("moves", "").replace(" ", ",") or None
    if options:
        arguments["tuning"] = {"walk": {name: json.loads(text) for name, text in options.items()}}
    with tempfile.TemporaryDirectory() as folder:
        before = None if kind in KINDS else copy_without_walks(Path(kind), Path(folder))
        started = time.process_time()
        status = cluehunt.run_hunt(
            folder, seconds=seconds, moves=moves, random_seed=start, threads=1, **arguments
        ).status
        spent = time.process_time() - started
        counts = hard_counts(status) if kind == "hard" else walk_counts(status, folder, before)
    return [count / spent for count in counts]


def copy_without_walks(campaign: Path, folder: Path) -> tuple[cluehunt.Status, object]:
    """Returns the copy's status and its 39s. With its walks, every game would begin alike."""
    shutil.copy(campaign / "campaign.sqlite", folder)
    with closing(sqlite3.connect(folder / "campaign.sqlite")) as connection, connection:
        connection.execute("DELETE FROM strategy_state WHERE name != 'fingerprints'")
    return cluehunt.campaign_status(folder), cluehunt.export_campaign(folder, clues=39)


def walk_counts(
    status: cluehunt.Status, folder: str, before: tuple[cluehunt.Status, object] | None
) -> list[int]:
    finds = cluehunt.export_campaign(folder, clues=39, new=True)
    found, steps = status.new.get(38, 0), steps_of(status)
    if before:
        old = set(map(bytes, before[1]))
        finds = finds[[bytes(find) not in old for find in finds]]
        found, steps = found - before[0].new.get(38, 0), steps - steps_of(before[0])
    clusters = len(set(cluehunt.cluster(finds, CLUSTER_BY).numbers.tolist()))
    return [found, len(finds), clusters, steps]


def steps_of(status: cluehunt.Status) -> int:
    return status.moves["walk"].runs if "walk" in status.moves else 0


def hard_counts(status: cluehunt.Status) -> list[int]:
    return [sum(one.expansions for one in status.scores), sum(status.new.values()), status.grids]


def seeds_of(start: int) -> object:
    bundled = cluehunt.bundled_seeds()
    parts = len(bundled) // SEEDS_PER_GAME
    return bundled[start % parts :: parts]


def options_of(player: str) -> dict[str, str]:
    return dict(entry.split("=", 1) for entry in player.split(",") if entry != "default")


def game(player: str, start: int, seconds: float, kind: str) -> list[float]:
    """Plays one game in a process of its own."""
    options = options_of(player)
    python = options.pop("python", sys.executable)
    command = [python, __file__, "--game", json.dumps([options, start, seconds, kind])]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def verdict(games: list[list[list[float]]], margin: float) -> str | None:
    """Wald's sequential probability ratio test, on the logarithm of the ratio of the scores.

    One hypothesis is that the first player is better by `margin`, and the other that the second is.
    The variance is taken from the games so far. Returns None while neither can be accepted.
    """
    if len(games) < FEWEST_GAMES:
        return None
    # A tenth of the usual score is added to each, so that a game with no finds has a logarithm.
    floor = statistics.fmean(side[0] for pair in games for side in pair) / 10 or 1
    ratios = [math.log((first[0] + floor) / (second[0] + floor)) for first, second in games]
    evidence = 2 * math.log(1 + margin) * sum(ratios) / (statistics.variance(ratios) or 1)
    if abs(evidence) < math.log((1 - ERROR_RATE) / ERROR_RATE):
        return None
    return "the first wins" if evidence > 0 else "the second wins"


def summary(values: list[float]) -> str:
    error = statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.fmean(values):.3f} ± {error:.3f}"


def print_result(
    players: list[str], measures: tuple[str, ...], games: list[list[list[float]]]
) -> None:
    print("\nFor each CPU second: the mean of the games, and its standard error")
    print(f"first: {players[0]}\nsecond: {players[1]}")
    print(f"{'':<16}{'first':>24}{'second':>24}{'second less first':>24}")
    for at, measure in enumerate(measures):
        first, second = ([pair[side][at] for pair in games] for side in (0, 1))
        gains = [b - a for a, b in zip(first, second, strict=True)]
        print(f"{measure:<16}" + "".join(f"{summary(one):>24}" for one in (first, second, gains)))


def main() -> None:
    if sys.argv[1:2] == ["--game"]:
        return print(json.dumps(play(*json.loads(sys.argv[2]))))
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    parser.add_argument("players", nargs=2, metavar="PLAYER")
    parser.add_argument("--games", type=int, default=100, help="the most for each player")
    parser.add_argument("--seconds", type=float, default=20, help="for each game")
    parser.add_argument("--margin", type=float, default=0.1, help="the gain that it is to tell")
    parser.add_argument("--first", type=int, default=1, help="the random seed of the first game")
    kinds = parser.add_mutually_exclusive_group()
    for kind, text in (("seeded", "start from bundled 39s"), ("hard", "hunt hard puzzles")):
        kinds.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind, help=text)
    kinds.add_argument("--campaign", dest="kind", type=lambda path: str(Path(path).resolve()))
    options, games = parser.parse_args(), []
    if options.games < 2:
        parser.error("a spread takes at least 2 games")
    with ThreadPoolExecutor(2) as pool:
        for start in range(options.first, options.first + options.games):
            rules = start, options.seconds, options.kind or "scratch"
            running = [pool.submit(game, player, *rules) for player in options.players]
            games.append([one.result() for one in running])
            scores = (" ".join(f"{value:8.3f}" for value in side) for side in games[-1])
            print(f"start {start:<4}", *scores, sep="   |", flush=True)
            if verdict(games, options.margin):
                break
    print(f"\nAfter {len(games)} games: {verdict(games, options.margin) or 'undecided'}")
    measures = HARD_MEASURES if options.kind == "hard" else WALK_MEASURES
    return print_result(options.players, measures, games)


if __name__ == "__main__":
    main()

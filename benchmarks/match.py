"""Plays two rules of the walk, or two builds, against each other from several starts.

    python benchmarks/match.py penalty=0.3 penalty=0.35,ageing=0
    python benchmarks/match.py default python=../old/.venv/bin/python --seeded
    python benchmarks/match.py default python=../old/.venv/bin/python --hard

A player is a list of fields of `WalkRule`. It may also name a `python` that has another build, and
`moves`, with spaces for their commas. A game is a new campaign on one thread, from scratch or from
a part of the bundled 39s. With --hard, it is a hard hunt from the bundled puzzles of depth 3. Both
players get the same starts, and play side by side.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import cluehunt

WALK_MEASURES = ("new 39s", "their clusters", "new 38s", "steps")
HARD_MEASURES = ("new puzzles", "expansions", "solution grids")
SEEDS_PER_GAME = 5
CLUSTER_BY = "minus:5"


def play(options: dict[str, str], start: int, seconds: float, kind: str) -> list[float]:
    """Plays one game in this process, and returns each measure for each CPU second."""
    arguments = {
        "scratch": {"from_scratch": True},
        "seeded": {"seeds": seeds_of(start)},
        "hard": {"goal": "hard"},
    }[kind]
    moves = options.pop("moves", "").replace(" ", ",") or None
    if options:
        arguments["tuning"] = {"walk": {name: json.loads(text) for name, text in options.items()}}
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        status = cluehunt.run_hunt(
            folder, seconds=seconds, moves=moves, random_seed=start, threads=1, **arguments
        ).status
        spent = time.process_time() - started
        counts = hard_counts(status) if kind == "hard" else walk_counts(status, folder)
    return [count / spent for count in counts]


def walk_counts(status: cluehunt.Status, folder: str) -> list[int]:
    finds = cluehunt.export_campaign(folder, clues=39, new=True)
    clusters = len(set(cluehunt.cluster(finds, CLUSTER_BY).numbers.tolist()))
    steps = status.moves["walk"].runs if "walk" in status.moves else 0
    return [len(finds), clusters, status.new.get(38, 0), steps]


def hard_counts(status: cluehunt.Status) -> list[int]:
    return [sum(status.new.values()), sum(one.expansions for one in status.scores), status.grids]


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
    parser.add_argument("--games", type=int, default=10, help="for each player; at least 2")
    parser.add_argument("--seconds", type=float, default=120, help="for each game")
    parser.add_argument("--first", type=int, default=1, help="the random seed of the first game")
    kinds = parser.add_mutually_exclusive_group()
    for kind, text in (("seeded", "start from bundled 39s"), ("hard", "hunt hard puzzles")):
        kinds.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind, help=text)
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
    measures = HARD_MEASURES if options.kind == "hard" else WALK_MEASURES
    return print_result(options.players, measures, games)


if __name__ == "__main__":
    main()

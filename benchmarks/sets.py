"""Big lists: streaming beside sort and comm, at ten times the size, spilling, and the ladder.

About five minutes in all, and 10 GB in the directory for temporary files.
"""

import argparse
import filecmp
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import CLUEHUNT, Targets, timed

LINES = 10_000_000
BYTEWISE = {"LC_ALL": "C"}
PEERS = {"union": ["sort", "-m", "-u"], "diff": ["comm", "-23"]}
DATA = Path(__file__).parent.parent / "tests/data"
SEEDS = DATA / "39s-thread-63.txt"
LADDER_SEEDS = DATA / "expected/near-38-floor35/input.txt"


def shell(*words: object) -> list[object]:
    """The command, with its last word as the file for its standard output."""
    return ["sh", "-c", 'out=$1; shift; exec "$@" > "$out"', "sh", words[-1], *words[:-1]]


def make_lists(folder: Path, lines: int) -> list[Path]:
    # In another process: a command's peak memory is never counted below that of its parent.
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(write_lists, folder, lines).result()


def write_lists(folder: Path, lines: int) -> list[Path]:
    """Two sorted lists with so many lines together. A third of their puzzles are in both.

    They are real 35s. To get enough, those are repeated with a rising number in the first cells,
    which are blank in nearly all; `--canonical` looks only at the order.
    """
    import numpy as np

    paths, rng = [folder / "a", folder / "b"], np.random.default_rng(35)
    source = folder / "35s"
    if not source.exists():
        timed([*CLUEHUNT, "minus", 4, SEEDS, "-o", source])
    rows = np.fromfile(source, np.uint8).reshape(-1, 85)
    rows = rows[(rows[:, :2] == ord(".")).all(axis=1)][: LINES // 4]
    puzzles = lines * 3 // 4
    with paths[0].open("wb") as a, paths[1].open("wb") as b:
        for copy, start in enumerate(range(0, puzzles, len(rows))):
            block = rows[: puzzles - start]
            block[:, :2] = [b".123456789"[digit] for digit in divmod(copy, 10)]
            block[:, 83] = ord("5") + np.count_nonzero(divmod(copy, 10))
            side = rng.integers(3, size=len(block))
            a.write(block[side != 0])
            b.write(block[side != 1])
    return paths


def streaming(targets: Targets, folder: Path) -> None:
    lists, ours, theirs = make_lists(folder, LINES), folder / "ours", folder / "theirs"
    for name, peer in PEERS.items():
        commands = shell(*CLUEHUNT, name, "--canonical", *lists, ours), shell(*peer, *lists, theirs)
        pairs = []
        for _ in range(5):  # In alternation, so that a drift in the machine's speed hits both.
            ours.unlink(missing_ok=True)
            theirs.unlink(missing_ok=True)
            pairs.append([timed(command, env=BYTEWISE).seconds for command in commands])
        own, other = map(statistics.median, zip(*pairs, strict=True))
        print(f"{name}, 10 million lines: {own:.2f} s; {' '.join(peer)}: {other:.2f} s")
        targets.holds(f"{name}: same output as {peer[0]}", filecmp.cmp(ours, theirs, shallow=False))
        targets.at_least(f"{name}: speed over {peer[0]}", other / own, 1, "x")
    ours.unlink()
    theirs.unlink()


def scaling(targets: Targets, folder: Path) -> None:
    """The output is thrown away: at this size, writing it would time the disk."""
    runs = {}
    for lines in (LINES, 10 * LINES):
        lists = make_lists(folder, lines)
        for name in PEERS:
            command = shell(*CLUEHUNT, name, "--canonical", *lists, "/dev/null")
            timings = sorted((timed(command) for _ in range(3)), key=lambda run: run.seconds)
            run = runs[name, lines] = timings[1]
            print(f"{name}, {lines:,} lines: {run.seconds:.2f} s, {run.megabytes:.1f} MB")
    for name in PEERS:
        small, large = runs[name, LINES], runs[name, 10 * LINES]
        targets.at_most(
            f"{name}: time at ten times the lines", large.seconds / small.seconds, 12, "x"
        )
        # Runs of one size differ by up to a megabyte.
        targets.at_most(f"{name}: more memory there", large.megabytes - small.megabytes, 1, " MB")


def spilling(targets: Targets, folder: Path) -> None:
    run = timed([*CLUEHUNT, "minus", 5, "--count", "--memory", "500M", "--tmp", folder, SEEDS])
    print(f"minus 5 on the 63: {run.seconds:.0f} s")
    targets.holds("minus 5 on the 63: the published 35,901,310", run.output == b"35901310\n")
    targets.at_most("minus 5 on the 63: memory under --memory 500M", run.megabytes, 700, " MB")


def compressed(targets: Targets, folder: Path) -> None:
    source, copy = folder / "35s.zst", folder / "copy.zst"
    timed([*CLUEHUNT, "minus", 4, SEEDS, "-o", source])
    lines = int(timed([*CLUEHUNT, "union", "--canonical", "--count", source]).output)
    print(f"the {lines:,} 35s of the 63, as zstd: {source.stat().st_size / lines:.1f} bytes each")
    for flags in (["--canonical"], ["--memory", "100M", "--tmp", folder]):
        run = timed([*CLUEHUNT, "union", *flags, source, "-o", copy])
        print(
            f"union {flags[0]}: {run.seconds / lines * 1e6:.2f} µs a line, {run.megabytes:.0f} MB"
        )
        targets.holds(f"union {flags[0]}: an equal copy", filecmp.cmp(source, copy, shallow=False))


def ladder(targets: Targets, folder: Path) -> None:
    directory, options = folder / "ladder", ["--passes", 1, "--no-twins", "--compress"]
    run = timed([*CLUEHUNT, "climb", directory, "--seed", LADDER_SEEDS, "--threads", 1, *options])
    print(f"one pass from eight 38s, one thread: {run.seconds:.1f} s")
    for path in sorted(directory.glob("*.zst")):
        lines = int(timed([*CLUEHUNT, "union", "--canonical", "--count", path]).output)
        print(f"  {path.name:<16}{lines:>10,} lines, {path.stat().st_size / lines:.1f} bytes each")
    minimal = [*directory.glob("??.zst"), *directory.glob("??.new.zst")]
    expected = LADDER_SEEDS.with_name("output.txt").read_bytes()
    targets.holds("the pass equals near", timed([*CLUEHUNT, "union", *minimal]).output == expected)


def main() -> None:
    parts = {part.__name__: part for part in (streaming, scaling, spilling, compressed, ladder)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    arguments, targets = parser.parse_args(), Targets()
    with tempfile.TemporaryDirectory() as folder:
        for name in [arguments.only] if arguments.only else parts:
            parts[name](targets, Path(folder))
    targets.exit()


if __name__ == "__main__":
    main()

"""Clustering on two cores: the published lists at {-5}, and long lists of 37s. A minute."""

import argparse
import shutil
import tempfile
from collections import Counter
from itertools import pairwise
from math import comb
from pathlib import Path

import numpy as np

import cluehunt
from timing import CLUEHUNT, TESTS, Targets, median_of, morphed, spread, timed, with_lists


def cluster(kind: str, *options: object) -> list[object]:
    return [*CLUEHUNT, "cluster", "--by", kind, "--threads", 2, *options]


def the_63(targets: Targets, source: Path, peer: str | None) -> None:
    puzzles = cluehunt.read(TESTS / "data/39s-thread-63.txt")
    ours = median_of(3, cluster("minus:5"), morphed(source, puzzles))
    targets.at_most(
        f"the 63 at {{-5}} take {ours.seconds:.2f} s; memory", ours.megabytes, 1000, " MB"
    )
    if not peer:
        print("subcanon is missing: put it on PATH, or name it with --subcanon")
        return
    subsets = cluehunt.minus(spread(puzzles, 3), 5)
    whole = timed([peer], morphed(source, subsets)).seconds / len(subsets) * 63 * comb(39, 5)
    name = f"over the peer's forms of all their subsets, {whole:.0f} s"
    targets.at_least(name, whole / ours.seconds, 50, "x")


def the_2650(targets: Targets, source: Path, lists: Path) -> None:
    puzzles, links = cluehunt.read(lists / "39s-published-2650.txt"), source.with_name("links")
    ours = timed(cluster("minus:5", "--links", links), morphed(source, puzzles))
    targets.at_most("the 2,650 at {-5}, with every link", ours.seconds, 600, " s")
    targets.at_most("the 2,650 at {-5}: memory", ours.megabytes, 4000, " MB")
    pairs = {tuple(line.split("\t")[:2]) for line in links.read_text().splitlines()[1:]}
    near = [found.minus for found in cluehunt.distance(*zip(*pairs, strict=True))]
    targets.holds(f"`distance` confirms all {len(pairs):,} links", max(near) <= 5)
    # Neighbours in a cluster's list are the likeliest to have been missed.
    rows = [line.split("\t") for line in ours.output.decode().splitlines()]
    others = {tuple(sorted((a[0], b[0]))) for a, b in pairwise(rows)} - pairs
    far = [found.minus for found in cluehunt.distance(*zip(*sorted(others)[::2], strict=True))]
    targets.holds(f"`distance` confirms {len(far):,} unlinked pairs", min(far) > 5)
    sizes = Counter(int(size) for _, size in {tuple(row[1:]) for row in rows})
    print("clusters by size:", dict(sorted(sizes.items())))


def growth(targets: Targets, source: Path, campaign: Path) -> None:
    found = cluehunt.export_campaign(campaign, clues=37)
    if len(found) < 100_000:
        raise SystemExit(f"{campaign} has only {len(found):,} 37s; hunt for a little longer")
    found = np.random.default_rng(37).permutation(found)
    for kind in ("minus:2", "twins"):
        few, many = (timed(cluster(kind), morphed(source, found[:n])) for n in (10_000, 100_000))
        name = f"{kind}: 100,000 37s ({many.seconds:.1f} s, {many.megabytes:.0f} MB)"
        targets.at_most(f"{name} over 10,000", many.seconds / few.seconds, 15, "x")


def main() -> None:
    parser = with_lists(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("campaign", type=Path, help="one with 100,000 37s, from a long hunt")
    parser.add_argument("--subcanon", default=shutil.which("subcanon"), metavar="PROGRAM")
    options, targets = parser.parse_args(), Targets()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "input"
        the_2650(targets, source, options.lists)
        growth(targets, source, options.campaign)
        # Last, since it makes this process large, and a child's peak memory starts at its parent's.
        the_63(targets, source, options.subcanon)
    targets.exit()


if __name__ == "__main__":
    main()

"""Adds a campaign's unpublished 39s to this folder, and writes the other files here again.

python finds/add.py CAMPAIGN published.txt
"""

import argparse
import subprocess
import sys
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import cluehunt

HERE = Path(__file__).parent
PUZZLES = HERE / "39s.txt"
POST = """\
Here are {count} minimal puzzles with 39 clues, in the canonical form of gridchecker.

None of them is a morph of any of the {published:,} published 39s. That is all that we claim: \
one more 39 is said to have been posted in 2025, and we have not seen it.

After each puzzle stands the least n for which {{-n,+n}} leads to a published 39.

[code]
{lines}
[/code]

They were found with cluehunt, by a best-first search through irreducible puzzles with few \
solutions. The folder "finds" of its source has each puzzle's lineage, and a certificate that it \
is minimal: for every clue, a second solution without that clue.
"""


def lineage_line(chain: Sequence[cluehunt.Ancestor]) -> str:
    """Returns a line of lineages.tsv, for a chain whose puzzles all lie as its last one does."""
    steps = [step_back(child, parent) for child, parent in pairwise(reversed(chain))]
    find, start = chain[-1], chain[0].move or "seed"
    return f"{find.puzzle}\t{find.found:%Y-%m-%d}\t{start}\t{' '.join(steps)}"


def step_back(child: cluehunt.Ancestor, parent: cluehunt.Ancestor) -> str:
    """Returns the row, column and digit of each cell to set, to turn `child` into `parent`."""
    changed = enumerate(zip(str(child.puzzle), str(parent.puzzle), strict=True))
    cells = "".join(f"{at // 9 + 1}{at % 9 + 1}{old}" for at, (new, old) in changed if new != old)
    return ("" if child.move == "walk" else f"{child.move}=") + cells.replace(".", "0")


def add_finds(campaign: Path, published: Path) -> None:
    found = cluehunt.export_campaign(campaign, clues=39)
    for puzzle in cluehunt.as_strings(cluehunt.diff(found, published, PUZZLES)):
        chain = cluehunt.trace_puzzle(campaign, puzzle, changes=True)
        with (HERE / "lineages.tsv").open("a") as lineages, PUZZLES.open("a") as puzzles:
            print(lineage_line(chain), file=lineages)
            print(puzzle, file=puzzles)


def write_distances_and_post(published: Path) -> None:
    puzzles, listed = cluehunt.as_strings(cluehunt.read(PUZZLES)), cluehunt.read(published)
    nearest = cluehunt.nearest(puzzles, listed)
    rows = list(zip(puzzles, nearest["minus"], nearest["neighbour_index"], strict=True))
    (HERE / "distances.tsv").write_text(text_of(f"{one}\t{n}\t{at + 1}" for one, n, at in rows))
    lines = text_of(f"{one} {n}" for one, n, _ in rows).rstrip()
    post = POST.format(count=len(puzzles), published=len(listed), lines=lines)
    (HERE / "post.txt").write_text(post)


def text_of(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("campaign", type=Path)
    parser.add_argument("published", type=Path, help="The list of the published 39s.")
    args = parser.parse_args()
    add_finds(args.campaign, args.published)
    write_distances_and_post(args.published)
    explain = ["check", "--explain", "--require=minimal", PUZZLES, "-o", HERE / "certificates.tsv"]
    subprocess.run([sys.executable, "-m", "cluehunt", *explain], check=True)


if __name__ == "__main__":
    main()

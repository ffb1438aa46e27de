"""The finds that the project publishes, and the script that adds to them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cluehunt
import reference
from campaigns import exported
from cluehunt import Verdict
from helpers import EXTRA, SEEDS, lines, needs_extra

FINDS = Path(__file__).parents[1] / "finds"
PUZZLES = (FINDS / "39s.txt").read_text().split()


def rows_of(name, folder=FINDS):
    """Returns the lines of a table as lists of fields. It must have a line for each find."""
    rows = [line.split("\t") for line in (folder / name).read_text().splitlines()]
    assert [row[0] for row in rows] == (folder / "39s.txt").read_text().split() != []
    return rows


def certifies(puzzle, certificate):
    """Says whether `certificate` has, for each clue, a grid that contradicts that clue alone."""
    entries = re.findall(r"r(\d)c(\d)=([1-9]{81})", certificate)
    grids = {int(row) * 9 + int(column) - 10: grid for row, column, grid in entries}
    clues = reference.clue_cells(puzzle)
    return list(grids) == clues and all(
        not reference.clashes(grid) and [at for at in clues if grid[at] != puzzle[at]] == [cell]
        for cell, grid in grids.items()
    )


def ancestors(puzzle, steps):
    """Returns the puzzle and all its ancestors, by the rule that the README gives."""
    chain = [puzzle]
    for step in steps.split():
        for row, column, digit in re.findall("(.)(.)(.)", step.rpartition("=")[2]):
            puzzle = reference.put(puzzle, int(row) * 9 + int(column) - 10, digit.replace("0", "."))
        chain.append(puzzle)
    return chain


def test_each_find_is_a_minimal_39_by_a_check_that_uses_none_of_cluehunt():
    for puzzle, *_, certificate in rows_of("certificates.tsv"):
        assert (len(reference.clue_cells(puzzle)), reference.count(puzzle, 2)) == (39, 1)
        assert certifies(puzzle, certificate)


def test_a_wrong_certificate_would_be_noticed():
    puzzle, *_, certificate = rows_of("certificates.tsv")[0]
    first, rest = certificate.split(",", 1)
    solution = next(iter(reference.solutions(puzzle)))
    clashing = first[:-2] + first[-1] * 2
    for wrong in (rest, f"{first[:5]}{solution},{rest}", f"{clashing},{rest}"):
        assert not certifies(puzzle, wrong)


def test_the_finds_are_canonical_and_differ():
    assert cluehunt.as_strings(cluehunt.union(PUZZLES)) == sorted(PUZZLES)


def test_each_lineage_leads_back_through_irreducible_puzzles():
    for puzzle, _day, start, steps in rows_of("lineages.tsv"):
        chain = ancestors(puzzle, steps)
        assert set(cluehunt.check(chain).tolist()) <= {Verdict.MINIMAL, Verdict.IRREDUCIBLE}
        assert (len(reference.clue_cells(chain[-1])) < 37) == (start == "random")


def test_the_post_has_every_find_with_its_distance():
    post = (FINDS / "post.txt").read_text()
    assert f"Here are {len(PUZZLES)} minimal" in post
    assert lines(*(f"{puzzle} {n}" for puzzle, n, _ in rows_of("distances.tsv"))) in post
    assert len(post) <= 60_000


def test_the_readme_counts_the_finds():
    assert f"[{len(PUZZLES)} minimal 39s" in (FINDS.parent / "README.md").read_text("utf-8")


@needs_extra
def test_no_find_is_published_and_each_has_its_distance():
    published = cluehunt.read(EXTRA / "lists/39s-published-2650.txt")
    assert not cluehunt.is_listed(PUZZLES, published).any()
    for puzzle, n, line in rows_of("distances.tsv"):
        assert cluehunt.distance(puzzle, published[int(line) - 1])[0][:2] == (int(n), int(n))


@pytest.fixture
def empty_folder(tmp_path):
    (folder := tmp_path / "finds").mkdir()
    shutil.copy(FINDS / "add.py", folder)
    (folder / "39s.txt").touch()
    return folder


def test_the_script_adds_each_unpublished_find_once(tmp_path, empty_folder):
    campaign, published = tmp_path / "campaign", tmp_path / "published.txt"
    cluehunt.write(published, SEEDS[:12])
    cluehunt.run_hunt(campaign, seeds=published, moves="39:2,twins", min_clues=39)
    for _ in range(2):
        subprocess.run([sys.executable, empty_folder / "add.py", campaign, published], check=True)
    assert [row[0] for row in rows_of("distances.tsv", empty_folder)] == exported(
        campaign, new=True
    )
    assert all(certifies(row[0], row[-1]) for row in rows_of("certificates.tsv", empty_folder))
    for puzzle, _day, start, steps in rows_of("lineages.tsv", empty_folder):
        traced = [str(one.puzzle) for one in cluehunt.trace_puzzle(campaign, puzzle)]
        assert cluehunt.as_strings(cluehunt.canon(ancestors(puzzle, steps))) == traced[::-1]
        assert start == "seed"

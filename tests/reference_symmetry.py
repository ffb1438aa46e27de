"""Symmetric patterns and automorphic puzzles, worked out slowly from their definitions.

A symmetry is a list of cell maps. Where the kernel morphs a puzzle until a standard map fits it,
this tries every conjugate of that map on the puzzle as it lies.
"""

from functools import cache
from itertools import combinations, permutations, product

import numpy as np

import cluehunt
import reference
from cluehunt.core.batch import as_batch, to_strings
from cluehunt.core.patterns import ALL_KINDS
from cluehunt.core.solving import list_solutions
from reference_walk import FEWEST_DENSE, SlowWalk, irreducible, size, solutions

HALF, QUARTER = (lambda r, c: (8 - r, 8 - c)), (lambda r, c: (c, 8 - r))
MIRROR, FLIP, DIAGONAL = (lambda r, c: (r, 8 - c)), (lambda r, c: (8 - r, c)), (lambda r, c: (c, r))
MAPS = {
    "half-turn": [HALF],
    "quarter-turn": [QUARTER],
    "mirror": [MIRROR],
    "diagonal": [DIAGONAL],
    "both-mirrors": [MIRROR, FLIP],
    "both-diagonals": [DIAGONAL, HALF],
    "full": [MIRROR, DIAGONAL],
    "sticks": [lambda r, c: (int("876345210"[r]), int("210543876"[c]))],
}
IMAGES = {
    kind: [[9 * r + c for r, c in (one(*divmod(cell, 9)) for cell in range(81))] for one in maps]
    for kind, maps in MAPS.items()
}
FIXED_DIGITS = {"half-turn": 1, "diagonal": 3, "sticks": 3}
MOST_ORBITS = 4


def shows(puzzle, kind):
    cells = set(reference.clue_cells(puzzle))
    return all({image[cell] for cell in cells} == cells for image in IMAGES[kind])


@cache
def conjugates(kind):
    """Every list of cell maps that some morph turns into those of the kind, as one array."""
    swaps = [(0, 1), (1, 2), (3, 4), (4, 5), (6, 7), (7, 8)]
    orders = [[{a: b, b: a}.get(line, line) for line in range(9)] for a, b in swaps]
    orders += [[3, 4, 5, 0, 1, 2, 6, 7, 8], [0, 1, 2, 6, 7, 8, 3, 4, 5]]
    cells = np.arange(81, dtype=np.uint8).reshape(9, 9)
    morphs = [cells.T.ravel(), *(cells[order].ravel() for order in orders)]  # Each undoes itself.
    found, fresh = set(), {np.array(IMAGES[kind], np.uint8).tobytes()}
    while fresh:
        found |= fresh
        maps = np.frombuffer(b"".join(fresh), np.uint8).reshape(len(fresh), -1, 81)
        fresh = {one.tobytes() for morph in morphs for one in morph[maps[..., morph]]} - found
    return np.frombuffer(b"".join(sorted(found)), np.uint8).reshape(len(found), -1, 81)


def fitting_maps(puzzle, kind):
    """The conjugates that leave the pattern as it is."""
    is_clue, maps = np.array([symbol != "." for symbol in puzzle]), conjugates(kind)
    return maps[(is_clue[maps] == is_clue).all(axis=(1, 2))].tolist()


def orbits_of(images):
    orbits = [frozenset([cell]) for cell in range(81)]
    for _ in range(4):
        orbits = [
            one.union(*(orbits[image[cell]] for image in images for cell in one)) for one in orbits
        ]
    return frozenset(orbits)


def unions(orbits, most):
    every = (combinations(orbits, count) for count in range(most + 1))
    cells = (frozenset().union(*some) for choices in every for some in choices)
    return [one for one in cells if len(one) <= most]


def orbit_move(puzzle, kind, minus, plus):
    """The minimal puzzles that differ from this one in whole orbits, as they lie."""
    clues, trials = set(reference.clue_cells(puzzle)), set()
    for orbits in set(map(orbits_of, fitting_maps(puzzle, kind))):
        for deleted in unions([one for one in orbits if one <= clues], minus):
            base = reference.without(puzzle, deleted)
            blank = [one for one in orbits if not one & (clues - deleted)]
            for added in unions(blank, plus - minus + len(deleted)):
                trials.update(fillings(base, added))
    return [one for one in irreducible(sorted(trials)) if cluehunt.count_solutions(one)[0] == 1]


def fillings(puzzle, cells):
    puzzles = [puzzle]
    for cell in cells:
        puzzles = [
            reference.put(one, cell, digit)
            for one in puzzles
            for digit in set(reference.DIGITS) - {one[peer] for peer in reference.PEERS[cell]}
        ]
    return puzzles


@cache
def renamings(fixed):
    """The ways to swap digits in pairs that leave so many of them alone, for `str.translate`."""
    swaps = (one for one in permutations(range(9)) if all(one[one[d]] == d for d in range(9)))
    kept = (one for one in swaps if sum(one[d] == d for d in range(9)) == fixed)
    return [str.maketrans(reference.DIGITS, "".join(str(d + 1) for d in one)) for one in kept]


def automorphisms(puzzle, kind):
    """Each automorphism of that kind, as a function from a puzzle to its image."""
    for [image], names in product(fitting_maps(puzzle, kind), renamings(FIXED_DIGITS[kind])):

        def morph(one, image=image, names=names):
            return "".join([one[cell] for cell in image]).translate(names)

        if morph(puzzle) == puzzle:
            yield morph


def overlay(first, second):
    return "".join(b if a == "." else a for a, b in zip(first, second, strict=True))


def with_an_orbit(puzzle, morph, barred):
    """The irreducible puzzles that have one more orbit of clues from an automorphic solution."""
    grids = [
        one for one in to_strings(list_solutions(as_batch(puzzle), 10**6)) if morph(one) == one
    ]
    blanks = set(range(81)) - set(reference.clue_cells(puzzle))
    clues = {(cell, grid[cell]) for grid in grids for cell in blanks} - barred
    singles = (reference.put("." * 81, *clue) for clue in clues)
    return irreducible(sorted({overlay(puzzle, overlay(one, morph(one))) for one in singles}))


def symmetric_neighbours(puzzle, morph):
    singles = (reference.only(puzzle, [cell]) for cell in reference.clue_cells(puzzle))
    orbits = (reference.clue_cells(overlay(one, morph(one))) for one in singles)
    level = {puzzle, *(reference.without(puzzle, cells) for cells in orbits)}
    found = set(level)
    for _ in range(MOST_ORBITS if size(puzzle) >= FEWEST_DENSE else 2):
        level = {new for one in level for new in with_an_orbit(one, morph, set(enumerate(puzzle)))}
        found |= level
    return sorted(found)


def symmetric_twins(puzzle, morph):
    cells = reference.clue_cells(puzzle)
    grid = next(one for one in solutions(puzzle) if morph(one) == one)
    twins = {reference.only(one, cells) for one in solutions(reference.without(grid, cells))}
    return irreducible(sorted(twin for twin in twins if morph(twin) == twin))


class SlowSymmetricWalk(SlowWalk):
    """The same walk with the other step."""

    def results(self, node, fewest_clues):
        for morph in automorphisms(node.puzzle, ALL_KINDS[self.rule.kind]):
            yield from ((one, 0, False) for one in symmetric_neighbours(node.puzzle, morph))
            if not node.is_twin and self.height(node) >= self.rule.twins_from:
                twins = symmetric_twins(node.puzzle, morph)
                yield from ((one, self.rule.twin_bonus, True) for one in twins)

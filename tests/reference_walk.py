"""The walk, written slowly and plainly: lists in place of queues, and a set in place of the filter.

It takes the neighbours at {-1,+any} from the kernel, which tests/moves/test_near_multi.py checks.
Twins and near twins are worked out here from their definitions, with the solver.
"""

import math
from dataclasses import dataclass

import numpy as np

import cluehunt
import reference
from cluehunt._kernel import CancelToken
from cluehunt.core.batch import as_batch, to_strings
from cluehunt.core.solving import list_solutions
from cluehunt.moves.wanted import wanted_from
from cluehunt.system.variant import kernel

MOST_TWINS, MOST_CHANGED, FEWEST_DENSE = 10_000, 11, 31


@dataclass
class Node:
    puzzle: str
    solutions: int
    is_twin: bool
    parent: str | None
    merit: np.float32
    born: int
    is_waiting: bool = True


def size(puzzle):
    return 81 - puzzle.count(".")


def solutions(puzzle, forbid=()):
    return to_strings(list_solutions(as_batch(puzzle), MOST_TWINS + 2, forbid))


def witnesses(puzzle, cell):
    return solutions(reference.without(puzzle, [cell]), [(cell, int(puzzle[cell]))])


def irreducible(puzzles):
    verdicts = cluehunt.check(puzzles, threads=1).tolist() if puzzles else []
    good = cluehunt.Verdict.MINIMAL, cluehunt.Verdict.IRREDUCIBLE
    return [one for one, verdict in zip(puzzles, verdicts, strict=True) if verdict in good]


def blank_part(puzzle):
    """The digits that the least solution has in the blank cells."""
    return reference.without(min(solutions(puzzle)), reference.clue_cells(puzzle))


def twins(puzzle):
    grids, cells = solutions(blank_part(puzzle)), reference.clue_cells(puzzle)
    if len(grids) > MOST_TWINS + 1:
        return []
    return irreducible(sorted({reference.only(grid, cells) for grid in grids} - {puzzle}))


def near_twins(puzzle):
    rest, cells = blank_part(puzzle), reference.clue_cells(puzzle)
    grids = [grid for cell in reference.clue_cells(rest) for grid in witnesses(rest, cell)]
    if len(cells) < 34 or len(grids) + len(solutions(rest)) > MOST_TWINS:
        return []
    close = [grid for grid in grids if sum(grid[at] != puzzle[at] for at in cells) <= MOST_CHANGED]
    return irreducible([reference.only(grid, cells) for grid in close])


def neighbours(puzzle, fewest_clues, most_solutions):
    is_dense, wanted = size(puzzle) >= FEWEST_DENSE, wanted_from(fewest_clues, most_solutions)
    plus = np.array([81 if is_dense else 2], np.uint8)
    (found, _, _), _ = kernel().step(as_batch(puzzle), CancelToken(), plus, wanted, 1 << 30)
    return to_strings(found)


class SlowWalk:
    """`stepped_on` holds the puzzles of other walks. Minimal puzzles of `min_clues` are finds."""

    def __init__(self, steering, roots, level, stepped_on, min_clues):
        self.rule, self.level, self.min_clues = steering, level, min_clues
        self.stepped_on, self.path, self.finds = set(stepped_on), [], {}
        self.nodes = {
            one: Node(one, len(solutions(one)), False, None, np.float32(size(one)), 0)
            for one in roots
        }

    def height(self, node):
        return size(node.puzzle) - self.rule.penalties()[node.solutions - 1]

    def best(self):
        """The waiting node with the most merit, and of several the one that came last."""
        waiting = [node for node in reversed(self.nodes.values()) if node.is_waiting]
        fresh = [node for node in waiting if node.puzzle not in self.stepped_on]
        return max(fresh, key=lambda node: node.merit, default=None)

    def walk(self, steps):
        for _ in range(steps):
            if node := self.best():
                self.step_on(node)

    def step_on(self, node):
        node.is_waiting, least = False, self.level - self.rule.margin
        for child in self.children(node, min(math.floor(least), self.min_clues)):
            is_find = size(child.puzzle) >= (self.min_clues if child.solutions == 1 else 40)
            if is_find:
                self.finds.setdefault(child.puzzle, node.puzzle)
            if self.height(child) >= least:
                self.queue(child)
        self.path.append(node.puzzle)
        inertia = 5 if self.level < 33 else 100
        self.level += (self.height(node) - self.level) / inertia
        self.level = min(self.level, self.rule.highest_level)

    def queue(self, child):
        if known := self.nodes.get(child.puzzle):
            known.merit -= np.float32(self.rule.repeat_penalty)
        elif child.puzzle not in self.stepped_on:
            self.nodes[child.puzzle] = child

    def results(self, node, fewest_clues):
        """Yields each result as it lies, with its bonus and whether it is a twin."""
        rule, height = self.rule, self.height(node)
        for result in neighbours(node.puzzle, fewest_clues, rule.most_solutions):
            yield result, 0, False
        if not node.is_twin and height >= rule.twins_from:
            yield from ((one, rule.twin_bonus, True) for one in twins(node.puzzle))
            if height >= rule.near_twins_from:
                yield from ((one, rule.twin_bonus, False) for one in near_twins(node.puzzle))

    def children(self, node, fewest_clues):
        """Each form once, with its best merit, in the order of their text."""
        children = []
        for result, bonus, is_twin in self.results(node, fewest_clues):
            [form], count = to_strings(cluehunt.canon(result)), len(solutions(result))
            if form != node.puzzle and count <= self.rule.most_solutions:
                child = Node(form, count, is_twin, node.puzzle, np.float32(0), len(self.path))
                merit = self.height(child) + bonus
                child.merit = np.float32(merit if "9" in form else merit + self.rule.digit_bonus)
                children.append(child)
        children.sort(key=lambda child: (child.puzzle, child.merit, child.is_twin))
        return {child.puzzle: child for child in children}.values()

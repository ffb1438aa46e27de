"""The rules of the walk for a high hunt with a symmetry, which steps among automorphic puzzles.

The ordinary walk does not come near puzzles with a symmetric pattern. In an automorphic puzzle the
digits have the symmetry too, once they are renamed, so a clue is needed exactly when its image is.
That halves the conditions for being minimal, and makes large puzzles far less rare. A unique puzzle
can have three kinds of automorphism of order two, and each has a rule here. The hunt's other moves,
mostly twins, add the symmetric finds that are not automorphic.

These rules keep the name "walk", because a campaign has one symmetry for life.
docs/how-it-works/figures.md says what they find.
"""

from dataclasses import dataclass

import numpy as np

from cluehunt._kernel import CancelToken
from cluehunt.core.batch import Batch
from cluehunt.core.patterns import ALL_KINDS
from cluehunt.core.symmetry import canon
from cluehunt.errors import InputError
from cluehunt.hunt.strategies.walk.rule import RANDOM_TRIES, WalkRule
from cluehunt.moves.walk import Tree
from cluehunt.system.variant import kernel

_NO_AUTOMORPHISM = "no unique puzzle is its own mirror image with the digits renamed"
_WHY_NOT = {
    "mirror": _NO_AUTOMORPHISM,
    "both-mirrors": _NO_AUTOMORPHISM,
    "full": _NO_AUTOMORPHISM,
    "quarter-turn": "those with a quarter turn are a tiny part of what half-turn searches",
    "both-diagonals": "those with both diagonals are a tiny part of what diagonal searches",
}


@dataclass(frozen=True)
class SymmetricRule(WalkRule):
    """The constants that the three symmetric walks share. `Steering` and `WalkRule` define them.

    A step deletes one orbit (a cell with its image) or none, and adds up to four orbits, or up to
    two below 31 clues. A result must be irreducible and have an automorphic solution. A step takes
    only automorphic twins, and no near twins.

    Since a step moves two clues at once, its puzzles have more solutions and lie further apart than
    those of the ordinary walk. So `most_solutions` and `margin` are larger.
    """

    penalty: float = 0.6
    most_solutions: int = 64
    margin: float = 1.5
    highest_level: float = 36
    twins_from: float = 30
    most_nodes: int = 65_536

    # The search space is small and 38s are few, so a walk is judged over more steps.
    least_steps: int = 60_000
    window: int = 100_000

    def random_start(self, seed: int) -> Batch:
        """Returns a batch of one random automorphic puzzle: the highest of `RANDOM_TRIES` tries.

        The puzzle may have several solutions.
        """
        puzzles = kernel().random_automorphic(CancelToken(), seed, 0, RANDOM_TRIES, self.kind)
        forms = canon(puzzles, threads=1)
        return forms[[np.argmax(self.heights(Tree.of_roots(forms).nodes))]]


class HalfTurnRule(SymmetricRule):
    """The half turn: each cell goes to the opposite cell, and one digit maps to itself."""

    kind = ALL_KINDS.index("half-turn")


class DiagonalRule(SymmetricRule):
    """The diagonal reflection: rows and columns swap, and three digits map to themselves."""

    kind = ALL_KINDS.index("diagonal")


class SticksRule(SymmetricRule):
    """Two bands swap, and so do two columns of each stack. Three digits map to themselves."""

    kind = ALL_KINDS.index("sticks")


def symmetric_rule(symmetry: str) -> SymmetricRule:
    """Returns the rule for `symmetry`. Raises `InputError`, with the reason, if it has none."""
    rules = {ALL_KINDS[rule.kind]: rule for rule in (HalfTurnRule, DiagonalRule, SticksRule)}
    if symmetry not in rules:
        cause = f"a high hunt walks among automorphic puzzles, and {_WHY_NOT[symmetry]}"
        raise InputError(f"`symmetry` {symmetry}: {cause}; choose from: {', '.join(rules)}")
    return rules[symmetry]()

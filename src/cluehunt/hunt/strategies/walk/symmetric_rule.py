"""The rule of the walk among automorphic puzzles, which a high hunt with a symmetry takes.

docs/symmetry.md says why those are worth a walk of their own, and what it finds.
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
    """A step moves two clues at once, so its puzzles have more solutions, and lie further apart."""

    penalty: float = 0.6
    most_solutions: int = 64
    margin: float = 1.5
    highest_level: float = 36
    twins_from: float = 30
    most_nodes: int = 65_536

    # The ground is small and 38s are few, so a walk is judged over more steps.
    youth: int = 60_000
    window: int = 100_000

    def random_start(self, seed: int) -> Batch:
        puzzles = kernel().random_automorphic(CancelToken(), seed, 0, RANDOM_TRIES, self.kind)
        forms = canon(puzzles, threads=1)
        return forms[[np.argmax(self.heights(Tree.of_roots(forms).nodes))]]


class HalfTurnRule(SymmetricRule):
    """Each cell goes to the opposite one, and one digit keeps its name."""

    kind = ALL_KINDS.index("half-turn")


class DiagonalRule(SymmetricRule):
    """Rows and columns swap, and three digits keep their names."""

    kind = ALL_KINDS.index("diagonal")


class SticksRule(SymmetricRule):
    """Two bands swap, and so do two columns of each stack. Three digits keep their names."""

    kind = ALL_KINDS.index("sticks")


def symmetric_rule(symmetry: str) -> SymmetricRule:
    """Returns the rule for a symmetry, or refuses it with the reason."""
    rules = {ALL_KINDS[rule.kind]: rule for rule in (HalfTurnRule, DiagonalRule, SticksRule)}
    if symmetry not in rules:
        cause = f"a high hunt walks among automorphic puzzles, and {_WHY_NOT[symmetry]}"
        raise InputError(f"`symmetry` {symmetry}: {cause}; choose from: {', '.join(rules)}")
    return rules[symmetry]()

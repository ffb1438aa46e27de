"""Morphs a lineage into one orientation, and names the clues that each step deleted and added.

A campaign stores only canonical forms, which do not show how a puzzle lined up with its parent. So
the alignment is worked out again, from the last puzzle back to the first. If a parent is a twin of
its child, it is morphed so that the blank cells of both have the same solution. Any other parent is
morphed so that it shares as many clues with its child as it can.
"""

from itertools import pairwise

import numpy as np

from cluehunt.clusters.distances import align
from cluehunt.core.batch import Batch, cell_name, join, pack
from cluehunt.core.patterns import canonical_patterns
from cluehunt.core.solving import list_solutions
from cluehunt.core.symmetry import forms_and_codes
from cluehunt.core.transforms import apply_codes, inverse_codes

# The bounds on the distance between a parent and its child, which are tried in turn. Most steps
# change a clue or two, and a tight bound finds those alignments far sooner.
_BOUNDS = 2, 6, 81


def with_changes(lineage: Batch) -> tuple[Batch, list[str]]:
    """Returns `lineage` morphed to line up with its last puzzle, and each step's change.

    There is one change for each puzzle but the first. A change is text such as "-r4c2 +r6c1=3", or
    for a pair of twins "twin -r1c1 -r1c2 ... +r1c1=2 +r1c2=1 ...".
    """
    laid, are_twins = [lineage[-1:]], []
    for parent in lineage[-2::-1, None]:
        twin = _as_twin_of(parent, laid[-1])
        laid.append(_nearest_morph(parent, laid[-1]) if twin is None else twin)
        are_twins.append(twin is not None)
    puzzles = join(reversed(laid))
    steps = zip(pairwise(puzzles), reversed(are_twins), strict=True)
    return puzzles, [_text(*pair, is_twin) for pair, is_twin in steps]


def _nearest_morph(parent: Batch, child: Batch) -> Batch:
    alignments = (align(child, parent, bound, 1, 1) for bound in _BOUNDS)
    return apply_codes(parent, next(one.codes for one in alignments if one.close[0]))


def _as_twin_of(parent: Batch, child: Batch) -> Batch | None:
    """Returns the morph of `parent` that is a twin of `child`, or None if there is none.

    Twins can fill their blank cells in the same ways. So it takes one solution of `parent` with the
    clue cells left empty, and looks for a morph of that among the solutions of `child`, emptied
    likewise. The transform between the two also lines `parent` up with `child`.
    """
    if not np.array_equal(*canonical_patterns(join([parent, child]), 1)):
        return None
    [form], from_parent = forms_and_codes(list_solutions(parent, 1) - parent, "subcanon", 1)
    forms, from_child = forms_and_codes(list_solutions(child, None) - child, "subcanon", 1)
    matches = from_child[pack(forms) == pack(form[None])]
    if not len(matches):
        return None
    return apply_codes(apply_codes(parent, from_parent), inverse_codes(matches[:1]))


def _text(before: Batch, after: Batch, is_twin: bool) -> str:
    changed = np.flatnonzero(before != after).tolist()
    deleted = [f"-{cell_name(cell)}" for cell in changed if before[cell]]
    added = [f"+{cell_name(cell)}={after[cell]}" for cell in changed if after[cell]]
    return " ".join([*(["twin"] if is_twin else []), *deleted, *added])

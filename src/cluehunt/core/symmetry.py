"""Finds canonical forms and counts automorphisms.

A canonical form is the one morph that stands for all the morphs of a puzzle.
docs/reference/vocabulary.md defines the forms.
"""

import numpy as np
from numpy.typing import NDArray

from cluehunt._kernel import CancelToken
from cluehunt.arguments import checked
from cluehunt.core.batch import MARK, Batch, Puzzles, as_batch, as_marked, as_puzzle_array
from cluehunt.core.solving import require_unique
from cluehunt.core.transforms import Codes, Transform, apply_codes, from_codes
from cluehunt.errors import InputError
from cluehunt.system.parallel import map_slices
from cluehunt.system.variant import kernel

# Each form's number in the kernel. "pattern" has the same number as "patminlex", because the clues
# of the patminlex form lie in the canonical pattern.
FORMS = {"subcanon": 0, "minlex": 1, "patminlex": 2, "solution": 3, "pattern": 2}

_CELLS = np.arange(81, dtype=np.uint8)
# A fixed solved grid, which supplies digits that do not clash for any pattern.
SOME_GRID = (_CELLS // 9 * 3 + _CELLS // 27 + _CELLS) % 9 + 1


@checked
def canon(puzzles: Puzzles, form: str = "subcanon", *, threads: int | None = None) -> Batch:
    """Returns a batch with the canonical form of each puzzle, in the order given.

    A morph of a puzzle comes from transposing it, reordering its bands, its stacks and the lines
    within them, and relabelling its digits. Two puzzles are morphs of each other exactly when they
    have the same canonical form. `form` says which morph is chosen. Morphs are compared as strings
    of 81 cells, with 0 for a blank and the digits renamed 1, 2, 3... as they first appear.

    - "subcanon" minimises the clue counts of the top band's nine three-cell segments, and then the
      string. It is the form of Mladen Dobrichev's gridchecker, and the one that cluehunt stores.
    - "minlex" minimises the string.
    - "patminlex" minimises the pattern, read as 0 for a blank and 1 for a clue, and then the
      string.
    - "solution" has the minlex grid as its solution, with that grid's digits, and then minimises
      the string.
    - "pattern" gives only the least pattern, with 1 for each clue. For this form, a puzzle may be a
      bare pattern, with `x` for each clue.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    Raises `PuzzleError` if the form is "solution" and a puzzle is not unique. Raises `InputError`
    if the form is unknown, or if a puzzle is malformed or has clues that clash.
    """
    batch = with_digits(as_marked(puzzles)) if form == "pattern" else as_batch(puzzles)
    return as_puzzle_array(forms_of(batch, form, threads))


@checked
def canon_transforms(
    puzzles: Puzzles, form: str = "subcanon", *, threads: int | None = None
) -> list[Transform]:
    """Returns a list with a `Transform` for each puzzle that takes it to its canonical form.

    The arguments and the errors are those of `canon`, except that bare patterns are not accepted.
    For the form "pattern", the transform moves the clues onto the canonical pattern.
    """
    return from_codes(canon_codes(as_batch(puzzles), form, threads))


@checked
def automorphisms(puzzles: Puzzles, *, threads: int | None = None) -> NDArray[np.uint32]:
    """Returns an array with the number of automorphisms of each puzzle.

    An automorphism is one of the 3,359,232 rearrangements of the cells that keep Sudoku's rules,
    which gives the same puzzle back after some relabelling of the digits. The identity counts, so
    most puzzles have 1.

    `puzzles` is one puzzle or many, as `as_batch` takes them, and `threads` defaults to all cores.
    Raises `InputError` if a puzzle is malformed or has clues that clash.
    """
    return map_slices(kernel().automorphisms, as_batch(puzzles), threads)


# The functions below take a batch that has been checked.


def with_digits(marked: Batch) -> Batch:
    """Replaces each row that has a `MARK` with a puzzle of the same pattern, for the kernel."""
    return np.where((marked == MARK).any(axis=1)[:, None], (marked != 0) * SOME_GRID, marked)


def forms_of(batch: Batch, form: str, threads: int | None) -> Batch:
    """Does the work of `canon`, for a batch that has been checked."""
    number = _form_number(batch, form, threads)
    forms = map_slices(lambda part, cancel: kernel().canon(part, cancel, number), batch, threads)
    return forms.clip(max=1) if form == "pattern" else forms


def canon_codes(batch: Batch, form: str, threads: int | None) -> Codes:
    """Returns the transforms of `canon_transforms` as an array of codes, which is far quicker."""
    number = _form_number(batch, form, threads)
    return map_slices(lambda part, stop: kernel().transforms(part, stop, number), batch, threads)


def forms_and_codes(batch: Batch, form: str, threads: int | None) -> tuple[Batch, Codes]:
    """Returns each puzzle's canonical form, and the code of a transform that leads to it."""
    codes = canon_codes(batch, form, threads)
    # For the form "solution", asking the kernel would solve each puzzle a second time. For any
    # other form, the kernel is quicker than applying the transforms in NumPy.
    forms = apply_codes(batch, codes) if form == "solution" else forms_of(batch, form, threads)
    return forms, codes


def subcanon(batch: Batch, cancel: CancelToken) -> Batch:
    """Returns the subcanon forms. It starts no threads, so moves can call it on their workers."""
    return kernel().canon(batch, cancel, FORMS["subcanon"])


def _form_number(batch: Batch, form: str, threads: int | None) -> int:
    """Returns the kernel's number for `form`, after checking that every puzzle has such a form."""
    if form not in FORMS:
        raise InputError(f"there is no form {form!r}; choose from: {', '.join(FORMS)}")
    if form == "solution":
        require_unique(batch, "a puzzle in solution form", threads)
    return FORMS[form]

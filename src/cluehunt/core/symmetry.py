"""Canonical forms: one string for all the morphs of a puzzle. docs/vocabulary.md defines them."""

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

# Each form's number in the kernel. `pattern` shares that of `patminlex`, whose clues lie in the
# smallest pattern.
FORMS = {"subcanon": 0, "minlex": 1, "patminlex": 2, "solution": 3, "pattern": 2}

_CELLS = np.arange(81, dtype=np.uint8)
SOME_GRID = (_CELLS // 9 * 3 + _CELLS // 27 + _CELLS) % 9 + 1


@checked
def canon(puzzles: Puzzles, form: str = "subcanon", *, threads: int | None = None) -> Batch:
    """The canonical form of each puzzle, in order. A `pattern` has 1 for each clue.

    For that form, a pattern with `x` for its clues will do for a puzzle.
    """
    batch = with_digits(as_marked(puzzles)) if form == "pattern" else as_batch(puzzles)
    return as_puzzle_array(forms_of(batch, form, threads))


@checked
def canon_transforms(
    puzzles: Puzzles, form: str = "subcanon", *, threads: int | None = None
) -> list[Transform]:
    """For each puzzle, a transform that takes it to its canonical form."""
    return from_codes(canon_codes(as_batch(puzzles), form, threads))


@checked
def automorphisms(puzzles: Puzzles, *, threads: int | None = None) -> NDArray[np.uint32]:
    """For each puzzle, the number of cell maps that, with a relabelling, give it back."""
    return map_slices(kernel().automorphisms, as_batch(puzzles), threads)


# The functions below take a batch that has been checked.


def with_digits(marked: Batch) -> Batch:
    """Turns each row that has a `MARK` into some puzzle with that pattern, for the kernel."""
    return np.where((marked == MARK).any(axis=1)[:, None], (marked != 0) * SOME_GRID, marked)


def forms_of(batch: Batch, form: str, threads: int | None) -> Batch:
    """As `canon`."""
    number = _form_number(batch, form, threads)
    forms = map_slices(lambda part, cancel: kernel().canon(part, cancel, number), batch, threads)
    return forms.clip(max=1) if form == "pattern" else forms


def canon_codes(batch: Batch, form: str, threads: int | None) -> Codes:
    """As `canon_transforms`, but as one array, which is far quicker to make."""
    number = _form_number(batch, form, threads)
    return map_slices(lambda part, stop: kernel().transforms(part, stop, number), batch, threads)


def forms_and_codes(batch: Batch, form: str, threads: int | None) -> tuple[Batch, Codes]:
    """Each puzzle's form, and the transform that leads to it."""
    codes = canon_codes(batch, form, threads)
    # The solution form would solve each puzzle again. The kernel finds any other form sooner than
    # NumPy applies a transform.
    forms = apply_codes(batch, codes) if form == "solution" else forms_of(batch, form, threads)
    return forms, codes


def subcanon(batch: Batch, cancel: CancelToken) -> Batch:
    """The subcanon forms, found on the calling thread. It is for moves, which run on workers."""
    return kernel().canon(batch, cancel, FORMS["subcanon"])


def _form_number(batch: Batch, form: str, threads: int | None) -> int:
    """The kernel's number for the form, after checking that every puzzle has such a form."""
    if form not in FORMS:
        raise InputError(f"there is no form {form!r}; choose from: {', '.join(FORMS)}")
    if form == "solution":
        require_unique(batch, "a puzzle in solution form", threads)
    return FORMS[form]

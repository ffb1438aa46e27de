"""Canonical forms: one string for all the morphs of a puzzle."""

from cluehunt.batch import Batch, Puzzles, as_batch
from cluehunt.errors import InputError
from cluehunt.machine import kernel, map_slices

FORMS = ("subcanon",)


def canon(puzzles: Puzzles, form: str = "subcanon", *, threads: int | None = None) -> Batch:
    """The canonical form of each puzzle, in order."""
    if form not in FORMS:
        raise InputError(f"there is no form {form!r}; choose from: {', '.join(FORMS)}")
    return map_slices(kernel().subcanon, as_batch(puzzles), threads)

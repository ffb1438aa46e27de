"""How a version of the schema describes what it changes.

The description is data, not a procedure, because it is used in two ways. A hunt applies it to the
file. A reader must not write, so it turns the same description into temporary views.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias


@dataclass(frozen=True)
class Change:
    """The step from one version to the next.

    A table or a column that is in neither `rows` nor `values` keeps its contents. If it is new,
    then it is empty or holds its default, and that must be true of an older campaign.
    """

    statements: Sequence[str]  # They create, alter and drop tables.
    # For a table whose rows are all replaced: a query that gives them. It reads the tables of the
    # version before, and writes them as `old.puzzles`, `old.known` and so on.
    rows: Mapping[str, str] = field(default_factory=dict)
    # For a table that keeps its rows: an expression for each column that gets new values.
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    erases_a_secret: bool = False  # If so, no copy of the old rows may stay in the file.


class OldCampaign(NamedTuple):
    """What a version may look at to describe its change."""

    directory: Path
    # Runs a query on the `old.` tables. Readers do this at each opening, so it must be quick.
    query: Callable[[str], list[Any]]


Version: TypeAlias = Callable[[OldCampaign], Change]

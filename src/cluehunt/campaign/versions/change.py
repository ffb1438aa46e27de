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
    """The step from one version of the schema to the next.

    A table or a column that is named in neither `rows` nor `values` keeps its contents. A new table
    that is not named there stays empty, and a new column holds its default, so those contents must
    be correct for every older campaign.
    """

    statements: Sequence[str]  # SQL statements that create, alter and drop tables.
    # Maps each table whose rows are all replaced to a query for its new rows. The query reads the
    # tables of the previous version, under the names `old.puzzles`, `old.known` and so on.
    rows: Mapping[str, str] = field(default_factory=dict)
    # Maps each table that is updated in place to an SQL expression for each column that changes.
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # Whether the old rows may hold a secret. If so, no copy of them may stay in the file.
    erases_a_secret: bool = False


class OldCampaign(NamedTuple):
    """What a version may look at to describe its change."""

    directory: Path
    # Runs a query on the `old.` tables, and returns its rows. A reader of an old campaign repeats
    # these queries each time that it opens the file, so they must be quick.
    query: Callable[[str], list[Any]]


Version: TypeAlias = Callable[[OldCampaign], Change]

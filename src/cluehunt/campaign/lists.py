"""The named lists that a campaign has been given, and the standings that follow from them.

A list never changes a puzzle's origin, so it can be removed again and leave no trace. The column
`puzzles.standing` is only a cache of what the lists say. Code that adds a list must call
`settle_standings` in the same transaction. `remove_list` calls it itself.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count, zip_longest

from cluehunt.campaign import trust
from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.names import printable
from cluehunt.campaign.schema import ListKind, Standing, holds, standing_of
from cluehunt.campaign.store import Store, unpacked
from cluehunt.core.batch import clue_counts
from cluehunt.core.wording import counted

# Two different lists that are given under one name become "published.txt" and "published.txt#2".
_NUMBER = re.compile(r"#\d+$")


@dataclass(frozen=True)
class CampaignList:
    """A list of puzzles that a campaign has been given, as `campaign_lists` returns it.

    `name` is usually the name of the list's file, and `kind` is "seed", "known" or "searched".
    `puzzles` is the number of puzzles in the list, where morphs of one puzzle count once. For a
    searched list, `searched` names the moves that someone has run on it. Otherwise it is None.
    """

    name: str
    kind: str
    puzzles: int
    searched: str | None = None


@dataclass(frozen=True)
class KnownList:
    """A known or searched list, as a campaign's `Status` shows it.

    `name` is usually the name of the list's file, and `puzzles` is the number of puzzles in it. For
    a searched list, `searched` names the moves that someone has run on it. Otherwise it is None.
    """

    name: str
    puzzles: int
    searched: str | None


@dataclass(frozen=True)
class NewList:
    """A list that is to be added."""

    name: str
    kind: ListKind
    moves: str  # The moves of a searched list, as the user wrote them. Empty for other kinds.
    read_keys: Callable[[], Iterable[bytes]]  # Gives each key once, in ascending order.
    claims: Iterable[tuple[bytes, str]] = ()  # Each is a key, and a move that has been run on it.
    files: str | None = None  # See `known_lists`.

    def without_claims(self) -> "NewList":
        """Returns a plain known list with the same name and puzzles, and no searched moves."""
        files = self.files and json.dumps([[*file[:2], None] for file in json.loads(self.files)])
        return NewList(self.name, ListKind.KNOWN, "", self.read_keys, files=files)


@dataclass
class LostFinds:
    """The finds that have stopped being new. One find may be held by several of the lists."""

    count: int = 0
    by_list: Counter[tuple[str, str]] = field(default_factory=Counter)  # By kind and name.

    def add(self, other: "LostFinds") -> None:
        self.count += other.count
        self.by_list += other.by_list

    def __str__(self) -> str:
        finds = counted(self.count, "find stops", "finds stop")
        causes = (
            f"the {kind} list {name!r} holds {count:,}"
            for (kind, name), count in self.by_list.most_common()
        )
        return f"{finds} being new: {'; '.join(causes)}"


def all_lists(store: Store) -> dict[int, CampaignList]:
    """Returns the lists by their ids, in the order in which they were added."""
    rows = store.sql("SELECT id, name, kind, puzzles, moves FROM named_lists ORDER BY id")
    with as_damage("its lists cannot be read"):
        return {
            id_: CampaignList(printable(str(name)), ListKind(kind).value, int(size), moves or None)
            for id_, name, kind, size, moves in rows
        }


def known_lists(store: Store) -> list[KnownList]:
    """Returns the known and the searched lists.

    A list that comes from before version 4 is the union of several files. Its column `files` has
    their names, sizes and moves as JSON, and they are returned in its place.
    """
    query = f"SELECT name, puzzles, moves, files FROM named_lists WHERE kind != '{ListKind.SEED}'"
    with as_damage("its lists cannot be read"):
        lists = {
            KnownList(str(name), int(size), moves or None)
            for *whole, files in store.sql(query)
            for name, size, moves in ([whole] if files is None else json.loads(files))
        }
        return sorted(lists, key=lambda one: (one.name, one.searched or "", one.puzzles))


def sizes_in_list(store: Store, id_: int) -> dict[int, int]:
    """Returns how many puzzles of each size a list holds. This reads the whole list."""
    clues = "length(replace(hex(key), '0', ''))"
    query = f"SELECT {clues}, count(*) FROM listed WHERE list = ? GROUP BY 1"
    return dict(chain.from_iterable(store.scan(query, id_)))


def keys_of_list(store: Store, id_: int, table: str = "listed") -> Iterator[bytes]:
    rows = store.scan(f"SELECT key FROM {table} WHERE list = ? ORDER BY key", id_)
    return (key for (key,) in chain.from_iterable(rows))


def has_list(store: Store, new: NewList) -> bool:
    """Returns whether a list was given before with the same name, kind, moves and puzzles."""
    label = _NUMBER.sub("", printable(new.name)), new.kind, new.moves
    return any(
        (_NUMBER.sub("", one.name), one.kind, one.searched or "") == label
        and all(a == b for a, b in zip_longest(keys_of_list(store, id_), new.read_keys()))
        for id_, one in all_lists(store).items()
    )


# The functions below belong inside a transaction.


def add_list(store: Store, new: NewList) -> int | None:
    """Adds a list and returns its id. It returns None if the campaign has the list already."""
    if has_list(store, new):
        return None
    values = _free_name(store, new), new.kind.value, new.moves, new.files
    query = "INSERT INTO named_lists (name, kind, moves, files, puzzles) VALUES (?, ?, ?, ?, 0)"
    id_ = int(store.sql(query, values).lastrowid or 0)
    rows = ((id_, key) for key in new.read_keys())
    size = store.sql_many("INSERT INTO listed (list, key) VALUES (?, ?)", rows).rowcount
    store.sql("UPDATE named_lists SET puzzles = ? WHERE id = ?", (max(size, 0), id_))
    claims = ((key, move, id_) for key, move in new.claims)
    store.sql_many("INSERT OR IGNORE INTO claims (key, move, list) VALUES (?, ?, ?)", claims)
    if new.kind != ListKind.SEED:
        _count_known(store, id_, 1)
    return id_


def remove_list(store: Store, id_: int) -> None:
    """Removes a known or searched list, and undoes its effect on standings and on trusted work."""
    _count_known(store, id_, -1)
    store.sql("DELETE FROM named_lists WHERE id = ?", (id_,))
    settle_standings(store, [id_])
    for table in ("listed", "listed_expansions", "listed_by_expansion", "claims"):
        store.sql(f"DELETE FROM {table} WHERE list = ?", (id_,))
    trust.forget_marks(store)
    trust.mark_all(store)


def settle_standings(store: Store, lists: Iterable[int], *key_tables: str) -> LostFinds:
    """Updates the standings of stored puzzles, and returns the finds that have stopped being new.

    It covers each puzzle that is held by one of the `lists`, given by their ids, or whose key is in
    one of the tables named in `key_tables`. The counters and the tallies are updated too.
    """
    store.sql("CREATE TEMP TABLE changed (id INTEGER PRIMARY KEY, key, clues, before, after)")
    of_lists = (
        f"(SELECT key FROM {table} WHERE list = {id_})"
        for id_ in lists
        for table in ("listed", "listed_by_expansion")
    )
    for keys in (*of_lists, *key_tables):
        store.sql(
            "INSERT OR IGNORE INTO changed"
            f" SELECT own.id, own.key, own.clues, own.standing, {standing_of('own.key')} AS after"
            f" FROM {keys} CROSS JOIN puzzles AS own USING (key) WHERE own.standing != after"
        )
    with store.tallies.changing(ids := "IN (SELECT id FROM changed)"):
        store.sql(
            "UPDATE puzzles"
            f" SET standing = (SELECT after FROM changed WHERE id = puzzles.id) WHERE id {ids}"
        )
    query = "SELECT clues, before, after, count(*) FROM changed GROUP BY 1, 2, 3"
    for clues, before, after, puzzles in store.sql(query).fetchall():
        with as_damage("a puzzle's standing is impossible"):
            store.count_standing(clues, before, -puzzles)
        store.count_standing(clues, after, puzzles)
    lost = _lost_finds(store)
    store.sql("DROP TABLE temp.changed")
    return lost


def _lost_finds(store: Store) -> LostFinds:
    [(total,)] = store.sql(f"SELECT count(*) FROM changed WHERE before = {Standing.NEW}")
    by_list = store.sql(
        "SELECT kind, name, count(*) FROM changed CROSS JOIN named_lists"
        f" WHERE before = {Standing.NEW} AND ({holds('named_lists.id', 'changed.key')})"
        " GROUP BY named_lists.id"
    )
    return LostFinds(total, Counter({(kind, name): finds for kind, name, finds in by_list}))


def _free_name(store: Store, new: NewList) -> str:
    """Returns the name of `new`, with a suffix such as "#2" if another list has that name.

    A seed list may share its name with a known or searched list, as when one file is given as both.
    """
    is_seed, name = new.kind == ListKind.SEED, printable(new.name)
    taken = {
        one.name for one in all_lists(store).values() if (one.kind == ListKind.SEED) == is_seed
    }
    names = chain([name], (f"{_NUMBER.sub('', name)}#{number}" for number in count(2)))
    return next(one for one in names if one not in taken)


def _count_known(store: Store, id_: int, change: int) -> None:
    """Adds `change` to `sizes.listed` for each puzzle that only the known list `id_` holds.

    Searched lists count as known lists here, and seed lists are ignored.
    """
    query = f"""
        SELECT key FROM listed AS own WHERE list = {id_} AND NOT EXISTS (
            SELECT 1 FROM named_lists CROSS JOIN listed ON listed.list = id AND listed.key = own.key
            WHERE kind != '{ListKind.SEED}' AND id != {id_})"""
    sizes: Counter[int] = Counter()
    for rows in store.scan(query):
        sizes.update(clue_counts(unpacked([key for (key,) in rows])).tolist())
    for clues, keys in sizes.items():
        store.count(clues, "listed", change * keys)

"""Checks that a campaign's tables agree with each other. Every counter is counted again."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np

from cluehunt.campaign.frontier import TRUSTED
from cluehunt.campaign.multis import RANDOM_START
from cluehunt.campaign.schema import FIRST_MULTI_ID, IDS_PER_SIZE, Novelty
from cluehunt.campaign.store import Store
from cluehunt.campaign.walk_journal import WalkJournal
from cluehunt.moves.table import WALK

_KEY_BYTES = 41
# A lineage runs through both tables.
_BOTH = """(
    SELECT id, key, clues, parent, found FROM puzzles
    UNION ALL SELECT id, key, clues, parent, found FROM multis)"""

# Each query gives one row for each fault, whose values fill in the message.
_RULES = {
    "the {} puzzles with {} clues are not numbered from 0 without gaps": f"""
        SELECT count(*), clues FROM puzzles GROUP BY clues
        HAVING min(id) != clues * {IDS_PER_SIZE} OR max(id) != min(id) + count(*) - 1""",
    "the counters for {} clues differ from the puzzles stored": f"""
        SELECT clues FROM (
            SELECT clues, 1 AS a, standing = {Novelty.SEED} AS b, standing = {Novelty.KNOWN} AS c
            FROM puzzles
            UNION ALL SELECT clues, -stored, -seeds, -rediscovered FROM sizes
        ) GROUP BY clues HAVING sum(a) OR sum(b) OR sum(c)""",
    "puzzle {}: its standing disagrees with the known lists": f"""
        SELECT id FROM puzzles WHERE standing NOT IN ({Novelty.NEW}, {Novelty.SEED})
            AND (standing != {Novelty.KNOWN} OR key NOT IN known)
        UNION ALL
        SELECT id FROM known CROSS JOIN puzzles USING (key) WHERE standing = {Novelty.NEW}""",
    "puzzle {}: its time is not a time": f"""
        SELECT id FROM {_BOTH} WHERE found NOT BETWEEN 0 AND 1e11""",
    "puzzle {}: its parent {} is missing": f"""
        SELECT id, parent FROM {_BOTH} AS child WHERE parent NOTNULL
            AND NOT EXISTS (SELECT 1 FROM puzzles WHERE id = child.parent)
            AND NOT EXISTS (SELECT 1 FROM multis WHERE id = child.parent)""",
    "the {} multis are not numbered without gaps": f"""
        SELECT count(*) FROM multis GROUP BY NULL
        HAVING min(id) != {FIRST_MULTI_ID} OR max(id) != min(id) + count(*) - 1""",
    "the counter of multis with {} clues differs from those stored": """
        SELECT clues FROM (
            SELECT clues, solutions > 1 AS a FROM multis UNION ALL SELECT clues, -multis FROM sizes
        ) GROUP BY clues HAVING sum(a)""",
    "puzzle {}: its number of solutions is impossible": """
        SELECT id FROM multis WHERE typeof(solutions) != 'integer'
            OR solutions NOT BETWEEN 1 AND 255""",
    "puzzle {}: it is neither a random start nor the result of a walk": f"""
        SELECT id FROM multis WHERE move != iif(parent ISNULL, '{RANDOM_START}', '{WALK.move}')""",
    "puzzle {}: it is neither a seed nor the result of a move on a parent": f"""
        SELECT id FROM puzzles
        WHERE (parent ISNULL) != (move ISNULL)
            OR (parent ISNULL AND standing != {Novelty.SEED})""",
    "puzzle {}: {} found something from it, but is not marked as done": f"""
        SELECT * FROM (SELECT DISTINCT parent, move FROM puzzles) AS p
        WHERE parent NOTNULL AND move != '{WALK.move}' AND NOT EXISTS (
            SELECT 1 FROM done WHERE move = p.move AND start <= p.parent AND p.parent < stop)""",
    "{} is marked as done from {} up to {}, which is not a range of stored puzzles": f"""
        SELECT move, start, stop FROM done
        WHERE start >= stop OR start / {IDS_PER_SIZE} != (stop - 1) / {IDS_PER_SIZE}
            OR start NOT IN (SELECT id FROM puzzles) OR stop - 1 NOT IN (SELECT id FROM puzzles)""",
    "{} is marked as done twice for puzzle {}": """
        SELECT move, start FROM (
            SELECT *, lag(stop) OVER (PARTITION BY move, min_clues ORDER BY start) AS before
            FROM done
        ) WHERE start < before""",
    "{} on {} clues is marked as done for more puzzles than it has run on": f"""
        SELECT move, clues FROM (
            SELECT move, start / {IDS_PER_SIZE} AS clues, stop - start AS marks FROM done
            UNION ALL SELECT move, clues, -runs FROM efforts
        ) WHERE move != '{WALK.move}' AND move NOT LIKE '{TRUSTED}%'
        GROUP BY move, clues HAVING sum(marks) > 0""",
    "puzzle {}: it has no family, and so no score": """
        SELECT id FROM puzzles
        WHERE (SELECT value FROM settings WHERE name = 'goal') NOT IN ('high', 'low')
            AND id NOT IN (SELECT members.id FROM members JOIN families ON families.id = family)""",
    "the family of puzzle {} does not have the members that it counts": """
        SELECT family FROM (
            SELECT family, 1 AS a, (copy = 0) * id AS b FROM members
            UNION ALL SELECT id, -members, -id FROM families
        ) GROUP BY family HAVING sum(a) OR sum(b)""",
    "puzzle {}: its score is impossible": """
        SELECT id FROM families WHERE (score ISNULL) != (grid ISNULL) OR iif(
            EXISTS (SELECT 1 FROM settings WHERE name = 'rater'),
            typeof(score) NOT IN ('integer', 'real', 'null'),
            typeof(score) != 'integer')""",
    "the yield of {} on {} clues differs from the finds with {} clues stored": f"""
        SELECT move, source, clues FROM (
            SELECT move, iif(move = '{WALK.move}', {WALK.clues}, parent / {IDS_PER_SIZE}) AS source,
                clues, 1 AS finds
            FROM puzzles WHERE parent NOTNULL
            UNION ALL SELECT move, clues, found_clues, -finds FROM yields
        ) GROUP BY move, source, clues HAVING sum(finds)""",
}


def broken_pages(store: Store) -> list[str]:
    """The faults that SQLite's own check finds. It also compares each index with its table."""
    text = "\n".join(row for (row,) in chain(*store.scan("PRAGMA integrity_check")))
    return [f"damaged: {line}" for line in text.splitlines() if not line.startswith(("ok", "***"))]


def broken_rules(store: Store) -> Iterator[str]:
    for message, query in _RULES.items():
        yield from (message.format(*row) for part in store.scan(query) for row in part)
    yield from _wrong_keys(store)
    yield from _wrong_known_counts(store)
    yield from _loops(store)
    yield from _wrong_walks(store)


def _wrong_walks(store: Store) -> Iterator[str]:
    journal = WalkJournal(store)
    for id_, state in journal.states().items():
        nodes, stepped = journal.read(id_)
        if len(nodes) - len(np.unique(stepped)) != state.waiting:
            yield f"walk {id_}: the count of its waiting puzzles differs from its journal"


def _clue_counts(keys: list[object]) -> list[int]:
    """The number of clues in each key, or -1 for a value that is not a puzzle's key."""
    whole = (
        key if isinstance(key, bytes) and len(key) == _KEY_BYTES else b"\xff" * _KEY_BYTES
        for key in keys
    )
    pairs = np.frombuffer(b"".join(whole), np.uint8).reshape(-1, _KEY_BYTES)
    cells = np.hstack([pairs >> 4, pairs & 15])
    wrong = (cells > 9).any(axis=1) | (cells[:, -1] != 0)
    counts: list[int] = np.where(wrong, -1, np.count_nonzero(cells, axis=1)).tolist()
    return counts


def _wrong_keys(store: Store) -> Iterator[str]:
    for part in store.scan(f"SELECT id, clues, key FROM {_BOTH}"):
        for (id_, clues, _), count in zip(
            part, _clue_counts([row[2] for row in part]), strict=True
        ):
            if count != clues:
                yield f"puzzle {id_}: its key is not a puzzle with {clues} clues"


def _wrong_known_counts(store: Store) -> Iterator[str]:
    counted: Counter[int] = Counter()
    for part in store.scan("SELECT key FROM known"):
        counted.update(_clue_counts([key for (key,) in part]))
    if counted.pop(-1, 0):
        yield "a key of the known lists is not a puzzle"
    listed = dict(chain(*store.scan("SELECT clues, listed FROM sizes")))
    for clues in {*counted, *listed}:
        if counted[clues] != listed.get(clues, 0):
            yield f"the counter of known puzzles with {clues} clues differs from the known lists"


def _loops(store: Store) -> Iterator[str]:
    """Find the puzzles that are their own ancestors.

    Only parents can lie on such a loop. `above` points from each to an ancestor, and each round
    doubles the distance. In the end it points past a seed, to `end`, or else into a loop.
    """
    parts = store.scan(
        f"SELECT id, iif(typeof(parent) = 'integer', parent, -1) FROM {_BOTH}"
        f" WHERE id IN (SELECT parent FROM {_BOTH}) ORDER BY id"
    )
    ids, parents = np.concatenate([np.empty((0, 2), np.int64), *map(np.array, parts)]).T
    end = len(ids)
    above = np.append(np.where(np.isin(parents, ids), np.searchsorted(ids, parents), end), end)
    for _ in range(end.bit_length()):
        above = above[above]
    for id_ in ids[np.unique(above)[:-1]]:
        yield f"puzzle {id_}: it descends from itself"

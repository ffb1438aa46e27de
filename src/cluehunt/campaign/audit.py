"""Checks that a campaign's tables agree with each other, and recomputes every counter.

These are the first two stages of `verify`, which `results.verify` describes. A rule is a message
and a query. The query gives one row for each fault, and the row's values fill in the message. Every
campaign must pass the general rules. An objective adds rules for its scores.

Many queries compare a counter with the rows by listing each row as +1 and the counter as a negative
number. A group whose sum is not 0 is a fault.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from typing import TypeAlias

import numpy as np

from cluehunt.campaign.lineages import BOTH_TABLES, ids_on_loops
from cluehunt.campaign.marks import TRUSTED, has_wrong_count
from cluehunt.campaign.migrations import latest_version, layout_at
from cluehunt.campaign.multis import GIVEN_START, MOST_SOLUTIONS, RANDOM_START
from cluehunt.campaign.schema import FIRST_MULTI_ID, IDS_PER_SIZE, ListKind, Standing
from cluehunt.campaign.store import Store
from cluehunt.campaign.tallies import ALL_IDS, COUNTED_GRIDS, TALLIES
from cluehunt.core.batch import KEY_BYTES
from cluehunt.core.outside_score import EXPLAINER_FAILURE_CODES
from cluehunt.moves.table import MOVES, is_move
from cluehunt.moves.tridagon import SUFFIX

Rules: TypeAlias = Mapping[str, str]

_LISTS = f"SELECT id FROM named_lists WHERE kind {{}} '{ListKind.SEED}'"
_SEED_KEYS = f"(SELECT key FROM listed WHERE list IN ({_LISTS.format('=')}))"
_KNOWN_KEYS = f"(SELECT key FROM listed WHERE list IN ({_LISTS.format('!=')}))"

_PUZZLE_RULES = {
    "the {} puzzles with {} clues are not numbered from 0 without gaps": f"""
        SELECT count(*), clues FROM puzzles GROUP BY clues
        HAVING min(id) != clues * {IDS_PER_SIZE} OR max(id) != min(id) + count(*) - 1""",
    "the counters for {} clues differ from the puzzles stored": f"""
        SELECT clues FROM (
            SELECT clues, 1 AS a, standing = {Standing.SEED} AS b, standing = {Standing.KNOWN} AS c
            FROM puzzles
            UNION ALL SELECT clues, -stored, -seeds, -rediscovered FROM sizes
        ) GROUP BY clues HAVING sum(a) OR sum(b) OR sum(c)""",
    "puzzle {}: its time is not a time": f"""
        SELECT id FROM {BOTH_TABLES} WHERE found NOT BETWEEN 0 AND 1e11""",
    "puzzle {}: its parent {} is missing": f"""
        SELECT id, parent FROM (
            SELECT id, parent FROM {BOTH_TABLES} UNION ALL SELECT id, parent FROM cut_links
        ) AS child WHERE parent NOTNULL
            AND NOT EXISTS (SELECT 1 FROM puzzles WHERE id = child.parent)
            AND NOT EXISTS (SELECT 1 FROM multis WHERE id = child.parent)""",
    "puzzle {}: it is neither a seed nor the result of a move on a parent": f"""
        SELECT id FROM puzzles
        WHERE (parent ISNULL) != (move ISNULL)
            OR (parent ISNULL AND standing != {Standing.SEED})""",
    "puzzle {}: it must have a finder exactly if a move found it": """
        SELECT id FROM puzzles
        WHERE (finder NOTNULL) != (parent NOTNULL) + (id IN (SELECT id FROM cut_links))""",
    "puzzle {}: its finder has no name": f"""
        SELECT id FROM {BOTH_TABLES} WHERE finder NOT IN (SELECT id FROM finders)""",
    "the campaign's own name is not among its finders": """
        SELECT 1 WHERE NOT EXISTS (
            SELECT 1 FROM settings JOIN finders ON finders.name = value
            WHERE settings.name = 'name')""",
    "the {} multis are not numbered without gaps": f"""
        SELECT count(*) FROM multis GROUP BY NULL
        HAVING min(id) != {FIRST_MULTI_ID} OR max(id) != min(id) + count(*) - 1""",
    "the counter of multis with {} clues differs from those stored": """
        SELECT clues FROM (
            SELECT clues, solutions > 1 AS a FROM multis UNION ALL SELECT clues, -multis FROM sizes
        ) GROUP BY clues HAVING sum(a)""",
    "puzzle {}: its number of solutions is impossible": f"""
        SELECT id FROM multis WHERE typeof(solutions) != 'integer'
            OR solutions NOT BETWEEN 1 AND {MOST_SOLUTIONS}""",
}

_LIST_RULES = {
    "puzzle {}: its standing disagrees with the lists": f"""
        SELECT id FROM puzzles WHERE standing IS NOT CASE
            WHEN key IN {_SEED_KEYS} THEN {Standing.SEED}
            WHEN key IN {_KNOWN_KEYS} THEN {Standing.KNOWN}
            WHEN key IN (SELECT key FROM listed_by_expansion) THEN {Standing.KNOWN}
            ELSE {Standing.NEW} END""",
    "list {} does not hold the puzzles that it counts": """
        SELECT list FROM (
            SELECT list, 1 AS a FROM listed UNION ALL SELECT id, -puzzles FROM named_lists
        ) GROUP BY list HAVING sum(a)""",
    "list {} is of no known kind": f"""
        SELECT id FROM named_lists WHERE kind NOT IN {tuple(kind.value for kind in ListKind)}""",
    "a seed list holds a puzzle that is not stored": f"""
        SELECT 1 FROM {_SEED_KEYS} AS seed
        WHERE NOT EXISTS (SELECT 1 FROM puzzles WHERE key = seed.key) LIMIT 1""",
    "a search is claimed by list {}, which is not a searched list": f"""
        SELECT DISTINCT list FROM claims
        WHERE list NOT IN (SELECT id FROM named_lists WHERE kind = '{ListKind.SEARCHED}')""",
}

_MARK_RULES = {
    "{} is marked as done from {} up to {}, which is not a range of stored puzzles": f"""
        SELECT move, start, stop FROM done
        WHERE start >= stop OR start / {IDS_PER_SIZE} != (stop - 1) / {IDS_PER_SIZE}
            OR NOT EXISTS (SELECT 1 FROM puzzles WHERE id = start)
            OR NOT EXISTS (SELECT 1 FROM puzzles WHERE id = stop - 1)""",
    "{} is marked as done twice for puzzle {}": """
        SELECT move, start FROM (
            SELECT *, lag(stop) OVER (PARTITION BY move, min_clues ORDER BY start) AS before
            FROM done
        ) WHERE start < before""",
}

_FAMILY_RULES = {
    "puzzle {}: it has no family, and so no score": """
        SELECT id FROM puzzles
        WHERE id NOT IN (SELECT members.id FROM members JOIN families ON families.id = family)""",
    "the family of puzzle {} does not have the members that it counts": """
        SELECT family FROM (
            SELECT family, 1 AS a, CASE copy WHEN 0 THEN id ELSE 0 END AS b FROM members
            UNION ALL SELECT id, -members, -id FROM families
        ) GROUP BY family HAVING sum(a) OR sum(b)""",
}

OWN_SCORE_RULES: Rules = _FAMILY_RULES | {
    "puzzle {}: its score is impossible": """
        SELECT id FROM families WHERE typeof(score) != 'integer' OR grid ISNULL""",
}

_RANKED_NUMBERS = """
    SELECT id, CASE (SELECT value FROM settings WHERE name = 'rank_by')
        WHEN 'ep' THEN ep WHEN 'ed' THEN ed ELSE score END
    FROM outside_ratings WHERE program = (SELECT value FROM settings WHERE name = 'rater')"""

OUTSIDE_SCORE_RULES: Rules = _FAMILY_RULES | {
    "puzzle {}: its score is impossible": """
        SELECT id FROM families WHERE (score ISNULL) != (grid ISNULL)
        UNION SELECT id FROM outside_ratings WHERE typeof(score) NOT IN ('integer', 'real')
            OR typeof(ep) NOT IN ('real', 'null') OR typeof(ed) != typeof(ep)""",
    "puzzle {}: its score is a rater's failure code": f"""
        SELECT id FROM outside_ratings WHERE is_explainer AND score IN {EXPLAINER_FAILURE_CODES}""",
    "puzzle {}: what was rated in its place is not a puzzle of its size": f"""
        SELECT id FROM outside_ratings
        WHERE length(rated) != 81 OR rated GLOB '*[^.1-9]*'
            OR length(replace(rated, '.', '')) != id / {IDS_PER_SIZE}""",
    "puzzle {}: its score is not the one that the campaign's rater gave it": f"""
        SELECT id FROM (
            SELECT id, score FROM families WHERE score NOTNULL UNION ALL {_RANKED_NUMBERS}
        ) WHERE score NOTNULL GROUP BY id, score HAVING count(*) != 2""",
}


def broken_pages(store: Store) -> list[str]:
    """Returns the faults that SQLite's `integrity_check` finds in the pages and the indexes."""
    text = "\n".join(row for (row,) in chain(*store.scan("PRAGMA integrity_check")))
    return [f"damaged: {line}" for line in text.splitlines() if not line.startswith(("ok", "***"))]


def broken_rules(store: Store, score_rules: Rules, strategies: Collection[str]) -> Iterator[str]:
    """Yields a message for each fault in the rows of the tables.

    `score_rules` are the objective's own rules. `strategies` has the names of the strategies that
    may stand in a column `move`.
    """
    rules = _PUZZLE_RULES | _LIST_RULES | _MARK_RULES | _work_rules(strategies) | dict(score_rules)
    for message, query in rules.items():
        yield from (message.format(*row) for part in store.scan(query) for row in part)
    yield from _unknown_moves(store, strategies)
    yield from _wrong_keys(store)
    yield from _wrong_known_counts(store)
    yield from (f"puzzle {id_}: it descends from itself" for id_ in ids_on_loops(store))


def wrong_tallies(store: Store) -> Iterator[str]:
    """Yields a message for each table of tallies or totals that differs from a fresh count.

    A merge does not need this check, because it never copies those tables.
    """
    for table, keys, counts, query in TALLIES:
        columns = [name for name in layout_at(latest_version())[table] if name not in counts]
        negated = ", ".join([*columns, *(f"-{name}" for name in counts)])
        rows = f"{query.format(ids=ALL_IDS)} UNION ALL SELECT {negated} FROM {table}"
        differs = " OR ".join(f"sum({name})" for name in counts)
        if any(store.scan(f"SELECT 1 FROM ({rows}) GROUP BY {', '.join(keys)} HAVING {differs}")):
            yield f"the table {table} differs from the puzzles stored"
    if store.sql(COUNTED_GRIDS).fetchone()[0] != store.tallies.grids:
        yield "the table grid_total differs from the puzzles stored"
    if has_wrong_count(store):
        yield "the table done_totals differs from the marks of work done"


def counted_yields(strategies: Collection[str]) -> str:
    """Returns a query for the rows that the table `yields` should have."""
    return f"""
        SELECT move,
            CASE WHEN move IN {_as_sql(strategies)} THEN 0 ELSE parent / {IDS_PER_SIZE} END
                AS source,
            clues, count(*) AS finds
        FROM puzzles WHERE parent NOTNULL GROUP BY 1, 2, 3"""


def _as_sql(names: Collection[str]) -> str:
    """Returns `names` as an SQL list, such as "('walk', 'random')".

    The names come from the package's own tables of moves and strategies, so none needs escaping.
    """
    return "({})".format(", ".join(f"'{name}'" for name in names))


def _work_rules(strategies: Collection[str]) -> dict[str, str]:
    """Returns the rules that compare the finds with the marks of work done, efforts and yields.

    A strategy chooses for itself which puzzles to work on, so the marks of the `strategies` need
    not match their finds or their efforts.
    """
    names = _as_sql(strategies)
    on_expansions = [
        name + suffix
        for name, move in MOVES.items()
        for suffix in ("", SUFFIX)
        if move.works_on_expansions
    ]
    return {
        "puzzle {}: it is neither a start nor the result of a strategy": f"""
            SELECT id FROM multis WHERE CASE WHEN parent NOTNULL THEN move NOT IN {names}
                ELSE move NOT IN {_as_sql([RANDOM_START, GIVEN_START])} END""",
        # A move on expansions is marked on the first member of the parent's family, and not on the
        # parent. Each look-up in `done` uses all three columns of its primary key, or the rule
        # would take quadratic time.
        "puzzle {}: {} found something from it, but is not marked as done": f"""
            SELECT source, move FROM (
                SELECT DISTINCT coalesce(family, parent) AS source, move FROM puzzles
                LEFT JOIN members ON members.id = parent AND move IN {_as_sql(on_expansions)}
                WHERE parent NOTNULL AND move NOT IN {names}
            ) LEFT JOIN (SELECT DISTINCT move, min_clues FROM done) AS marked USING (move)
            GROUP BY source, move HAVING NOT total(source < (
                SELECT stop FROM done
                WHERE done.move = marked.move AND done.min_clues = marked.min_clues
                    AND start <= source
                ORDER BY start DESC LIMIT 1))""",
        "{} on {} clues is marked as done for more puzzles than it has run on": f"""
            SELECT move, clues FROM (
                SELECT move, start / {IDS_PER_SIZE} AS clues, stop - start AS marks FROM done
                UNION ALL SELECT move, clues, -runs FROM efforts
            ) WHERE move NOT IN {names} AND move NOT LIKE '{TRUSTED}%'
            GROUP BY move, clues HAVING sum(marks) > 0""",
        "the yield of {} on {} clues differs from the finds with {} clues stored": f"""
            SELECT move, source, clues FROM (
                {counted_yields(strategies)}
                UNION ALL SELECT move, clues, found_clues, -finds FROM yields
            ) GROUP BY move, source, clues HAVING sum(finds)""",
    }


def _unknown_moves(store: Store, strategies: Collection[str]) -> Iterator[str]:
    query = "SELECT move FROM done UNION SELECT move FROM claims UNION SELECT move FROM cut_links"
    for (move,) in chain(*store.scan(query)):
        if not is_move(name := str(move).removeprefix(TRUSTED)) and name not in strategies:
            yield f"there is no move {move!r}"


def _clue_counts(keys: list[object]) -> list[int]:
    """Returns the number of clues in each key, or -1 for a value that is not a puzzle's key."""
    whole = (
        key if isinstance(key, bytes) and len(key) == KEY_BYTES else b"\xff" * KEY_BYTES
        for key in keys
    )
    pairs = np.frombuffer(b"".join(whole), np.uint8).reshape(-1, KEY_BYTES)
    cells = np.hstack([pairs >> 4, pairs & 15])
    wrong = (cells > 9).any(axis=1) | (cells[:, -1] != 0)
    counts: list[int] = np.where(wrong, -1, np.count_nonzero(cells, axis=1)).tolist()
    return counts


def _wrong_keys(store: Store) -> Iterator[str]:
    for part in store.scan(f"SELECT id, clues, key FROM {BOTH_TABLES}"):
        counts = _clue_counts([key for _, _, key in part])
        for (id_, clues, _), count in zip(part, counts, strict=True):
            if count != clues:
                yield f"puzzle {id_}: its key is not a puzzle with {clues} clues"


def _wrong_known_counts(store: Store) -> Iterator[str]:
    counted: Counter[int] = Counter()
    for part in store.scan(f"SELECT DISTINCT key FROM {_KNOWN_KEYS}"):
        counted.update(_clue_counts([key for (key,) in part]))
    if counted.pop(-1, 0):
        yield "a key of the known lists is not a puzzle"
    listed = dict(chain(*store.scan("SELECT clues, listed FROM sizes")))
    for clues in {*counted, *listed}:
        if counted[clues] != listed.get(clues, 0):
            yield f"the counter of known puzzles with {clues} clues differs from the known lists"

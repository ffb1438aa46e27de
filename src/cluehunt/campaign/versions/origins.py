"""Version 4 of the schema, which keeps a puzzle's origin apart from the lists that hold it.

Older versions kept only the union of their lists, so the migration makes at most one seed list, one
known list and one searched list. They did not record finders either, so all their finds are
credited to the name of the campaign's directory. This version also adds the tables of runs, of
outside ratings, and of the strategies' own state.
"""

import json
import shlex

from cluehunt.campaign.damage import as_damage
from cluehunt.campaign.names import name_of_directory
from cluehunt.campaign.schema import RECORDS, Standing
from cluehunt.campaign.versions.change import Change, OldCampaign
from cluehunt.compute.raters.programs import Program, program_of
from cluehunt.core.outside_score import EXPLAINER_FAILURE_CODES

_STATEMENTS = (
    "CREATE TABLE finders (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)",
    # Finder 1 is the campaign itself. With that as the default, the migration need not rewrite the
    # rows of the finds, which are most of the table.
    "ALTER TABLE puzzles ADD COLUMN finder INTEGER DEFAULT 1",
    "ALTER TABLE multis ADD COLUMN finder INTEGER NOT NULL DEFAULT 1",
    """CREATE TABLE cut_links (
        id INTEGER PRIMARY KEY REFERENCES puzzles,
        parent INTEGER NOT NULL,
        move TEXT NOT NULL
    )""",
    """CREATE TABLE named_lists (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        kind TEXT NOT NULL,
        moves TEXT NOT NULL,
        puzzles INTEGER NOT NULL,
        files TEXT
    )""",
    *(
        f"""CREATE TABLE {name} (
            list INTEGER NOT NULL REFERENCES named_lists,
            key BLOB NOT NULL,
            PRIMARY KEY (list, key)
        ) WITHOUT ROWID"""
        for name in ("listed", "listed_expansions", "listed_by_expansion")
    ),
    """CREATE TABLE claims (
        key BLOB NOT NULL,
        move TEXT NOT NULL,
        list INTEGER NOT NULL REFERENCES named_lists,
        PRIMARY KEY (key, move, list)
    ) WITHOUT ROWID""",
    """CREATE TABLE outside_ratings (
        id INTEGER NOT NULL REFERENCES puzzles,
        program TEXT NOT NULL,
        score NOT NULL,
        is_explainer INTEGER NOT NULL,
        PRIMARY KEY (id, program)
    ) WITHOUT ROWID""",
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY,
        began REAL NOT NULL,
        active REAL NOT NULL,
        ended REAL,
        cpu_seconds REAL NOT NULL
    )""",
    """CREATE TABLE strategy_state (
        strategy TEXT NOT NULL,
        name TEXT NOT NULL,
        number INTEGER NOT NULL,
        value NOT NULL,
        UNIQUE (strategy, name, number)
    )""",
    *(f"DROP TABLE {name}" for name in ("known", "searched", "lists")),
    *(f"DROP TABLE {name}" for name in ("walk_journal", "walks", "walked")),
    """CREATE VIEW known AS SELECT DISTINCT key
        FROM named_lists CROSS JOIN listed ON list = id WHERE kind != 'seed'""",
    "CREATE VIEW searched AS SELECT DISTINCT key, move FROM claims",
    "CREATE VIEW lists AS SELECT name, moves, puzzles FROM named_lists WHERE kind != 'seed'",
)

_SEEDS, _KNOWN, _SEARCHED = 1, 2, 3  # The ids of the three lists.
_KNOWN_COUNT = "(SELECT coalesce(sum(listed), 0) FROM old.sizes)"
_SEARCHED_COUNT = "(SELECT count(DISTINCT key) FROM old.searched)"
# The old table `known` held the searched puzzles too. A known list is made only if the user gave a
# plain known list, or if that table holds puzzles that were not searched. Otherwise removing the
# searched list can make its puzzles new again.
_HAS_KNOWN_LIST = f"""(
    EXISTS (SELECT 1 FROM old.lists WHERE moves = '') OR {_KNOWN_COUNT} > {_SEARCHED_COUNT})"""

_LISTED = f"""
    SELECT {_SEEDS}, key FROM old.puzzles WHERE standing = {Standing.SEED}
    UNION ALL SELECT {_KNOWN}, key FROM old.known WHERE {_HAS_KNOWN_LIST}
    UNION ALL SELECT DISTINCT {_SEARCHED}, key FROM old.searched"""

_WALK_STATE = """
    SELECT 'walk', 'walks', id, printf(
        '{"from_seeds": %d, "level": %!.17g, "steps": %d, "promise": %!.17g, "waiting": %d}',
        from_seeds, level, steps, promise, waiting
    ) FROM old.walks
    UNION ALL SELECT 'walk', 'added ' || walk, id, added FROM old.walk_journal
    UNION ALL SELECT 'walk', 'stepped ' || walk, id, stepped FROM old.walk_journal
    UNION ALL SELECT 'walk', 'fingerprints', first, fingerprints FROM old.walked"""

# Before version 4, `expand` and `add` skipped every expansion with more than 40 clues, and marked
# it as done without a note. `add` also skipped all the children of an expansion with exactly 40.
# This query lists those expansions as entries of the log "passed over" in `strategy_state`.
_PASSED_OVER = """
    SELECT 'moves', 'passed over', row_number() OVER (ORDER BY move, id), move || ' ' || hex(key)
    FROM (
        SELECT DISTINCT move, id, key FROM old.done
        CROSS JOIN old.families ON id >= start AND id < stop
        WHERE move IN ('expand', 'add', 'expand/tridagon', 'add/tridagon')
            AND length(replace(hex(key), '0', '')) + (move LIKE 'add%') > 40)"""


def version_4(old: OldCampaign) -> Change:
    name, program = _literal(name_of_directory(old.directory)), _rater_program(old)
    rows = {
        "finders": f"SELECT 1, {name}",
        "named_lists": _named_lists(old),
        "listed": _LISTED,
        "claims": f"SELECT key, move, {_SEARCHED} FROM old.searched",
        "strategy_state": f"{_WALK_STATE} UNION ALL {_PASSED_OVER}",
        "settings": f"""
            SELECT name, {_as_number("value")} FROM old.settings WHERE name != 'rater'
            UNION ALL SELECT 'name', {name}""",
    }
    values = {"puzzles": {"finder": "CASE WHEN parent NOTNULL THEN 1 END"}}
    if old.query("SELECT 1 FROM old.done WHERE typeof(min_clues) = 'blob' LIMIT 1"):
        values["done"] = {"min_clues": _as_number("min_clues")}
    if program:
        is_explainer = _is_explainer(old, program)
        is_score = f"""score NOT IN ({", ".join(map(str, program.failure_codes))})
            AND NOT ({is_explainer} AND score IN {EXPLAINER_FAILURE_CODES})"""
        rows["settings"] += f" UNION ALL SELECT 'rater', {_literal(program.name)}"
        rows["outside_ratings"] = f"""
            SELECT id, {_literal(program.name)}, score, {is_explainer}
            FROM old.families WHERE score NOTNULL AND {is_score}"""
        values["families"] = {
            column: f"CASE WHEN {is_score} THEN {column} END" for column in ("score", "grid")
        }
    return Change(_STATEMENTS, rows, values, erases_a_secret=program is not None)


def _named_lists(old: OldCampaign) -> str:
    """Returns a query for the rows of `named_lists`: at most one list of each kind.

    The column `files` keeps the name, size and moves of each file that a list was made from, as
    JSON.
    """
    with as_damage("its lists cannot be read"):
        files = old.query("SELECT name, puzzles, moves FROM old.lists ORDER BY 1, 3, 2")
        known = json.dumps([[name, size, None] for name, size, moves in files if not moves])
        searched = json.dumps([file for file in files if file[2]])
        moves = ",".join(sorted({moves for _, _, moves in files if moves}))
    return f"""
        SELECT {_SEEDS}, 'old-seeds', 'seed', '', seeds, NULL
        FROM (SELECT sum(seeds) AS seeds FROM old.sizes) WHERE seeds
        UNION ALL SELECT {_KNOWN}, 'old-known', 'known', '', {_KNOWN_COUNT}, {_literal(known)}
        WHERE {_HAS_KNOWN_LIST}
        UNION ALL SELECT {_SEARCHED}, 'old-searched', 'searched', {_literal(moves)},
            {_SEARCHED_COUNT}, {_literal(searched)}
        WHERE {bool(moves)} OR EXISTS (SELECT 1 FROM old.searched)"""


def _rater_program(old: OldCampaign) -> Program | None:
    """Returns the program of the campaign's outside rater, or None if it has no rater.

    Version 3 stored the rater's whole command. Version 4 keeps only the name of the program.
    """
    for (command,) in old.query("SELECT value FROM old.settings WHERE name = 'rater'"):
        with as_damage("its settings are not a hunt's"):
            return program_of(shlex.split(str(command)) or [""])
    return None


def _is_explainer(old: OldCampaign, program: Program) -> str:
    """Returns an SQL expression for whether an old score is on the scale of Sudoku Explainer.

    Version 3 did not store the scale. If `program` does not settle it, the file of records is the
    evidence, because version 3 saved a record only for a score that the rater printed after `ED=`.
    """
    if program.is_explainer is not None:
        return str(int(program.is_explainer))
    return "typeof(score) = 'real'" if (old.directory / RECORDS).exists() else "0"


def _as_number(column: str) -> str:
    """Returns an SQL expression for `column` that turns the bytes of a NumPy integer into a number.

    When release fe7ba32 was given a number of clues as a NumPy integer, it stored the integer's
    bytes as a blob. The first byte is the number, and the remaining bytes are zero. Any other value
    is left as it is.
    """
    return f"""CASE WHEN typeof({column}) = 'blob' AND length({column}) IN (1, 2, 4, 8)
            AND substr({column}, 2) = zeroblob(length({column}) - 1)
        THEN coalesce(unicode({column}), 0) ELSE {column} END"""


def _literal(text: str) -> str:
    """Returns `text` as an SQL literal, for use in a view, which cannot take parameters.

    The text is written in hexadecimal, so that no part of it can be mistaken for SQL.
    """
    return f"CAST(x'{text.encode().hex()}' AS TEXT)"

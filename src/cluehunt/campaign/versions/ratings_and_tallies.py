"""Version 5 of the schema, which keeps all of an outside rater's numbers, and adds the tallies.

Older versions always gave the rater the subcanon form, and kept only the first number of its
answer. So the migration records the subcanon form as the morph that was rated, and leaves `ep` and
`ed` NULL. `campaign.tallies` describes the tallies.
"""

from cluehunt.campaign.schema import IDS_PER_SIZE, Standing
from cluehunt.campaign.versions.change import Change, OldCampaign

_STATEMENTS = (
    # Like `score`, `ep` and `ed` have no type, so that they stay as the rater printed them.
    "ALTER TABLE outside_ratings ADD COLUMN ep",
    "ALTER TABLE outside_ratings ADD COLUMN ed",
    "ALTER TABLE outside_ratings ADD COLUMN rated TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE families ADD COLUMN hardness INTEGER",
    "ALTER TABLE runs ADD COLUMN finder INTEGER",
    "CREATE INDEX families_by_score ON families (score)",
    "CREATE INDEX members_by_family ON members (family)",
    *(
        f"""CREATE TABLE {table} (
            {column} NOT NULL,
            found INTEGER NOT NULL,
            finder INTEGER NOT NULL,
            new INTEGER NOT NULL,
            listed INTEGER NOT NULL,
            PRIMARY KEY ({column}, found, finder)
        ) WITHOUT ROWID"""
        for table, column in (("size_timeline", "clues"), ("score_timeline", "score"))
    ),
    """CREATE TABLE score_totals (
        clues INTEGER NOT NULL,
        score,
        hardness INTEGER,
        families INTEGER NOT NULL,
        stored INTEGER NOT NULL,
        seeds INTEGER NOT NULL,
        known INTEGER NOT NULL
    )""",
    """CREATE UNIQUE INDEX score_totals_by_key
        ON score_totals (clues, ifnull(score, ''), ifnull(hardness, ''))""",
    "CREATE TABLE grid_total (grids INTEGER NOT NULL)",
    """CREATE TABLE done_totals (
        move TEXT NOT NULL,
        clues INTEGER NOT NULL,
        min_clues INTEGER NOT NULL,
        puzzles INTEGER NOT NULL,
        PRIMARY KEY (clues, move)
    ) WITHOUT ROWID""",
    """CREATE TABLE run_progress (
        run INTEGER NOT NULL REFERENCES runs,
        time REAL NOT NULL,
        cpu_seconds REAL NOT NULL
    )""",
)

_RATINGS = """
    SELECT id, program, score, is_explainer, NULL, NULL, replace(substr(hex(key), 1, 81), '0', '.')
    FROM old.outside_ratings JOIN old.puzzles USING (id)"""

_NEW_AND_LISTED = f"sum(standing = {Standing.NEW}), sum(standing != {Standing.NEW})"
_MEMBERS = """old.members AS member CROSS JOIN old.families AS family ON family.id = member.family
    CROSS JOIN old.puzzles AS puzzle ON puzzle.id = member.id"""
_TALLIES = {
    # The join with `sizes` lets a reader that asks for one size scan only that size's ids.
    "size_timeline": f"""
        SELECT size.clues, found, finder, {_NEW_AND_LISTED}
        FROM old.sizes AS size CROSS JOIN old.puzzles
            ON id >= size.clues * {IDS_PER_SIZE} AND id < (size.clues + 1) * {IDS_PER_SIZE}
        WHERE finder NOTNULL GROUP BY size.clues, found, finder""",
    "score_timeline": f"""
        SELECT score, found, finder, {_NEW_AND_LISTED} FROM {_MEMBERS}
        WHERE finder NOTNULL AND score NOTNULL GROUP BY score, found, finder""",
    "score_totals": f"""
        SELECT clues, score, NULL, sum(NOT copy), count(*),
            sum(standing = {Standing.SEED}), sum(standing = {Standing.KNOWN})
        FROM {_MEMBERS} GROUP BY clues, score""",
    "grid_total": "SELECT count(DISTINCT grid) FROM old.families",
}


def version_5(old: OldCampaign) -> Change:
    has_rater = old.query("SELECT 1 FROM old.settings WHERE name = 'rater'")
    return Change(_STATEMENTS, _TALLIES | ({"outside_ratings": _RATINGS} if has_rater else {}))

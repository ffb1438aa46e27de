"""Version 5 of the schema, which keeps all that an outside rater said, and about which morph.

Older versions gave the rater canonical forms, and kept only the first of its numbers.
"""

from cluehunt.campaign.versions.change import Change, OldCampaign

_STATEMENTS = (
    # Like `score`, the two numbers have no type, so that they stay as the rater printed them.
    "ALTER TABLE outside_ratings ADD COLUMN ep",
    "ALTER TABLE outside_ratings ADD COLUMN ed",
    "ALTER TABLE outside_ratings ADD COLUMN rated TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE families ADD COLUMN hardness INTEGER",
)

_RATINGS = """
    SELECT id, program, score, is_explainer, NULL, NULL, replace(substr(hex(key), 1, 81), '0', '.')
    FROM old.outside_ratings JOIN old.puzzles USING (id)"""


def version_5(old: OldCampaign) -> Change:
    has_rater = old.query("SELECT 1 FROM old.settings WHERE name = 'rater'")
    return Change(_STATEMENTS, {"outside_ratings": _RATINGS} if has_rater else {})

"""A campaign of each version of the schema, as it was written then. Never make one again."""

import json

import pytest

from campaigns import SAMPLES, SMALL, copied, exported
from cluehunt import run_hunt, trace_puzzle, verify_campaign
from cluehunt.campaign.schema import VERSION
from helpers import table


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_an_old_campaign_opens_whole_and_resumes(run, tmp_path, closed, version):
    copied(SAMPLES / str(version) / "high", tmp_path)
    then = json.loads((tmp_path / "status.json").read_text())
    now = json.loads(run("status", tmp_path, "--json").out)
    assert {name: now[name] for name in then} == then
    rows = table(tmp_path / "puzzles.tsv")
    assert exported(tmp_path) == [row[0] for row in rows]
    for puzzle, *origin in rows:
        *before, last = trace_puzzle(tmp_path, puzzle)
        parent = before[-1].puzzle if before else None
        assert [str(parent), str(last.move), last.found.isoformat()] == origin
    assert verify_campaign(tmp_path).faults == []
    status = run_hunt(tmp_path, moves=SMALL["moves"], min_clues=38).status
    assert exported(tmp_path) == exported(closed)
    assert status.moves["39:2"].runs == status.counts[39]

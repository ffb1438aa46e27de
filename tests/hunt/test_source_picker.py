"""Which puzzles a hunt passes over or takes first: wider moves, `searched`, `focus` and `shard`."""

import json
import re

import pytest

import cluehunt
from campaigns import SMALL, exported, key_of
from cluehunt import KnownList, campaign_status, run_hunt, trace_puzzle, verify_campaign
from cluehunt.core.batch import to_strings, unpack
from cluehunt.hunt.shard import Shard
from cluehunt.moves.near import Near
from cluehunt.moves.twins import Twins
from cluehunt.moves.walk import Stretch
from helpers import FORTIES, HARD, SEEDS, forms, lines

SHARES = [1, 3, 2, 1, 2, 1, 2, 2]  # Of the first seeds, among three.
FEW = {"seeds": SEEDS[:6], "min_clues": 39}


@pytest.fixture
def sources(monkeypatch):
    """The puzzles that `near` and `twins` run on, in order."""
    seen = []
    for kind in (Near, Twins):

        def noting(self, batch, context, call=kind.__call__):
            seen.extend(to_strings(batch))
            return call(self, batch, context)

        monkeypatch.setattr(kind, "__call__", noting)
    return seen


def runs_by_move(directory):
    return {name: move.runs for name, move in campaign_status(directory).moves.items()}


def test_a_move_that_a_wider_one_has_covered_is_not_run(tmp_path):
    assert run_hunt(tmp_path, **FEW, moves="39:3,39:2,39:2+2").ending == "closed"
    assert run_hunt(tmp_path, **FEW, moves="39:1").ending == "closed"
    assert runs_by_move(tmp_path) == {"39:3": len(exported(tmp_path))}
    run_hunt(tmp_path, moves="39:1", min_clues=38)  # The wider move did not keep these.
    assert runs_by_move(tmp_path)["39:1"] == runs_by_move(tmp_path)["39:3"]


def test_status_says_how_far_each_size_is(tmp_path, run):
    run_hunt(tmp_path, **FEW, moves="39:1,39:2,twins")
    stored = len(exported(tmp_path))
    run_hunt(tmp_path, seeds=SEEDS[20:22], min_clues=39, moves="twins")
    status = run_hunt(tmp_path, min_clues=39, moves="39:2", seconds=0).status
    [one], left = status.coverage.values(), len(exported(tmp_path)) - stored
    pace = status.moves["39:2"].cpu_seconds / status.moves["39:2"].runs
    assert (one.complete, one.waiting, one.cpu_seconds) == (["39:twins"], left, left * pace)
    assert run_hunt(tmp_path, min_clues=39, moves="39:2,twins").status.coverage[39].complete == [
        "39:2",
        "39:twins",
    ]
    run_hunt(tmp_path, min_clues=39, moves="39:3", seconds=0)
    assert re.search(r" about \S+ s  39:2, 39:twins\n", run("status", tmp_path).out)
    status = run_hunt(tmp_path, seeds=SEEDS[30], min_clues=39, moves="twins,39:3", seconds=0).status
    assert status.coverage[39].untimed == ["39:3"]
    estimate = status.queues["39:3"] * Near(3).likely_seconds(39)
    assert status.coverage[39].cpu_seconds == pytest.approx(estimate, rel=0.1)


def test_the_time_left_counts_the_deep_moves_that_have_yet_to_run(tmp_path):
    status = run_hunt(tmp_path, moves="39:5", min_clues=39, seconds=0).status
    assert 175 * 5 < status.coverage[39].cpu_seconds < 175 * 30


def test_a_new_campaign_has_its_usual_seeds_beside_the_focus(tmp_path):
    run_hunt(tmp_path, focus=FORTIES[0], seconds=0)
    assert exported(tmp_path) == forms([*SEEDS, FORTIES[0]])


def test_searched_puzzles_are_known_and_spared_those_moves(tmp_path, run, closed, sources):
    searched = [*SEEDS[:3], *exported(closed, new=True)[:40]]
    (tmp_path / "theirs.txt").write_text(lines(*to_strings(cluehunt.morph(searched))))
    options = ["--moves", SMALL["moves"], "--min-clues", 38, "--seed", "-"]
    given = ["--searched", tmp_path / "theirs.txt", "39:3,38:1,twins"]
    result = run("hunt", tmp_path / "c", *options, *given, stdin=lines(*SMALL["seeds"]))
    assert "taken on trust" in result.err
    met = set(searched) & set(exported(tmp_path / "c"))
    assert met - set(SEEDS)
    assert met.isdisjoint([*sources, *exported(tmp_path / "c", new=True)])
    assert set(sources) == set(exported(tmp_path / "c")) - met
    status, text = campaign_status(tmp_path / "c"), run("status", tmp_path / "c").out
    assert status.lists == [KnownList("theirs.txt", len(searched), "39:3,38:1,twins")]
    assert not any(status.queues.values())
    assert "searched with '39:3,38:1,twins': taken on trust" in text
    assert "(partly on trust)" in text
    assert verify_campaign(tmp_path / "c").faults == []
    run_hunt(tmp_path / "c", moves="38:2", min_clues=38, seconds=0)
    assert campaign_status(tmp_path / "c").queues["38:2"] == len(exported(tmp_path / "c", clues=38))


def test_a_searched_member_spares_its_whole_expansion(tmp_path):
    seeds = cluehunt.minimize(cluehunt.expand(HARD[1]))
    result = run_hunt(
        tmp_path, goal="hard", seeds=seeds, searched={"expand": seeds[-1]}, moves="expand"
    )
    assert (result.ending, result.status.moves, result.status.queues) == (
        "closed",
        {},
        {"expand": 0},
    )


@pytest.mark.parametrize("is_resumed", [False, True])
def test_the_focus_and_its_descendants_go_first(tmp_path, closed, sources, is_resumed):
    focus = trace_puzzle(closed, exported(closed, new=True)[0])[0].puzzle
    if is_resumed:
        run_hunt(tmp_path, **SMALL | {"moves": "39:2"})
        sources.clear()
    run_hunt(tmp_path, **SMALL, focus=focus.morph(), threads=1)
    is_focused = [trace_puzzle(tmp_path, puzzle)[0].puzzle == focus for puzzle in sources]
    # While the focus's last batches run, the spare slot takes others, which may find more.
    assert is_focused[0]
    assert sum(is_focused[: sum(is_focused)]) > 0.6 * sum(is_focused) > 1
    assert exported(tmp_path) == exported(closed)
    assert runs_by_move(tmp_path) == runs_by_move(closed)


def test_a_walk_starts_at_the_focus(tmp_path, monkeypatch):
    def stop(stretch, batch, context):
        first.append(to_strings(unpack(stretch.tree.nodes["key"].tobytes())))
        raise KeyboardInterrupt

    first = []
    run_hunt(tmp_path, moves="walk", until=38, seconds=120, seeds=SEEDS[100:])
    monkeypatch.setattr(Stretch, "__call__", stop)
    with pytest.raises(KeyboardInterrupt):
        run_hunt(tmp_path, moves="walk", focus=SEEDS[3], threads=1)
    assert first[0] == [SEEDS[3]]


def test_the_shards_split_the_puzzles_in_a_way_that_never_changes(tmp_path, run, sources):
    assert [next(n for n in (1, 2, 3) if Shard(n, 3).has(key_of(p))) for p in SEEDS[:8]] == SHARES
    result = run("hunt", tmp_path, "--moves", "39:1", "--min-clues", 39, "--shard", "2/3")
    assert "Share 2/3 is done" in result.err
    assert "--shard 2/3" in result.err.partition("Resume")[2]
    assert sorted(sources) == [p for p in exported(tmp_path) if Shard(2, 3).has(key_of(p))]
    assert json.loads(run("status", tmp_path, "--json").out)["shard"] == "2/3"


@pytest.mark.parametrize(
    "options", ["--shard 0/2", "--shard 3/2", "--shard half", "--searched - 39", "--searched - ,"]
)
def test_bad_options_make_nothing(run, tmp_path, options):
    result = run("hunt", tmp_path / "new", *options.split(), stdin=SEEDS[0])
    assert (result.status, list(tmp_path.iterdir())) == (2, [])


def test_both_ends_of_a_bridge_are_seeds(run, tmp_path):
    options = ["--by", "twins", "--bridges", "swaps", "--set-sizes"]
    bridges = run("cluster", *options, stdin=lines(*SEEDS)).out
    rows = [line.split("\t") for line in bridges.splitlines()]
    result = run("hunt", tmp_path, "--seed", "-", "--time", 0, stdin=bridges)
    assert exported(tmp_path) == forms(end for row in rows for end in row[:2])
    assert "only one puzzle" not in result.err
    for first, *_, evidence, size in rows:
        sets = cluehunt.Puzzle(first).unavoidable_sets(max_size=int(size)).cells
        changed = [9 * int(name[1]) + int(name[3]) - 10 for name in evidence.split(",")]
        assert any(cells.sum() == int(size) and cells[changed].all() for cells in sets)

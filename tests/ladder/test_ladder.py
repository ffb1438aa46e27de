import itertools
import os
import shutil
import signal
import subprocess
import time

import pytest
from filelock import FileLock

import cluehunt
from cluehunt.core.batch import to_strings
from cluehunt.formats.compression import import_zstd
from cluehunt.ladder import parts
from cluehunt.moves.plus import Plus
from helpers import DATA, FORTIES, SEEDS, lines, set_lines, slow, snapshot, start, wait_until
from posix_tools import KILLED, file_size_limit, needs_posix

THIRTY_SEVENS = (DATA / "expected/near-37-floor35/input.txt").read_text().split()
# Their ladders are short. SEED has finds and twins in each of two passes.
FEW = to_strings(cluehunt.canon([THIRTY_SEVENS[at] for at in (39, 38, 23, 28)]))
SEED = to_strings(cluehunt.canon(THIRTY_SEVENS[19:20]))
TWO_PASSES = {"floor": 36, "passes": 2}


def lists(directory):
    """What the visible files say."""
    return {
        path.name.removesuffix(".zst"): to_strings(cluehunt.read(path))
        for path in directory.glob("[!.]*")
    }


def contents(directory):
    """Every file, less the record of their times."""
    files = snapshot(directory).items()
    return {path.relative_to(directory): data for path, data in files if path.name != ".climb.json"}


def minimal(directory):
    found = lists(directory).items()
    return sorted(one for name, rows in found if name[2:] in ("", ".new") for one in rows)


def seed_file(directory, puzzles=SEED):
    (directory / "seeds").write_text(lines(*puzzles))
    return directory / "seeds"


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    directory = tmp_path_factory.mktemp("ladder")
    cluehunt.climb(directory, seeds=SEED, **TWO_PASSES)
    return directory


@pytest.mark.parametrize("options", [[], ["--compress", "--memory", "1K", "--threads", 3]])
def test_a_pass_finds_what_near_finds(run, tmp_path, options):
    near = to_strings(cluehunt.near(FEW[0], floor=35))
    seeds = [FEW[3], next(one for one in near if one.count(".") == 81 - 36)]
    source = seed_file(tmp_path, to_strings(cluehunt.morph(seeds, random_seed=1)))
    ladder = tmp_path / "ladder"
    result = run("climb", ladder, "--seed", source, "--passes", 1, "--no-twins", *options)
    assert result.status == 0
    assert "Stopped after 1 pass, at floor 35." in result.err
    assert minimal(ladder) == to_strings(cluehunt.near(seeds, floor=35))
    found = lists(ladder)
    assert sorted(found["36"] + found["37"]) == sorted(seeds)
    assert not [name for name in found if "doing" in name]
    for name, rows in found.items():
        data = (ladder / f"{name}.zst" if options else ladder / name).read_bytes()
        text = import_zstd().decompress(data) if options else data
        assert text.decode() == set_lines(rows) == lines(*(f"{row}\t{name[:2]}" for row in rows))
        if name.endswith("doneup"):
            assert set(cluehunt.check(rows)) == {cluehunt.Verdict.IRREDUCIBLE}


def test_finds_and_twins_seed_the_next_pass(undisturbed, tmp_path):
    expected = SEED
    for done in (1, 2):
        near = cluehunt.near(expected, floor=36)
        used, expected = expected, to_strings(cluehunt.union(near, cluehunt.twins(near)))
        assert len(expected) > len(near) > len(used)
        result = cluehunt.climb(tmp_path, seeds=SEED, floor=36 if done == 1 else None, passes=1)
        assert minimal(tmp_path) == expected
        assert (result.passes, result.floor, sum(result.counts.values())) == (done, 36, len(used))
    assert contents(tmp_path) == contents(undisturbed)


def test_it_runs_until_closed(run, tmp_path):
    seeds = seed_file(tmp_path, [FORTIES[0], SEEDS[0]])
    result = run("climb", tmp_path / "a", "--seed", seeds, "--floor", 39)
    assert "Closed after" in result.err
    found = minimal(tmp_path / "a")
    assert len(lists(tmp_path / "a")["40"]) == 2
    assert to_strings(cluehunt.near(found, floor=39)) == found
    assert not len(cluehunt.twins(found))
    before = contents(tmp_path)
    assert run("climb", tmp_path / "a", "--seed", seeds).err == result.err
    assert contents(tmp_path) == before


def test_campaigns_and_ladders_seed_each_other(run, tmp_path, undisturbed):
    campaign, ladder = tmp_path / "campaign", tmp_path / "ladder"
    assert run("hunt", campaign, "--seed", undisturbed / "37", "--moves", "twins").status == 0
    export = run("export", campaign).out
    assert run("climb", ladder, "--seed", "-", "--floor", 37, stdin=export).status == 0
    assert (ladder / "37").read_text() == export != ""
    assert "it is a campaign" in run("climb", campaign).err


def moments(directory, copies, monkeypatch):
    """Copies the directory at each change: what kill -9 would leave there."""
    numbers = itertools.count()

    def copy():
        # On Windows a spill file has a name, until its process ends.
        shutil.copytree(
            directory, copies / str(next(numbers)), ignore=shutil.ignore_patterns("tmp*")
        )

    def watched(change):
        def changing(*arguments, **options):
            if change is os_replace:
                copy()
            change(*arguments, **options)
            if change is not os_replace:
                copy()

        return changing

    os_replace = os.replace
    for name in ("replace", "rename", "unlink", "rmdir"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))


def is_unfinished(directory, passes=2):
    state = directory / ".climb.json"
    return not state.exists() or f'"passes": {passes}' not in state.read_text()


@pytest.mark.filterwarnings("ignore:.*taken in")
@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("every", [5, slow(1)])
def test_a_kill_at_each_file_change_loses_nothing(tmp_path, monkeypatch, by_hand, every):
    ladder, copies, seeds = tmp_path / "ladder", tmp_path / "copies", FEW[2:3]
    ladder.mkdir()
    passes = 1 if by_hand else 2
    options = {"seeds": seeds, "floor": 36, "passes": passes}
    if by_hand:
        (ladder / "37.new").write_text(lines(f"{FEW[3]} my note"))
        (ladder / "36.doingup.part00").write_text(lines(*to_strings(cluehunt.minus(FEW[0], 1))[:3]))
    monkeypatch.setattr(parts, "MOST_LINES", 150)
    with monkeypatch.context() as patches:
        moments(ladder, copies, patches)
        cluehunt.climb(ladder, **options)
    monkeypatch.undo()
    monkeypatch.setattr(os, "fsync", lambda _: None)  # Thousands of them would take long.
    # One copy for each state of the files. After the last change, the run is over.
    states = {
        tuple(snapshot_key(copy)): copy for copy in copies.iterdir() if is_unfinished(copy, passes)
    }
    assert len(states) > 40
    for copy in sorted(states.values(), key=lambda copy: int(copy.name))[::every]:
        cluehunt.climb(copy, **options)
        assert contents(copy) == contents(ladder), copy.name


def snapshot_key(directory):
    return sorted(
        (str(path.relative_to(directory)), data) for path, data in snapshot(directory).items()
    )


def test_kills_at_random_moments_lose_nothing(tmp_path, undisturbed, rng):
    ladder, kills = tmp_path / "ladder", 0
    arguments = ["climb", ladder, "--seed", seed_file(tmp_path), "--floor", 36, "--passes", 2]
    while kills < 6 and is_unfinished(ladder):
        before = set(ladder.glob("*"))
        with start(*arguments) as process:
            wait_until(lambda: set(ladder.glob("*")) != before or process.poll() is not None)  # noqa: B023
            time.sleep(rng.uniform(0, 0.05))
            process.kill()
        kills += process.returncode == KILLED
    assert kills
    if is_unfinished(ladder):
        cluehunt.climb(ladder, seeds=SEED, **TWO_PASSES)
    assert contents(ladder) == contents(undisturbed)


@pytest.mark.parametrize("stop", [KeyboardInterrupt, SystemError])
def test_finished_parts_are_not_run_again(tmp_path, monkeypatch, stop):
    given, plus = [], Plus.__call__

    def progress(step, done, total):
        if step.endswith("{+1} on 35s") and done > 300:
            raise stop

    monkeypatch.setattr(parts, "MOST_LINES", 100 if stop is SystemError else 10**6)
    monkeypatch.setattr("cluehunt.compute.driver.BatchSizer.MOST", 20)
    with pytest.raises(stop):
        cluehunt.climb(tmp_path, seeds=FEW[0], passes=1, twins=False, on_progress=progress)
    monkeypatch.setattr(
        Plus, "__call__", lambda move, batch, shop: given.extend(batch) or plus(move, batch, shop)
    )
    cluehunt.climb(tmp_path, passes=1, twins=False)
    assert 0 < sum((one != 0).sum() == 35 for one in given) <= 666 - 200
    assert minimal(tmp_path) == to_strings(cluehunt.near(FEW[0], floor=35))


@needs_posix
def test_ctrl_c_ends_it_cleanly(tmp_path):
    with start("climb", tmp_path / "a", "--seed", seed_file(tmp_path, SEEDS[:1])) as process:
        wait_until((tmp_path / "a/35.doingup").exists)
        process.send_signal(signal.SIGINT)
        assert "The same command goes on" in process.stderr.read()
    assert process.returncode == 130
    assert not list(tmp_path.rglob("*.tmp"))


def test_a_directory_made_by_hand_is_taken_in(run, tmp_path):
    subsets = to_strings(cluehunt.minus(FEW[:2], 1))
    # The piece that gave these results is gone, so only they can bring its finds in.
    unique, several = map(to_strings, cluehunt.plus_multi(cluehunt.minus(FEW[2], 1), 1))
    spare = next(iter(cluehunt.Puzzle(FORTIES[0]).solutions()))
    redundant = "".join(d if at < 37 else "." for at, d in enumerate(str(spare)))
    files = {
        "37": lines(*sorted(FEW[:2])).encode(),
        "37.zst": import_zstd().compress(lines(FEW[2]).encode()),
        "39": lines(*sorted(to_strings(cluehunt.morph(SEEDS[:3], random_seed=1)))).encode(),
        "40": lines(f"{to_strings(cluehunt.canon(FORTIES[0]))[0]}\t40\tthe first").encode(),
        "36.doingup.part00": lines(*subsets[:30]).encode(),
        "36.doingup.part01.zst": import_zstd().compress(set_lines(subsets[30:]).encode()),
        "36.doneup.part02.ss": lines(*unique[::-1], redundant).encode(),
        "36.doneup.part02.ms": lines(*to_strings(cluehunt.morph(several, random_seed=2))).encode(),
        "36.doneup.part03.ms": b"",
        "36.bak": b"?",
        "notes.txt": b"mine",
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    result = run("climb", tmp_path, "--floor", 36, "--no-twins", "--passes", 1)
    assert result.status == 0
    assert "36.bak: passed over" in result.err
    assert "part02.ss: left out the puzzles that are not minimal: 1" in result.err
    for name, data in files.items():
        kept = tmp_path / (f"{name}.original" if name in ("37", "39", "40") else name)
        assert kept.read_bytes() == data or name == "37.zst"
    found = cluehunt.union(*tmp_path.glob("??.zst"), *tmp_path.glob("??.new.zst"))
    assert not len(cluehunt.diff(cluehunt.near(FEW[:3], floor=36), found))
    assert not len(cluehunt.diff([*SEEDS[:3], FORTIES[0]], found))
    assert not len(cluehunt.diff(several, tmp_path / "37.doneup.zst"))
    assert set(cluehunt.check(found)) == {cluehunt.Verdict.MINIMAL}
    assert "left out" not in run("climb", tmp_path, "--floor", 40).err  # They are taken in once.


def swap_lines(text):
    first, second, *rest = text.splitlines(keepends=True)
    return b"".join([second, first, *rest])


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("36.doneup", swap_lines, "36.doneup, line 2: it is out of order"),
        ("36.doneup", lambda text: import_zstd().compress(text)[:-20], "cut short"),
        ("36.doneup", lambda text: import_zstd().compress(text) + b"junk", "damaged"),
        ("37", lambda text: text[:-20], "37, line"),
        ("37", lambda _: lines(SEEDS[0]).encode(), "37, line 1: it has 39 clues"),
        (".climb.json", lambda text: text[:-9], "damaged; delete it"),
        (".climb.json", lambda _: b'{"version": 2}', "newer"),
    ],
)
def test_a_spoilt_file_is_named_and_nothing_changes(run, tmp_path, undisturbed, name, spoil, cause):
    shutil.copytree(undisturbed, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes(spoil((tmp_path / name).read_bytes()))
    before = snapshot(tmp_path)
    result = run("climb", tmp_path, "--seed", "-", stdin=THIRTY_SEVENS[9])
    assert result.status == 2
    assert cause in result.err
    assert snapshot(tmp_path) == before


def test_a_full_disk_harms_no_list(tmp_path, undisturbed):
    limit = file_size_limit(9_000)
    ladder = tmp_path / "ladder"
    arguments = ["climb", ladder, "--seed", seed_file(tmp_path), "--floor", 36, "--passes", 2]
    with start(*arguments, preexec_fn=limit) as process:
        assert "cannot be written: File too large; no list is harmed" in process.stderr.read()
    assert process.returncode == 1
    assert not list(ladder.rglob("*.tmp"))
    cluehunt.climb(ladder, **TWO_PASSES)
    assert contents(ladder) == contents(undisturbed)


@needs_posix
def test_sort_accepts_every_file(undisturbed):
    for path in undisturbed.iterdir():
        subprocess.run(["sort", "-c", path], env={**os.environ, "LC_ALL": "C"}, check=True)


def test_one_climb_at_a_time(run, undisturbed):
    with FileLock(undisturbed / ".climb.lock"):
        result = run("climb", undisturbed)
    assert result.status == 2
    assert "another climb" in result.err


@pytest.mark.parametrize(
    ("options", "seed", "cause"),
    [
        ([], None, "--seed"),
        (["--floor", 38], FEW[0], "line 1: it has 37 clues, fewer than --floor 38"),
        ([], FORTIES[0][:-1] + ".", "line 1: it has several solutions"),
        (["--passes", 0], FEW[0], "--passes"),
        (["--floor", 82], FEW[0], "--floor"),
    ],
)
def test_a_bad_start_makes_nothing(run, tmp_path, options, seed, cause):
    result = run("climb", tmp_path / "a", *options, *["--seed", "-"] * bool(seed), stdin=seed or "")
    assert result.status == 2
    assert cause in result.err
    assert not list(tmp_path.iterdir())

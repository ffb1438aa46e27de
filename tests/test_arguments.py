"""What has one plain meaning works, in every public function, and the rest is an `InputError`."""

import inspect
import io
import math
from datetime import timedelta

import numpy as np
import pytest

import cluehunt
from campaigns import SMALL, exported, query
from cluehunt import InputError, Puzzle, campaign_status, run_hunt
from cluehunt.arguments import RULES, checked_value
from cluehunt.contest import ContestError, chiton, polymer, trickshot
from cluehunt.core.batch import to_strings
from helpers import EMPTY, FORTIES, SEEDS, lines

FORTY = FORTIES[0]
# These are checked by `as_batch`, or where their kind is defined.
CHECKED_ELSEWHERE = {"puzzles", "puzzle", "seeds", "known", "a", "b", "first", "others", "lists"}
CHECKED_ELSEWHERE |= {"paths", "pattern", "focus", "scheduler", "among", "tags", "where"}
FUNCTIONS = [
    one for one in map(vars(cluehunt)["__getattr__"], cluehunt.__all__) if inspect.isfunction(one)
]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_every_argument_of_a_public_function_is_checked(function, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parameters = inspect.signature(function).parameters
    assert parameters.keys() <= RULES.keys() | CHECKED_ELSEWHERE
    for name in parameters.keys() & RULES.keys():
        nonsense = "no" if isinstance(parameters[name].default, bool) else object()
        with pytest.raises(InputError, match=f"`{name}`|the clues to"):
            function(**{name: nonsense})


@pytest.mark.parametrize(
    ("name", "given", "plain"),
    [
        ("floor", [np.int64(39), np.uint8(39), np.array(39), 39.0, np.float32(39), "39"], 39),
        ("limit", [1e6, np.uint32(10**6), "1e6"], 10**6),
        ("random_seed", [2**70 + 1], 2**70 + 1),
        ("memory", ["500M", "500 MiB", "500mb", 500 * 2.0**20, np.int64(500 << 20)], 500 << 20),
        ("memory", ["1.5g", "1610612736"], 3 << 29),
        ("seconds", ["1h 30min", "5400", 5400, timedelta(minutes=90), np.int16(5400)], 5400.0),
        ("seconds", ["0.5s", "0.5 sec"], 0.5),
        ("seconds", ["2hr"], 7200.0),
        ("moves", [["39:2", "twins"], np.array(["39:2", "twins"]), "39:2,twins"], "39:2,twins"),
        ("clues", [np.uint8(39), (39,), np.array([39])], [39]),
        ("from_scratch", [np.True_, 1], True),
    ],
)
def test_values_with_one_plain_meaning(name, given, plain):
    for value in given:
        assert repr(checked_value(name, value)) == repr(plain)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("minus", [1.5, -1, 82, math.inf, math.nan, "two", [1], np.array([1]), 1j]),
        ("limit", [0, -math.inf]),
        ("threads", [0, 5000]),
        ("memory", [0, -1, "lots", "5X", math.nan]),
        ("seconds", [-1, "soon", math.nan, "5hin", "3sr"]),
        ("directory", [3, "a\0b"]),
        ("forbid", [[(81, 1)], [(0, 0)], (0, 1), 3]),
    ],
)
def test_other_values_are_refused(name, values):
    for value in values:
        with pytest.raises(InputError):
            checked_value(name, value)


def test_numpy_numbers_leave_a_campaign_that_opens(tmp_path):
    numbers = {"min_clues": np.int64(38), "random_seed": np.int64(1), "threads": np.uint8(1)}
    run_hunt(tmp_path, seeds=SEEDS[:2], moves=["39:1", "twins"], memory="500M", **numbers)
    assert query(tmp_path, "SELECT value FROM settings WHERE name = 'min_clues'") == [(38,)]
    assert campaign_status(tmp_path).min_clues == 38
    assert exported(tmp_path, clues=np.uint8(39)) == exported(tmp_path, clues=39) != []


def test_they_give_the_same_results_as_plain_ones(tmp_path):
    assert (
        Puzzle(FORTY).near(floor=39.0)
        == Puzzle(FORTY).near(floor=np.uint8(39))
        == Puzzle(FORTY).near(minus=1)
    )
    assert cluehunt.count_solutions(EMPTY, limit=1e3).tolist() == [1000]
    assert cluehunt.count_solutions(FORTY, limit=math.inf).tolist() == [1]
    assert Puzzle(FORTY).morph(random_seed=np.int8(3)) == Puzzle(FORTY).morph(random_seed=3)
    result = cluehunt.climb(tmp_path, seeds=FORTY, floor=np.int64(39), passes=np.int64(1))
    assert (result.floor, result.passes) == (39, 1)


def test_paths_in_a_list_and_cells_as_floats(tmp_path):
    (tmp_path / "a").write_text(lines(*SMALL["seeds"]))
    assert to_strings(cluehunt.read([tmp_path / "a"], tmp_path.glob("a"))) == SMALL["seeds"] * 2
    assert Puzzle(np.loadtxt(io.StringIO(" ".join(FORTY.replace(".", "0"))))) == Puzzle(FORTY)


def test_the_contest_takes_numpy_numbers_without_overflow():
    small, plain = (
        trickshot.Target((kind(100), kind(120)), (kind(-128), kind(-90))) for kind in (np.int8, int)
    )
    assert trickshot.shots(small) == trickshot.shots(plain)
    assert chiton.cheapest_route(["19" * 30] * 2, np.uint8(5)) == chiton.cheapest_route(
        ["19" * 30] * 2, 5
    )
    with pytest.raises(ContestError, match="whole number"):
        polymer.spread(polymer.parse("AB\n\nAB -> A"), 1.5)

import functools
import random
import re
from functools import partial
from itertools import combinations

import pytest

import cluehunt
import reference
from cluehunt import InputError, UnfinishedError
from cluehunt._kernel import CancelToken
from cluehunt.compute.threads import ThreadExecutor
from cluehunt.core.batch import as_batch, clue_counts, to_strings
from cluehunt.moves.near import ANY, Method, Near
from cluehunt.moves.wanted import wanted_from
from cluehunt.system.variant import kernel
from helpers import (
    DATA,
    EXTRA,
    FORTIES,
    SEEDS,
    SPARSE,
    forms,
    lines,
    needs_extra,
    puzzle_of,
    slow,
    slow_if_sanitized,
    slow_in_other_variants,
)

CASES = sorted(path.name for path in (DATA / "expected").glob("near-[0-9]*"))
QUICK_CASES = ["near-37-minus1-plus2", "near-39-minus3-plus3"]


def flags(case):
    return [word for name, n in re.findall(r"([a-z]+)(\d+)", case) for word in (f"--{name}", n)]


def assert_expected_results(run, rng, folder, *options):
    inputs = [reference.random_morph(p, rng) for p in (folder / "input.txt").read_text().split()]
    result = run("near", *flags(folder.name), *options, stdin=lines(*inputs))
    assert (result.status, result.raw) == (0, (folder / "output.txt").read_bytes())


@pytest.mark.parametrize("case", QUICK_CASES)
@pytest.mark.parametrize("threads", [1, 3])
def test_expected_results_from_morphed_input(variant, run, rng, case, threads):
    assert_expected_results(run, rng, DATA / "expected" / case, "--threads", threads)


@slow_in_other_variants
@pytest.mark.parametrize("case", [case for case in CASES if case not in QUICK_CASES])
@pytest.mark.parametrize("threads", [slow(1), 3])
def test_expected_results_of_longer_searches(variant, run, rng, case, threads):
    assert_expected_results(run, rng, DATA / "expected" / case, "--threads", threads)


@needs_extra
@pytest.mark.slow
def test_floor_34(variant, run):
    folder = EXTRA / "expected/near-39-floor34"
    result = run("near", "--floor", 34, folder / "input.txt")
    assert result.raw == (folder / "output.txt").read_bytes()


@functools.cache
def by_brute_force(kind, minus, plus):
    rng = random.Random(f"{kind} {minus} {plus}")
    parent = reference.random_morph(rng.choice(SEEDS), rng)
    grid, cells = next(reference.solutions(parent)), reference.clue_cells(parent)
    blanks = [cell for cell in range(81) if cell not in cells]
    if kind == "several solutions":
        parent = reference.without(parent, rng.sample(cells, 1))
    elif kind == "redundant":
        parent = reference.only(grid, {*cells, rng.choice(blanks)})
    elif kind == "unsolvable":
        wrong = (reference.put(parent, c, d) for c in blanks for d in "123456789" if d != grid[c])
        parent = next(puzzle for puzzle in wrong if not reference.clashes(puzzle))
    return parent, reference.near(parent, minus, plus)


@pytest.mark.parametrize(
    ("kind", "minus", "plus"),
    [
        ("minimal", 0, 0),
        slow_if_sanitized("minimal", 1, 2),
        ("several solutions", 0, 2),
        ("redundant", 1, 0),
        ("redundant", 1, 1),
        ("unsolvable", 1, 1),
    ],
)
def test_agrees_with_brute_force(variant, kind, minus, plus):
    parent, expected = by_brute_force(kind, minus, plus)
    assert expected
    assert to_strings(cluehunt.near(parent, minus=minus, plus=plus)) == forms(expected)


def grids_in_table(parent, minus):
    search = kernel().Neighbourhood(ANY, wanted_from(0, 1), Method.TABLE, 1 << 30)
    cancel = CancelToken()
    search.reset(as_batch(parent), cancel, minus)
    search.list(cancel)
    search.file(cancel)
    return search.grid_count()


def grids_contradicting(parent, most):
    blanked = (
        "".join("." if at in gone else one for at, one in enumerate(parent))
        for gone in combinations(reference.clue_cells(parent), most)
    )
    return len({grid for subset in blanked for grid in cluehunt.Puzzle(subset).solutions()})


@pytest.mark.parametrize("clues", [38, 42, 47])
def test_the_table_lacks_only_grids_at_the_top_of_its_budget(variant, rng, clues):
    parent = reference.random_puzzle(rng, clues)
    one, two = grids_contradicting(parent, 1), grids_contradicting(parent, 2)
    assert grids_in_table(parent, 0) == one > 1
    assert one <= grids_in_table(parent, 1) < two


@pytest.mark.parametrize("clues", [48, 64, 65, 81])
def test_a_parent_with_more_clues_than_fit_two_words_gets_no_table(variant, rng, clues):
    parent = reference.random_puzzle(rng, clues)
    assert grids_in_table(parent, 1) == 0
    assert not len(cluehunt.near(parent, minus=1))


def test_a_parent_with_clues_to_spare_gives_the_minimal_puzzles_inside_it(variant):
    solution, blanks = str(cluehunt.Puzzle(FORTIES[0]).solve()), (0, 1, 2)
    parent = "".join(solution[at] if at in blanks else one for at, one in enumerate(FORTIES[0]))
    inside = to_strings(cluehunt.minimize(parent, min_clues=40))
    assert to_strings(cluehunt.near(parent, minus=3, plus=0)) == inside == forms(FORTIES[:1])


@pytest.mark.slow_if_sanitized
def test_a_search_is_the_union_of_those_from_its_subsets(variant):
    subsets = [reference.put(SEEDS[5], cell, ".") for cell in reference.clue_cells(SEEDS[5])]
    whole = cluehunt.near(SEEDS[5], minus=2, plus=3)
    assert to_strings(whole) == to_strings(cluehunt.near(subsets, minus=1, plus=3))


def test_a_floor_deletes_more_from_larger_parents():
    apart = [*cluehunt.near(FORTIES[0], minus=2), *cluehunt.near(SEEDS[0], minus=1)]
    assert to_strings(cluehunt.near([FORTIES[0], SEEDS[0]], floor=38)) == forms(apart)


@pytest.mark.slow_if_sanitized
def test_each_result_names_its_source():
    parents = cluehunt.as_batch(SEEDS[::20])
    with ThreadExecutor(1) as executor:
        outcome = executor.submit(Near(2), parents).result()
    assert outcome.unique.all()
    assert outcome.cpu_seconds > 0
    for index, parent in enumerate(parents):
        own = outcome.puzzles[outcome.sources == index]
        assert forms(own) == to_strings(cluehunt.near(parent, minus=2))


@pytest.mark.slow_if_sanitized
def test_a_table_too_large_for_one_threads_share_gets_all_the_memory():
    expected = to_strings(cluehunt.near(SEEDS[:3], minus=3))
    assert to_strings(cluehunt.near(SEEDS[:3], minus=3, threads=8, memory=100 << 20)) == expected


def by_method(method, parents, minus, plus, threads=1):
    with ThreadExecutor(threads) as executor:
        outcome = executor.submit(Near(minus, plus, method=method), parents, alone=True).result()
    assert not len(outcome.unfinished)
    return sorted(set(zip(outcome.sources.tolist(), to_strings(outcome.puzzles), strict=True)))


@pytest.mark.parametrize(
    ("clues", "minus", "plus"),
    [
        slow_if_sanitized(29, 1, 1),
        (30, 1, 2),
        (30, 0, 3),
        slow_if_sanitized(32, 1, 81),
        slow_if_sanitized(39, 2, 81),
        slow_if_sanitized(37, 2, 2),
        slow(33, 2, 2),
        slow(34, 2, 3),
    ],
)
def test_both_methods_agree(variant, clues, minus, plus):
    parents = cluehunt.as_batch([puzzle_of(clues + 2 * (minus == 0), seed) for seed in range(2)])
    for parent in parents if minus == 0 else ():
        parent[parent.nonzero()[0][:2]] = 0
    expected = by_method(Method.TABLE, parents, minus, plus)
    assert expected
    assert by_method(Method.SOLVER, parents, minus, plus) == expected
    first = [pair for pair in expected if pair[0] == 0]
    assert by_method(Method.SOLVER, parents[:1], minus, plus, threads=3) == first


@needs_extra
@pytest.mark.parametrize("case", ["17-minus1-plus1", "hard-minus1-plus1", "17-minus2-plus2"])
def test_expected_results_of_sparse_puzzles(variant, run, rng, case):
    assert_expected_results(run, rng, EXTRA / f"expected/near-{case}")


@pytest.mark.parametrize("threads", [slow_if_sanitized(1), 2])
def test_the_solver_takes_over_from_a_table_beyond_the_memory_and_says_so(run, threads):
    near = partial(run, "near", "--minus", 2, "--threads", threads, stdin=lines(*SEEDS[:2]))
    cramped, roomy = near("--memory", "1M"), near()
    assert (cramped.status, cramped.out, roomy.err) == (0, roomy.out, "")
    assert cramped.err.count("table does not fit --memory, so the solver takes over") == 1


def test_a_hunt_says_so_too_and_keeps_the_same_finds(tmp_path, caplog):
    hunt = partial(cluehunt.run_hunt, seeds=SEEDS[:1], moves="39:2", min_clues=38)
    assert hunt(tmp_path / "a", memory="1M").status.counts == hunt(tmp_path / "b").status.counts
    assert ["the solver takes over" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("threads", [1, 2])
def test_results_beyond_the_memory_are_refused(threads):
    with pytest.raises(UnfinishedError, match="memory") as caught:
        cluehunt.near(SPARSE, minus=1, threads=threads, memory=10_000)
    assert caught.value.indices == [0]


def test_a_refusal_names_the_line_and_keeps_the_other_results(run, tmp_path):
    (tmp_path / "in").write_text(lines("# two 40s", FORTIES[0], SPARSE, FORTIES[1]))
    options = ["--minus", 1, "--plus", 3, "--memory", "10K"]
    result = run("near", *options, tmp_path / "in", "-o", tmp_path / "out")
    assert result.status == 1
    assert "in, line 3: its results" in result.err
    assert "2 of 3 inputs" in result.err
    assert not (tmp_path / "out").exists()
    assert clue_counts(cluehunt.read(tmp_path / "out.partial")).tolist() == [40, 40]


@pytest.mark.parametrize(
    "options", [{}, {"minus": 1, "floor": 35}, {"minus": -1}, {"minus": 1, "plus": -1}]
)
def test_bad_depths(options):
    with pytest.raises(InputError):
        cluehunt.near(SEEDS[0], **options)


def test_a_puzzle_below_the_floor_is_not_dropped_silently(run):
    result = run("near", "--floor", 35, stdin=lines(SEEDS[0], SPARSE))
    assert (result.status, result.out) == (2, "")
    assert "line 2: it has 22 clues" in result.err

"""A stretch in the kernel, against the slow walk of reference_walk.py."""

from dataclasses import replace

import pytest

import cluehunt
import reference_walk
from cluehunt.moves.walk import NO_PARENT, Steering
from cluehunt.moves.wanted import wanted_from
from helpers import SEEDS, forms, puzzle_of, slow, slow_in_other_variants
from reference_walk import SlowWalk
from stretches import assert_same, puzzles_of, run, stretch_from, waiting_in

STEERINGS = {
    "the default": Steering(),
    "many ties": Steering(0, 3, twin_bonus=0, digit_bonus=0, repeat_penalty=1),
    "near twins everywhere": Steering(0.4, 20, margin=1.5, near_twins_from=0, twin_bonus=1),
}


@slow_in_other_variants
@pytest.mark.parametrize("steps", [40, slow(600)])
@pytest.mark.parametrize("name", STEERINGS)
def test_a_stretch_equals_the_slow_walk_step_for_step(variant, rng, name, steps):
    roots = [*rng.sample(SEEDS, 2), *forms([puzzle_of(38, rng.randrange(3))])]
    walk = SlowWalk(STEERINGS[name], roots, 37.4, (), 37)
    walk.walk(steps)
    assert_same(run(stretch_from(roots, steps, STEERINGS[name])), walk)
    assert len(walk.path) == steps
    assert any(node.is_twin for node in walk.nodes.values())


@pytest.mark.parametrize(("clues", "steps"), [(29, 2), (33, 6), slow(27, 40)])
def test_a_climb_from_a_sparse_puzzle_equals_the_slow_walk(clues, steps):
    roots = forms([puzzle_of(clues)])
    walk = SlowWalk(Steering(), roots, clues, (), clues + 1)
    walk.walk(steps)
    assert_same(run(stretch_from(roots, steps, level=clues, min_clues=clues + 1)), walk)
    assert walk.level > clues


def test_near_twins_are_among_the_results(monkeypatch):
    found, near_twins = [], reference_walk.near_twins
    monkeypatch.setattr(
        reference_walk, "near_twins", lambda one: found.append(near_twins(one)) or found[-1]
    )
    walk = SlowWalk(Steering(), SEEDS[100:103], 37.4, (), 37)
    walk.walk(60)
    assert_same(run(stretch_from(SEEDS[100:103], 60)), walk)
    assert any(found)


def test_it_keeps_off_the_ground_of_others_and_still_reports_their_finds():
    finds = puzzles_of(run(stretch_from(SEEDS[100:103], 30)).finds)
    roots, taken = SEEDS[100:104], {*finds, SEEDS[103]} - {*SEEDS[100:103]}
    walk = SlowWalk(Steering(), roots, 37.4, taken, 37)
    walk.walk(30)
    assert_same(run(stretch_from(roots, 30, stepped_on=sorted(taken))), walk)
    assert (taken.isdisjoint(walk.path), taken.isdisjoint(walk.finds)) == (True, False)


def test_two_stretches_take_the_steps_of_one_and_change_nothing_that_they_were_given():
    start = stretch_from(SEEDS[:2], 150)
    whole, first = run(replace(start, most_steps=300)), run(start)
    assert not start.stepped_on.table().has(first.fingerprints).any()
    assert puzzles_of(start.tree.nodes) == SEEDS[:2]
    start.stepped_on.add(first.fingerprints)
    second = run(replace(start, tree=first.tree, level=first.level, steps=150))
    assert [*first.fingerprints, *second.fingerprints] == whole.fingerprints.tolist()
    assert waiting_in(second.tree) == waiting_in(whole.tree)


def test_multis_are_finds_if_they_are_asked_for():
    result = run(replace(stretch_from(SEEDS[:3], 30), to_report=wanted_from(39, 5)))
    counts = cluehunt.count_solutions(puzzles_of(result.finds)).tolist()
    assert (result.finds["solutions"].tolist(), {*result.finds["clues"]}) == (counts, {39})
    assert 1 < max(counts) <= 5


def test_a_stretch_takes_one_step_even_if_it_has_no_time():
    assert len(run(replace(stretch_from(SEEDS[:2], 50), seconds=0)).fingerprints) == 1


def test_a_step_that_passes_the_memory_leaves_the_walk_as_it_was():
    stretch = stretch_from(forms([puzzle_of(28)]), 5, level=20)
    result = run(stretch, memory=20_000)
    assert (result.unfinished.tolist(), len(result.finds), len(result.fingerprints)) == ([0], 0, 0)
    assert waiting_in(result.tree) == waiting_in(stretch.tree)


def lineages(tree):
    def lineage(number):
        return [] if number == NO_PARENT else [puzzles[number], *lineage(parents[number])]

    puzzles, parents = puzzles_of(tree.nodes), tree.nodes["parent"].tolist()
    return {puzzles[at]: lineage(at) for at in range(len(puzzles)) if at not in tree.stepped}


@pytest.fixture(scope="module")
def tree():
    return run(stretch_from(SEEDS[:2], 200)).tree


@pytest.mark.parametrize("most", [1, 40, 300, 1 << 20])
def test_pruning_keeps_the_best_waiting_nodes_with_their_lineages(tree, most):
    before, expected, kept = lineages(tree), {}, set()
    for puzzle, *_ in sorted(waiting_in(tree), key=lambda node: node[4])[::-1]:
        trunk = next(iter(expected.values()), [])[1:]  # The ancestors of the very best.
        if len(kept) - len(trunk) < most:
            expected[puzzle] = before[puzzle]
            kept.update(before[puzzle])
    assert (lineages(tree.pruned(most)), len(tree.pruned(most).nodes)) == (expected, len(kept))


def test_the_halves_of_a_tree_share_out_its_waiting_nodes(tree):
    later, earlier = tree.halves()
    assert [*lineages(earlier).items(), *lineages(later).items()] == list(lineages(tree).items())
    assert abs(later.waiting - earlier.waiting) <= 1

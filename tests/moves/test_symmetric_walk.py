"""The step among automorphic puzzles, against the slow one of reference_symmetry.py."""

from dataclasses import replace

import pytest

import cluehunt
import reference
from cluehunt.core.batch import to_strings
from cluehunt.hunt.strategies.walk.symmetric_rule import symmetric_rule
from cluehunt.moves.walk import Tree
from helpers import SEEDS, forms, slow, slow_in_other_variants
from reference_symmetry import FIXED_DIGITS, SlowSymmetricWalk, automorphisms
from reference_walk import size
from stretches import assert_same, puzzles_of, run, stretch_from, waiting_in


def climbed(rule, seed, steps=300):
    """The largest minimal puzzle of a short walk from a random start."""
    start = rule.random_start(seed)
    level = rule.first_level(Tree.of_roots(start))
    finds = run(stretch_from(start, steps, rule, level=level, min_clues=31)).finds
    return [max(puzzles_of(finds[finds["solutions"] == 1]), key=size)]


@slow_in_other_variants
@pytest.mark.parametrize(("seed", "steps"), [(1, 4), slow(2, 40), slow(3, 40)])
@pytest.mark.parametrize("kind", FIXED_DIGITS)
def test_a_stretch_equals_the_slow_walk_step_for_step(variant, kind, seed, steps):
    rule = replace(symmetric_rule(kind), most_solutions=255, margin=5)
    roots = climbed(rule, seed, 75 * steps)  # Some starts are slow to reach a minimal puzzle.
    walk = SlowSymmetricWalk(rule, roots, 34, (), 31)
    walk.walk(steps)
    assert_same(run(stretch_from(roots, steps, rule, level=34, min_clues=31)), walk)
    assert len(walk.path) == steps < len(walk.nodes) / 10


@pytest.mark.parametrize("kind", FIXED_DIGITS)
def test_a_step_from_a_random_start_equals_the_slow_one(kind):
    rule = replace(symmetric_rule(kind), twins_from=0, most_solutions=255)
    [start] = roots = to_strings(rule.random_start(5))
    assert reference.all_needed(start)
    assert any(automorphisms(start, kind))
    level = rule.first_level(Tree.of_roots(rule.random_start(5)))
    walk = SlowSymmetricWalk(rule, roots, level, (), size(start))
    walk.walk(1)
    assert_same(run(stretch_from(roots, 1, rule, level=level, min_clues=size(start))), walk)
    assert len(walk.nodes) > 10


@pytest.mark.parametrize("kind", FIXED_DIGITS)
def test_the_walk_takes_twins_and_meets_only_irreducible_automorphic_puzzles(kind):
    rule = symmetric_rule(kind)
    tree = run(stretch_from(climbed(rule, 1), 200, rule, level=34)).tree
    puzzles, irreducible = puzzles_of(tree.nodes), cluehunt.Verdict.IRREDUCIBLE
    assert set(cluehunt.check(puzzles).tolist()) == {cluehunt.Verdict.MINIMAL, irreducible}
    assert cluehunt.count_solutions(puzzles).tolist() == tree.nodes["solutions"].tolist()
    assert cluehunt.select(puzzles, automorphic=True).all()
    assert tree.nodes["is_twin"].any()


def test_a_puzzle_that_is_not_automorphic_leads_nowhere():
    result = run(stretch_from(forms(SEEDS[:1]), 5, symmetric_rule("diagonal"), level=30))
    assert (len(result.fingerprints), len(result.finds), result.tree.waiting) == (1, 0, 0)


def test_a_step_that_passes_the_memory_leaves_the_walk_as_it_was():
    rule = symmetric_rule("diagonal")
    stretch = stretch_from(to_strings(rule.random_start(1)), 5, rule, level=20)
    result = run(stretch, memory=20_000)
    assert (result.unfinished.tolist(), len(result.fingerprints)) == ([0], 0)
    assert waiting_in(result.tree) == waiting_in(stretch.tree)


@pytest.mark.parametrize("kind", FIXED_DIGITS)
def test_no_random_start_gets_lost_in_a_dead_end(kind):
    starts = [str(cluehunt.Puzzle(symmetric_rule(kind).random_start(seed))) for seed in range(20)]
    assert cluehunt.select(starts, automorphic=True).tolist() == [True] * 20

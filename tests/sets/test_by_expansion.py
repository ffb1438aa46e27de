"""Set operations that compare puzzles by their expansions."""

import pytest

import cluehunt
import reference
from cluehunt.core.batch import to_strings
from helpers import HARD, forms, lines, set_lines


@pytest.fixture(scope="module")
def pool():
    """Minimal puzzles in several morphs, many of which share their expansions."""
    minimal = to_strings(cluehunt.minimize(cluehunt.expand(HARD[:10])))[::3][:60]
    morphs = to_strings(cluehunt.morph(minimal, random_seed=1))
    expansions = {one: forms([reference.expansion(one)])[0] for one in morphs}
    assert 5 < len(set(expansions.values())) < len(morphs)
    return expansions


def first_of_each(puzzles, pool):
    return forms({pool[one]: one for one in reversed(puzzles)}.values())


@pytest.mark.parametrize("memory", [None, 10_000])
def test_each_operation_gives_the_first_puzzle_of_each_expansion(pool, rng, memory):
    for _ in range(5):
        a, b, c = (rng.sample(list(pool), size) for size in (40, 15, 25))
        in_b, in_c = ({pool[one] for one in other} for other in (b, c))
        options = {"by": "expansion", "memory": memory}
        expected = {
            cluehunt.union: a + b + c,
            cluehunt.intersect: [one for one in a if pool[one] in in_b & in_c],
            cluehunt.diff: [one for one in a if pool[one] not in in_b | in_c],
        }
        for operation, puzzles in expected.items():
            assert to_strings(operation(a, b, c, **options)) == first_of_each(puzzles, pool)
        assert cluehunt.is_listed(a, b, **options).tolist() == [pool[one] in in_b for one in a]


def test_a_list_of_published_expansions_counts_for_their_minimal_puzzles(run, pool, tmp_path):
    mine, published = tmp_path / "mine", tmp_path / "published"
    listed = sorted(set(pool.values()))[::2]
    mine.write_text(lines(*pool))
    published.write_text(lines(*listed))
    new = [one for one in pool if pool[one] not in listed]
    assert run("diff", mine, published, "--by=expansion").out == set_lines(first_of_each(new, pool))
    assert run("diff", mine, published, "--by=expansion", "--as-given").out == lines(*new)
    for command in ("diff", "union"):
        assert run(command, mine, published, "--by=expansion", "-o", mine).status == 2
    assert mine.read_text() == lines(*pool)

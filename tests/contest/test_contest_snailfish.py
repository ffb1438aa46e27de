import functools
import json
from itertools import permutations

import pytest

from cluehunt.contest import ContestError, LimitError, snailfish
from cluehunt.contest.snailfish import Snailfish, best_pair, parse, total


def tokens(tree):
    return [tree] if isinstance(tree, int) else ["[", *tokens(tree[0]), *tokens(tree[1]), "]"]


def act(row):
    """One action on a list of brackets and integers, just as the rules say; False if none."""
    places = [i for i, token in enumerate(row) if isinstance(token, int)]
    for n, i in enumerate(places):
        if isinstance(row[i + 1], int) and row[:i].count("[") - row[:i].count("]") > 4:
            if n > 0:
                row[places[n - 1]] += row[i]
            if n + 2 < len(places):
                row[places[n + 2]] += row[i + 1]
            row[i - 1 : i + 3] = [0]
            return True
    for i in places:
        if row[i] >= 10:
            row[i : i + 1] = ["[", row[i] // 2, (row[i] + 1) // 2, "]"]
            return True
    return False


def slow_reduce(tree):
    row = tokens(tree)
    while act(row):
        pass
    return json.loads(",".join(map(str, row)).replace("[,", "[").replace(",]", "]"))


def magnitude(tree):
    return tree if isinstance(tree, int) else 3 * magnitude(tree[0]) + 2 * magnitude(tree[1])


def random_tree(rng, depth, largest):
    return [
        random_tree(rng, depth - 1, largest)
        if depth > 1 and rng.random() < 0.6
        else rng.randint(0, largest)
        for _ in range(2)
    ]


def written(tree):
    return json.dumps(tree, separators=(",", ":"))


@pytest.mark.parametrize(("depth", "largest"), [(4, 9), (2, 40), (7, 3), (6, 12)])
def test_against_one_action_at_a_time(rng, depth, largest):
    for _ in range(40):
        trees = [random_tree(rng, depth, largest) for _ in range(3)]
        numbers = parse("\n".join(map(json.dumps, trees)))
        sums = [slow_reduce(list(pair)) for pair in permutations(trees, 2)]
        assert [str(a + b) for a, b in permutations(numbers, 2)] == list(map(written, sums))
        assert best_pair(numbers) == max(map(magnitude, sums))
        whole = functools.reduce(lambda a, b: slow_reduce([a, b]), trees)
        assert total(numbers) == Snailfish(written(whole))
        assert str(total(numbers[:1])) == written(slow_reduce(trees[0]))
        # The operands are still as written.
        assert list(map(str, numbers)) == list(map(written, trees))
        assert [number.magnitude for number in numbers] == list(map(magnitude, trees))


def test_a_worked_addition():
    result = Snailfish("[[[[1,9],3],4],5]") + Snailfish("[6,7]")
    assert (repr(result), result.magnitude) == ("Snailfish('[[[[6,0],[5,5]],5],[6,7]]')", 1030)
    with pytest.raises(AttributeError):
        result.magnitude = 0


def test_a_line_pairs_with_its_copy_but_not_with_itself():
    big, small = Snailfish("[9,9]"), Snailfish("[0,0]")
    assert best_pair([big]) is None
    assert best_pair([big, small]) == 135
    assert best_pair([big, small, big]) == 225


def test_any_depth():
    text = "[" * 20_000 + "1" + ",1]" * 20_000
    assert str(Snailfish(text)) == text
    assert Snailfish(text).magnitude == 2 * 3**20_000 - 1
    assert str(Snailfish(text).reduced()).count("[") <= 15


@pytest.mark.parametrize(
    "text",
    [
        "7",
        "[-1,2]",
        "[1,2",
        "[1,2]]",
        "[1]",
        "[]",
        "[1,2,3]",
        "[1 2,3]",
        "[1,2][3,4]",
        "[\u0662,1]",
    ],
)
def test_bad_input(text):
    with pytest.raises(ContestError, match=r"line 3: .*not a snailfish number"):
        parse(f"[1,2]\n\n{text}")


def test_limits(monkeypatch):
    with pytest.raises(LimitError, match="1,501 different numbers"):
        best_pair(Snailfish(f"[{n},0]") for n in range(1501))
    monkeypatch.setattr(snailfish, "MOST_SPLITS", 10_000)
    with pytest.raises(LimitError, match=r"line 3: .* 10,000 splits"):
        total(parse(f"[1,2]\n[3,4]\n[{10**30},0]"))


def test_a_costly_list_is_refused_long_before_its_splits_are_spent(monkeypatch):
    split, spent = snailfish._split, []
    monkeypatch.setattr(snailfish, "_split", lambda *n: spent.append(split(*n)) or spent[-1])
    monkeypatch.setattr(snailfish, "MOST_SPLITS", 20_000)
    monkeypatch.setattr(snailfish, "SPARE_SPLITS", 1_000_000)
    with pytest.raises(LimitError, match="on course to pass their limit of 1,000,000 splits"):
        best_pair(Snailfish(f"[{n},{n}]") for n in range(1000, 1100))
    assert sum(spent) < 100_000
    # One costly number among cheap ones is within the limit, wherever it stands.
    numbers = [Snailfish("[3000,0]"), *(Snailfish(f"[{n},0]") for n in range(30))]
    assert best_pair(numbers) == best_pair(reversed(numbers))

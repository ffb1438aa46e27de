import numpy as np
import pytest

from cluehunt.contest import ContestError, LimitError, origami
from cluehunt.contest.origami import Fold, fold, letters, parse, picture

# Each letter's six rows, as five-bit numbers.
SHAPES = {
    "A": (12, 18, 18, 30, 18, 18),
    "B": (28, 18, 28, 18, 18, 28),
    "C": (12, 18, 16, 16, 18, 12),
    "E": (30, 16, 28, 16, 16, 30),
    "F": (30, 16, 28, 16, 16, 16),
    "G": (12, 18, 16, 22, 18, 14),
    "H": (18, 18, 30, 18, 18, 18),
    "I": (14, 4, 4, 4, 4, 14),
    "J": (6, 2, 2, 2, 18, 12),
    "K": (18, 20, 24, 20, 20, 18),
    "L": (16, 16, 16, 16, 16, 30),
    "O": (12, 18, 18, 18, 18, 12),
    "P": (28, 18, 18, 28, 16, 16),
    "R": (28, 18, 18, 28, 20, 18),
    "S": (14, 16, 16, 12, 2, 28),
    "U": (18, 18, 18, 18, 18, 12),
    "Y": (17, 17, 10, 4, 4, 4),
    "Z": (30, 2, 4, 8, 16, 30),
}


def spelled(word, left=0, top=0):
    return {
        (left + 5 * place + x, top + y)
        for place, letter in enumerate(word)
        for y, row in enumerate(SHAPES.get(letter, ()))
        for x in range(5)
        if row & (16 >> x)
    }


def slow_fold(dots, folds):
    for crease in folds:
        axis, moved = "xy".index(crease.axis), set()
        for dot in map(list, dots):
            if dot[axis] == crease.at:
                return None
            dot[axis] = crease.at - abs(dot[axis] - crease.at)
            moved.add(tuple(dot))
        dots = moved
    return dots


@pytest.mark.parametrize("few", [0, 16])
def test_against_folding_dot_by_dot(rng, monkeypatch, few):
    monkeypatch.setattr(origami, "_FEW_FOLDS", few)
    refused = 0
    for _ in range(500):
        dots = {(rng.randrange(40), rng.randrange(40)) for _ in range(rng.randint(1, 12))}
        folds = [Fold(rng.choice("xy"), rng.randrange(-3, 45)) for _ in range(rng.randint(1, 5))]
        if (expected := slow_fold(dots, folds)) is None:
            refused += 1
            with pytest.raises(ContestError, match="on the fold line"):
                fold(dots, folds)
            continue
        assert sorted(fold(dots, folds)) == sorted(expected)
        xs, ys = (range(min(values), max(values) + 1) for values in zip(*expected, strict=True))
        assert picture(expected) == ["".join(".#"[(x, y) in expected] for x in xs) for y in ys]
    assert 50 < refused < 400


def test_every_letter_beside_every_other():
    for word in [*SHAPES, *(a + b for a in SHAPES for b in SHAPES)]:
        assert letters(spelled(word, -7, 10**30)) == word


def test_anything_else_is_no_text():
    assert letters(spelled("AB") - {(0, 5)}) is None
    assert letters(spelled("AB") | {(4, 0)}) is None
    assert letters(spelled("A B")) is None
    assert letters(spelled("A") | spelled("B", left=10**20)) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n3;4\nfold along x=5", "line 2: '3;4' is neither"),
        ("1,\u0662\nfold along x=5", "line 1: .* is neither"),
        ("1,2\n\nfold along z=5", "line 3: .* is neither"),
        ("1,2\n3,4\n", "line 2: .* without a fold"),
        ("\nfold along x=5", "line 2: .* no dots"),
        ("6,1\nfold along x=4\nfold along x=2", "line 3: the dot 6,1 has been folded .* x=2"),
    ],
)
def test_bad_input(text, message):
    with pytest.raises(ContestError, match=message):
        fold(*parse(text))


def test_limits(monkeypatch):
    with pytest.raises(LimitError, match="1000000001 by 1"):
        picture({(0, 0), (10**9, 0)})
    monkeypatch.setattr(origami, "MOST_MOVES", 3)
    with pytest.raises(LimitError):
        fold({(0, 0), (1, 0)}, [Fold("x", 5)] * 2)


def test_numpy_coordinates_do_not_overflow():
    assert fold(np.array([(200, 1)], np.uint8), [Fold("x", 10)]) == ((-180, 1),)

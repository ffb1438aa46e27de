"""Checks that a puzzle is minimal and in subcanon form, independently of the search.

It is plain Python and imports nothing of this package, so a fault in the kernel cannot hide itself
here. The price is speed: it solves a puzzle once for each clue, with Python's integers as bit sets.

A puzzle is 81 characters, with `.` for a blank. Run as a program, this reads one puzzle a line, and
prints for each its fault or an empty line. A multi is followed by a space and its solutions.
"""

import sys
from collections.abc import Iterator
from functools import cache
from itertools import islice, permutations, product
from operator import itemgetter

_DIGITS = "123456789"
_ALL_CANDIDATES = (1 << 729) - 1

_Band = tuple[str, ...]  # The rows of a band.
# A morph that is being built: the rows placed so far, the rest of their band, and the other bands.
_PartialMorph = tuple[str, _Band, tuple[_Band, ...]]


def fault(puzzle: str, expected: int = 1) -> str | None:
    """Why this is not irreducible, in subcanon form and with so many solutions, if it is not."""
    if len(puzzle) != 81 or not set(puzzle) <= {".", *_DIGITS}:
        return "it is not 81 digits and blanks"
    clues = [9 * cell + int(digit) - 1 for cell, digit in enumerate(puzzle) if digit != "."]
    if (solutions := _count_solutions(_candidates_given(clues), expected + 1)) != expected:
        if solutions and expected > 1:
            return f"it does not have {expected} solutions"
        return "it has several solutions" if solutions else "it has no solution"
    for clue in clues:
        # A clue is needed if the others have a solution with another digit in its cell.
        others = _candidates_given([other for other in clues if other != clue])
        if not _count_solutions(others & ~(1 << clue), 1):
            kind = "minimal" if expected == 1 else "irreducible"
            return f"it is not {kind}: r{clue // 81 + 1}c{clue // 9 % 9 + 1} can be spared"
    return None if subcanon(puzzle) == puzzle else "it is not in subcanon form"


# Solving is an exact cover. A candidate is a digit in a cell, and a set of candidates is an integer
# with bit 9 * cell + digit - 1 for each. A rule is a set of nine of which exactly one must hold:
# the digits of one cell, or the places of one digit in a row, a column or a box.


@cache
def _rules() -> list[int]:
    rules = [0] * 324
    for candidate in range(729):
        for rule in _rules_of(candidate):
            rules[rule] |= 1 << candidate
    return rules


def _rules_of(candidate: int) -> tuple[int, int, int, int]:
    cell, digit = divmod(candidate, 9)
    row, column = divmod(cell, 9)
    box = row // 3 * 3 + column // 3
    return cell, 81 + 9 * row + digit, 162 + 9 * column + digit, 243 + 9 * box + digit


@cache
def _compatible() -> list[int]:
    """For each candidate, those that can hold together with it."""
    rules = [itemgetter(*_rules_of(candidate))(_rules()) for candidate in range(729)]
    return [_ALL_CANDIDATES & ~(a | b | c | d) | 1 << own for own, (a, b, c, d) in enumerate(rules)]


def _candidates_given(clues: list[int]) -> int:
    """The candidates that clash with none of these clues."""
    candidates, compatible = _ALL_CANDIDATES, _compatible()
    for clue in clues:
        candidates &= compatible[clue]
    return candidates


def _count_solutions(candidates: int, limit: int) -> int:
    return sum(1 for _ in islice(_solutions(candidates, _rules()), limit))


def _solutions(candidates: int, rules: list[int]) -> Iterator[int]:
    """Place every forced candidate, then try each option of the rule that has the fewest."""
    compatible, before = _compatible(), None
    while candidates != before:
        before, undecided = candidates, []
        for rule in rules:
            options = candidates & rule
            if options.bit_count() > 1:
                undecided.append(options)
            elif options:
                candidates &= compatible[options.bit_length() - 1]
            else:
                return
        rules = undecided
    if not rules:
        yield candidates
        return
    options = min(rules, key=int.bit_count)
    while options:
        choice = options.bit_length() - 1
        options ^= 1 << choice
        yield from _solutions(candidates & compatible[choice], rules)


def subcanon(puzzle: str) -> str:
    """The least string among the morphs whose top band has the least score.

    A band's score is the number of clues in each three-cell segment, in reading order. The morphs
    are built a row at a time, and after each row only those with the least text so far are kept.
    """
    level = {
        ("", top, tuple(others))
        for bands in _best_starts(puzzle)
        for top, *others in _column_orders(bands)
    }
    for row in range(9):
        longer = {step for partial in level for step in _with_next_row(partial, fixed=row < 3)}
        labelled = {text: _relabelled(text) for text, _, _ in longer}
        least = min(labelled.values())
        level = {partial for partial in longer if labelled[partial[0]] == least}
    return least


def _best_starts(puzzle: str) -> set[tuple[_Band, ...]]:
    """The bands, top one first, of each arrangement whose top band has the least score.

    An arrangement chooses the orientation, the order of the stacks, and the top band with the order
    of its rows. If the top band is empty, the least score of the other bands breaks the tie.
    """
    starts: dict[tuple[tuple[int, ...], ...], set[tuple[_Band, ...]]] = {}
    rows = [puzzle[at : at + 9] for at in range(0, 81, 9)]
    columns = [puzzle[at::9] for at in range(9)]
    for lines, stacks in product((rows, columns), permutations((0, 3, 6))):
        moved = ["".join(line[at : at + 3] for at in stacks) for line in lines]
        score = {row: tuple(3 - row.count(".", at, at + 3) for at in (0, 3, 6)) for row in moved}
        bands = [tuple(moved[at : at + 3]) for at in (0, 3, 6)]
        for first, band in enumerate(bands):
            others = bands[:first] + bands[first + 1 :]
            is_empty = set("".join(band)) == {"."}
            tie = min(sorted(map(score.__getitem__, one)) for one in others) if is_empty else []
            for top in permutations(band):
                starts.setdefault((*map(score.__getitem__, top), *tie), set()).add((top, *others))
    return starts[min(starts)]


def _column_orders(bands: tuple[_Band, ...]) -> Iterator[list[_Band]]:
    # The least first row has each segment's blanks before its clues, so no other order can win.
    first = bands[0][0]
    inside = [
        [
            order
            for order in permutations(range(at, at + 3))
            if "." not in "".join(first[column] for column in order).lstrip(".")
        ]
        for at in (0, 3, 6)
    ]
    for left, middle, right in product(*inside):
        pick = itemgetter(*left, *middle, *right)
        yield [tuple("".join(pick(row)) for row in band) for band in bands]


def _with_next_row(partial: _PartialMorph, fixed: bool) -> Iterator[_PartialMorph]:
    """Each way to place one more row. With `fixed`, the band's rows keep their order."""
    text, rest, others = partial
    if rest:
        for at in range(1 if fixed else len(rest)):
            yield text + rest[at], rest[:at] + rest[at + 1 :], others
    else:
        for at, band in enumerate(others):
            yield from _with_next_row((text, band, others[:at] + others[at + 1 :]), fixed)


def _relabelled(text: str) -> str:
    """The text with its digits renamed 1, 2, 3... in the order in which they first appear."""
    seen = "".join(dict.fromkeys(text.replace(".", "")))
    return text.translate(str.maketrans(seen, _DIGITS[: len(seen)]))


if __name__ == "__main__":
    for line in sys.stdin:
        puzzle, _, expected = line.strip().partition(" ")
        print(fault(puzzle, int(expected or 1)) or "")

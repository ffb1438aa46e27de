"""Checks a puzzle's minimality, subcanon form and depth, independently of the search.

It is plain Python and imports nothing of this package, so a fault in the kernel cannot hide itself
here. The price is speed: it solves a puzzle once for each clue, with Python's integers as bit sets.

A puzzle is 81 characters, with `.` for a blank. Run as a program, this module reads one puzzle from
each line, and prints the puzzle's fault, or an empty line if it has none. A line has the form
`PUZZLE [SOLUTIONS [DEPTH]]`, where the numbers are claims to check, and SOLUTIONS is 1 by default.
A depth of 3 takes seconds to check. The line may go on with a tab and `CONSTRAINT MORPH`: the name
of a symmetry or a pattern, and a morph of the puzzle that is claimed to show it.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cache, reduce
from itertools import islice, permutations, product
from operator import itemgetter, or_

_DIGITS = "123456789"
_ALL_CANDIDATES = (1 << 729) - 1

# The remaining candidates, and for each undecided rule the candidates that could satisfy it.
_State = tuple[int, list[int]]
_Band = tuple[str, ...]  # The rows of a band.
# A morph that is being built: the text of the rows placed so far, the unplaced rows of the current
# band, and the bands that have not been started.
_PartialMorph = tuple[str, _Band, tuple[_Band, ...]]

# Maps the row and the column of a cell to those of its image under a symmetry.
_CellMap = Callable[[int, int], tuple[int, int]]
_MAPS: dict[str, _CellMap] = {
    "half-turn": lambda row, column: (8 - row, 8 - column),
    "quarter-turn": lambda row, column: (column, 8 - row),
    "mirror": lambda row, column: (row, 8 - column),
    "diagonal": lambda row, column: (column, row),
    "sticks": lambda row, column: (row if 3 <= row < 6 else 8 - row, int("210543876"[column])),
}
_SYMMETRIES = {kind: [image] for kind, image in _MAPS.items()} | {
    "both-mirrors": [_MAPS["mirror"], _MAPS["half-turn"]],
    "both-diagonals": [_MAPS["diagonal"], _MAPS["half-turn"]],
    "full": [_MAPS["mirror"], _MAPS["quarter-turn"]],
}


def fault(puzzle: str, expected: int = 1) -> str | None:
    """Returns what is wrong with `puzzle`, or None if nothing is.

    The puzzle must have exactly `expected` solutions, need every clue, and be in subcanon form.
    """
    if len(puzzle) != 81 or not set(puzzle) <= {".", *_DIGITS}:
        return "it is not 81 digits and blanks"
    clues = _clues_of(puzzle)
    if (solutions := _count_solutions(_candidates_given(clues), expected + 1)) != expected:
        if solutions and expected > 1:
            return f"it does not have {expected} solutions"
        return "it has several solutions" if solutions else "it has no solution"
    for clue in clues:
        # A clue is needed if the other clues have a solution with another digit in its cell.
        others = _candidates_given([other for other in clues if other != clue])
        if not _count_solutions(others & ~(1 << clue), 1):
            kind = "minimal" if expected == 1 else "irreducible"
            return f"it is not {kind}: r{clue // 81 + 1}c{clue // 9 % 9 + 1} can be spared"
    return None if subcanon(puzzle) == puzzle else "it is not in subcanon form"


def layout_fault(puzzle: str, constraint: str, morph: str) -> str | None:
    """Returns a message unless `morph` is a morph of `puzzle` that shows `constraint`.

    `constraint` is the name of a symmetry, or a pattern with `.` for each blank. `puzzle` is in
    subcanon form.
    """
    clues = {divmod(cell, 9) for cell, digit in enumerate(morph) if digit != "."}
    if maps := _SYMMETRIES.get(constraint):
        shows = all({image(*cell) for cell in clues} == clues for image in maps)
    else:
        shows = clues == {divmod(cell, 9) for cell, mark in enumerate(constraint) if mark != "."}
    lack = f"the symmetry {constraint}" if maps else "the campaign's pattern"
    return None if shows and clues and subcanon(morph) == puzzle else f"no morph of it has {lack}"


# Solving is an exact cover problem. A candidate is a digit in a cell, and a set of candidates is a
# bit mask in which a candidate has bit 9 * cell + digit - 1. A rule is a set of nine candidates of
# which exactly one must hold: the digits of one cell, or the places of one digit in a row, a column
# or a box.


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
    """Returns for each candidate the mask of those that do not clash with it, itself included."""
    rules = [itemgetter(*_rules_of(candidate))(_rules()) for candidate in range(729)]
    return [_ALL_CANDIDATES & ~(a | b | c | d) | 1 << own for own, (a, b, c, d) in enumerate(rules)]


def _clues_of(puzzle: str) -> list[int]:
    return [9 * cell + int(digit) - 1 for cell, digit in enumerate(puzzle) if digit != "."]


def _candidates_given(clues: list[int]) -> int:
    """Returns the mask of the candidates that clash with none of the `clues`."""
    candidates, compatible = _ALL_CANDIDATES, _compatible()
    for clue in clues:
        candidates &= compatible[clue]
    return candidates


def _count_solutions(candidates: int, limit: int) -> int:
    return sum(1 for _ in islice(_solutions(candidates, _rules()), limit))


def _solutions(candidates: int, rules: list[int]) -> Iterator[int]:
    """Yields each solution as a mask of its 81 candidates.

    It places every forced candidate, and then tries each option of the rule that has the fewest.
    """
    if not (state := _with_singles(candidates, rules)):
        return
    candidates, rules = state
    if not rules:
        yield candidates
    for choice in _members(min(rules, key=int.bit_count, default=0)):
        yield from _solutions(candidates & _compatible()[choice], rules)


def _members(candidates: int) -> Iterator[int]:
    while candidates:
        choice = candidates.bit_length() - 1
        candidates ^= 1 << choice
        yield choice


def _with_singles(candidates: int, rules: list[int]) -> _State | None:
    """Places naked and hidden singles, and returns the new state, or None at a contradiction."""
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
                return None
        rules = undecided
    return candidates, rules


def depth_fault(puzzle: str, expected: int, most: int = 4) -> str | None:
    """Returns a message unless the depth of the unique `puzzle` is `expected`.

    A depth of `most` or more counts as `most`.
    """
    start = _candidates_given(_clues_of(puzzle))
    solution, state, depth = next(_solutions(start, _rules())), _with_singles(start, _rules()), 0
    while state and state[1] and (depth := depth + 1) < most:
        state = _with_trials(state, depth, solution)
    return None if depth == expected else f"its depth is {depth}, not {expected}"


def _with_trials(state: _State | None, depth: int, solution: int) -> _State | None:
    """Returns `state` after trial and error at `depth`, or None if it ends in a contradiction.

    A trial assumes one candidate, and goes on at `depth - 1`. If the trial meets a contradiction,
    the candidate is deleted. This repeats until nothing changes. `solution` is the mask of the
    puzzle's solution, which serves only to skip trials that cannot fail.
    """
    before = None
    while depth and (state := _with_trials(state, depth - 1, solution)) and state[0] != before:
        before = state[0]
        # `safe` holds the candidates whose trials cannot fail: those of the solution, while it is
        # still possible, and those that were placed in a trial that met no contradiction.
        safe = solution if solution & before == solution else 0
        for choice in _members(_open_in(state)):
            if (state[0] & ~safe) >> choice & 1:
                trial = _with_singles(state[0] & _compatible()[choice], state[1])
                if trial := _with_trials(trial, depth - 1, solution):
                    safe |= trial[0] & ~_open_in(trial)
                elif not (state := _with_singles(state[0] & ~(1 << choice), state[1])):
                    return None
                elif depth > 2:  # These trials are very slow, so go back to the shallower ones.
                    break
    return state


def _open_in(state: _State) -> int:
    """Returns the mask of the candidates that are neither placed nor deleted."""
    return reduce(or_, state[1], 0)


def subcanon(puzzle: str) -> str:
    """Returns the subcanon form: the least string of the morphs whose top band scores least.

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
    """Returns the bands, top one first, of each arrangement whose top band has the least score.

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
    """Yields `bands` with each order of the columns within their stacks that could be the least."""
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
    """Yields `partial` with each possible next row. If `fixed`, rows are not reordered."""
    text, rest, others = partial
    if rest:
        for at in range(1 if fixed else len(rest)):
            yield text + rest[at], rest[:at] + rest[at + 1 :], others
    else:
        for at, band in enumerate(others):
            yield from _with_next_row((text, band, others[:at] + others[at + 1 :]), fixed)


def _relabelled(text: str) -> str:
    """Returns `text` with its digits renamed 1, 2, 3... in the order of their first appearance."""
    seen = "".join(dict.fromkeys(text.replace(".", "")))
    return text.translate(str.maketrans(seen, _DIGITS[: len(seen)]))


def _line_fault(line: str) -> str | None:
    claims, _, layout = line.partition("\t")
    puzzle, *numbers = claims.split() or [""]
    solutions, *depth = list(map(int, numbers)) or [1]
    if cause := fault(puzzle, solutions) or (
        layout.strip() and layout_fault(puzzle, *layout.split())
    ):
        return cause
    return depth_fault(puzzle, depth[0]) if depth else None


if __name__ == "__main__":
    for given in sys.stdin:
        print(_line_fault(given) or "")

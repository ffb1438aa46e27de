"""The ratings, slowly and straight from their definitions. It shares nothing with the package.

A set of candidates is an integer with bit 9 * cell + digit for each. A state is the candidates that
are left, with those of each variable that has several; None is a contradiction.
"""

from itertools import combinations, permutations, product

from reference import DIGITS, UNITS, with_singles

VARIABLES = [sum(1 << 9 * cell + digit for digit in range(9)) for cell in range(81)] + [
    sum(1 << 9 * cell + digit for cell in unit) for unit in UNITS for digit in range(9)
]
RIVALS = [0] * 729
for _candidate, _variable in product(range(729), VARIABLES):
    if _variable >> _candidate & 1:
        RIVALS[_candidate] |= _variable & ~(1 << _candidate)


def closed(candidates, variables):
    """The state after all singles."""
    while True:
        variables = [variable & candidates for variable in variables]
        if not all(variables):
            return None
        if not (singles := [one for one in variables if one.bit_count() == 1]):
            return candidates, variables
        variables = [one for one in variables if one.bit_count() > 1]
        for single in singles:
            if not single & candidates:
                return None
            candidates &= ~RIVALS[single.bit_length() - 1]


def start(puzzle):
    cells = [DIGITS if symbol == "." else symbol for symbol in puzzle]
    return closed(sum(1 << 9 * at + int(d) - 1 for at in range(81) for d in cells[at]), VARIABLES)


def has_braid(state, target, length):
    """Whether the target and up to `length` - 1 singles, in any order, leave a variable empty."""
    candidates, variables = state
    level = {(1 << target, candidates & ~RIVALS[target])}
    for _ in range(length):
        longer = set()
        for placed, left in level:
            for options in (variable & left for variable in variables):
                if not options:
                    return True
                if options.bit_count() == 1 and not options & placed:
                    longer.add((placed | options, left & ~RIVALS[options.bit_length() - 1]))
        level = longer
    return False


def is_deleted(state, candidate, trials, length):
    if not trials:
        return has_braid(state, candidate, length)
    return reduced(closed(state[0] & ~RIVALS[candidate], state[1]), trials - 1, length) is None


def reduced(state, trials, length):
    """The state after every deletion by trials nested so deep, with braids in the innermost."""
    before = None
    while state and state != before and (trials or length):
        before = state
        for candidate in range(729):
            is_open = state and any(variable >> candidate & 1 for variable in state[1])
            if is_open and is_deleted(state, candidate, trials, length):
                state = closed(state[0] & ~(1 << candidate), state[1])
    return state


def solves(puzzle, trials, length):
    return not reduced(start(puzzle), trials, length)[1]


def guardians(puzzle):
    """The fewest of any tridagon, or None."""
    cells = with_singles([DIGITS if symbol == "." else symbol for symbol in puzzle])
    found = []
    for digits in combinations(DIGITS, 3):
        options = {box: [] for box in product(range(3), repeat=2)}
        for (band, stack), order in product(options, permutations(range(3))):
            three = [cells[27 * band + 9 * row + 3 * stack + order[row]] for row in range(3)]
            if all(set(digits) <= set(cell) for cell in three):
                is_odd = sum(a > b for a, b in combinations(order, 2)) % 2
                options[band, stack].append((is_odd, sum(len(cell) - 3 for cell in three)))
        for bands, stacks in product(combinations(range(3), 2), repeat=2):
            for choice in product(*(options[box] for box in product(bands, stacks))):
                if sum(is_odd for is_odd, _ in choice) % 2:
                    found.append(sum(others for _, others in choice))
    return min(found, default=None)

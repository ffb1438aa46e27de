"""Slow, obvious Sudoku in plain Python. It shares nothing with the package.

A puzzle is a string of 81 characters with `.` for a blank.
"""

from itertools import combinations, islice, permutations, product

DIGITS = "123456789"
ROWS = [[9 * r + c for c in range(9)] for r in range(9)]
COLUMNS = [[9 * r + c for r in range(9)] for c in range(9)]
BOXES = [[27 * (b // 3) + 3 * (b % 3) + 9 * (i // 3) + i % 3 for i in range(9)] for b in range(9)]
UNITS = ROWS + COLUMNS + BOXES
PEERS = [{other for unit in UNITS if cell in unit for other in unit} - {cell} for cell in range(81)]

# The 1,296 ways to reorder nine rows, or nine columns.
LINE_ORDERS = [
    tuple(3 * group + line for group, lines in zip(groups, inner, strict=True) for line in lines)
    for groups in permutations(range(3))
    for inner in product(permutations(range(3)), repeat=3)
]


def clue_cells(puzzle):
    return [cell for cell in range(81) if puzzle[cell] != "."]


def put(puzzle, cell, symbol):
    return puzzle[:cell] + symbol + puzzle[cell + 1 :]


def only(puzzle, cells):
    return "".join(symbol if cell in cells else "." for cell, symbol in enumerate(puzzle))


def without(puzzle, cells):
    return only(puzzle, set(range(81)) - set(cells))


def clashes(puzzle):
    return any(puzzle[a] == puzzle[b] for a in clue_cells(puzzle) for b in PEERS[a])


def solutions(puzzle, forbid=()):
    """Every solution in which no (cell, digit) of `forbid` holds."""
    candidates = [DIGITS if symbol == "." else symbol for symbol in puzzle]
    for cell, digit in forbid:
        candidates[cell] = candidates[cell].replace(str(digit), "")
    if all(candidates):
        yield from _complete(candidates, [cell for cell in range(81) if len(candidates[cell]) == 1])


def _complete(candidates, singles):
    """Take each single's digit from its peers, then try every digit of a cell that has fewest."""
    while singles:
        cell = singles.pop()
        digit = candidates[cell]
        for peer in PEERS[cell]:
            if digit in candidates[peer]:
                candidates[peer] = candidates[peer].replace(digit, "")
                if not candidates[peer]:
                    return
                if len(candidates[peer]) == 1:
                    singles.append(peer)
    undecided = set(range(81)) - {cell for cell in range(81) if len(candidates[cell]) == 1}
    if not undecided:
        yield "".join(candidates)
        return
    cell = min(undecided, key=lambda cell: len(candidates[cell]))
    for digit in candidates[cell]:
        yield from _complete([*candidates[:cell], digit, *candidates[cell + 1 :]], [cell])


def count(puzzle, limit=None):
    return sum(1 for _ in islice(solutions(puzzle), limit))


def witness(puzzle, cell):
    """A solution that deleting this clue would add, or None."""
    return next(solutions(put(puzzle, cell, "."), [(cell, puzzle[cell])]), None)


def all_needed(puzzle):
    return all(witness(puzzle, cell) for cell in clue_cells(puzzle))


def verdict(puzzle):
    number = 0 if clashes(puzzle) else count(puzzle, 2)
    if number == 0:
        return "unsolvable"
    if number == 1:
        return "minimal" if all_needed(puzzle) else "redundant"
    return "irreducible" if all_needed(puzzle) else "multiple"


def is_minimal(puzzle):
    return count(puzzle, 2) == 1 and all_needed(puzzle)


def transpose(puzzle):
    return "".join(puzzle[column::9] for column in range(9))


def reorder(puzzle, rows, columns):
    return "".join([puzzle[9 * row + column] for row in rows for column in columns])


def relabel(puzzle):
    """Name the digits 1, 2, 3... in order of first appearance."""
    seen = "".join(dict.fromkeys(puzzle.replace(".", "")))
    return puzzle.translate(str.maketrans(seen, DIGITS[: len(seen)]))


def random_morph(puzzle, rng):
    puzzle = transpose(puzzle) if rng.random() < 0.5 else puzzle
    puzzle = reorder(puzzle, rng.choice(LINE_ORDERS), rng.choice(LINE_ORDERS))
    return puzzle.translate(str.maketrans(DIGITS, "".join(rng.sample(DIGITS, 9))))


def random_grid(rng):
    start = "." * 81
    for box in BOXES[::4]:
        for cell, digit in zip(box, rng.sample(DIGITS, 9), strict=True):
            start = put(start, cell, digit)
    return random_morph(next(solutions(start)), rng)


def random_puzzle(rng, clues):
    return only(random_grid(rng), set(rng.sample(range(81), clues)))


def score(puzzle, rows, stacks):
    return [3 - puzzle[9 * r + 3 * s : 9 * r + 3 * s + 3].count(".") for r in rows for s in stacks]


def subcanon(puzzle):
    """Try every morph whose top band has the best score. It is slow if a band is empty."""
    bands = [rows for first in (0, 3, 6) for rows in permutations(range(first, first + 3))]

    def rank(turned, top, stacks):
        own = score(turned, top, stacks)
        others = (score(turned, rows, stacks) for rows in bands if set(rows) != set(top))
        return own, [] if any(own) else min(others)

    starts = list(product((puzzle, transpose(puzzle)), bands, permutations(range(3))))
    best = min(rank(*start) for start in starts)
    return min(
        relabel(reorder(turned, rows, columns))
        for turned, top, stacks in starts
        if rank(turned, top, stacks) == best
        for rows, columns in product(
            [order for order in LINE_ORDERS if order[:3] == top],
            [order for order in LINE_ORDERS if tuple(c // 3 for c in order[::3]) == stacks],
        )
    )


def near(puzzle, minus, plus):
    """The minimal puzzles at {-minus,+plus}, not canonicalised."""
    found = set()
    for deleted in combinations(clue_cells(puzzle), minus):
        base = without(puzzle, deleted)
        grids = list(solutions(base))
        for grid in grids:
            differences = [
                {cell for cell in range(81) if other[cell] != grid[cell]}
                for other in grids
                if other != grid
            ]
            for added in _minimal_hitting_sets(differences, plus):
                found.add(only(grid, {*clue_cells(base), *added}))
    return set(filter(all_needed, found))


def _minimal_hitting_sets(sets, most):
    hitting = []
    for size in range(most + 1):
        for cells in map(set, combinations(set().union(*sets), size)):
            if all(cells & one for one in sets) and not any(known < cells for known in hitting):
                hitting.append(cells)
    return hitting


def twins(puzzle):
    """All twins but the puzzle itself, minimal or not, not canonicalised."""
    cells = set(clue_cells(puzzle))
    rest = without(next(solutions(puzzle)), cells)
    return {only(grid, cells) for grid in solutions(rest)} - {puzzle}


def pattern(puzzle):
    return puzzle.translate(str.maketrans(DIGITS, "x" * 9))


def smallest_morph(puzzle, key):
    """The morph with the least `key(relabelled rows)`, built row by row from every column order."""
    turns = (puzzle, transpose(puzzle))
    partial = [("", reorder(one, range(9), order), ()) for one in turns for order in LINE_ORDERS]
    following = {}
    for order in LINE_ORDERS:
        for length in range(9):
            following.setdefault(order[:length], set()).add(order[length])
    for _ in range(9):
        partial = [
            (text + cells[9 * row : 9 * row + 9], cells, (*rows, row))
            for text, cells, rows in partial
            for row in following[rows]
        ]
        keys = [key(text) for text, _, _ in partial]
        least = min(keys)
        partial = [one for one, its in zip(partial, keys, strict=True) if its == least]
    return min(relabel(text) for text, _, _ in partial)


def minlex(puzzle):
    return smallest_morph(puzzle, relabel)


def patminlex(puzzle):
    return smallest_morph(puzzle, pattern)


def minimize(puzzle):
    """The minimal puzzles inside a unique one, not canonicalised."""
    found, level = set(), {puzzle}
    while level:
        smaller = {p: [put(p, c, ".") for c in clue_cells(p) if not witness(p, c)] for p in level}
        found |= {one for one, inside in smaller.items() if not inside}
        level = {one for inside in smaller.values() for one in inside}
    return found


def irreducible_above(puzzle, most):
    """The irreducible puzzles with 1 to `most` clues more, not canonicalised."""
    found, level = set(), {puzzle}
    for _ in range(most):
        larger = {
            put(base, cell, grid[cell])
            for base in level
            for grid in solutions(base)
            for cell in range(81)
            if base[cell] == "."
        }
        level = set(filter(all_needed, larger - level))
        found |= level
    return found


def refills(grid, region):
    """For each minimal unavoidable set within a region, the other grids that refill it."""
    others = {}
    for other in solutions(without(grid, region)):
        cells = frozenset(cell for cell in region if other[cell] != grid[cell])
        others.setdefault(cells, []).append(other)
    del others[frozenset()]
    return {cells: grids for cells, grids in others.items() if not any(c < cells for c in others)}


def pair_regions(grid):
    digits = [[cell for cell in range(81) if grid[cell] == digit] for digit in DIGITS]
    return [a + b for units in (ROWS, COLUMNS, digits) for a, b in combinations(units, 2)]


class Contradiction(Exception):
    pass


def with_singles(candidates):
    """Candidates are a string for each cell."""
    while True:
        before, candidates = candidates, list(candidates)
        for cell, digits in enumerate(before):
            for peer in PEERS[cell] if len(digits) == 1 else ():
                candidates[peer] = candidates[peer].replace(digits, "")
        for unit, digit in product(UNITS, DIGITS):
            places = [cell for cell in unit if digit in candidates[cell]]
            if not places or "" in candidates:
                raise Contradiction
            if len(places) == 1:
                candidates[places[0]] = digit
        if candidates == before:
            return candidates


def with_trials(candidates, depth):
    candidates = with_singles(candidates)
    for cell in range(81) if depth else ():
        for digit in candidates[cell] if len(candidates[cell]) > 1 else ():
            before, after = candidates[:cell], candidates[cell + 1 :]
            try:
                with_trials([*before, digit, *after], depth - 1)
            except Contradiction:
                return with_trials([*before, candidates[cell].replace(digit, ""), *after], depth)
    return candidates


def expansion(puzzle, depth=0):
    """What singles place, or trial and error of some depth."""
    candidates = with_trials([DIGITS if symbol == "." else symbol for symbol in puzzle], depth)
    return "".join(digits if len(digits) == 1 else "." for digits in candidates)


def components(members, is_linked):
    """The connected components, as a set of frozensets."""
    clusters = []
    for member in members:
        touching = [one for one in clusters if any(is_linked(member, other) for other in one)]
        clusters = [one for one in clusters if one not in touching]
        clusters.append(frozenset({member}).union(*touching))
    return set(clusters)

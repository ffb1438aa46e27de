"""Tells a new puzzle from a repeat or a later state of the puzzle before it.

A game is one puzzle with everything that the text goes on to show of it. A solver's log, such as
that of CSP-Rules, shows one puzzle many times, and is read as one puzzle. A list may hold a puzzle
twice on purpose, and keeps its repeats. Each puzzle of 17 clues or more is compared with what
follows it, where "drawn" means written as nine rows:

- If there is a sign of solving, the puzzle's repeats and later states are passed over, both before
  and after that sign. The signs are pencil marks that agree with the puzzle, a step such as
  `r2c4=9`, and a command such as `(solve "...")`.
- The same puzzle, once as a line and once drawn, is one puzzle.
- Its solution, or a fuller grid under a caption such as "State after singles", is passed over if
  either of the two is drawn.
- Any other fuller grid is refused if either of the two is drawn, because it may be a second puzzle
  or the same game. So is a drawing that has only some of the clues of the drawing before it.
- Anything else is the next puzzle of a list, such as the same line again, or the solution on a line
  of its own.

Pencil marks with no such puzzle before them are refused, because they do not show the clues.

The sign of solving may come after a repeat, so a doubtful grid is held back until the next puzzle,
even when the text comes from a pipe. Lines that simply follow each other are a list, and are never
held back.
"""

import re
from typing import NamedTuple

from cluehunt.core.batch import CELL_OF_BYTE, is_pattern
from cluehunt.formats.damage import FEWEST_CLUES, count_clues
from cluehunt.formats.findings import Findings
from cluehunt.formats.one_line import fills, solves

_SOLVING_STEP = re.compile(r"\br\d+c\d+ ?(?:=|<>|≠)".encode(), re.IGNORECASE)
_SOLVE_COMMAND = re.compile(rb'\([\w-]{0,20}solve[\w-]{0,20} +(?:\d +)?"')
_STATE_CAPTION = re.compile(rb"(?i)\b(?:state|solution|solved|singles|basics|progress|steps?)\b")
_MOST_HELD = 100  # Once this many grids are held back, they are judged without waiting for a sign.
_TWO_READINGS = (
    "this grid and the one before it may be two puzzles, or two states of one game; "
    "delete the later state, or write each puzzle as 81 cells on a line"
)
_PENCIL_MARKS = "it has pencil marks, which do not say what the clues are; give those"


class Sighting(NamedTuple):
    """One occurrence of 81 cells in the text: on one line, or drawn as nine rows."""

    line: int
    cells: bytes
    tag: bytes = b""
    whole_line: bytes = b""
    is_drawn: bool = False


class Games:
    """Passes the puzzles of a text on to `findings`, without the repeats and states of a log."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._held: list[Sighting] = []
        # These flags describe the current game, which is that of the last puzzle in `findings`:
        # whether a sign of solving has been met, whether the puzzle was drawn, whether prose has
        # followed it, and whether prose since the last grid had a word such as "state".
        self.is_log = False
        self._is_drawn = self._has_prose = self._has_caption = False

    @property
    def is_watching(self) -> bool:
        """Whether the next puzzle might belong to the current game, so `must_judge` is needed."""
        return self.is_log or self._is_drawn or self._has_prose or bool(self._held)

    def must_judge(self, line: int, cells: bytes) -> bool:
        """Returns whether `cells`, found on `line` by the fast path, must go through `add`."""
        if self._held or (self.is_log and not count_clues(cells)):
            return True
        return _continues(cells, self._findings.puzzle_before(line))

    def add(self, new: Sighting) -> None:
        """Records `new` as a puzzle, passes it over, holds it back or refuses it."""
        puzzle = self._findings.puzzle_before(new.line)
        if self.is_log and not count_clues(new.cells) and not self._findings.marks:
            # In a log, a grid with no digits shows the cells of a technique, or is a progress bar.
            self._pass_over(new)
        elif _continues(new.cells, puzzle):
            self._add_continuation(new, puzzle)
        elif new.is_drawn and self._is_drawn and not self.is_log and _continues(puzzle, new.cells):
            self.refuse(new.line, _TWO_READINGS)
        else:
            self._begin(new)
        self._has_caption = False

    def add_pencil_marks(self, line: int, cells: bytes, height: int) -> None:
        """Passes over pencil marks that agree with the last puzzle, and refuses any others.

        The grid starts on `line` and is `height` lines tall. In `cells`, a cell with several
        candidates is blank.
        """
        if _continues(cells, self._findings.puzzle_before(line)):
            self._note_log()
            self._findings.pass_over(line, height)
        else:
            self.refuse(line, _PENCIL_MARKS)

    def add_prose(self, number: int, line: bytes) -> None:
        """Passes over a line of prose, and notes whether it is a caption or a solving step."""
        self._findings.pass_over(number)
        self._has_prose = True
        self._has_caption |= bool(_STATE_CAPTION.search(line))
        if _SOLVING_STEP.search(line):
            self._note_log()

    def refuse(self, line: int, cause: object) -> None:
        self._release()
        self._findings.refuse(line, cause)

    def end(self) -> None:
        """Ends the current game. Call it before adding a puzzle to `findings` directly."""
        self._release()
        self.is_log = self._is_drawn = self._has_prose = self._has_caption = False

    def _begin(self, new: Sighting) -> None:
        self.end()
        self._findings.add(new.line, new.cells, new.tag, new.whole_line)
        self._is_drawn, self.is_log = new.is_drawn, bool(_SOLVE_COMMAND.search(new.whole_line))

    def _add_continuation(self, new: Sighting, puzzle: bytes) -> None:
        """Handles a grid `new` that has every clue of `puzzle`, the puzzle before it."""
        is_repeat, either_is_drawn = _are_equal(new.cells, puzzle), new.is_drawn or self._is_drawn
        is_called_a_state = not is_repeat and (self._has_caption or solves(new.cells, puzzle))
        if _SOLVE_COMMAND.search(new.whole_line) or (either_is_drawn and is_called_a_state):
            self._note_log()
        if self.is_log or (is_repeat and self._is_other_form(new)):
            self._pass_over(new)
        elif either_is_drawn or (is_repeat and self._has_prose):
            self._held.append(new)
            if len(self._held) == _MOST_HELD:
                self._release()
        else:
            self._begin(new)

    def _is_other_form(self, repeat: Sighting) -> bool:
        """Returns whether `repeat` draws a puzzle that was given as a line, or the reverse.

        Forum posts often give both forms. But if the puzzle was itself a repeat of the one before
        it, the text is a list, and the result is False.
        """
        last_but_one = self._findings.puzzle_before(repeat.line, back=2)
        return repeat.is_drawn != self._is_drawn and not _are_equal(repeat.cells, last_but_one)

    def _note_log(self) -> None:
        """Marks the current game as a log, and passes over the grids that were held back."""
        self.is_log = True
        while self._held:
            self._pass_over(self._held.pop())

    def _release(self) -> None:
        """Judges the grids that were held back, now that no sign of solving has come.

        An exact repeat is recorded as the next puzzle of a list. A fuller grid is refused.
        """
        held, self._held = self._held, []
        for one in held:
            if _are_equal(one.cells, self._findings.puzzle_before(one.line)):
                self._findings.add(one.line, one.cells, one.tag, one.whole_line)
            else:
                self._findings.refuse(one.line, _TWO_READINGS)

    def _pass_over(self, one: Sighting) -> None:
        self._findings.pass_over(one.line, 9 if one.is_drawn else 1)


def _continues(cells: bytes, puzzle: bytes) -> bool:
    """Returns whether `cells` repeats `puzzle`, or fills in more of it.

    A `puzzle` of fewer than 17 clues is never continued, and neither argument may be a pattern.
    """
    if len(cells) != 81 or count_clues(puzzle) < FEWEST_CLUES:
        return False
    return fills(cells, puzzle) and not is_pattern(cells) and not is_pattern(puzzle)


def _are_equal(cells: bytes, other: bytes) -> bool:
    return cells.translate(CELL_OF_BYTE) == other.translate(CELL_OF_BYTE)

"""Recognises the sections of SadMan Sudoku's `.sdk` files that hold no clues.

The clues are nine bare rows under `[Puzzle]`, which are read like any other grid. The sections that
follow hold a player's state, pencil marks and colours. They look like puzzles too, so the reader
must pass over them.
"""

import re

HEADING = re.compile(rb"\[\w{0,20}(?:State|PencilMark|Colou?r)\w{0,20}\]", re.IGNORECASE)
# Nine characters, or nine fields with commas between them, such as `569,5689,69,,,,,,`.
ROW = re.compile(rb"[\w.]{9}|(?:[\w .]{0,20},){8,9}[\w .]{0,20}")

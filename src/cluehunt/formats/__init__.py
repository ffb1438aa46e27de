"""Reads and writes lists of puzzles.

The format of a file is detected from its content, and one file may mix formats. A file of any
length is streamed through three steps:

1. `streams` unpacks and decodes the file, with the help of `compression` and `archives`, and cuts
   it into blocks of lines.
2. A parser records the puzzles of each block in a `Findings`, together with the faults, which are
   the places that look like a damaged puzzle. XML goes to `xml_parser`, and all other text to
   `text`. That module leaves most lines to the fast path in `plain_lines`. It hands each remaining
   line to `one_line`, to `json_values`, or to the modules for grids of nine rows: `rows`, `sheets`,
   `frames` and `grids`. Then `games` drops the repeats and later states that a solver's log shows
   of one puzzle.
3. `reader` yields the puzzles in chunks, and raises an error for a fault or skips it.

Each of those modules states the rules of its own format. `text` has the rules for blanks and
comments, `one_line` those for tags, and `damage` those for telling a damaged puzzle from prose. The
formats of particular programs, such as HoDoKu and Excel, are in `programs`, one to a module.

For writing, `lines` and `drawing` make the text, `destinations` checks the name of the file, and
`output` writes it.
"""

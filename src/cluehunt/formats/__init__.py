"""Reading and writing lists of puzzles.

A file is read in three steps:

1. `streams` turns it into blocks of lines, with the help of `compression` and `archives`.
2. A parser notes the puzzles and the faults of each block in a `Findings`. For XML that is
   `xml_parser`. For all else it is `text`, which leaves most lines to the fast path in
   `plain_lines`, and hands each of the others to `one_line`, to `json_values`, or to `rows`,
   `sheets`, `frames` and `grids`. Then `games` drops a log's repeats and later states.
3. `reader` hands the puzzles on in chunks, and refuses or skips the faults.

The formats of particular programs, such as HoDoKu and Excel, are in `programs`, one to a module.

`output` writes, to the names that `destinations` allows, what `lines` and `drawing` make.
"""

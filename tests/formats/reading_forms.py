"""Writers of every form that is read, and a way to see all that the reader says of some bytes."""

import io
import json
import sys
from dataclasses import dataclass, field
from unittest import mock

import numpy as np

from cluehunt import InputError
from cluehunt.core.batch import to_strings
from cluehunt.formats import compression
from cluehunt.formats.reader import read_chunks
from helpers import DATA, lines

SAMPLES = DATA / "formats"
A, B, C = PUZZLES = (SAMPLES / "puzzles.txt").read_text().split()
SOLVED_A = "763825149589461723124937856617382495298654317435179268971543682346298571852716934"


@dataclass
class Outcome:
    puzzles: list = field(default_factory=list)
    tags: list = field(default_factory=list)
    lines: list = field(default_factory=list)
    notes: list = field(default_factory=list)
    error: str = ""


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def outcome(data, piece=1 << 20, **options):
    """Reads `data` as a pipe that delivers `piece` bytes at a time."""
    data, result = data.encode() if isinstance(data, str) else data, Outcome()
    with (
        mock.patch.object(sys, "stdin", mock.Mock(buffer=Pipe(data))),
        mock.patch.object(compression, "PIECE_BYTES", piece),
    ):
        try:
            for chunk in read_chunks(["-"], note=result.notes.append, **options):
                result.puzzles += to_strings(chunk.puzzles)
                result.tags += chunk.tags or [b""] * len(chunk.puzzles)
                result.lines += chunk.lines.tolist()
        except InputError as error:
            result.error = str(error)
    return result


def groups(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


def rows(puzzle, blank=".", between=""):
    return [between.join(row).replace(".", blank) for row in groups(puzzle, 9)]


def boxed(puzzle, blank=".", bar="|", rule="+-------+-------+-------+"):
    drawn = [
        bar + "".join(f" {' '.join(box)} {bar}" for box in groups(row, 3))
        for row in rows(puzzle, blank)
    ]
    return lines(rule, *drawn[:3], rule, *drawn[3:6], rule, *drawn[6:], rule)


def banded(drawn, rule):
    return lines(*drawn[:3], rule, *drawn[3:6], rule, *drawn[6:])


def numbers(puzzle, blank=0):
    return [[int(cell) or blank for cell in row] for row in rows(puzzle, "0")]


def pencil_marks(puzzle):
    """For each cell, its clue, or the digits that no clue in its row, column or box rules out."""

    def sees(a, b):
        return a // 9 == b // 9 or a % 9 == b % 9 or (a // 27, a % 9 // 3) == (b // 27, b % 9 // 3)

    def candidates(cell):
        seen = {puzzle[other] for other in range(81) if sees(cell, other)}
        return "".join(digit for digit in "123456789" if digit not in seen)

    return [clue if clue != "." else candidates(cell) for cell, clue in enumerate(puzzle)]


def table(cells, width, height=1, *, bar="|", line="-", joint="+", every_cell=False):
    """The lines of a framed grid of 81 texts, with walls round each box or round every cell."""
    size = 1 if every_cell else 3
    edge = "" if every_cell else " "

    def drawn(row):
        boxes = [" ".join(cell.center(width) for cell in box) for box in groups(row, size)]
        return bar + "".join(f"{edge}{box}{edge}{bar}" for box in boxes)

    empty = drawn([""] * 9)
    rule = empty.replace(" ", line).replace(bar, joint)
    result = [rule]
    for band in groups(groups(list(cells), 9), size):
        for row in band:
            result += [empty] * ((height - 1) // 2) + [drawn(row)] + [empty] * (height // 2)
        result.append(rule)
    return result


def saved_by_numpy(array, **options):
    np.savetxt(file := io.StringIO(), array, **options)
    return file.getvalue()


# Each writes one puzzle, and what it writes may follow any other, after a blank line.
FORMS = {
    "dots": lambda p: lines(p),
    "zeros": lambda p: lines(p.replace(".", "0")),
    "dashes": lambda p: lines(p.replace(".", "-")),
    "clue count": lambda p: lines(f"{p}\t39"),
    "rating": lambda p: lines(f"{p}  ED=11.9/1.2/1.2  "),
    "id first": lambda p: lines(f"17;{p};2012-12-25"),
    "numbered": lambda p: lines(f"#12 {p}"),
    "quoted": lambda p: lines(f'"{p}","x"'),
    "spreadsheet text": lambda p: lines(f"'{p}"),
    "indented": lambda p: lines(f"\t {p}"),
    "in a sentence": lambda p: lines(f"Try [code]{p}[/code] (it is hard)"),
    "nine words": lambda p: lines(" ".join(rows(p))),
    "81 numbers": lambda p: lines(", ".join(p.replace(".", "0"))),
    "81 fields": lambda p: lines(",".join(p).replace(".", "")),
    "json": lambda p: lines(json.dumps(numbers(p))),
    "autocorrected": lambda p: lines(p.replace("...", "…")),
    "rows": lambda p: lines(*rows(p)),
    "euler": lambda p: lines("Grid 01", *rows(p, "0")),
    "counted rows": lambda p: lines("12", *rows(p, "0"), "25.12.2012"),
    "underlined": lambda p: lines("My puzzle", "---------", *rows(p)),
    "dash rows": lambda p: lines(*rows(p, "-")),
    "spaced underscores": lambda p: lines(*rows(p, "_", " ")),
    "double spaced": lambda p: "\n\n".join(rows(p)) + "\n",
    "bands": lambda p: banded([" ".join(groups(row, 3)) for row in rows(p, "0")], ""),
    "ss": lambda p: banded(["!".join(groups(row, 3)) for row in rows(p)], "---!---!---"),
    "boxed": boxed,
    "round corners": lambda p: boxed(p, rule=".-------.-------.-------."),
    "box drawing": lambda p: boxed(p, "·", "│", "├───────┼───────┼───────┤"),
    "spaces for blanks": lambda p: boxed(p, " "),
    "hard spaces": lambda p: boxed(p).replace(" ", "\N{NO-BREAK SPACE}"),
    "mail": lambda p: lines(*(f"> {row}" for row in boxed(p).splitlines())),
    "bbcode": lambda p: "[code]" + "\n".join(rows(p, ".", " ")) + "[/code]\n",
    "remark": lambda p: "\n".join(rows(p, ".", " ")) + "   SE 11.9\n",
    "labelled": lambda p: lines(
        "    1 2 3 4 5 6 7 8 9", *map("{} | {}".format, "ABCDEFGHJ", rows(p, ".", " "))
    ),
    "markdown": lambda p: lines("|---" * 9 + "|", *(f"| {r} |" for r in rows(p, " ", " | "))),
    "python": lambda p: "grid = [\n" + lines(*(f"    {row}," for row in numbers(p))) + "]\n",
    "nested list": lambda p: "grid = " + str(numbers(p)).replace("], ", "],\n ") + "\n",
    "numpy": lambda p: lines(repr(np.array(numbers(p), np.uint8))),
    "sheet": lambda p: lines(*rows(p, "", ",")),
    "sheet, tabs": lambda p: lines(*rows(p, "", "\t")),
    "sheet, quotes": lambda p: lines(*(f'"{row}"' for row in rows(p, "", '";"'))),
    "sheet, floats": lambda p: lines(*(",".join(map("{:.1f}".format, r)) for r in numbers(p))),
    "x for blanks": lambda p: lines(p.replace(".", "x")),
    "X in rows": lambda p: lines(*rows(p, "X")),
    "sage": lambda p: (
        boxed(p, " ", rule="+-----+-----+-----+").replace("| ", "|").replace(" |", "|")
    ),
    "words first": lambda p: "Try this one " + "\n".join(rows(p)) + "\n",
    "numbered title": lambda p: "Puzzle 1: " + "\n".join(rows(p, "0", " ")) + "\n",
    "note last": lambda p: "\n".join(rows(p, "0")) + " [checked]\n",
    "clues last": lambda p: "\n".join(rows(p, ".", " ")) + " - 39 clues\n",
    "savetxt": lambda p: saved_by_numpy(numbers(p)),
    "savetxt, commas": lambda p: saved_by_numpy(numbers(p), delimiter=","),
    "savetxt, one line": lambda p: saved_by_numpy(np.reshape(numbers(p), (1, 81))),
    "savetxt, short": lambda p: saved_by_numpy(numbers(p), fmt="%.0E", delimiter=";"),
    "numpy floats": lambda p: lines(np.array(numbers(p), float)),
    "pandas": lambda p: lines(
        ",0,1,2,3,4,5,6,7,8", *map("{},{}".format, range(9), rows(p, "0", ","))
    ),
    "pandas, from 1": lambda p: lines(
        ",1,2,3,4,5,6,7,8,9", *map("{},{}".format, range(1, 10), rows(p, "", ","))
    ),
    "pandas, names": lambda p: lines(
        ",c1,c2,c3,c4,c5,c6,c7,c8,c9", *map("r{},{}".format, range(1, 10), rows(p, "", ","))
    ),
    "pandas, no index": lambda p: lines("0,1,2,3,4,5,6,7,8", *rows(p, "0", ",")),
    "pandas, printed": lambda p: lines(
        "   0  1  2  3  4  5  6  7  8", *map("{}  {}".format, range(9), rows(p, "0", "  "))
    ),
    "pandas, letters": lambda p: lines(
        ",a,b,c,d,e,f,g,h,i", *map("{},{}".format, range(10, 19), rows(p, "", ","))
    ),
    "minus ones": lambda p: "grid = [\n" + lines(*(f"    {r}," for r in numbers(p, -1))) + "]\n",
    "minus ones, NumPy": lambda p: lines(np.array(numbers(p, -1))),
    "minus ones, savetxt": lambda p: saved_by_numpy(numbers(p, -1)),
    "minus ones, one line": lambda p: lines(",".join(p).replace(".", "-1")),
    "json object": lambda p: lines(json.dumps({"id": 7, "board": numbers(p)})),
    "json, indented": lambda p: lines(json.dumps({"puzzle": p, "id": 7}, indent=2)),
    "sdk in progress": lambda p: lines("[Puzzle]", *rows(p), "[State]", *rows(SOLVED_A)),
}

import re

import pytest
from reading_forms import PUZZLES, SAMPLES, outcome

import cluehunt
from cluehunt.core.batch import to_strings
from helpers import EXTRA, needs_extra

FROM_0 = "it has 0 beside another kind of blank, and no 9, so its digits may run from 0 to 8"
REFUSED = {
    "clashing-clues.txt": "line 2: clues clash: r1c1 and r1c2",
    "digits-0-to-8-minus-one-blanks.txt": f"line 1: {FROM_0}",
    "digits-0-to-8-null-blanks.jsonl": f"line 1: {FROM_0}",
    "eight-rows.txt": "line 1: the grid that starts here has 8 rows",
    "excel-mangled.csv": "line 2: 1.23456E+69 is a puzzle that a spreadsheet rounded",
    "long-line.txt": "line 2: it has 82 cells",
    "no-puzzles.txt": "line 1: there is text, but no puzzle",
    "pencilmarks-729.txt": "line 1: it has 729 cells, which are pencil marks",
    "short-line.txt": "line 2: it has 80 cells",
    "wrapped-line.txt": "line 2: it has 49 cells",
}


def samples(folder):
    return pytest.mark.parametrize("path", sorted(folder.glob("*")), ids=lambda path: path.name)


@samples(SAMPLES / "read")
def test_a_sample_is_read_however_it_arrives(path):
    expected = PUZZLES[:1] if path.name.startswith("one") else PUZZLES
    assert to_strings(cluehunt.read(path)) == expected
    assert outcome(path.read_bytes(), piece=1) == outcome(path.read_bytes())


@samples(SAMPLES / "refuse")
def test_a_bad_sample_is_refused_with_file_line_and_cause(run, path):
    result = run("convert", path)
    assert result.status == 2
    assert result.err.startswith(f"cluehunt: {path}, {REFUSED[path.name]}")
    assert result.err.count("\n") == 1


@needs_extra
def test_published_files_are_read_whole():
    for path in [*(EXTRA / "formats" / "public").iterdir(), *(EXTRA / "lists").iterdir()]:
        text = path.read_text().replace("0", ".")
        if path.name.startswith("p096"):
            text = re.sub(r"Grid ..", " ", text).replace("\n", "")
        assert to_strings(cluehunt.read(path)) == re.findall(r"[.1-9]{81}", text), path

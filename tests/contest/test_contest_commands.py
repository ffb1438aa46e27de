import ast
import decimal
import gzip
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import cluehunt.contest
from cluehunt.cli.contest import reading
from cluehunt.contest import LimitError, chiton
from cluehunt.contest.text import digits, integer
from helpers import DATA, lines

CASES = DATA / "contest"
ALIASES = {
    "day13": "origami",
    "day14": "polymer",
    "day15": "chiton",
    "day16": "packets",
    "day17": "trickshot",
    "day18": "snailfish",
}


@pytest.mark.parametrize(
    "path", sorted(CASES.glob("day*/*.txt")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_stored_cases(run, path):
    expected = json.loads(path.with_suffix(".json").read_text())
    result = run("contest", path.parent.name, path, "--json")
    if "error" in expected:
        assert (result.status, result.out) == (2, "")
        assert result.err.startswith(f"cluehunt: {path}, line ")
        assert result.err.count("\n") == 1
    else:
        assert (result.status, json.loads(result.out), result.err) == (0, expected, "")


@pytest.mark.parametrize(("day", "alias"), ALIASES.items())
def test_aliases_standard_input_and_untidy_files(run, day, alias):
    path = CASES / day / "full_1.txt"
    untidy = "\ufeff\r\n" + " \r\n\r\n\t".join(path.read_text().strip().split("\n"))
    expected = run("contest", day, path)
    assert expected.out.startswith("part 1: ")
    assert run("contest", alias, stdin=untidy) == expected


@pytest.mark.parametrize("day", ALIASES)
@pytest.mark.parametrize(
    ("data", "message"),
    [(b"", "input: the input is empty"), (b" \n\n", "empty"), (b"\n1\xe9?\n", "input, line 2: ")],
)
def test_what_no_day_accepts(run, day, data, message):
    result = run("contest", day, "-", stdin=data)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_plain_output(run):
    sheet = "0,0\n4,0\n3,1\n\nfold along x=2"
    assert run("contest", "day13", stdin=sheet).out == "part 1: 2\npart 2: none\n#.\n.#\n"
    assert run("contest", "day14", "--steps", 0, stdin="AAB").out == "part 1: 1\npart 2: 1\n"
    assert run("contest", "day15", "--tiles", 2, "--show", stdin="18\n17").out == lines(
        "part 1: 8", "1.", "17", "part 2: 23", "1...", "172.", "..31", "...9"
    )
    assert run("contest", "day16", "--show", stdin="C200B40A82").out == lines(
        "part 1: 14", "part 2: 3", "expression: 1 + 2"
    )


def test_output_may_be_compressed_but_does_not_replace_the_input(run, tmp_path):
    path = tmp_path / "map.txt"
    path.write_text("8")
    assert run("contest", "day15", path, "-o", tmp_path / "out.gz", "--threads", 2).status == 0
    assert run("contest", "day15", path, "-o", path).status == 2
    assert path.read_text() == "8"
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()) == b"part 1: 0\npart 2: 37\n"


def test_huge_answers_print(run):
    arguments, text = ("contest", "day14", "--steps", 15_000), "AB\nAB -> A\nAA -> A"
    answer = str(decimal.Decimal(2**15_000 - 1))
    assert run(*arguments, stdin=text).out == f"part 1: 1023\npart 2: {answer}\n"
    assert run(*arguments, "--json", stdin=text).out == f'{{"part1": 1023, "part2": {answer}}}\n'


def test_integers_of_any_size_to_and_from_text(rng):
    for bits in [1, 1899, 1900, 1901, 2000, 14_300, 50_000] * 3:
        number = rng.choice([1, -1]) * rng.getrandbits(bits)
        assert digits(number) == str(decimal.Decimal(number))
        assert integer(digits(number)) == number
    with pytest.raises(LimitError, match=r"line 4: .* 100,000 digits"):
        integer("1" * 100_001, 4)


def test_a_picture_too_large_leaves_both_parts(run):
    result = run("contest", "day13", "--json", stdin="0,0\n1000000000,0\nfold along y=1")
    assert json.loads(result.out) == {"part1": 2, "part2": None, "picture": None}
    assert result.status == 0
    assert "limit of 10,000,000 cells; picture is left out" in result.err


def test_a_second_part_too_costly_leaves_the_first(run, monkeypatch):
    monkeypatch.setattr(chiton, "MOST_CELLS", 99)
    result = run("contest", "day15", stdin="19\n11")
    assert (result.status, result.out) == (1, "part 1: 2\npart 2: none\n")
    assert "limit of 99 cells; part 2 is left out" in result.err


@pytest.mark.parametrize(
    ("arguments", "text"), [(("day14", "--steps"), "AB"), (("day15", "--tiles"), "1")]
)
def test_absurd_options_are_refused(run, arguments, text):
    result = run("contest", *arguments, 10**30, stdin=text)
    assert (result.status, result.out) == (2, "")
    assert "limit" in result.err
    assert run("contest", *arguments, -1, stdin=text).status == 2


def test_too_much_input_is_refused(run, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 1 << 20)
    result = run("contest", "day15", stdin="1\n" * 600_000)
    assert result.status == 2
    assert "limit of 1 MB" in result.err


def test_a_line_may_be_as_long_as_the_input(run):
    result = run("contest", "day16", stdin="D2FE28" + "0" * 2_000_000)
    assert result.out == "part 1: 6\npart 2: 2021\n"


def test_two_files_in_an_archive_are_not_joined(run, tmp_path):
    path = tmp_path / "maps.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.txt", "19\n11\n")
    assert run("contest", "day15", path).out == "part 1: 2\npart 2: 86\n"
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("b.txt", "11\n11\n")
    result = run("contest", "day15", path)
    assert (result.status, result.out) == (2, "")
    assert "b.txt: a second file" in result.err


def test_tupleline_takes_cells_from_anywhere(run, tmp_path):
    path = tmp_path / "cells.txt"
    path.write_text("00\n02\n21\n")
    for arguments in ["00", "02", "21"], ['{"00","02","21"}'], ["{00,", "02,", "21}"], [path]:
        assert run("contest", "tupleline", 4, *arguments).out == "2\n"
    for arguments in [], ["-"]:
        assert run("contest", "tupleline", 4, *arguments, stdin="00 02 21").out == "2\n"
    for arguments in [], ["{}"]:
        assert run("contest", "tupleline", 4, *arguments).out == "4\n"


def test_tupleline_shows_its_line(run):
    assert run("contest", "tupleline", 4, "00", "02", "21", "--show").out == lines(
        "2", "line: 00 01 02 03", "missing: 01 03"
    )
    result = run("contest", "tupleline", 12, "(0,11)", "(11,0)", "--show", "--json")
    cells = [f"({t},{11 - t})" for t in range(12)]
    assert json.loads(result.out) == {"answer": 10, "line": cells, "missing": cells[1:-1]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1", "0"], "2 or more"),
        (["four", "0"], "2 or more"),
        (["4", "00", "04"], "the cells: the cell '04' is outside"),
        (["4", "00", ""], "'' is not a cell"),
        (["4", "00", "0x"], "'0x' is not a cell"),
        (["4", "0x"], "neither a file nor a cell"),
        (["4", "-"], "empty"),
        ([10**9, "(0,0)", "--show"], "limit"),
    ],
)
def test_tupleline_refuses(run, arguments, message):
    result = run("contest", "tupleline", *arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_contest_stands_alone_and_only_the_command_line_imports_it():
    package = Path(cluehunt.contest.__file__).parents[1]
    for path in package.rglob("*.py"):
        part = path.relative_to(package).parts[0]
        for name in imports(path):
            if name.split(".")[0] == "cluehunt" and part != "cli":
                assert name.startswith("cluehunt.contest") == (part == "contest"), (path, name)


def test_other_commands_load_no_solver():
    code = "import sys, cluehunt.cli; print('cluehunt.contest' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"

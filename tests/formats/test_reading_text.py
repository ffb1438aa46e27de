import codecs
import re
import subprocess

import numpy as np
import pytest
from reading_forms import FORMS, PUZZLES, SOLVED_A, A, B, C, boxed, groups, outcome, rows

import cluehunt
from cluehunt.core.batch import to_strings
from cluehunt.formats.findings import Tags
from cluehunt.formats.lines import join_columns, words
from helpers import CLASHING, EMPTY, SPARSE, lines, start

ZEROS = A.replace(".", "0")
HALF_SOLVED = SOLVED_A[:40] + A[40:]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_read(form):
    puzzles = [*PUZZLES, SPARSE, SOLVED_A]
    result = outcome("\n".join(map(FORMS[form], puzzles)))
    assert (result.error, result.puzzles) == ("", puzzles)


@pytest.mark.parametrize(
    ("before", "after", "tag"),
    [
        (b"", b"  ", b""),
        (b"", b",,,", b""),
        (b"", b"\t39\tnew", b"39\tnew"),
        (b"", b" ; a; b", b"a; b"),
        (b"", b";;b", b";b"),
        (b"", b":1", b"1"),
        (b"", b"#1 (2.0)", b"#1 (2.0)"),
        (b"", b"\tZo\xeb \x82\xa0 100%s\0\x85", b"Zo\xeb \x82\xa0 100%s\0\x85"),
        (b"id 7,", b"", b"id 7"),
        (b"7\t", b"\t1.2", b"7 1.2"),
        (b'="', b'";"x"', b'"x"'),
    ],
)
def test_a_tag_is_kept_as_typed(run, before, after, tag):
    once = run("convert", stdin=before + A.encode() + after + b"\n" + B.encode()).raw
    assert once == A.encode() + (tag and b"\t" + tag) + b"\n" + B.encode() + b"\n"
    assert run("convert", stdin=once).raw == once


def test_percent_signs_in_fields_are_text():
    assert join_columns([words(["5%", "%b"])], [b"%s", b""]) == b"5%\t%s\n%b\n"


def test_tags_can_be_left_out():
    assert outcome(f"{A} x\n #y\n  {B} z\n", tags=Tags.NONE).tags == [b"", b""]


@pytest.mark.parametrize("command", ["check", "solve", "solve --count", "convert", "canon"])
def test_output_reads_back_as_its_first_field(run, command):
    printed = run(*command.split(), stdin=lines(A, f"{B} tag", SOLVED_A, f"{C}\t{A}")).out
    assert outcome(printed).puzzles == [line[:81] for line in printed.splitlines()]


@pytest.mark.parametrize(
    ("text", "puzzle"),
    [
        (f"{SOLVED_A}\t{A}", A),
        (f"{A},{HALF_SOLVED}", A),
        (f"{A}\t39\tminimal\tr1c1={SOLVED_A},r2c2={SOLVED_A}", A),
        (f"{A}\t0-123456789-123456789-123456789", A),
        (f"{SOLVED_A}\t4\t2\t{A}", SOLVED_A),
        (f"{SOLVED_A}\t{SOLVED_A}\t{A}", SOLVED_A),
        (f"{A}\t39\tnew: not in the known lists, by near", A),
        (f"{SOLVED_A}\t2\t17", SOLVED_A),
        (f"#{ZEROS},{SOLVED_A}\n#2 - {B}", B),
        (f"minlex,Puzzle\n{B},{A}", A),
        (f'note,solution,puzzle\n"a, b",{SOLVED_A},{A}', A),
        (f'note, minlex, puzzle\n"a ""b"", c", {B}, "{A}"', A),
        (f'size\tminlex\tpuzzle\tnote\n5" disk\t{B}\t{A}\t3" disk', A),
        pytest.param(f'solution,puzzle,note\n{SOLVED_A},{A},"{"x" * 200_000}"', A, id="long"),
        (f"puzzle,grid\n7,{SOLVED_A}", SOLVED_A),
        (EMPTY, EMPTY),
        (lines(*rows(EMPTY)), EMPTY),
        (boxed(EMPTY, " "), EMPTY),
    ],
)
def test_the_puzzle_is_told_from_its_companions(text, puzzle):
    result = outcome(text)
    assert (result.error, result.puzzles) == ("", [puzzle])


def test_a_second_puzzle_in_a_tag_is_mentioned():
    result = outcome(f"{A}\t{B}\t3\t3\n")
    assert result.puzzles == [A]
    assert result.notes == ["standard input: read only one puzzle from 1 line with several"]


@pytest.mark.parametrize(
    "prose",
    [
        "49158",
        "6670903752021072936960",
        "135,901,310",
        "2012-12-25",
        "25.1.2012",
        "2012-12-25 10:30:45.123456",
        "10:30",
        "1.",
        "...",
        "." * 30,
        "-" * 81,
        "*" * 9,
        "=" * 100,
        "-" * 30 + "39" + "-" * 30,
        "Searching" + "." * 40 + "100%",
        "39\t2650\t170.3",
        "There are 6.67e+21 grids",
        "sha256 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
        "http://forum.example/scan-solution-grids-for-17-clues-t34012-90.html#p282968",
        "Résumé: 数独",
        "Found 112233445 grids",
        "Searching ......... done",
        "| 39 | 2650 |",
        "[1] A footnote",
        '{"status": "ok", "count": 2}',
        "whip[1]: r1n5{c2 .} ==> r1c1≠5",
    ],
)
def test_prose_is_passed_over_and_counted(prose):
    result = outcome(lines(prose, "", "# a comment", f"#{C}", A, prose, B))
    assert (result.error, result.puzzles, result.lines) == ("", [A, B], [5, 7])
    assert result.notes == ["standard input: passed over 2 lines without a puzzle"]


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (A[:20], "20 cells"),
        (ZEROS[:30], "30 cells"),
        ("." * 80, "80 cells"),
        (f"id 7 {A[:-1]} 9.0", "80 cells"),
        (A[:-1] + " 111" * 12, "80 cells"),
        (A + B, "162 cells"),
        (f"{A} {B}", "several puzzles"),
        (f"['{A}', '{B}']", "several puzzles"),
        (A[:40] + "x" + A[41:], "a pattern"),
        (ZEROS.replace("0", "O"), "'O' is neither"),
        (A[:40] + " " + A[40:][:-1], "40 cells"),
        (A.replace("...", "…") + " tag", "'…' is neither"),
        ("".join(cell if cell == "." else "x" for cell in A), "a pattern"),
        (f"{ZEROS.lstrip('0')},{SOLVED_A}", "67 cells"),
        (f"{SOLVED_A};{A[:-1]}", "80 cells"),
        (f"7;1,02312E+66;{SOLVED_A}", "rounded"),
        (" ".join(A[:-1]), "80 cells"),
        ("7," + ",".join(ZEROS), "82 cells"),
        (lines(*groups(A, 27)), "27 cells"),
        (lines(*rows(A), rows(B)[4]), "10 rows"),
        (lines(*rows(A)[:6]), "6 rows"),
        (lines(*rows(re.sub(r"\d", "x", C))), "a pattern"),
        ("x" * 81, "a pattern"),
        (C.replace(".", "X")[1:], "80 cells"),
        (lines(*rows(C, "?")), "'?' is neither"),
        (lines(*rows(SPARSE, " ", " ")), "spaces for blanks"),
        (re.sub(r"(?m)^\||\|$", "", boxed(SPARSE, " ").partition("\n")[2]), "spaces for blanks"),
        (lines(*ZEROS), "one cell a line"),
        (
            lines(*map("a {} b {}".format, rows(A, ".", " ")[::-1], rows(C, ".", " "))),
            "side by side",
        ),
        (lines(*rows(C, "+")), "'+' is neither"),
        (lines(*rows(C, "□", " ")[1:]), "'□' is neither"),
        (f":0000:x:{A[:5]}+{A[5:]}:::", "'+' is neither"),
        (lines(*(row[:8] for row in rows(C))), "8 cells"),
        (lines(*rows(A, "", ",")[:8]), "8 rows"),
        (lines(*(f"{row},5" for row in rows(A, "", ","))), "wider than 9"),
        (lines(*["| 12 3 456 | 7 89 1 | 2 3 4 |"] * 9), "pencil marks"),
        (codecs.BOM_UTF16_LE + C.encode("utf-16-le"), "NUL bytes"),
    ],
)
def test_damage_is_refused_or_reported(damaged, cause):
    damaged = damaged.encode() if isinstance(damaged, str) else damaged
    text = f"{B}\n".encode() + damaged + f"\n\n{boxed(C)}".encode()
    refused, skipped = outcome(text), outcome(text, skip_bad=True)
    assert refused.puzzles == [B]
    assert refused.error.startswith("standard input, line 2: ")
    assert cause in refused.error
    assert (skipped.error, skipped.puzzles) == ("", [B, C])
    assert skipped.notes[0] == refused.error.replace(": ", ": skipped: ", 1)


def test_a_digit_that_was_placed_is_no_clue():
    placed = f"+{SOLVED_A[0]}{A[1:]}"
    result = outcome(lines(f":0000:x:{placed}:112 113 214:711::", f"{placed[:-2]}+34"))
    assert result.puzzles == [A, f"{A[:-2]}.4"]
    assert result.tags == [b":0000:x 112 113 214:711::", b""]
    assert outcome(f"+{SOLVED_A}").puzzles == [SOLVED_A]  # As `diff` marks a line.


def test_x_is_a_blank_in_a_typed_puzzle_too(run):
    assert cluehunt.Puzzle(A.replace(".", "x")) == cluehunt.Puzzle(A)
    assert run("distance", A.replace(".", "X"), A).out == f"{A}\t{A}\t0\t0\n"
    with pytest.raises(cluehunt.InputError, match="a pattern"):
        cluehunt.Puzzle(A.replace(".", "x", 3))


def test_the_words_round_a_grid_are_its_tag():
    drawn = "Mine, très dur: " + "\n".join(rows(A, ".", " ")) + " (checked!)\n"
    assert outcome(drawn).tags == ["Mine, très dur: (checked!)".encode()]
    assert outcome(FORMS["labelled"](A)).tags == [b""]


def candidates(puzzle, bar):
    cells = [
        cell if cell != "." else "".join(sorted({solved, "1", "9"}))
        for cell, solved in zip(puzzle, SOLVED_A, strict=True)
    ]
    return lines(
        *(
            bar + bar.join(" ".join(f"{one:7}" for one in box) for box in groups(row, 3)) + bar
            for row in groups(cells, 9)
        )
    )


@pytest.mark.parametrize("clues", [lines(A), boxed(A, bar="!")], ids=["a line", "drawn"])
@pytest.mark.parametrize("bar", ["!", " "])
def test_the_later_states_of_a_log_are_no_puzzles(clues, bar):
    states = [candidates(A, bar), "single ==> r1c1 = 7\n", candidates(HALF_SOLVED, bar)]
    log = "\n".join([clues, *states, lines("PUZZLE 0 IS SOLVED", *rows(SOLVED_A)), boxed(B)])
    for piece in (90, 1 << 20):
        result = outcome(log, piece)
        assert (result.error, result.puzzles) == ("", [A, B])
    assert "line 3: it has pencil marks" in outcome(f"{B}\n\n{candidates(A, bar)}").error


def test_a_solution_does_not_stand_in_for_a_missing_puzzle():
    assert "line 2: it has a solution, but no" in outcome(f"puzzle,solution\n,{SOLVED_A}").error
    stray_quote = f'puzzle,solution\n"{A[:9]}"{A[9:]},{SOLVED_A}'
    assert "line 2: it has a solution, but no" in outcome(stray_quote).error


@pytest.mark.parametrize("blank", ".0")
def test_a_list_cut_off_in_its_last_puzzle_is_refused(blank):
    for size in range(4, 81):
        text = lines(B) + A.replace(".", blank)[:size]
        assert outcome(text).error.startswith("standard input, line 2: "), text


@pytest.mark.parametrize(
    "drawn",
    [boxed(A, "·", "¦"), boxed(A, "•", "|"), FORMS["hard spaces"](A), "\N{NO-BREAK SPACE}".join(A)],
    ids=range(4),
)
def test_a_windows_code_page_is_drawn_like_utf_8(drawn):
    assert outcome(drawn.encode("cp1252")).puzzles == [A]


@pytest.mark.parametrize(
    ("drawn", "encoding"),
    [
        (boxed(A, ".", "│"), "cp437"),
        (lines(*rows(A, "·")), "mac-roman"),
        (boxed(A, "·", "│"), "cp850"),
        (boxed(A, " ", "│"), "cp437"),
        (lines(*rows(A, "·", "│")), "cp437"),
        (lines(*rows(A, "·")), "gbk"),
        (lines(" ".join(A).replace(".", "·")), "mac-roman"),
        (lines(A.replace(".", "·")), "mac-roman"),
    ],
    ids=range(8),
)
def test_a_grid_drawn_in_another_encoding_is_not_passed_over(drawn, encoding):
    assert outcome(lines(B) + drawn).puzzles == [B, A]
    assert "save the file as UTF-8" in outcome((lines(B) + drawn).encode(encoding)).error


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Задача 123", "cp1251"),
        ("数独 12", "shift-jis"),
        ("© 2012-2013", "cp1252"),
        ("Задача 1 из 20", "cp1251"),
        ("2012年3月14日", "gbk"),
    ],
)
def test_a_title_in_another_encoding_is_passed_over(title, encoding):
    result = outcome(lines(title, *rows(A), title, f"{B} {title}").encode(encoding))
    assert (result.error, result.puzzles) == ("", [A, B])
    assert result.tags == [b"", title.encode(encoding)]


def test_a_damaged_row_is_named():
    assert "line 6: it has 8 cells" in outcome(boxed(A).replace("| . 1 7", "| 1 7")).error


def test_a_damaged_cell_of_a_spreadsheet_is_named():
    sheet = lines(*rows(A, "", ",")).replace(",1,7,", ",#N/A,7,")
    assert "line 4: '#N/A' is neither" in outcome(sheet).error


def test_numbered_grids_need_no_blank_lines():
    assert outcome(lines("1", *rows(A), "2.", *rows(B), *rows(C))).puzzles == PUZZLES


def test_empty_rows_and_columns_round_spreadsheet_grids():
    empty = ["," * 8]
    sheet = [*rows(A, "", ","), *empty, *rows(B, "", ","), *empty, *rows(C, "", ","), *empty * 20]
    result = outcome(lines("Mine,,,,,,,,,", *(f",{row}" for row in sheet)))
    assert (result.puzzles, result.lines) == (PUZZLES, [2, 12, 22])


def test_a_spreadsheet_grid_that_could_start_on_two_rows_is_refused():
    sparse = "." * 9 + "1" + "." * 70 + "2"
    assert "not clear which empty rows" in outcome(lines(*rows(sparse, "", ","), "," * 8)).error


@pytest.mark.parametrize("text", ["", "\n \r\n", "\ufeff", "# nothing found\n"])
def test_an_empty_input_is_an_empty_list(run, text):
    result = run("convert", stdin=text)
    assert (result.status, result.out, result.err) == (0, "", "")


def test_files_joined_with_their_marks():
    assert outcome(f"\ufeff{A}\n\ufeff# b\n\ufeff{B}\n").tags == [b"", b""]


def test_clashes_are_a_verdict_where_allowed(run):
    assert run("check", stdin=CLASHING).out == f"{CLASHING}\t2\tunsolvable\n"


def test_skip_bad_goes_on_and_reports_each(run):
    result = run("convert", "--skip-bad", stdin=lines(A, CLASHING, B[:-1], C))
    assert (result.status, result.out) == (0, lines(A, C))
    assert [note.split(": skipped")[0][-6:] for note in result.err.splitlines()] == [
        "line 2",
        "line 3",
    ]


def test_skipping_from_python_warns(tmp_path):
    path = tmp_path / "list.txt"
    path.write_text(lines(A[1:], B))
    with pytest.warns(UserWarning, match="list.txt, line 1: skipped: it has 80 cells"):
        puzzles = cluehunt.read(path, skip_bad=True)
    assert (to_strings(puzzles), puzzles.dtype) == ([B], np.uint8)


def test_a_line_from_a_pipe_is_answered_before_the_next_comes():
    with start("convert", stdin=subprocess.PIPE) as process:
        for text, answer in (f"{ZEROS}\n", A), (f"7 {B}\r", f"{B}\t7"), (f"\n{boxed(C)}\n", C):
            process.stdin.write(text)
            process.stdin.flush()
            assert process.stdout.readline() == f"{answer}\n"

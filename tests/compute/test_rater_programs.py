"""The adapters of the well-known raters, against stand-ins that have the real programs' habits."""

import pytest

import cluehunt
from cluehunt.compute.raters.programs import program_of
from helpers import EMPTY, HARD, lines
from known_raters import numbers, shc_number

PUZZLES = [*HARD, *cluehunt.as_strings(cluehunt.morph(HARD, random_seed=1))]


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("skfr --input={input}", "skfr"),
        (r"C:\tools\SKFR.exe --input={input}", "skfr"),
        ("/opt/bin/sukaku-forge-rate --allow-uniqueness", "sukaku-forge"),
        ("serate -i - -t 2 --pearl", "serate"),
        ("java -Xmx1g -cp lib/SukakuExplainer.jar diuf.sudoku.test.serate --input=-", "serate"),
        ("java -jar SHC.jar BxB -input {input} -output {output}", "SHC BxB"),
        ("SHC.jar TE-depth", "SHC TE-depth"),
    ],
)
def test_a_known_program_goes_by_its_name(command, name):
    assert program_of(command.split()).name == name


def test_any_other_command_goes_by_a_hash_that_never_changes():
    assert program_of(["rate", "skfr", "--token=hunter2"]).name == "command 313e62817b32"
    assert program_of(["rate", "skfr", "--token=hunter3"]).name != "command 313e62817b32"


def test_serate_with_other_rules_is_another_program():
    commands = ["serate", "serate -N 1", "serate -N 0", "serate --techs=0101"]
    programs = [program_of(command.split()) for command in commands]
    assert len({program.name for program in programs}) == 4
    assert [program.is_explainer for program in programs] == [True, False, False, False]


def test_the_original_explainer_is_given_no_option_that_it_lacks():
    assert "--threads=1" not in program_of(["SudokuExplainer.jar"]).words


@pytest.mark.parametrize(
    ("command", "program"),
    [
        ("skfr", "skfr"),
        ("'{folder}/skfr' --input={{input}}", "skfr"),
        ("sukaku-forge-rate", "sukaku-forge"),
        ("sukaku-forge-rate --format=%r/%p/%d", "sukaku-forge"),
        ("serate", "serate"),
        ("serate --input={{input}} --output=-", "serate"),
        ("{folder}/SukakuExplainer.jar", "serate"),
        ("java -jar '{folder}/SukakuExplainer.jar'", "serate"),
        ("java -cp '{folder}/SukakuExplainer.jar' diuf.sudoku.test.serate", "serate"),
    ],
)
def test_each_gives_three_numbers_and_no_failure_is_a_score(run, raters, command, program):
    rater, by = command.format(folder=raters.folder), ["--by=ed", "--by=er", "--by=ep"]
    result = run("rate", "--rater", rater, *by, stdin=lines(*PUZZLES))
    rows = [(one, *(numbers(program, one) or "---")) for one in PUZZLES]
    assert result.out == lines(*(f"{one}\t{ed}\t{er}\t{ep}" for one, er, ep, ed in rows))
    assert (result.status, "its failure code" in result.err) == (1, True)


@pytest.mark.parametrize(
    "command", ["'{}/SHC.jar' BxB", "java -jar '{}/SHC.jar' B -input {{input}} -output {{output}}"]
)
def test_shc_gives_one_number_and_no_failure_is_a_score(raters, command, caplog):
    rater = command.format(raters.folder)
    assert cluehunt.rate_with(PUZZLES, rater) == list(map(shc_number, PUZZLES))
    assert cluehunt.rate_with(HARD[:3], rater, by="ep") == {"ep": [None] * 3}
    assert "only one number" in caplog.text


def test_a_puzzle_that_diamond_rejects_has_no_score(raters):
    assert cluehunt.rate_with(HARD, "serate --diamond") == [None] * len(HARD)


def test_only_a_unique_puzzle_reaches_the_rater(run, raters):
    unique = next(one for one in HARD if numbers("serate", one))
    unsolvable = "12345678." + "........9" + "." * 63
    result = run("rate", "--rater", "serate", stdin=lines(EMPTY, unique, unsolvable))
    scores = [line.split("\t")[1] for line in result.out.splitlines()]
    assert scores == ["-", str(numbers("serate", unique)[0]), "-"]
    assert (result.status, raters.given()) == (1, [unique])
    assert "2 left unrated: only a puzzle with exactly one solution" in result.err


def test_a_missing_jar_or_measure_is_named(run, raters):
    assert "no file 'SukakuExplainer.jar'" in run("rate", "--rater", "SukakuExplainer.jar").err
    assert "name a measure" in run("rate", "--rater", raters.folder / "SHC.jar").err

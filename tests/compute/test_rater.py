import os
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import psutil
import pytest

import cluehunt
from cluehunt.compute.raters.function import FunctionRater
from cluehunt.formats.rater_output import read_scores
from cluehunt.system.shell import unsplit_words
from helpers import HARD, lines, start, wait_until
from posix_tools import IS_WINDOWS, needs_posix
from scripted_rater import command, score_of

A, B = HARD[:2]
RIGHT = {"shc": score_of, "serate": lambda puzzle: score_of(puzzle) / 10}
BAD = [puzzle for puzzle in HARD if score_of(puzzle) % 3 == 0]


def rated(run, rater, *options):
    result = run("rate", "--rater", rater, "--threads", 1, *options, stdin=lines(*HARD))
    rows = [line.split("\t") for line in result.out.splitlines()]
    assert [puzzle for puzzle, _ in rows] == HARD
    return result, {puzzle: score for puzzle, score in rows if score != "-"}


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    "words",
    [
        "shc",
        "shc input={input} output={output}",
        "serate",
        "serate input={input}",
        "serate output={output} reverse=1",
        "skfr input={input}",
    ],
)
def test_each_way_to_take_puzzles_and_give_scores(run, words):
    result, scores = rated(run, command(*words.split()))
    right = RIGHT.get(words.split()[0], RIGHT["serate"])
    assert (result.status, result.err) == (0, "")
    assert scores == {puzzle: str(right(puzzle)) for puzzle in HARD}


def test_a_dropped_line_leaves_only_its_puzzle_unrated(run):
    result, scores = rated(run, command("skfr", "input={input}", "fault=drop", "every=3"))
    assert scores == {puzzle: str(RIGHT["serate"](puzzle)) for puzzle in HARD if puzzle not in BAD}
    assert result.status == 1
    assert f"{len(BAD)} left unrated: the rater printed no score" in result.err
    assert f"unrated: {len(BAD)} of 20 puzzles" in result.err


def test_bare_numbers_count_only_if_none_is_missing(run):
    result, scores = rated(run, command("shc", "fault=drop", "every=3"))
    assert (result.status, scores) == (1, {})
    assert f"were {20 - len(BAD)} of 20" in result.err


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("crash", r"failed with status 1; it said 'Exception in thread main \x1b[2J'"),
        ("kill", "failed with status 9" if IS_WINDOWS else "stopped by signal 9"),
        ("hang", "timed out after 2 s (--rater-timeout)"),
    ],
)
def test_a_failed_run_keeps_only_its_whole_lines_and_leaves_no_process(run, tmp_path, fault, said):
    rater = command("serate", f"fault={fault}", "every=3", f"pid={tmp_path}/pid")
    result, scores = rated(run, rater, "--rater-timeout", "2s" if fault == "hang" else "1h")
    before = HARD[: HARD.index(BAD[0])]
    assert scores == {puzzle: str(RIGHT["serate"](puzzle)) for puzzle in before} != {}
    assert result.status == 1
    assert said in result.err
    wait_until(lambda: not is_running((tmp_path / "pid").read_text()))


@needs_posix
def test_ctrl_c_stops_the_rater(tmp_path):
    (tmp_path / "list").write_text(A)
    rater, pid = command("serate", "fault=hang", f"pid={tmp_path}/pid"), tmp_path / "pid"
    with start("rate", tmp_path / "list", "--rater", rater) as process:
        wait_until(lambda: pid.exists() and pid.read_text())
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    wait_until(lambda: not is_running(pid.read_text()))


def test_the_rater_does_not_outlive_a_program_that_is_killed(tmp_path):
    (tmp_path / "list").write_text(A)
    rater, pid = command("serate", "fault=hang", f"pid={tmp_path}/pid"), tmp_path / "pid"
    with start("rate", tmp_path / "list", "--rater", rater) as process:
        wait_until(lambda: pid.exists() and pid.read_text())
        assert is_running(pid.read_text())
        process.kill()
    wait_until(lambda: not is_running(pid.read_text()))


def test_output_that_cannot_be_read_is_shown(run):
    result, _ = rated(run, unsplit_words([sys.executable, "-c", "print('problem in input')"]))
    assert "it printed 'problem in input'" in result.err


def test_endless_output_is_cut_off(run):
    result, scores = rated(run, unsplit_words([sys.executable, "-c", "while 1: print('5' * 9999)"]))
    assert (scores, "wrote more than 64 MB" in result.err) == ({}, True)


def test_a_rater_that_never_answers_is_given_up(caplog):
    puzzles, calls = cluehunt.generate(2000, random_seed=1), []
    assert (
        cluehunt.rate_with(puzzles, lambda part: calls.append(part) or [], threads=1)
        == [None] * 2000
    )
    assert (len(calls), "given up" in caplog.text) == (3, True)


def test_a_function_may_be_the_rater():
    answers = dict(
        zip(
            HARD,
            [7, np.float32(1.5), None, np.nan, (9.1, 1.5, 1.2), "ED=20.0/1.2/1.2"],
            strict=False,
        )
    )
    columns = cluehunt.rate_with(list(answers), lambda part: map(answers.get, part), by="er,ed")
    assert repr(columns["er"]) == "[7, 1.5, None, None, 9.1, None]"
    assert columns["ed"] == [None] * 4 + [1.2, None]
    with pytest.raises(cluehunt.InputError, match="cannot be stopped"):
        cluehunt.rate_with(A, len, rater_timeout=1)


def test_different_functions_have_different_names():
    def counter_of(character):
        return lambda puzzle: puzzle.count(character)

    functions = [lambda part: [1], lambda part: [2], partial(map, len), partial(map, hash), sorted]
    functions += [partial(map, counter_of(".")), partial(map, counter_of("1"))]
    assert len({FunctionRater(one).name for one in functions}) == len(functions)


def test_a_function_keeps_its_name_in_the_next_process():
    code = """
from functools import partial
from cluehunt.compute.raters.function import FunctionRater
def blanks(puzzle): return puzzle.count(".")
for function in partial(map, blanks), lambda part: [one[0] in {"1", "2", "3", "."} for one in part]:
    print(FunctionRater(function).name)"""
    names = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(names) == 1


def test_tags_and_repeats_stay_with_us(run, tmp_path):
    rater = command("shc", f"log={tmp_path}/log")
    printed = run("rate", "--rater", rater, stdin=lines(f"{A} 7", f"{A} $(x)")).out
    assert printed == lines(f"{A}\t{score_of(A)}\t7", f"{A}\t{score_of(A)}\t$(x)")
    assert (tmp_path / "log").read_text() == lines(A)


@needs_posix
def test_no_shell_reads_the_command(tmp_path):
    assert cluehunt.rate_with(A, f"echo 5 > {tmp_path}/made") == [None]
    assert cluehunt.rate_with(A, ["echo", "5"]) == [5]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rater", "no-such-rater -x"], "--rater: there is no program 'no-such-rater'"),
        (["--rater", " "], "--rater is empty"),
        (["--rater", 'echo "a'], "no closing quotation"),
        (["--rater", "echo", "--by", "b"], "do not go with --rater"),
        (["--by", "ed"], "give --rater"),
        (["--rater-timeout", "1s"], "goes with --rater"),
    ],
)
def test_bad_options_are_refused_at_once(run, options, cause):
    result = run("rate", *options, stdin=A)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        (f"{B};B7B\r\n{A.replace('.', '0')},-2.5e1,9\r\n", [-25.0, 7]),
        (f"12 {A} SE-11.80\n99\n{B} failed\n", [11.8, None]),
        (f"rating {A}\n{A} {'123456789' * 9} 4\n{A} 5\n{HARD[2]} 6\n", [4, None]),
        (f"{A} 1e999\n{B} nan\n", [None, None]),
        ("version 6.2\n\n +7 \n.5\ndone in 3 s\n", [7, 0.5]),
        ("1\n2\n3\n", [None, None]),
        (f"{'1' * 81}\n2\n", [None, None]),
        (f"{A} 11,8\n{B};9,0;23\n", [11.8, 9.0]),
        (f"{A},11,8\n{B} 7,8,9\n", [11, 7]),
        (f"{A} 1,234\n{B} 11.8,23\n", [None, 11.8]),
        (f"{A} error 500\nFAILED {B} 3\n", [None, None]),
        (f"11.8/1.2/1.2 {A} 23\n{B} 23 ED=9,1/1,5/1,2\n", [11.8, 9.1]),
        (f"11.8 {A} 23\n{B} timed out after 60 s\n", [None, None]),
        ("7.7/1.2/1.2\nED=7.1/3.8/3.8\n", [7.7, 7.1]),
        ("11,8\n-1\n", [11.8, -1]),
    ],
)
def test_what_counts_as_a_score(text, scores):
    reading = read_scores(text.splitlines(keepends=True), [A, B], is_whole=True)
    assert [repr(one and one.er) for one in reading.scores] == list(map(repr, scores))
    assert bool(reading.fault) == (None in scores)


def test_only_a_score_after_ed_is_on_the_explainer_s_scale():
    scores, _ = read_scores([f"{A} ED=11.9/1.2/1.2", f"{B} 11.9"], [A, B], is_whole=True)
    assert [score.is_explainer for score in scores] == [True, False]

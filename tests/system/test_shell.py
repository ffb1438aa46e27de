"""Command lines. The rules of Windows are plain text handling, so they are tested everywhere."""

import shlex
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cluehunt.arguments import checked_value
from cluehunt.compute.raters.lists import rater_of
from cluehunt.system import shell
from posix_tools import IS_WINDOWS

WORDS = st.lists(st.text("ab \\\"'#$,", max_size=6), max_size=4)


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(shell, "IS_WINDOWS", True)


@given(WORDS)
def test_posix_words_are_those_of_shlex(words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shell, "IS_WINDOWS", False)
        assert shell.split_words(shlex.join(words)) == words
        assert shlex.split(shell.join_words(words)) == words


def test_a_windows_path_keeps_its_backslashes(windows):
    words = shell.split_words(r'"C:\Program Files\java.exe" -jar \\host\SHC.jar {input} #1')
    assert words == [r"C:\Program Files\java.exe", "-jar", r"\\host\SHC.jar", "{input}", "#1"]


def test_an_apostrophe_is_part_of_a_windows_path(windows):
    program, rules = r"C:\Users\O'Brien\skfr.exe", r"C:\Users\O'Brien\my rules"
    assert shell.split_words(f"{program} {{input}}") == [program, "{input}"]
    assert shell.split_words(f"{program} {program}") == [program, program]
    assert shell.split_words(shell.join_words([program, rules])) == [program, rules]


def test_a_rater_is_written_as_windows_reads_it(windows):
    command = r"""java "C:\Program Files\SHC.jar" C:\O'Brien\rules "my folder\" "" {input}"""
    assert str(rater_of(checked_value("rater", command), None)) == command


def test_a_windows_command_has_double_quotes_where_a_shell_needs_them(windows):
    words = [r"D:\hunts", "my hunt\\", "39:2,twins", "a&b", 'say "x"', ""]
    assert shell.join_words(words) == r'D:\hunts "my hunt\\" "39:2,twins" "a&b" "say \"x\"" ""'


def test_a_program_gets_the_words_that_were_joined():
    words = ["my hunt\\", 'say \\"x"', "", "it's", "a,b"]
    command = shell.join_words([sys.executable, "-c", "import sys; print(sys.argv[1:])", *words])
    assert subprocess.check_output(command, shell=not IS_WINDOWS, text=True) == f"{words}\n"


def test_wildcards_are_expanded_on_windows_alone(windows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.txt", "a.txt", "[a].csv", "a.csv"):
        (tmp_path / name).touch()
    given = ["*.txt", "[a].csv", "[a]*", "*.zst"]
    assert shell.with_wildcards_expanded(given) == ["a.txt", "b.txt", "[a].csv", "[a].csv", "*.zst"]
    monkeypatch.setattr(shell, "IS_WINDOWS", False)
    assert shell.with_wildcards_expanded(given) == given

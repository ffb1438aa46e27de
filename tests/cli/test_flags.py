"""The library names arguments, and the command line names flags."""

import re
from pathlib import Path

import pytest

import cluehunt
from helpers import SEEDS


def test_one_fault_is_worded_for_each_kind_of_user(run):
    with pytest.raises(cluehunt.InputError, match=r"^`min_clues` must be from 0 to 81, not 99$"):
        cluehunt.minimize(SEEDS[0], min_clues=99)
    result = run("minimize", "--min-clues", 99, stdin=SEEDS[0])
    assert result.err == "cluehunt: --min-clues must be from 0 to 81, not 99\n"


def test_a_bad_time_names_its_flag(run, tmp_path):
    for flag in ("--time", "--idle", "--rater-timeout"):
        assert f"cluehunt: {flag}: 'soon' is not" in run("hunt", tmp_path, flag, "soon").err


def test_no_error_of_the_library_names_a_flag():
    package = Path(cluehunt.__file__).parent
    library = set(package.rglob("*.py")) - set((package / "cli").rglob("*.py"))
    library.remove(package / "compute/raters/programs.py")  # It has the flags of other programs.
    texts = [path.read_text("utf-8") for path in library]
    named = {flag for text in texts for flag in re.findall(r"--[a-z][a-z-]+", text)}
    # Dask's own flag, and the names of the jobs of `bench`.
    assert named <= {"--memory-limit", "--count", "--minus"}

"""Ladders of each version of the format, as a release stored them. Never make one again."""

import json
import os

import pytest

from cluehunt.ladder.state import VERSION
from helpers import DATA
from stored_samples import expected, read_ladder, resume_ladder, unpacked

SAMPLES = sorted(DATA.glob("ladders/*/*/"))


def restore_times(directory):
    """A checkout changes the files' times, which makes a ladder check its lists afresh."""
    stamps = json.loads((directory / ".climb.json").read_text())["stamps"]
    for name, (_, time, _) in stamps.items():
        os.utime(directory / name, ns=(time, time))


def test_every_version_has_a_sample():
    assert {int(path.parent.name) for path in SAMPLES} == set(range(1, VERSION + 1))


@pytest.mark.parametrize("has_its_times", [True, False])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_an_old_ladder_opens_whole_and_resumes_to_the_same_closure(sample, tmp_path, has_its_times):
    directory, then = unpacked(sample, tmp_path / "ladder"), expected(sample)
    if has_its_times:
        restore_times(directory)
    assert read_ladder(directory) == then["stored"]
    assert resume_ladder(directory, then["options"]) == then["resumed"]


@pytest.mark.parametrize("parts", ["37.doingup.*", "36.plus.*"])
def test_the_interrupted_ladder_has_work_that_is_only_in_its_parts(tmp_path, parts):
    sample = DATA / "ladders/1/interrupted"
    directory = unpacked(sample, tmp_path / "ladder")
    (part,) = (directory / "climb.parts").glob(parts)
    part.unlink()
    assert resume_ladder(directory, {}) != expected(sample)["resumed"]

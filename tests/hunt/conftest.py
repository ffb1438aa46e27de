import pytest

from campaigns import SMALL, copied, exported
from cluehunt import run_hunt
from helpers import FORTIES


@pytest.fixture(scope="session")
def closed(tmp_path_factory):
    """A closed campaign of 39s and 38s, three of them known. Tests only read it."""
    directory = tmp_path_factory.mktemp("closed")
    run_hunt(directory, **SMALL)
    run_hunt(directory, **SMALL, known=[*exported(directory, clues=38)[:3], FORTIES[0]])
    return directory


@pytest.fixture
def campaign(closed, tmp_path):
    """A copy of it to change."""
    return copied(closed, tmp_path / "campaign")
